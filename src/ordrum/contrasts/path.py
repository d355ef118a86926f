"""A word's path over time, in finer steps than the periods."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

from ordrum.contrasts.columns import MetadataColumn
from ordrum.contrasts.design import Codes, crossed, renumbered
from ordrum.contrasts.distance import LEVEL
from ordrum.contrasts.drift import Drift
from ordrum.contrasts.fit import Fit, Floats
from ordrum.contrasts.kernels.sums import group_means, group_sums
from ordrum.contrasts.records import Step
from ordrum.contrasts.settings import MIN_CLUSTERS
from ordrum.contrasts.slices import Slices
from ordrum.contrasts.uses import WordSample
from ordrum.corpus.values import date_parts

MAX_STEPS = 40
_BINS = 24


@dataclass(frozen=True, eq=False)
class Timeline:
    """A step is a value of `by`. If there are too many, neighbours in one period are joined."""

    column: MetadataColumn
    slices: Slices
    times: Floats
    """Of each value."""
    steps: Codes
    """Of each document."""

    @classmethod
    def of(cls, column: MetadataColumn, slices: Slices) -> Self:
        bins = np.arange(len(column.values))
        if len(bins) > MAX_STEPS:
            sizes = np.bincount(column.of_document[column.of_document >= 0], minlength=len(bins))
            bins = (np.cumsum(sizes) - sizes) * _BINS // sizes.sum()
        steps = crossed(slices.of_document.astype(np.int64), bins[column.of_document])
        return cls(column, slices, np.array(list(map(_time, column.values))), steps)

    def path(self, row: int, sample: WordSample, drift: Drift) -> list[Step]:
        """A word's place at each step, less that step's drift. Intervals take the line as given."""
        sample = drift.removed(row, sample, self.steps)
        fit = Fit(drift.design, sample)
        positions, steps = _positions(fit, sample)[:, None], self.steps[sample.documents]
        clusters, path = fit.clusters[fit.cell_of], []
        for step in np.unique(steps):
            documents = sample.documents[steps == step]
            means = group_means(positions[steps == step], renumbered(clusters[steps == step]))
            position, low, high = float(means.mean()), None, None
            if len(means) >= MIN_CLUSTERS:
                error = means.std(ddof=1) / np.sqrt(len(means))
                half_width = float(stdtrit(len(means) - 1, (1 + LEVEL) / 2) * error)
                low, high = position - half_width, position + half_width
            values = self.column.of_document[documents]
            ends = dict.fromkeys(self.column.values[end] for end in (values.min(), values.max()))
            name = self.slices.names[self.slices.of_document[documents[0]]]
            time = float(self.times[values].mean())
            path.append(Step(" to ".join(ends), time, name, len(documents), position, low, high))
        return path


def _time(value: str) -> float:
    """A number as it is, and a date as a year with a fraction."""
    if not (parts := date_parts(value)):
        return float(value)
    year, month, day = (*parts, 1, 1)[:3]
    if not 1 <= month <= 12:
        # A session or a season, such as 1994-95.
        return year
    return year + (month - 1) / 12 + (day - 1) / 366


def _positions(fit: Fit, sample: WordSample) -> Floats:
    """Each document on the line from the earlier half of the slices to the later half.

    The line is drawn without the document's own cluster. Otherwise noise alone would make a step.
    """
    shares = np.cumsum(fit.sizes)[:-1] / fit.sizes.sum()
    is_late = fit.slices > np.abs(shares - 0.5).argmin()
    # The cells, and then the documents, less the effects of their strata.
    cells = fit.means[fit.slices] + fit.residuals
    documents = sample.vectors + (cells - group_means(sample.vectors, fit.cell_of))[fit.cell_of]
    clusters = renumbered(fit.clusters)
    ends = []
    for half in (~is_late, is_late):
        sums = group_sums(cells[half], clusters[half], clusters.max() + 1)
        others = half.sum() - np.bincount(clusters[half], minlength=len(sums))
        ends.append((sums.sum(axis=0) - sums) / others[:, None])
    own = clusters[fit.cell_of]
    line, middle = (ends[1] - ends[0])[own], (ends[1] + ends[0])[own] / 2
    length = np.linalg.norm(cells[is_late].mean(axis=0) - cells[~is_late].mean(axis=0))
    return np.einsum("ij,ij->i", documents - middle, line) / max(length, 1e-12)
