import json
from pathlib import Path

import pytest

from ordrum.errors import UserError
from ordrum.ner.settings import SearchSpace
from ordrum.study.plan.plan import Plan
from ordrum.study.schema.load import load_study
from ordrum.study.schema.ner import NerSettings

CORPORA = {
    name: {"language": language, "files": [__file__]}
    for name, language in [("a", "sv"), ("b", "sv"), ("c", "en"), ("d", "fi")]
}


def taggers(**changes):
    study = {"name": "s", "corpora": CORPORA, "models": {"m": {}}, "evaluate": ["ner"]}
    return Plan(load_study(study | changes)).taggers


def test_each_corpus_gets_the_one_random_table_of_its_language():
    plan = taggers(seeds=[1, 2])
    assert {job[:2] for job in plan.all} == {(c, m) for c in "abc" for m in ("m", "random-table")}
    tables = {plan.random_table_of(*job) for job in plan.all if job.model == "random-table"}
    assert sorted("/".join(Path(table).parts[-2:]) for table in tables) == [
        f"{data}/random-table.seed{seed}.json" for data in ("gmb", "swedish-ner") for seed in (1, 2)
    ]
    assert plan.sources == {"train_corpus.txt", "test_corpus.txt", "ner_dataset.csv.zip"}


def test_vectors_from_elsewhere_in_two_languages_have_a_table_each():
    vectors = {name: {"language": name[:2], "file": __file__} for name in ("sv1", "en1")}
    plan = taggers(corpora={}, models={}, vectors=vectors)
    assert {job.model: plan.language(job) for job in plan.all} == {
        "sv1": "sv",
        "en1": "en",
        "random-table-sv": "sv",
        "random-table-en": "en",
    }


def test_own_data_and_controls_get_rows_of_their_own():
    own = {"language": "fi", "train": "https://example.org/fi.txt.gz?key=1"}
    plan = taggers(evaluate=[], ner={"data": {"own": own}, "shuffled": ["m"]})
    assert plan.all == [("d", model, 1, "ner-own") for model in ("m", "m+shuffled", "random-table")]
    assert plan.vectors("d", "m+shuffled", "1", "ner-own") == plan.vectors("d", "m", "1", "ner-own")
    shuffled = [json.loads(plan.job("own", "1", job.model))["shuffled"] for job in plan.all]
    assert shuffled == [False, True, False]
    assert plan.files("own") == plan.fetched and plan.fetched[0].endswith(".gz")
    assert not plan.sources


def test_only_cuda_asks_for_a_gpu():
    assert [taggers(ner={"device": d}).gpus for d in ("cpu", "auto", "cuda")] == [None, None, 1]


def test_the_papers_preset_follows_the_language_and_yields_to_a_key():
    paper = NerSettings(preset="paper", dropout=0)
    chosen = [(t.layers, t.heads, t.optimiser) for t in map(paper.tagger, ("sv", "en"))]
    assert chosen == [(8, 2, "rmsprop"), (7, 3, "adam")]
    assert (paper.tagger("sv").width, paper.tagger("sv").dropout) == (300, 0)
    assert (paper.repeat_count, paper.pools_splits) == (5, True)


def test_the_search_holds_stated_keys_fixed():
    assert NerSettings(preset="paper", search={}).search_space == SearchSpace(
        45, ("adam", "rmsprop"), (6, 12), (2, 3, 4, 5, 6)
    )
    assert NerSettings(search={"trials": 9}, layers=2, optimiser="adam").search_space == (
        SearchSpace(9, ("adam",), (2, 2), (2, 4))
    )


@pytest.mark.parametrize(
    ("ner", "message"),
    [
        ({"heads": 5}, "5 heads don't divide the width 64"),
        ({"width": 7, "search": {}}, "none of those divides"),
        ({"layer": 2}, "Did you mean 'layers'"),
        ({"data": {"own": {"language": "sv", "train": "none.txt"}}}, "own.train: there is no file"),
        ({"data": {"GMB": {"language": "en", "train": __file__}}}, "another data set"),
    ],
)
def test_a_mistake_stops_the_study(ner, message):
    with pytest.raises(UserError, match=message):
        taggers(ner=ner)


def test_mistakes_about_other_sections():
    ner = NerSettings(shuffled=["pelp", "plep"], data={"own": {"language": "da", "train": "x"}})
    keys = [key for key, _ in ner.mistakes(["pelp", "pelp+shuffled"], ["sv"])]
    assert keys == ["ner.shuffled", "pelp+shuffled", "ner.data.own.language"]
