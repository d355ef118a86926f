from itertools import product

import numpy as np
import pytest
from comparison_cases import Words, model_of, runs_of
from scipy import stats

from ordrum.evaluate.comparisons import compare_models
from ordrum.evaluate.effects import Factor, factor_effects, read_effects, write_effects

CELLS = ["".join(cell) for cell in product("01", repeat=2)]
WIDE = Factor("window=8", "window=4", [(f"wide{cell}", f"narrow{cell}") for cell in CELLS])


def grid_of(runs):
    """Make the models of WIDE from a function of the window's number and the cell's."""
    return [
        model_of(f"{name}{cell}", runs(wide, number))
        for wide, name in enumerate(["narrow", "wide"])
        for number, cell in enumerate(CELLS)
    ]


def exact(skills):
    """Make models whose runs move all items alike, from skills by window, cell and seed."""
    test = Words(np.random.default_rng(1))
    return grid_of(lambda *place: [test.run(skill, test.shared) for skill in skills[place]])


def test_with_seeds_it_is_the_t_test_of_each_seeds_effect(tmp_path):
    skills = np.random.default_rng(2).normal(size=(2, 4, 3))
    [row] = factor_effects(exact(skills), [WIDE])
    peer = stats.ttest_rel(*skills.mean(axis=1)[::-1] / 10)
    assert (row.p, row.low, row.high) == pytest.approx((peer.pvalue, *peer.confidence_interval()))
    assert (row.pairs, row.seeds) == (4, 3)
    assert row.pairs_higher == (np.diff(skills.mean(axis=2), axis=0) > 0).sum()
    write_effects([row], tmp_path / "effects.tsv")
    assert vars(read_effects(tmp_path / "effects.tsv")[0]) == pytest.approx(vars(row), abs=1e-4)


def test_with_one_seed_it_is_the_t_test_of_the_pairs():
    skills = np.random.default_rng(2).normal(size=(2, 4, 1)) + np.reshape([0, 9], (2, 1, 1))
    [row] = factor_effects(exact(skills), [WIDE])
    peer = stats.ttest_rel(*skills[::-1, :, 0] / 10)
    assert (row.p, row.low, row.high) == pytest.approx((peer.pvalue, *peer.confidence_interval()))
    assert row.is_different


@pytest.mark.parametrize("seeds", [1, 3])
def test_one_pair_is_the_comparison_of_its_models(seeds):
    test = Words(np.random.default_rng(1))
    models = [model_of(name, runs_of(test, skill, seeds)) for name, skill in (("a", 1), ("b", 0))]
    [effect] = factor_effects(models, [Factor("a", "b", [("a", "b"), ("a", "absent")])])
    [plain] = compare_models(models, "b")
    assert vars(effect) == vars(plain) | {"pairs": 1, "pairs_higher": 1}


@pytest.mark.parametrize(("seeds", "most"), [(1, 1), (3, 0.995)])
def test_intervals_cover_the_true_effect(seeds, most):
    random, covered = np.random.default_rng(3), []
    for _ in range(200):
        test = Words(random, 40)
        # All wide models are better on the same items, which more pairs can't average out.
        by_window = [test.shared, test.shared + 0.5 * test.noise()]

        def runs(wide, cell, test=test, by_window=by_window):
            skills = cell + 0.3 * wide + 0.1 * random.normal(size=seeds)
            return [test.run(skill, by_window[wide] + 0.3 * test.noise()) for skill in skills]

        [row] = factor_effects(grid_of(runs), [WIDE])
        covered.append(row.low < 0.03 < row.high)
    assert 0.92 < np.mean(covered) <= most
