"""Streaming the text of a corpus into a vocabulary and an array of token ids."""

import logging
import tempfile
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus import store
from ordrum.corpus.encoder import BREAK, Encoded
from ordrum.corpus.metadata import as_line
from ordrum.corpus.phrases import listed_phrases, settled_tokens
from ordrum.corpus.selection import Selection
from ordrum.corpus.settings import TextSettings
from ordrum.corpus.tally import Tally
from ordrum.corpus.texts import TextWriter
from ordrum.corpus.workers import encode_batches
from ordrum.errors import UserError
from ordrum.files import replacing, write_json
from ordrum.formats.format import Batch
from ordrum.progress import progress_bar
from ordrum.text.writing import is_unsegmented
from ordrum.wikipedia.dump import Dump

MAX_DISTINCT_WORDS = 100_000_000
BLOCK_BYTES = 1 << 19
CHECKED_TOKENS = 100_000
CURVE_POINTS = 200
_RARE = -1

logger = logging.getLogger(__name__)


def build_corpus(
    batches: Iterator[Batch],
    origin: str,
    settings: TextSettings,
    folder: Path,
    threads: int,
    dump: Dump | None = None,
    keep_text: bool = False,
    is_large: bool = False,
    formats: Mapping[str, int] = {},
) -> None:
    """Write the files of `ordrum.corpus.store`: the same bytes for any number of threads.

    `origin` names the text in messages. `is_large` starts the workers at once. `formats` counts
    the files that `batches` has opened so far.
    """
    listed = listed_phrases(settings)
    folder.mkdir(parents=True, exist_ok=True)
    # The scratch file has no name, so not even a killed job leaves it behind.
    with (
        tempfile.TemporaryFile(dir=folder) as scratch,
        tempfile.TemporaryFile(dir=folder) as joined,
        tempfile.TemporaryFile(dir=folder) as metadata,
        tempfile.TemporaryFile(dir=folder) as bounds,
        ExitStack() as outputs,
    ):

        def output(name: str) -> Path:
            return outputs.enter_context(replacing(folder / name))

        texts = None
        if keep_text:
            texts = TextWriter(outputs.enter_context(output(store.TEXT).open("wb")), bounds)
        # Workers read ahead, so past `max_tokens` the last count depends on their number.
        opened: list[dict[str, int]] = []
        batches = (opened.append(dict(formats)) or batch for batch in batches)  # type: ignore[func-returns-value]
        encoded = encode_batches(batches, settings.policy, threads, keep_text, is_large)
        selection, tally = _read(encoded, origin, settings, scratch, metadata, texts)
        if settings.sample < 1 and not selection.is_full:
            _check_sample(origin, settings.sample, selection)
        scratch.flush()
        metadata.flush()
        tokens = settled_tokens(scratch, joined, tally, settings, listed)
        words, ranked_ids = tally.ranked(settings.min_count)
        counts = tally.counts()
        if not words:
            raise UserError(f"{origin}: {_why_no_words(settings, selection, counts)}")
        if settings.max_tokens and not selection.is_full:
            logger.warning(
                f"{origin}: max_tokens asks for {settings.max_tokens:,} tokens, "
                f"but there are only {selection.tokens:,}."
            )
        statistics, vocabulary, ids, documents = map(output, store.REQUIRED)
        with vocabulary.open("wb") as stream:
            stream.writelines(
                b"%b\t%d\n" % row for row in zip(words, counts[ranked_ids].tolist(), strict=True)
            )
        ranks = np.full(len(counts), _RARE, np.int32)
        ranks[ranked_ids] = np.arange(len(words))
        remain = bytearray() if metadata.tell() or texts else None
        document_count = _write_ids(tokens, ranks, ids, documents, remain)
        for name in store.OPTIONAL:
            (folder / name).unlink(missing_ok=True)
        if remain and metadata.tell():
            _write_metadata(metadata, remain, output(store.METADATA))
        if remain and texts:
            texts.finish(remain, output(store.TEXT_SPANS))
        figures = _statistics(settings, selection, counts, document_count)
        figures["dump"] = dump.described(selection.dump_files) if dump else None
        figures["formats"] = opened[selection.batches - 1] if selection.is_full else dict(formats)
        write_json(statistics, figures)


