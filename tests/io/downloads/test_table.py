import re

import pytest

from ordrum.io.downloads.sources import SOURCES, TABLE
from ordrum.io.files import sha256

UNPINNED = "WNdb-3.0.tar.gz"


def test_no_row_hides_another():
    assert len(SOURCES) == len(TABLE.read_text(encoding="utf-8").splitlines()) - 1


def test_rows_are_complete_and_immutable_means_pinned_to_a_commit():
    for name, source in SOURCES.items():
        assert all(url.startswith("https://") for url in (source.url, *source.fallbacks))
        if name != UNPINNED:
            assert source.url.endswith(f"/{name}") and re.fullmatch("[0-9a-f]{64}", source.sha256)
        assert source.licence and source.credit
        assert source.immutable == bool(re.search("/[0-9a-f]{40}/", source.url))


@pytest.mark.parametrize("name", sorted(SOURCES.keys() - {UNPINNED}))
def test_checksum_is_that_of_the_real_file(name, data):
    assert sha256(data / "mirror" / name) == SOURCES[name].sha256
