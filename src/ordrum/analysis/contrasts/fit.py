"""A word's mean in each slice, with the strata held equal, and what each cluster adds to it."""

from typing import Any

import numpy as np

from ordrum.analysis.contrasts.design import Codes, Design, crossed, distinct, levels_in, renumbered
from ordrum.analysis.contrasts.kernels import group_means, group_sums, outer_sums, subtract_products
from ordrum.analysis.contrasts.settings import MIN_CLUSTERS
from ordrum.analysis.contrasts.uses import WordSample
from ordrum.evaluate.bootstrap import Floats

MAX_BUNDLES = 128
_TINY = 1e-9


def shortage(design: Design, documents: Codes, min_documents: int) -> str:
    """Say why these comparable documents are too few for a result, or "" if they are enough."""
    slices, strata = design.slices[documents], renumbered(design.strata[documents])
    # In each stratum, since thirty documents beside a single one tell little more than two do.
    counts = np.zeros((strata.max(initial=0) + 1, slices.max(initial=0) + 1), np.int64)
    np.add.at(counts, (strata, slices), 1)
    clusters = levels_in(slices, design.clusters[documents])
    for others, least, unit in (
        (counts.sum() - counts.max(axis=1).sum(), min_documents, "documents"),
        (clusters.sum() - clusters.max(initial=0), MIN_CLUSTERS, "clusters"),
    ):
        if others < least:
            return f"too few {unit}: {others} to compare with its largest slice, and {least} needed"
    return ""


class Fit:
    """Least squares of a word's vectors on slices and strata.

    An observation is a cell: the mean of one cluster's documents in one slice and stratum. Without
    `cluster`, that is a document.
    """

    def __init__(self, design: Design, sample: WordSample) -> None:
        self.cell_numbers, first, self.cell_of = np.unique(
            design.cells[sample.documents], return_index=True, return_inverse=True
        )
        """The design's number for each cell, and the cell that each document belongs to."""
        documents = sample.documents[first]
        self.present = distinct(design.slices[documents])
        """The slices that have the word. `slices` and the rows of `means` count only those."""
        self.slices = self.present.searchsorted(design.slices[documents])
        self.strata = renumbered(design.strata[documents])
        self.clusters, self.sizes = design.clusters[documents], np.bincount(self.slices)
        cells = group_means(sample.vectors, self.cell_of)

        labels = np.eye(len(self.sizes))[self.slices]
        self.labels = labels - group_means(labels, self.strata)[self.strata]
        # The labels of a cell sum to one, so they have one direction less than there are slices.
        values, directions = np.linalg.eigh(self.labels.T @ self.labels)
        root = directions[:, 1:] / np.sqrt(values[1:])
        self._basis = self.labels @ root
        effects = self._basis @ root.T
        self.weights = effects + (1 / len(cells) - effects @ self.sizes / len(cells))[:, None]
        """The weight of each cell in each slice's mean."""
        self.means = self.weights.T @ cells
        self.residuals = cells
        self.refit_residuals()

    def refit_residuals(self) -> None:
        """Take out of the residuals whatever the slices and strata explain of them."""
        rows, ones = self.residuals, np.ones((len(self.strata), 1))
        subtract_products(rows, ones, group_means(rows, self.strata)[:, None], self.strata)
        subtract_products(rows, self._basis, (self._basis.T @ rows)[None], 0 * self.strata)

    def centred(self) -> Floats:
        """Compute the cells less the means of their strata."""
        rows = self.labels @ self.means
        rows += self.residuals
        return rows

    def scores(self, weights: Floats, bundles: Codes, count: int, by: Floats) -> tuple[Any, Any]:
        """Compute each bundle of clusters' part in the error of `weights.T @ cells`, and its scale.

        Residuals are smaller than errors, most so with few clusters. So each part is scaled to be
        unbiased in the directions of `by`, after Bell and McCaffrey (2002).
        """
        whole = np.bincount(bundles, (by**2).sum(axis=1), count)
        fitted = (outer_sums(by, self._basis, bundles, count) ** 2).sum(axis=(1, 2))
        parts = crossed(bundles, self.strata)
        first = np.unique(parts, return_index=True)[1]
        shares = (group_sums(by, parts, len(first)) ** 2).sum(axis=1)
        shares /= np.bincount(self.strata)[self.strata[first]]
        left = whole - fitted - np.bincount(bundles[first], shares, count)
        scales = np.divide(whole, left, out=np.ones(count), where=left > _TINY * whole)
        scores = outer_sums(weights, self.residuals, bundles, count)
        return scores * np.sqrt(scales)[:, None, None], scales


def bundled(clusters: Codes) -> tuple[Codes, int]:
    """Deal whole clusters out in turn into at most `MAX_BUNDLES` independent groups.

    That bounds the cost of an interval. Cells come slice by slice, so a small one is spread out.
    """
    _, first, places = np.unique(clusters, return_index=True, return_inverse=True)
    return first.argsort().argsort()[places] % MAX_BUNDLES, min(len(first), MAX_BUNDLES)
