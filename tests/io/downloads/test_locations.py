import pytest

from ordrum import Corpus, UserError
from ordrum.io.downloads import locations


@pytest.mark.parametrize("fetches", ["lexicon", "wikipedia"])
def test_a_cache_folder_that_cannot_be_made_gets_the_remedy(fetches, tmp_path, monkeypatch):
    (tmp_path / "home").touch()
    monkeypatch.setattr(locations, "user_cache_path", lambda name: tmp_path / "home/.cache" / name)
    with pytest.raises(UserError, match=r"home/\.cache.*set XDG_CACHE_HOME"):
        if fetches == "lexicon":
            locations.fetched_source("saldo_150526.xml.gz")
        else:
            Corpus.read(language="sv", wikipedia="2024-01-01")


def test_a_user_without_a_home_can_read_text(tmp_path, monkeypatch):
    def no_home(_):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(locations, "user_cache_path", no_home)
    (tmp_path / "text.txt").write_text("hund " * 5)
    assert Corpus.read("text.txt", threads=1).words == ["hund"]
    assert locations.user_downloads().is_relative_to(tmp_path.resolve())
