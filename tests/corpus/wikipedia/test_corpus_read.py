import pytest

from ordrum import Corpus
from ordrum.io.downloads.locations import user_downloads


@pytest.fixture
def tokens(server, monkeypatch):
    monkeypatch.delenv("ORDRUM_MIRROR")

    def tokens(when, **keys):
        keys = {"dump_mirror": server.url, "min_count": 1, "threads": 1, **keys}
        corpus = Corpus.read(language="swe", wikipedia=when, **keys)
        assert corpus.statistics["dump"]["date"] == "2026-09-01"
        assert (corpus.text(0) is not None) == keys.get("keep_text", False)
        return [corpus.words[index] for index in corpus.ids]

    return tokens


def test_a_dump_is_fetched_once_to_the_users_cache(site, server, tokens):
    site.publish(parts=2)
    assert tokens("latest") == site.tokens
    assert len(list(user_downloads().glob("*.bz2"))) == 2
    server.requests.clear()
    assert tokens("2026-09-01", threads=2, keep_text=True) == site.tokens
    assert not server.requests


def test_max_tokens_fetches_a_prefix_that_the_next_call_continues(site, tokens):
    site.publish(pages=1500)
    assert tokens("latest", max_tokens=15_000) == site.tokens[:15_000]
    assert site.sent < 0.3 * site.size
    assert tokens("latest") == site.tokens
    assert site.sent == site.size
