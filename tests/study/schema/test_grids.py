import pytest

from ordrum.errors import UserError
from ordrum.study.schema.grids import grid_factors
from ordrum.study.schema.load import load_study


@pytest.fixture
def models(tmp_path):
    (tmp_path / "text.txt").write_text("ord")
    corpus = {"language": "sv", "files": str(tmp_path / "text.txt")}
    return lambda **models: (
        load_study({"name": "s", "corpora": {"c": corpus, "d": corpus}, "models": models}).models
    )


def test_a_grid_gives_a_named_model_for_each_combination(models):
    grid = {"window": [4, 8], "subwords": [[3, 6], None], "subsample": [1e-4]}
    expanded = models(m={"dim": 7, "grid": grid})
    assert {name: (m.window, m.subwords, m.dim) for name, m in expanded.items()} == {
        "m.subsample=0.0001.subwords=3+6.window=4": (4, (3, 6), 7),
        "m.subsample=0.0001.subwords=3+6.window=8": (8, (3, 6), 7),
        "m.subsample=0.0001.subwords=none.window=4": (4, None, 7),
        "m.subsample=0.0001.subwords=none.window=8": (8, None, 7),
    }
    assert models(m={"grid": dict(reversed(grid.items())), "dim": 7}) == expanded


def test_a_factor_sets_each_value_against_the_first_within_the_grids():
    grid = {"strengths.synonym": [5, 1, 9], "dim": [7]}
    models = {"m": {"graphs": ["synonym"], "grid": grid}, "alone": {"dim": 8}}
    corpora = {"c": {"language": "sv", "wikipedia": "latest"}}
    factors = grid_factors(load_study({"name": "s", "corpora": corpora, "models": models}))
    levels = [f"strengths.synonym={value}" for value in (5, 1, 9)]
    first, *names = (f"m.dim=7.{level}" for level in levels)
    assert factors == [(levels[n], levels[0], [(names[n - 1], first)]) for n in (1, 2)]


def test_each_of_several_grids_has_its_effects():
    grids = {
        "a": {"window": [2, 4]},
        "b": {"dim": [50, 100]},
        "c": {"mix": {"x": {}, "y": {"synonym": 1}}},
    }
    models = {name: {"grid": grid} for name, grid in grids.items()}
    models["c"]["graphs"] = ["synonym"]
    corpora = {"c": {"language": "sv", "wikipedia": "latest"}}
    assert grid_factors(load_study({"name": "s", "corpora": corpora, "models": models})) == [
        ("dim=100", "dim=50", [("b.dim=100", "b.dim=50")]),
        ("mix.synonym=1", "no mix.synonym", [("c.y", "c.x")]),
        ("window=4", "window=2", [("a.window=4", "a.window=2")]),
    ]


def test_labels_and_a_pattern_choose_the_names(models):
    grid = {"window": [4], "architecture": {"s1": "skipgram", "s0": "cbow"}}
    assert list(models(m={"grid": grid})) == ["m.s1.window=4", "m.s0.window=4"]
    named = models(m={"grid": grid, "grid_name": "w{window}{architecture}"})
    assert {name: m.architecture for name, m in named.items()} == {
        "w4s1": "skipgram",
        "w4s0": "cbow",
    }


def test_a_dotted_key_keeps_its_siblings(models):
    model = {"graphs": ["synonym", "compound"], "strengths": {"compound": 2}}
    [expanded] = models(m=model | {"grid": {"strengths.synonym": [5]}}).values()
    assert expanded.for_language().resolve().strengths == {"compound": 2, "synonym": 5}


def test_a_setting_that_needs_a_value_from_the_grid_is_allowed(models):
    assert len(models(m={"buckets": 99, "grid": {"subwords": [[3, 4], [3, 6]]}})) == 2


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"grid": {"windw": [1]}}, r"m.grid.windw: unknown key. Did you mean 'window'"),
        ({"grid": {"window": [5, 0]}}, r"m.grid.window: .*not 0"),
        ({"grid": {"window": []}}, r"m.grid.window: .*at least 1"),
        ({"grid": {"window": 4}}, r"m.grid.window: .*list"),
        ({"grid": {"window": [4, 4]}}, r"two models would be called 'm.window=4'"),
        ({"grid": {"window": [4, 8]}, "grid_name": "same"}, r"two models would be called"),
        ({"grid": {"window": [4]}, "grid_name": "{dim}"}, r"no safe folder name"),
        ({"window": 3, "grid": {"window": [4]}}, r"`window` has a value of its own"),
        ({"grid": {"loss": ["hierarchical-softmax"]}, "export": "sum"}, r"no context vectors"),
        ({"grid": {"graphs": [["synonyms"]]}}, r"unknown graph 'synonyms'"),
        ({"grid": {k: list(range(1, 99)) for k in ("dim", "window")}}, r"9,604 combinations"),
        ({"strengths": {"synonym": 2}}, r"not among the model's `graphs`"),
        ({"tune": {}}, r"exactly one of `grid` and `search`"),
        ({"tune": {"grid": {"lamda1": [1]}}}, r"can't be tuned. Did you mean 'lambda1'"),
        ({"tune": {"grid": {"lambda1": [-1]}}}, r"m.tune.lambda1"),
        ({"tune": {"grid": {"dim": [5]}, "corpus": "cc"}}, r"unknown corpus 'cc'"),
        ({"tune": {"search": {"dim": {"low": 1.5, "high": 9}}}}, r"m.tune.dim: .*integer"),
        ({"tune": {"search": {"dim": {"low": 9, "high": 1}}}}, r"`low` must be below `high`"),
        ({"tune": {"search": {"dim": {"low": 1, "hihg": 9}}}}, r"Did you mean 'high'"),
        ({"engine": "gensim", "tune": {"grid": {"lambda0": [1]}}}, r"gensim has no prior"),
        ({"retrofit": {"model": "bse"}, "graphs": ["synonym"]}, r"Did you mean 'base'"),
        ({"retrofit": {"model": "base"}, "graphs": ["synonym"]}, r"not trained on 'd'"),
        ({"retrofit": {"model": "base"}}, r"needs `graphs`"),
        ({"retrofit": {"model": "base"}, "graphs": ["synonym"], "dim": 5}, r"remove `dim`"),
    ],
)
def test_a_mistake_names_its_key_and_cause(models, model, message):
    with pytest.raises(UserError, match=message):
        models(base={"corpora": ["c"]}, m=model)
