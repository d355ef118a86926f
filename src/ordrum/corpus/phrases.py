"""The tokens that depend on the whole text: its phrases, and words divided at a line's end."""

import logging
import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, product
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.encoder import Ids, flag_stops
from ordrum.corpus.settings import TextSettings
from ordrum.corpus.tally import Tally
from ordrum.errors import UserError
from ordrum.io.tables.rows import read_lines
from ordrum.text.phrases import AFTER_STOP, Phrases
from ordrum.text.policy import JOINER, STOP, STOP_SIGN
from ordrum.text.writing import LINE_END_HYPHEN

logger = logging.getLogger(__name__)

MIN_NPMI = 0.5
MIN_TIMES = 10
"""The fewest times that a found phrase must occur. Rarer pairs have a high NPMI by chance."""
BLOCK = 1 << 21
_HASH_BITS = 24
_AT_LINE_END = (b"", b"-", "·".encode())
"""What a hyphen at a line's end can stand for. Catalan divides col·legi as col-legi."""
_MOST_SPELLINGS = 81


def listed_phrases(settings: TextSettings) -> list[list[str]] | None:
    """The tokens and STOPs of each phrase that the user lists. None if there is no list."""
    if isinstance(source := settings.phrases, Path):
        written = read_lines(source.expanduser())
    elif isinstance(source, list):
        written = source
    else:
        return None
    spelled = (settings.policy.tokens(line.replace(JOINER, " "), stops=True) for line in written)
    phrases = [tokens for tokens in spelled if len(tokens) - tokens.count(STOP) > 1]
    if written and not phrases:
        origin = source if isinstance(source, Path) else "phrases"
        raise UserError(f"{origin}: no phrase has two words or more. Give each phrase whole.")
    return phrases


def settled_tokens(
    scratch: IO[bytes],
    joined: IO[bytes],
    tally: Tally,
    settings: TextSettings,
    listed: list[list[str]] | None,
) -> IO[bytes]:
    """Make the changes that need the whole text's counts. Return the file with the final ids."""
    if settings.recipe == "words":
        settle_hyphens(scratch, tally)
    if not (settings.phrases and scratch.tell()):
        return scratch
    join_phrases(np.memmap(scratch, np.int32, "r"), joined, tally, settings, listed)
    return joined


def settle_hyphens(scratch: IO[bytes], tally: Tally) -> None:
    """Spell each word that a line's end divided as the text mostly does, or else as one word."""
    provisional = tally.containing(LINE_END_HYPHEN.encode())
    if not len(provisional):
        return
    choices = list(map(_spellings, tally.words(provisional)))
    ids = iter(tally.ids(chain.from_iterable(choices)).tolist())
    counts = tally.counts()
    settled = [max(islice(ids, len(each)), key=counts.__getitem__) for each in choices]
    tally.merge(provisional, np.array(settled, np.int32))
    changes = np.zeros(len(counts), np.int32)
    changes[provisional] = settled - provisional
    scratch.seek(0)
    while data := scratch.read(BLOCK * 4):
        block = np.frombuffer(data, np.int32)
        scratch.seek(-len(data), os.SEEK_CUR)
        scratch.write((block + changes.take(block & ~AFTER_STOP)).data)
    scratch.flush()


def _spellings(word: bytes) -> list[bytes]:
    """List the spellings that a word divided at a line's end may have, first that without
    hyphens."""
    first, *rest = word.split(LINE_END_HYPHEN.encode())
    endings = product(*([sign + part for sign in _AT_LINE_END] for part in rest))
    return [first + b"".join(parts) for parts in islice(endings, _MOST_SPELLINGS)]


