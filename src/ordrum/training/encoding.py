"""Choosing the words that a pretrained encoder gets, and encoding them once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import Entries
from ordrum.io.cache import digest_of
from ordrum.text.policy import JOINER, TextPolicy
from ordrum.training.device import Device
from ordrum.training.encoded import EncodedWords
from ordrum.training.encoder import SentenceEncoder

if TYPE_CHECKING:
    from ordrum.corpus.corpus import Corpus

FREQUENT_WORDS = 50_000
"""How many words are encoded without a lexicon's help. An encoder knows few of the rarer ones."""
TRANSLATIONS = 3

Lexicons = Mapping[str, Entries]


def encoder_texts(words: Sequence[str], policy: TextPolicy, lexicons: Lexicons) -> dict[int, str]:
    """Choose the rows of a vocabulary to encode, and the text that stands for each.

    A word is followed by its translations. Definitions would lower the scores, and so would names,
    which an encoder tells apart less well than the text does.
    """
    translations: dict[str | None, list[str]] = defaultdict(list)
    names: set[str] = set()
    for entries in lexicons.values():
        headwords: dict[bool, set[str]] = defaultdict(set)
        for entry in entries:
            headwords[entry.word_class == "name"].add(policy.spelling(entry.headword))
            if entry.translations:
                translations[policy.word(entry.headword)] += entry.translations
        names |= headwords[True] - headwords[False]
    return {
        row: " ".join([*word.split(JOINER), *[*dict.fromkeys(translations[word])][:TRANSLATIONS]])
        for row, word in enumerate(words)
        if (row < FREQUENT_WORDS or word in translations) and word not in names
    }


def encode_words(
    encoder: SentenceEncoder,
    corpus: "Corpus",
    lexicons: Lexicons,
    device: Device,
    threads: int,
    cache: Path,
) -> EncodedWords:
    """Encode a vocabulary, unless the folder `cache` has the same texts by the same model."""
    texts = encoder_texts(corpus.words, corpus.policy, lexicons)
    file = cache / f"{digest_of(encoder.revision, list(texts.values()))}.npz"
    described = [n for n, entries in lexicons.items() if any(e.translations for e in entries)]
    about = {key: getattr(encoder, key) for key in ("name", "revision", "licence")}
    about["lexicons"] = [f"{name}.translations" for name in described]
    rows = np.fromiter(texts, np.int64)
    with suppress(OSError, UserError):
        return EncodedWords(rows, EncodedWords.load(file).matrix, about)
    encoded = EncodedWords(rows, encoder.encode(list(texts.values()), device, threads), about)
    # A cache that can't be written only costs time.
    with suppress(OSError, UserError):
        encoded.save(file)
    return encoded
