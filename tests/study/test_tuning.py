import json
from contextlib import suppress

import numpy as np
import pytest
from scipy.stats import spearmanr
from training_cases import corpus_of, topic_text

from ordrum import UserError
from ordrum.graphs.edges import Edges
from ordrum.graphs.rated_pairs import split_of
from ordrum.io.cache import Cache
from ordrum.io.files import read_json
from ordrum.study.tuning import DevPairs, Trials, write_choice
from ordrum.text.policy import TextPolicy
from ordrum.training.native.loop import train
from ordrum.training.search import OptunaSpace, search
from ordrum.training.settings import Settings
from ordrum.training.spec import ModelSpec
from ordrum.training.train import Trainer

TEXT = topic_text()
RATED = [(a, b, float(a % 4 == b % 4)) for a in range(16) for b in range(a)]
PAIRS = [(a, b, r) for a, b, r in RATED if split_of(TEXT.words[a], TEXT.words[b]) == "dev"]
KEYS = {"dim": 8, "subsample": 0, "epochs": 1}
RATES = {"learning_rate": {"low": 1e-5, "high": 0.03, "log": True, "integer": False}}


@pytest.fixture
def trials(tmp_path):
    corpus, rated = corpus_of(TEXT), tmp_path / "rated.tsv"
    rated.write_text("".join(f"{TEXT.words[a]}\t{TEXT.words[b]}\t{r}\n" for a, b, r in RATED))
    dev = DevPairs({"topics": [rated]}, corpus.policy, corpus.words)
    return lambda work="work", code="code", seeds=(0,): Trials(
        Trainer(corpus), ModelSpec(**KEYS), dev, seeds, 1, Cache(tmp_path / work, code)
    )


@pytest.fixture
def trained(monkeypatch):
    """Counts the models that are trained, and dies at the one that `limit` names."""

    def counting(*arguments, train=Trainer.train):
        if counting.count == counting.limit:
            raise KeyboardInterrupt
        counting.count += 1
        return train(*arguments)

    counting.count, counting.limit = 0, None
    monkeypatch.setattr(Trainer, "train", counting)
    return counting


def test_tuning_is_given_no_test_pair(tmp_path):
    words = [a + b for a in "abcdefghij" for b in "klmnopq"]
    (tmp_path / "pairs.tsv").write_text("".join(f"x\t{word}\t1\n" for word in words))
    tasks = {"own": [tmp_path / "pairs.tsv"]}
    given = [b for _, b, _ in DevPairs(tasks, TextPolicy("sv"), ["x", *words]).pairs["own"]]
    assert given == [word for word in words if split_of("x", word) == "dev"] != words
    with pytest.raises(UserError, match="covers 0 `dev` pairs of own"):
        DevPairs(tasks, TextPolicy("sv"), ["y"])


def test_a_trial_is_the_mean_spearman_of_its_seeds(trials):
    expected = []
    for seed in (3, 4):
        model = train(TEXT, Edges.none(), Settings(**KEYS, window=2, seed=seed))
        summed = model.word + model.context
        unit = summed / np.linalg.norm(summed, axis=1, keepdims=True)
        expected.append(spearmanr([(unit[a] @ unit[b], r) for a, b, r in PAIRS]).statistic)
    trial = trials(seeds=(3, 4)).run({"window": 2, "export": "sum"})
    assert trial["objective"] == pytest.approx(np.mean(expected))


def test_a_killed_search_goes_on_to_the_result_of_an_unbroken_one(trials, trained):
    trained.limit = 11
    with suppress(KeyboardInterrupt):
        search(OptunaSpace(RATES, 14), trials().run)
    trained.limit = None
    resumed = search(OptunaSpace(RATES, 14), trials().run)
    assert trained.count == len({json.dumps(trial["values"]) for trial in resumed})
    assert resumed == search(OptunaSpace(RATES, 14), trials("other").run)


def test_a_trial_of_other_code_is_not_reused(trials, trained):
    for code in ("one", "one", "two"):
        trials(code=code).run({})
    assert trained.count == 2


def test_the_best_trial_is_chosen_and_one_that_diverges_is_passed_over(trials, tmp_path):
    tried = [trials().run({"learning_rate": rate}) for rate in (1e-7, 0.02, 50.0)]
    write_choice(tried, "grid", tmp_path / "choice.json")
    assert read_json(tmp_path / "choice.json")["choice"] == {"learning_rate": 0.02}
    with pytest.raises(UserError, match="diverged in every trial"):
        write_choice(tried[2:], "grid", tmp_path / "choice.json")
