"""The clusters of a contrast: the documents that together count as one observation."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.contrasts.columns import read_column
from ordrum.contrasts.design import Codes, crossed, levels_in, renumbered
from ordrum.contrasts.settings import MIN_CLUSTERS
from ordrum.contrasts.slices import Slices
from ordrum.corpus.corpus import Corpus
from ordrum.files import plain_suffix
from ordrum.formats.text import PlainText
from ordrum.registry import FORMATS

RUNS = 20
"""A slice of running text with too few files is cut into so many runs of paragraphs."""


class Clusters(NamedTuple):
    of_document: Codes
    units: list[str]
    """What a cluster is in each slice, such as "file"."""


def clusters_of(corpus: Corpus, slices: Slices, column: str | None) -> Clusters:
    """The values of the column. Without one: documents, or in running text files or runs."""
    count = len(slices.names)
    if column:
        codes = read_column(corpus, "cluster", column).of_document
        return Clusters(renumbered(codes), [column] * count)
    clusters, units = slices.order.argsort(), ["document"] * count
    paragraphs, files = _paragraphs(corpus, slices.of_document >= 0)
    if not len(paragraphs):
        return Clusters(clusters, units)

    clusters[paragraphs] = len(clusters) + files
    is_used, lengths = slices.of_document >= 0, np.diff(corpus.documents)
    sizes = levels_in(slices.of_document[is_used].astype(np.int64), clusters[is_used], count)
    for number in np.unique(slices.of_document[paragraphs]).tolist():
        units[number] = "file"
        if sizes[number] < MIN_CLUSTERS:
            own = paragraphs[slices.of_document[paragraphs] == number]
            runs = (np.cumsum(lengths[own]) - lengths[own]) * RUNS // lengths[own].sum()
            clusters[own] = clusters.max() + 1 + crossed(renumbered(clusters[own]), runs)
            units[number] = "run of paragraphs"
    return Clusters(renumbered(clusters), units)


def _paragraphs(corpus: Corpus, is_used: NDArray[np.bool_]) -> tuple[Codes, Codes]:
    """The used documents that are paragraphs of a plain text file, and a number for each's file."""
    # A corpus of release 0.2.0 doesn't record its formats, and has this key if it is from files.
    formats = corpus.statistics.get("formats", FORMATS if "lemmas" in corpus.statistics else {})
    table = corpus.metadata
    if PlainText.name not in formats or not {"folder", "file"} <= set(table):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    others = {suffix for name in formats if name in FORMATS for suffix in FORMATS[name].suffixes}
    folders, names = (table[key].astype(str).factorize(sort=True) for key in ("folder", "file"))
    is_text = np.array([plain_suffix(Path(name)) not in others for name in names[1]])
    paragraphs = np.flatnonzero(is_used & is_text[names[0]])
    return paragraphs, crossed(folders[0][paragraphs], names[0][paragraphs])
