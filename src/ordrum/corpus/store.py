"""The files of a corpus's folder."""

from pathlib import Path

from ordrum.files import EDGES_SUFFIX, check_format, is_vector_file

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
FILES = (VOCABULARY, IDS, DOCUMENTS, METADATA, STATISTICS)


def is_corpus(folder: Path) -> bool:
    return all((folder / name).is_file() for name in FILES if name != METADATA)


def is_output(file: Path) -> bool:
    """Whether the file is of a kind that a user may have saved among the texts."""
    if file.name in FILES:
        return is_corpus(file.parent)
    return file.name.endswith(EDGES_SUFFIX) or is_vector_file(file)


def read_vocabulary(path: Path) -> dict[str, int]:
    """Each word's count, in the order of the ids."""
    check_format(path.with_name(STATISTICS))
    with path.open(encoding="utf-8", newline="\n") as lines:
        return {word: int(count) for word, count in (line.rsplit("\t", 1) for line in lines)}
