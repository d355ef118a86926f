import pytest

from ordrum.corpus import encoder, interner


@pytest.fixture(autouse=True)
def small_texts_go_as_large_ones(monkeypatch):
    """Only the first batch is spared the kernel and the workers."""
    monkeypatch.setattr(encoder, "SMALL_TEXT_SECONDS", 1e-9)
    monkeypatch.setattr(interner, "FIRST_SLOTS", 8)
