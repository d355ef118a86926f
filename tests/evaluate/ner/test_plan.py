import pytest

from ordrum.errors import UserError
from ordrum.evaluate.ner.settings import NerSettings, SearchSpace
from ordrum.evaluate.tasks.ner import Ner
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.scoring import slow_results
from ordrum.study.schema.load import load_study

CORPORA = {
    name: {"language": language, "files": [__file__]}
    for name, language in [("a", "sv"), ("b", "sv"), ("c", "en"), ("d", "fi")]
}


def taggers(**changes):
    """By corpus, model, seed and test set: the language in the tables, and the job."""
    study = {"name": "s", "corpora": CORPORA, "models": {"m": {}}, "evaluate": ["ner"]}
    found = slow_results(Plan(load_study(study | changes)))
    return {(*run, task.test): (language, file.producer) for task, (run, language), file in found}


def fetched(taggers):
    jobs = {each for _, job in taggers.values() for each in job.producers if each.needs_network}
    return [job.arguments for job in jobs]


def test_each_corpus_gets_the_one_random_table_of_its_language():
    found = taggers(seeds=[1, 2])
    assert {key[:2] for key in found} == {(c, m) for c in "abc" for m in ("m", "random-table")}
    tables = {value for key, value in found.items() if key[1] == "random-table"}
    assert sorted((language, job.arguments["seed"]) for language, job in tables) == [
        (language, seed) for language in ("en", "sv") for seed in (1, 2)
    ]
    sources = {download["name"] for download in fetched(found)}
    assert sources == {"train_corpus.txt", "test_corpus.txt", "ner_dataset.csv.zip"}


def test_vectors_from_elsewhere_in_two_languages_have_a_table_each():
    vectors = {name: {"language": name[:2], "file": __file__} for name in ("sv1", "en1")}
    found = taggers(corpora={}, models={}, vectors=vectors)
    assert {key[1]: language for key, (language, _) in found.items()} == {
        "sv1": "sv",
        "en1": "en",
        "random-table-sv": "sv",
        "random-table-en": "en",
    }


def test_own_data_and_controls_get_rows_of_their_own():
    own = {"language": "fi", "train": "https://ner.test/fi.txt.gz?key=1"}
    found = taggers(evaluate=[], ner={"data": {"own": own}, "shuffled": ["m"]})
    assert list(found) == [("d", m, 1, "ner-own") for m in ("m", "m+shuffled", "random-table")]
    model, control, table = (job.arguments for _, job in found.values())
    assert model["vectors"] == control["vectors"] and table["vectors"] is None
    assert [each["shuffled"] for each in (model, control, table)] == [False, True, False]
    [download] = fetched(found)
    [file] = model["task"].paths
    assert download["url"].text == own["train"] and file.suffix == ".gz"


@pytest.mark.parametrize(("device", "gpus"), [("cpu", 0), ("auto", 0), ("cuda", 1)])
def test_only_cuda_asks_for_a_gpu(device, gpus):
    assert {job.gpus for _, job in taggers(ner={"device": device}).values()} == {gpus}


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
    keys = [key for key, _ in Ner.mistakes(ner, ["pelp", "pelp+shuffled"], ["sv"])]
    assert keys == ["ner.shuffled", "pelp+shuffled", "ner.data.own.language"]
