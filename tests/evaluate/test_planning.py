from pathlib import Path

import pytest

from ordrum.errors import UserError
from ordrum.study.plan.graphs import graph
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.scoring import score, scores
from ordrum.study.schema.load import load_study, refuse


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("text", "mine"):
        Path(name).touch()


def planned(*languages, **study):
    corpora = {language: {"language": language, "files": ["text"]} for language in languages}
    config = {"name": "s", "corpora": corpora, "models": {"m": {}}} | study
    plan = Plan(load_study(config))
    refuse(plan.mistakes(), [])
    return plan


def tasks(plan, corpus):
    return {task.test for task, _ in score(plan, corpus, "m", 1).arguments["tasks"]}


def test_each_language_gets_its_own_tasks():
    plan = planned("sv", "simple", "de", tests={"eigene": {"language": "de", "oracle": "mine"}})
    assert tasks(plan, "sv") == {"supersim", "analogy", "qvec"}
    assert tasks(plan, "simple") == {"wordsim", "multisimlex", "analogy", "qvec"}
    assert tasks(plan, "de") == {"eigene"}
    assert plan.task("analogy", "simple").files == ("questions-words.txt",)


def test_every_similarity_task_keeps_its_pairs_out_of_the_graphs():
    own = {"p": {"language": "en", "pairs": "mine"}, "a": {"language": "en", "analogies": "text"}}
    plan = planned("sv", "en", tests=own, graphs={"g": {"file": "text"}})
    files = graph(plan, "en", "g").arguments["tests"]
    assert sorted(file.name for file, _ in files) == [
        "Vulic-2020-2244.tsv",
        "mine",
        "wordsim353.tsv",
    ]


def test_one_models_graph_gives_untouched_rows_to_all_vectors_of_its_language():
    models = {"plain": {}, "pelp": {"graphs": ["inflection"], "corpora": ["sv"]}}
    plan = planned("sv", "en", models=models, vectors={"v": {"language": "sv", "file": "mine"}})
    untouched = {run[:2] for run in plan.scored if score(plan, *run).arguments["graphs"]}
    assert untouched == {("sv", "plain"), ("sv", "pelp"), ("external", "v")}


def test_only_a_task_that_was_asked_for_must_fit_a_language():
    assert scores(planned("de")).inputs == []
    with pytest.raises(UserError, match="evaluate: 'wordsim' is in 'en', and no corpus"):
        planned("sv", evaluate=["supersim", "wordsim"])
    with pytest.raises(UserError, match=r"tests\.t\.language: 't' is in 'de'"):
        planned("sv", tests={"t": {"language": "de", "pairs": "mine"}})


@pytest.mark.parametrize(
    "name", ["wordsim", "Analogy", "supersim-similarity", "ner", "t-untouched"]
)
def test_a_test_cannot_take_the_name_of_a_built_in_task(name):
    with pytest.raises(UserError, match="ordrum's own tasks use this name"):
        planned("sv", tests={name: {"language": "sv", "pairs": "mine"}})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "exactly one of"),
        ({"pairs": "mine", "oracle": "mine"}, "exactly one of"),
        ({"saldo": "mine"}, "go together"),
        ({"pairs": "mine", "min_count": 2}, "with `saldo` only"),
        ({"analogies": "mina"}, "there is no file 'mina'"),
        ({"saldo": "mine", "annotated": "*.xml"}, "no file matches"),
    ],
)
def test_mistakes_in_a_test(keys, message):
    with pytest.raises(UserError, match=message):
        planned("sv", tests={"t": {"language": "sv", **keys}})