def join_phrases(
    ids: Ids,
    joined: IO[bytes],
    tally: Tally,
    settings: TextSettings,
    listed: list[list[str]] | None,
) -> None:
    """Write the ids with one for each phrase, and count them anew in `tally`."""
    if listed is None:
        least = MIN_NPMI if settings.phrases is True else float(str(settings.phrases))
        fewest = max(MIN_TIMES, settings.min_count)
        phrases = _unpunctuated(associated_pairs(ids, tally.counts(), least, fewest), tally)
    else:
        phrases = _listed_ids(listed, tally)

    # A phrase that `min_count` would drop leaves its words as they are.
    times = np.zeros(len(phrases), np.int64)
    for *_, numbers in _matches(ids, Phrases(phrases)):
        times += np.bincount(numbers, minlength=len(phrases))
    phrases = [phrase for n, phrase in enumerate(phrases) if times[n] >= settings.min_count]
    words = iter(tally.words(np.fromiter(chain(*phrases), np.intp) & ~AFTER_STOP))
    new_ids = tally.ids(JOINER.encode().join(islice(words, len(phrase))) for phrase in phrases)
    tally.start_again()
    finder = Phrases(phrases)
    for block, starts, numbers in _matches(ids, finder):
        block = finder.replace(block, starts, numbers, new_ids)
        tally.count(block)
        joined.write(block.data)
    if listed is None:
        logger.info(f"{len(phrases):,} phrases were found and joined.")
    else:
        logger.log(
            logging.INFO if phrases else logging.WARNING,
            f"{len(phrases):,} of the {len(listed):,} phrases occur min_count = "
            f"{settings.min_count} times or more, and were joined."
            + ("" if phrases else " A line of the list must hold a phrase and nothing else."),
        )


def _listed_ids(listed: list[list[str]], tally: Tally) -> list[list[int]]:
    [stop] = tally.ids([STOP.encode()])
    ids = tally.ids(word.encode() for phrase in listed for word in phrase)
    ends = np.cumsum([len(phrase) for phrase in listed], dtype=np.intp)
    return [flag_stops(phrase, stop)[0].tolist() for phrase in np.split(ids, ends)[:-1]]


def _unpunctuated(pairs: list[list[int]], tally: Tally) -> list[list[int]]:
    """The pairs that meet at no punctuation, which some recipes keep as or in tokens."""
    written = tally.words(np.fromiter(chain(*pairs), np.intp))
    words = [word.decode().strip("\"'‘’“”«»") for word in written]
    return [
        pair
        for pair, first, second in zip(pairs, words[::2], words[1::2], strict=True)
        if first and second and not STOP_SIGN.search(first[-1] + second[0])
    ]


def associated_pairs(
    ids: Ids, counts: NDArray[np.int64], least: float, fewest: int
) -> list[list[int]]:
    """The adjacent words whose normalised pointwise mutual information is `least` or more."""
    tokens, are_common = counts.sum(), counts >= fewest

    def pairs() -> Iterator[NDArray[np.int64]]:
        for start in range(0, len(ids), BLOCK):
            block = ids[start : start + BLOCK + 1]
            words = block & ~AFTER_STOP
            is_common = are_common.take(words)
            firsts = np.flatnonzero(is_common[:-1] & is_common[1:] & (block[1:] < AFTER_STOP))
            yield words.take(firsts).astype(np.int64) * len(counts) + words[1:].take(firsts)

    def passes(keys: NDArray[np.int64], times: NDArray[np.number]) -> NDArray[np.bool_]:
        a, b = (counts[word] / tokens for word in np.divmod(keys, len(counts)))
        both = np.minimum(times / tokens, np.minimum(a, b))
        return np.asarray((times >= fewest) & (np.log(both / a / b) >= -least * np.log(both)))

    # A large text has too many different pairs to hold. Counts by hash bound theirs from above,
    # which rules out most, and the rest are then counted exactly.
    bounds = np.zeros(1 << _HASH_BITS, np.int64)
    for keys in pairs():
        np.add.at(bounds, _hashed(keys), 1)
    exact: Counter[int] = Counter()
    for keys in pairs():
        found, times = np.unique(keys[passes(keys, bounds[_hashed(keys)])], return_counts=True)
        exact.update(dict(zip(found.tolist(), times.tolist(), strict=True)))
    keys, times = np.array(list(exact.items()), np.int64).reshape(-1, 2).T
    return [list(divmod(key, len(counts))) for key in keys[passes(keys, times)].tolist()]


def _hashed(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    mixed = keys.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(64 - _HASH_BITS)).view(np.int64)


def _matches(ids: Ids, finder: Phrases) -> Iterator[tuple[Ids, NDArray[np.intp], NDArray[np.intp]]]:
    """Blocks that cut no phrase, each with the start and the number of its phrases."""
    start = 0
    while start < len(ids):
        starts, numbers = finder.find(ids[start : start + BLOCK + finder.longest])
        starts, numbers = starts[starts < BLOCK], numbers[starts < BLOCK]
        end = start + (starts + finder.lengths[numbers]).max(initial=BLOCK)
        yield ids[start:end], starts, numbers
        start = end
