"""The variance of a score whose items each have two members, and covary if they share one.

A rated pair has two words, and an analogy question two word pairs. The members are what was
sampled. This is the dyadic cluster-robust estimate (Aronow, Samii and Assenova 2015).
"""

import numpy as np
from numpy.typing import NDArray

from ordrum.evaluate.bootstrap import Floats
from ordrum.evaluate.resampling import Incomparable, SharedItems, too_few

MIN_MEMBERS = 10


class Dyads:
    def __init__(self, members: NDArray[np.integer]) -> None:
        """`members` has a row of two ids for each item."""
        ids = np.unique(members, return_inverse=True)[1].reshape(-1, 2)
        low, high = np.sort(ids, axis=1).T
        self.members = int(high.max()) + 1
        self._differ = low != high
        self._each = np.concatenate([low, high[self._differ]])
        self._both = np.unique(low * self.members + high, return_inverse=True)[1]
        self.apart = 1 - self.products(np.ones(len(ids))) / len(ids) ** 2
        """How often two items drawn at random have no member in common."""

    def products(self, values: Floats) -> float:
        """The sum of x·y over all ordered couples of items with a member in common."""
        by_member = np.bincount(self._each, np.concatenate([values, values[self._differ]]))
        # Couples with both members in common were counted twice.
        twice = np.bincount(self._both, values * self._differ)
        return float(by_member @ by_member - twice @ twice)

    def variance(self, deviations: Floats) -> float:
        """At least that of independent items. Centring hid the share of those that covary."""
        alone = np.bincount(self._both, deviations)
        return max(self.products(deviations), float(alone @ alone)) / self.apart

    def sample(self, ids: NDArray[np.generic], items: str, member: str) -> SharedItems:
        """`items` and `member` are what a note calls them."""
        if self.members < MIN_MEMBERS:
            raise too_few(self.members, f"{member}s", MIN_MEMBERS)
        if self.apart < 0.5:
            raise Incomparable(f"most of the {items} that both cover share a {member}")
        sizes = np.bincount(self._each)
        return SharedItems(
            ids, self.variance, min(sizes.sum() ** 2 / (sizes @ sizes), len(ids)) - 1
        )
