"""A `start` whose dimensions the plan knows is checked before any job."""

import pytest

from ordrum.errors import UserError
from ordrum.study.plan.rules import Workflow

BASES = {
    "base": {"dim": 8},
    "general": {"preset": "general"},
    "second": {"start": "base"},
    "fitted": {"retrofit": {"model": "base"}, "graphs": ["synonym"]},
    "tuned": {"tune": {"grid": {"dim": [8, 16]}}},
}
CORPORA = {name: {"language": "sv", "wikipedia": "latest"} for name in "ab"}


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v.vec").write_text("hund 1 2\n")
    study = {"name": "s", "corpora": CORPORA, "vectors": {"v": {"language": "sv", "file": "v.vec"}}}
    return lambda keys: Workflow(study | {"models": BASES | {"m": keys}}, [], tmp_path, True)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"start": "base", "dim": 16}, "has 8 dimensions"),
        ({"start": "general", "dim": 100}, "has 200 dimensions"),
        ({"start": "second", "dim": 16}, "has 8 dimensions"),
        ({"start": "fitted", "dim": 16}, "has 8 dimensions"),
        ({"start": "base", "tune": {"grid": {"dim": [4, 8]}}}, "has 8 dimensions"),
        ({"start": "base", "remove_top": 8}, "below the 8 dimensions"),
    ],
)
def test_keys_that_do_not_fit_are_refused_once(plan, keys, cause):
    with pytest.raises(UserError, match=f"models.m: .*{cause}") as caught:
        plan(keys)
    assert str(caught.value).count(cause) == 1


@pytest.mark.parametrize(("start", "dim"), [("base", 8), ("tuned", 16), ("v", 2)])
def test_keys_that_fit_or_may_fit_are_planned(plan, start, dim):
    assert plan({"start": start, "dim": dim}).plan.spec("a", "m").dim == dim
