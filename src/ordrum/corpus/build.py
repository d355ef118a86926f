"""Streaming the text of a corpus into a vocabulary and an array of token ids."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus import store
from ordrum.corpus.encoder import BREAK, encode_batches
from ordrum.corpus.formats.format import Batch
from ordrum.corpus.phrases import listed_phrases, settled_tokens
from ordrum.corpus.selection import RowNumbers, Selection
from ordrum.corpus.settings import TextSettings
from ordrum.corpus.stop_words import listed_stop_words
from ordrum.corpus.store import as_line
from ordrum.corpus.tally import Tally
from ordrum.corpus.texts import TextWriter, cut_texts
from ordrum.corpus.wikipedia.dump import Dump
from ordrum.errors import UserError, writing_temporary_files
from ordrum.system import progress_bar
from ordrum.text.writing import is_unsegmented

MAX_DISTINCT_WORDS = 100_000_000
BLOCK_BYTES = 1 << 19
CHECKED_TOKENS = 100_000
CURVE_POINTS = 200
_RARE = -1

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TextSource:
    """The text that a corpus is built from."""

    batches: Iterator[Batch]
    origin: str
    """What messages call the text."""
    dump: Dump | None = None
    is_large: bool = False
    """Whether the text is so large that the workers should start at once."""
    formats: Mapping[str, int] = field(default_factory=dict)
    """How many files of each format `batches` has opened so far."""
    check: Callable[[Selection], None] | None = None
    """A function that is called once the text is read, to refuse one of the wrong shape."""


def build_corpus(
    source: TextSource,
    settings: TextSettings,
    files: store.CorpusFileSet,
    threads: int,
    keep_text: bool,
) -> None:
    """Write the files of a corpus: the same bytes for any number of threads."""
    origin, listed = source.origin, listed_phrases(settings)
    policy = replace(settings.policy, stop_words=tuple(listed_stop_words(settings)))
    scratch, joined, metadata = files.scratch(), files.scratch(), files.scratch()
    texts = TextWriter(files[store.TEXT], files.scratch()) if keep_text else None
    rows = RowNumbers(files)
    selection, tally, formats = _read(source, settings, threads, scratch, metadata, texts, rows)
    if source.check:
        source.check(selection)
    if settings.sample < 1 and not selection.is_full:
        _check_sample(origin, settings.sample, selection)
    scratch.flush()
    tokens = settled_tokens(scratch, joined, tally, settings, listed)
    words, ranked_ids = tally.ranked(settings.min_count, settings.max_words, policy)
    counts = tally.counts()
    if not words:
        raise UserError(f"{origin}: {_why_no_words(settings, selection, counts)}")
    if settings.max_tokens and not selection.is_full:
        logger.warning(
            f"{origin}: max_tokens asks for {settings.max_tokens:,} tokens, "
            f"but there are only {selection.tokens:,}."
        )
    files[store.VOCABULARY].writelines(
        b"%b\t%d\n" % row for row in zip(words, counts[ranked_ids].tolist(), strict=True)
    )
    ranks = np.full(len(counts), _RARE, np.int32)
    ranks[ranked_ids] = np.arange(len(words))
    remain = _write_ids(tokens, ranks, files)
    if metadata.tell():
        _write_metadata(metadata, remain, files[store.METADATA])
    if texts:
        texts.finish(remain, files[store.TEXT_SPANS])
    rows.finish(remain, origin, settings)
    files.statistics = {
        **_statistics(settings, selection, counts, counts[ranked_ids], remain.count(1)),
        "stop_words": list(policy.stop_words),
        "dump": source.dump.described(selection.dump_files) if source.dump else None,
        "formats": formats,
    }


def _read(
    source: TextSource,
    settings: TextSettings,
    threads: int,
    scratch: IO[bytes],
    metadata: IO[bytes],
    texts: TextWriter | None,
    rows: RowNumbers,
) -> tuple[Selection, Tally, dict[str, int]]:
    """Count the words and the files, and write every token to `scratch` under the tally's id."""
    selection, tally, is_checked, origin = Selection(settings), Tally(), False, source.origin
    # The workers read ahead, so each batch waits here for its result.
    waiting: deque[tuple[Batch, dict[str, int]]] = deque()

    def batches() -> Iterator[Batch]:
        # A reader writes nothing but what it unpacks.
        with writing_temporary_files():
            for batch in source.batches:
                waiting.append((batch, dict(source.formats)))
                yield batch

    encoded = encode_batches(batches(), settings.policy, threads, bool(texts), source.is_large)
    with closing(encoded), progress_bar("Reading", settings.max_tokens, " tokens") as progress:
        for batch in encoded:
            given, formats = waiting.popleft()
            scratch.write(tally.add(batch, selection.take(batch)).data)
            rows.add(given, selection)
            if texts and selection.is_full:
                texts.add(
                    cut_texts(batch.texts, given, selection, settings.policy), selection.pieces
                )
            elif texts:
                texts.add(batch.texts, selection.pieces)
            last_row, line = None, b""
            for number, row in selection.metadata.items():
                # The documents of a text file share theirs.
                if row is not last_row:
                    last_row, line = row, as_line(row)
                metadata.write(b"%d %b" % (number, line))
            if not is_checked and (is_checked := selection.tokens >= CHECKED_TOKENS):
                _check_segmented(origin, settings, tally)
            progress.update(selection.tokens - progress.n)
            if selection.is_full:
                break
            if len(tally) > MAX_DISTINCT_WORDS:
                raise UserError(
                    f"{origin}: the text has more than {MAX_DISTINCT_WORDS:,} distinct "
                    "words. Clean it, or set max_tokens."
                )
    if not is_checked:
        _check_segmented(origin, settings, tally)
    return selection, tally, formats if selection.is_full else dict(source.formats)


