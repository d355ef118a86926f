import gc
import logging
import os
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings
from tqdm import tqdm

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Whether a kernel is compiled depends on the tests that came before.
logging.getLogger("ordrum.jit").disabled = True
# Otherwise the first test to make a bar would leave a thread behind.
tqdm.monitor_interval = 0


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora, lexicons and test sets, which the project doesn't ship."""
    if not os.environ.get("ORDRUM_DATA"):
        pytest.skip("ORDRUM_DATA does not name a folder of real data")
    return Path(os.environ["ORDRUM_DATA"]).resolve()


@pytest.fixture(autouse=True)
def own_download_folder(tmp_path_factory, monkeypatch):
    """Calls from Python fetch to a temporary folder. A mirror that doesn't exist is an error, so
    none of them gets as far as a real server."""
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid4().hex
    monkeypatch.setattr("ordrum.io.downloads.locations.user_cache_path", lambda name: folder)
    monkeypatch.setenv("ORDRUM_MIRROR", str(folder / "no mirror"))


@pytest.fixture(autouse=True)
def usual_garbage_collection():
    """A command that runs in this process sets it for good, and tests of memory would notice."""
    thresholds = gc.get_threshold()
    yield
    gc.set_threshold(*thresholds)


@pytest.fixture
def mirrored(data, own_download_folder, monkeypatch):
    """Downloads come from the real data."""
    monkeypatch.setenv("ORDRUM_MIRROR", str(data / "mirror"))


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of a test's name. An archive's hold the time, and workers that collect in
    different seconds would disagree on which tests there are."""
    return argname if isinstance(val, bytes) else None
