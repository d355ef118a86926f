"""Seeded simulations: 95% intervals cover the truth, and equal models are seldom told apart.

These are the quick ones. `benchmarks/calibration.py` has the rest.
"""

import numpy as np
import pytest
from comparison_cases import Pairs, Questions, Words, model_of, runs_of, true_score

from ordrum.evaluate.bootstrap import spearman
from ordrum.evaluate.comparisons import compare_models
from ordrum.evaluate.paired import Dyads
from ordrum.evaluate.result import Score
from ordrum.evaluate.summary import summarise
from ordrum.evaluate.tasks.word_pairs import correlation_interval

TRIALS = 1000
SIMULATION_ERROR = np.sqrt(0.05 * 0.95 / TRIALS)


def pairs_that_share_words(random):
    """Each of 75 words is in four pairs."""
    ring = np.arange(75)
    words = np.concatenate([np.stack([ring, np.roll(ring, step)], axis=1) for step in (1, 7)])
    return Pairs(random, words=words, by_word=0.7)


def comparisons(kind, skills, seeds, trials=TRIALS, **noise):
    random = np.random.default_rng(1)
    for _ in range(trials):
        test = kind(random)
        models = [
            model_of(str(place), runs_of(test, skill, seeds, **noise))
            for place, skill in enumerate(skills)
        ]
        yield compare_models(models, "0")


def in_range(hits):
    print(f"covered {np.mean(hits):.1%}")
    return 0.93 <= np.mean(hits) <= 0.97


@pytest.mark.parametrize(
    ("make", "kind", "seeds", "seed_effect"),
    [(pairs_that_share_words, Pairs, 1, 0), (Questions, Questions, 1, 0), (Words, Words, 3, 0.3)],
)
def test_the_interval_of_a_difference_covers_the_truth(make, kind, seeds, seed_effect):
    truth = true_score(kind, 0.7, seed_effect) - true_score(kind, 0.5, seed_effect)
    rows = comparisons(make, (0.5, 0.7), seeds, seed_effect=seed_effect)
    assert in_range([row.low <= truth <= row.high for [row] in rows])


@pytest.mark.parametrize(("seeds", "seed_effect"), [(1, 0), (2, 0.05), (2, 0.3), (3, 0), (3, 0.3)])
def test_models_that_differ_only_by_seed_are_seldom_called_different(seeds, seed_effect):
    rows = comparisons(Words, (0.5, 0.5), seeds, own=0, seed_effect=seed_effect)
    called = np.mean([not row.low <= 0 <= row.high for [row] in rows])
    print(f"called {called:.1%}")
    assert called <= 0.05 + 2 * SIMULATION_ERROR


def test_dyads_count_each_couple_with_a_member_in_common_once():
    random = np.random.default_rng(1)
    members, values = random.integers(12, size=(60, 2)), random.normal(size=60)
    share = np.array([[bool({*a} & {*b}) for b in members] for a in members])
    dyads = Dyads(members)
    assert dyads.products(values) == pytest.approx(values @ share @ values)
    assert dyads.apart == pytest.approx(1 - share.mean())


def test_one_seed_gives_no_verdict_since_seeds_can_differ_on_all_items_at_once():
    rows = [row for [row] in comparisons(Words, (0.5, 0.5), 1, 50, own=0, seed_effect=0.3)]
    assert sum(row.p < 0.05 for row in rows) > 25
    assert not any(row.is_different for row in rows)


def test_holm_protects_a_whole_family():
    families = comparisons(Words, [0.5] * 6, 3, 200, seed_effect=0.05)
    assert np.mean([any(row.is_different for row in rows) for rows in families]) <= 0.05


def test_the_interval_of_one_score_covers_the_truth_where_pairs_share_words():
    random, hits = np.random.default_rng(1), []
    for _ in range(TRIALS):
        [run] = runs_of(pairs_that_share_words(random), 0.7, 1)
        low, high = correlation_interval(spearman(run["cosine"], run["rating"]), run["words"])
        hits.append(low <= Pairs.score(0.7) <= high)
    assert in_range(hits)


@pytest.mark.parametrize(("seeds", "seed_effect"), [(3, 0), (3, 0.3)])
def test_the_interval_of_a_mean_over_seeds_covers_the_truth(seeds, seed_effect):
    random, hits = np.random.default_rng(1), []
    for _ in range(TRIALS):
        runs = runs_of(Words(random), 5, seeds, by_seed=0.2, seed_effect=seed_effect)
        model = model_of("model", runs)
        model.scores["task", "all", "cca"] = [
            Score("task", "all", "cca", value, value - reach, value + reach, 100, 100)
            for value, reach in ((r["value"], 0.198 * r["influence"].std(ddof=1)) for r in runs)
        ]
        [mean] = summarise([model])
        hits.append(mean.low <= 0.5 <= mean.high)
    assert in_range(hits)