def _check_segmented(origin: str, settings: TextSettings, tally: Tally) -> None:
    counts = tally.counts()
    ids = np.flatnonzero(counts)
    words = zip(map(bytes.decode, tally.words(ids)), counts[ids].tolist(), strict=True)
    if settings.recipe != "tokenised" and is_unsegmented(words):
        raise UserError(
            f"{origin}: its script puts no spaces between words, so each clause would be one "
            "word. Segment the text first, with a tool for its language."
        )


def _check_sample(origin: str, share: float, selection: Selection) -> None:
    """Say what share of the tokens was sampled, which can be far from that of the documents."""
    if selection.documents_seen == 1:
        raise UserError(
            f"{origin}: the text is one document, so `sample` would keep all of it or "
            "nothing. Divide it with blank lines, or use max_tokens."
        )
    if selection.tokens:
        logger.info(
            f"A sample of {share:g} of the {selection.documents_seen:,} documents has "
            f"{selection.tokens / selection.tokens_seen:.1%} of the tokens."
        )


def _write_ids(
    scratch: IO[bytes], ranks: NDArray[np.int32], files: store.CorpusFileSet
) -> bytearray:
    """Renumber the tokens by rank, without rare words. Return a 1 for each document with any."""
    scratch.seek(0)
    written, last_start, is_later = 0, -1, bytearray()
    with (
        store.growing_array(files[store.IDS], "<i4") as add_ids,
        store.growing_array(files[store.DOCUMENTS], "<i8") as add_starts,
    ):
        while block := scratch.read(BLOCK_BYTES):
            tally_ids = np.frombuffer(block, np.int32)
            ids = ranks.take(tally_ids)
            gaps = np.flatnonzero(ids == _RARE)
            starts = (written + gaps - np.arange(len(gaps)))[tally_ids[gaps] == BREAK]
            is_new = np.diff(starts, prepend=last_start) > 0
            is_later += is_new.tobytes()
            starts = starts[is_new]
            add_ids(ids[ids != _RARE])
            add_starts(starts)
            written += len(ids) - len(gaps)
            last_start = starts.max(initial=last_start)
        if last_start < written:
            add_starts(np.array([written]))
    # A document has words if the next one starts later.
    return is_later[1:] + bytes([int(last_start < written)])


def _write_metadata(numbered: IO[bytes], remain: bytearray, file: IO[bytes]) -> None:
    """Write a line for each document that remains, also for one without metadata."""
    numbered.seek(0)
    rows = (line.split(b" ", 1) for line in numbered)
    waiting = next(rows)
    for number, has_words in enumerate(remain):
        line = b"{}\n"
        if int(waiting[0]) == number:
            line, waiting = waiting[1], next(rows, [b"-1"])
        file.write(line * has_words)


def _statistics(
    settings: TextSettings,
    selection: Selection,
    counts: NDArray[np.int64],
    kept: NDArray[np.int64],
    documents: int,
) -> dict[str, Any]:
    falling = np.sort(counts[counts > 0])[::-1]
    ranks = np.unique(np.geomspace(1, len(falling), CURVE_POINTS).round().astype(int))
    return {
        **settings.model_dump(exclude={"files", "dump_mirror", "format"}),
        "phrases": bool(settings.phrases),
        "tokens": selection.tokens,
        "tokens_in_vocabulary": int(kept.sum()),
        "words": len(kept),
        "distinct_words": len(falling),
        "documents": documents,
        "pages": {
            "kept": selection.pages_kept,
            "dropped": dict(sorted(selection.pages_dropped.items())),
        },
        "rank_frequency": {"ranks": ranks.tolist(), "counts": falling[ranks - 1].tolist()},
    }


def _why_no_words(settings: TextSettings, selection: Selection, counts: NDArray[np.int64]) -> str:
    if counts.max() >= settings.min_count:
        return f"only stop words are seen min_count = {settings.min_count} times."
    if selection.tokens:
        return (
            f"no word is seen min_count = {settings.min_count} times. The most frequent has "
            f"{counts.max():,} of the {selection.tokens:,} tokens. Add text, or lower min_count."
        )
    message = f"the corpus is empty: the recipe {settings.recipe!r} found no word"
    if settings.sample < 1:
        message += f" in a sample of {settings.sample:g} of its documents, which blank lines divide"
    dropped = ", ".join(f"{why} {n:,}" for why, n in sorted(selection.pages_dropped.items()))
    return f"{message}. Pages dropped: {dropped}." if dropped else f"{message}."
