"""The files of a corpus's folder."""

from pathlib import Path

from ordrum.files import check_format

VOCABULARY = "vocabulary.tsv"
"""`word<TAB>count` without a header, most frequent first. A word's id is its line, from 0."""
IDS = "ids.npy"
"""int32: the id of every token whose word is in the vocabulary."""
DOCUMENTS = "documents.npy"
"""int64, strictly rising: where in the ids each document starts, and last where they end."""
METADATA = "metadata.jsonl"
"""An object for each document. Only if any document has metadata."""
STATISTICS = "statistics.json"
"""Its format version is that of all the files."""


def read_vocabulary(path: Path) -> dict[str, int]:
    """Each word's count, in the order of the ids."""
    check_format(path.with_name(STATISTICS))
    with path.open(encoding="utf-8", newline="\n") as lines:
        return {word: int(count) for word, count in (line.rsplit("\t", 1) for line in lines)}
