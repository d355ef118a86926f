import numpy as np
import pytest
from training_cases import stem_sentences

import ordrum
from ordrum.errors import UserError
from ordrum.training.checks import ModelSettings
from ordrum.training.export import joined
from ordrum.training.model import Diverged, Model
from ordrum.training.native.checkpoint import Checkpoint, Progress
from ordrum.training.native.cpu.backend import NumbaBackend
from ordrum.training.train import Trainer

TINY = {"preset": "thesis", "dim": 12, "epochs": 2}


@pytest.fixture(scope="module")
def corpus():
    return ordrum.Corpus.from_texts(stem_sentences(500))


def products(rows):
    return rows @ rows.T


def test_joined_vectors_are_the_best_of_their_length():
    parts = list(np.random.default_rng(0).normal(size=(3, 40, 5)).astype(np.float32))
    left, values, _ = np.linalg.svd(np.hstack(parts), full_matrices=False)
    expected = products(left[:, :5] * values[:5])
    np.testing.assert_allclose(products(joined(parts, 5)), expected, atol=1e-3)


def test_a_further_training_has_its_keys_and_a_seed_of_its_own(corpus):
    own = ordrum.train(corpus, subwords=[3, 4], threads=1, **TINY)
    further = ordrum.train(corpus, window=2, seed=1_000_004, threads=1, **TINY)
    join = [{"window": 2, "subwords": None}]
    both = ordrum.train(corpus, subwords=[3, 4], join=join, threads=1, **TINY)

    expected = joined([each.matrix / each.lengths[:, None] for each in (own, further)], 12)
    np.testing.assert_allclose(products(both.matrix), products(expected), atol=1e-3)
    assert both.record["settings"]["join"] == join
    word = both.words[0]
    assert both.similarity(word, f"{word}ernas") > 0.5


@pytest.mark.parametrize(("join_dim", "each"), [(8, 8), (2, 6), (50, 12)])
def test_smaller_trainings_fill_the_dimensions_by_their_weights(corpus, join_dim, each):
    own, further = (
        ordrum.train(corpus, seed=seed, threads=1, **TINY | {"dim": each})
        for seed in (1, 1_000_004)
    )
    both = ordrum.train(corpus, join=[{}], join_dim=join_dim, join_weight=0.5, threads=1, **TINY)

    parts = [weight * v.matrix / v.lengths[:, None] for v, weight in ((own, 1), (further, 0.5))]
    left, values, _ = np.linalg.svd(np.hstack(parts), full_matrices=False)
    np.testing.assert_allclose(products(both.matrix), products((left * values)[:, :12]), atol=1e-3)
    assert both.matrix.shape[1] == both.record["settings"]["dim"] == 12


def test_a_join_of_ones_own_has_all_dimensions_and_equal_weights_under_any_preset():
    own = ModelSettings(preset="general", join=[{"window": 2}]).for_language().resolve()
    assert ([training.dim for training in own.trainings()], own.join_weight) == ([200, 200], 1)


def test_a_killed_model_goes_on_in_each_of_its_trainings(corpus, tmp_path, monkeypatch):
    spec = ModelSettings(join=[{"window": 2}], **TINY).for_language()
    checkpoint = Checkpoint(tmp_path / "work/state.npz", "key", interval=0)
    unbroken, passes, train = Trainer(corpus).train(spec, 1, 1), [], NumbaBackend.train

    def dying(*arguments):
        passes.append(arguments)
        if len(passes) == 20:
            raise KeyboardInterrupt
        return train(*arguments)

    monkeypatch.setattr(NumbaBackend, "train", dying)
    with pytest.raises(KeyboardInterrupt):
        Trainer(corpus).train(spec, 1, 1, checkpoint)
    resumed = Trainer(corpus).train(spec, 1, 1, checkpoint)
    checkpoint.remove()

    np.testing.assert_array_equal(resumed.matrix, unbroken.matrix)
    assert len(passes) == 2 * 16 + 1
    assert not list((tmp_path / "work").iterdir())


def test_the_seconds_before_a_kill_count_after_a_retry_at_a_lower_rate(
    corpus, tmp_path, monkeypatch
):
    spec, kills = ModelSettings(**TINY).for_language(), [KeyboardInterrupt]
    checkpoint = Checkpoint(tmp_path / "state.npz", "key", interval=0)

    def train(text, edges, settings, own, *_):
        if not settings.learning_rate:
            raise Diverged
        if kills:
            own.save({"theta": np.zeros((1, 16), np.float32)}, Progress(seconds=1e6))
            raise kills.pop()
        assert own.load()
        return Model(np.ones((len(text.words), settings.dim), np.float32), None, [])

    monkeypatch.setattr("ordrum.training.native.loop.train", train)
    with pytest.raises(KeyboardInterrupt):
        Trainer(corpus).train(spec, 1, 1, checkpoint)
    assert Trainer(corpus).train(spec, 1, 1, checkpoint).record["seconds"] // 1e6 == 1


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"join": [{"windw": 2}]}, "windw: .*window"),
        ({"join": [{"dim": 2}]}, "dim: "),
        ({"join": [{"window": 0}]}, "window: "),
        ({"join": [{}] * 8}, "join: "),
        ({"join": [], "join_dim": 50}, "`join_dim` is for joined trainings"),
        ({"remove_top": 150}, "below `join_dim`"),
        ({"join": [{"subwords": "affixes"}], "engine": "gensim"}, "gensim has no affixes"),
        ({"join": [{"rate_exponent": 0.5}], "engine": "gensim"}, "can't honour `rate_exponent`"),
        ({"join": [{"rate_exponent": 0.5}], "backend": "torch"}, "Adam sizes"),
        ({"join": [{"lambda0": 2}], "engine": "gensim"}, "gensim has no prior"),
        ({"join": [{"window": 100}], "backend": "triton", "device": "cuda"}, "holds a window"),
    ],
)
def test_a_further_training_is_checked_like_a_model(corpus, keys, cause):
    with pytest.raises(UserError, match=cause):
        ordrum.train(corpus, **keys)
