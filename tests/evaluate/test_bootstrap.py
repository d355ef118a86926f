import numpy as np
import pytest
from scipy import stats

from ordrum.evaluate.bootstrap import bca_interval, resampled_counts, spearman


def tied_sample(items, noise):
    random = np.random.default_rng(items)
    x = random.normal(size=items)
    return x.round(1), (x + noise * random.normal(size=items)).round(0)


def test_counts_give_scipys_spearman_of_the_repeated_items():
    x, y = tied_sample(50, noise=1)
    counts = next(resampled_counts(50, resamples=30))
    assert (counts.sum(axis=1) == 50).all()
    expected = [
        stats.spearmanr(x.repeat(row), y.repeat(row)).statistic for row in counts.astype(int)
    ]
    np.testing.assert_allclose(spearman(x, y)(counts), expected, atol=1e-12)


@pytest.mark.parametrize(("items", "noise"), [(25, 0.5), (200, 1.5)])
def test_the_interval_is_scipys_bca(items, noise):
    def scipys_spearman(a, b, axis):
        ranks = (stats.rankdata(values, axis=axis) for values in (a, b))
        return stats.pearsonr(*ranks, axis=axis).statistic

    x, y = tied_sample(items, noise)
    # The same generator draws the same resamples, so the two agree beyond sampling error.
    peer = stats.bootstrap(
        (x, y), scipys_spearman, paired=True, n_resamples=10_000, rng=np.random.default_rng(1)
    )
    interval = bca_interval(spearman(x, y), items)
    assert interval == pytest.approx(tuple(peer.confidence_interval), abs=1e-6)


@pytest.mark.parametrize("y", [np.arange(20.0), np.eye(20)[0]], ids=["perfect", "one differs"])
def test_degenerate_data_has_no_interval(y):
    assert bca_interval(spearman(np.arange(20.0), y), 20) is None