def _read(
    encoded: Generator[Encoded, None, None],
    origin: str,
    settings: TextSettings,
    scratch: IO[bytes],
    metadata: IO[bytes],
    texts: TextWriter | None,
) -> tuple[Selection, Tally]:
    """Count the words, and write every token to `scratch` under the tally's id."""
    selection, tally, is_checked = Selection(settings), Tally(), False
    with closing(encoded), progress_bar("Reading", settings.max_tokens, " tokens") as progress:
        for batch in encoded:
            scratch.write(tally.add(batch, selection.take(batch)).data)
            if texts:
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
    return selection, tally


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
    scratch: IO[bytes],
    ranks: NDArray[np.int32],
    ids_path: Path,
    documents_path: Path,
    remain: bytearray | None,
) -> int:
    """Renumber the tokens by rank, without rare words. Return how many documents have any left.

    `remain` gets a byte for each document, which says whether it has.
    """
    scratch.seek(0)
    written, documents, last_start = 0, 0, -1
    with (
        store.growing_array(ids_path, "<i4") as add_ids,
        store.growing_array(documents_path, "<i8") as add_starts,
    ):
        while block := scratch.read(BLOCK_BYTES):
            tally_ids = np.frombuffer(block, np.int32)
            ids = ranks.take(tally_ids)
            gaps = np.flatnonzero(ids == _RARE)
            starts = (written + gaps - np.arange(len(gaps)))[tally_ids[gaps] == BREAK]
            is_new = np.diff(starts, prepend=last_start) > 0
            if remain is not None:
                remain += is_new.tobytes()
            starts = starts[is_new]
            add_ids(ids[ids != _RARE])
            add_starts(starts)
            written += len(ids) - len(gaps)
            documents += len(starts)
            last_start = starts.max(initial=last_start)
        if remain is not None:
            # A document has words if the next one starts later.
            remain[:] = remain[1:] + bytes([int(last_start < written)])
        if last_start == written:
            return documents - 1
        add_starts(np.array([written]))
        return documents


def _write_metadata(numbered: IO[bytes], remain: bytearray, path: Path) -> None:
    """Write a line for each document that remains, also for one without metadata."""
    numbered.seek(0)
    rows = (line.split(b" ", 1) for line in numbered)
    waiting = next(rows)
    with path.open("wb") as stream:
        for number, has_words in enumerate(remain):
            line = b"{}\n"
            if int(waiting[0]) == number:
                line, waiting = waiting[1], next(rows, [b"-1"])
            stream.write(line * has_words)


def _statistics(
    settings: TextSettings, selection: Selection, counts: NDArray[np.int64], documents: int
) -> dict[str, Any]:
    falling = np.sort(counts[counts > 0])[::-1]
    frequent = falling[falling >= settings.min_count]
    ranks = np.unique(np.geomspace(1, len(falling), CURVE_POINTS).round().astype(int))
    return {
        **settings.model_dump(exclude={"files", "dump_mirror", "format"}),
        "phrases": bool(settings.phrases),
        "tokens": selection.tokens,
        "tokens_in_vocabulary": int(frequent.sum()),
        "words": len(frequent),
        "distinct_words": len(falling),
        "documents": documents,
        "pages": {
            "kept": selection.pages_kept,
            "dropped": dict(sorted(selection.pages_dropped.items())),
        },
        "rank_frequency": {"ranks": ranks.tolist(), "counts": falling[ranks - 1].tolist()},
    }


def _why_no_words(settings: TextSettings, selection: Selection, counts: NDArray[np.int64]) -> str:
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
