from pathlib import Path

import pytest
import yaml
from snakemake.cli import parse_config

from ordrum.errors import UserError
from ordrum.io.patterns import all_matches
from ordrum.study.plan.plan import Plan
from ordrum.study.schema.load import load_study

STUDY = """\
name: mine
corpora:
  own: {language: sv, files: [texts/*.txt]}
models:
  pelp: {graphs: [compound], dim: 50}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    for name in ("texts/b.txt", "texts/a.txt", "texts/.hidden.txt", "edges.tsv"):
        Path(name).touch()


def load(text):
    Path("study.yaml").write_text(text, encoding="utf-8")
    return load_study(yaml.safe_load(text), [Path("study.yaml")])


def test_a_model_defaults_to_the_thesis():
    model = load(STUDY).models["pelp"]
    assert (model.dim, model.window, model.negatives, model.epochs) == (50, 5, 5, 15)
    assert (model.subsample, model.lambda0, model.lambda1, model.threads) == (1e-5, 1, 3.5, 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("dim:", "dims:", "models.pelp.dims: unknown key. Did you mean 'dim'?"),
        ("models:", "Model:", "Model: unknown key. Did you mean 'models'?"),
        ("language", "langauge", "corpora.own.langauge: unknown key. Did you mean 'language'?"),
        ("compound", "compond", "graphs: unknown graph 'compond'. Did you mean 'compound'?"),
        ("dim: 50", "engine: gensin", "engine: unknown value 'gensin'. Did you mean 'gensim'?"),
        ("dim: 50", "dim: -5", "models.pelp.dim: this should be greater than or equal to 1"),
        ("dim: 50", "corpora: [onw]", "unknown corpus 'onw'. Did you mean 'own'?"),
        ("texts/", "text/", "files: no file matches 'text/*.txt'. Did you mean 'texts/*.txt'?"),
        ("texts/*.txt", "'https://me:secret@a.test/?secret'", "no file matches 'https://a.test'."),
        ("models:", "seeds: [yes]\nmodels:", "seeds.0: this should be a valid integer"),
        ("name: mine", "name: ../my study", "Did you mean 'my-study'?"),
        ("pelp:", "a/b:", "models.a/b: 'a/b' is no safe folder name"),
        ("name: mine", "", "name: this is required."),
        ("language: sv", "language: no", "language: YAML reads this as False. Put it in quotes."),
        ("language: sv", "language: en", "'compound' has no lexicon in 'en'"),
        ("models:", "models:\n  pelp: {}", "models.pelp: the key is given twice, on lines 5 and 6"),
        ("models:", "models:\n  PELP: {}", "models: 'pelp' is there 2 times"),
        ("models:", "seeds: [1, 1]\nmodels:", "seeds: '1' is there 2 times"),
        ("models:", "evaluate: [supersym]\nmodels:", "Did you mean 'supersim'?"),
        ("models:", "mirror: text\nmodels:", "mirror: there is no folder 'text'. Did you mean"),
        ("models:", "graphs: {g: {file: edge.tsv}}\nmodels:", "Did you mean 'edges.tsv'?"),
        ("models:", "sources: {synpair.xml: edges.tsv}\nmodels:", "Did you mean 'synpairs.xml'?"),
    ],
)
def test_a_mistake_gives_the_key_the_cause_and_the_nearest_spelling(old, new, message):
    with pytest.raises(UserError) as caught:
        load(STUDY.replace(old, new))
    assert str(caught.value).startswith("study.yaml")
    assert message in str(caught.value)


def test_seeds_can_be_given_on_the_command_line():
    assert load_study(yaml.safe_load(STUDY) | parse_config(["seeds=[1,2]"])).seeds == [1, 2]


def test_a_regional_swedish_gets_the_swedish_graphs():
    assert load(STUDY.replace("sv", "sv-FI")).models["pelp"].graphs == ["compound"]


def test_ner_without_data_in_the_language_is_a_mistake():
    german = STUDY.replace("sv", "de").replace("compound", "") + "evaluate: [ner]"
    [(key, cause)] = Plan(load(german)).mistakes()
    assert key == "evaluate" and "'ner' is in 'sv', 'en', and no corpus" in cause


def test_files_come_in_order_and_once():
    expected = [Path("texts/a.txt"), Path("texts/b.txt")]
    assert all_matches(["texts/*.txt", "./texts/a.txt"]) == all_matches(["texts"]) == expected


@pytest.mark.parametrize(
    ("best", "cause"),
    [
        ({}, "one lexicon can't serve 'de' and 'sv'"),
        ({"corpora": ["de"], "tune": {"grid": {"mix.gloss": [0.1, 1]}}}, "no lexicon in 'de'"),
    ],
)
def test_a_lexicon_that_doesnt_suit_the_language_is_refused(tmp_path, best, cause):
    (file := tmp_path / "th.dat").write_text("UTF-8\nHund|1\n-|Köter\n", "utf-8")
    study = {
        "name": "s",
        "corpora": {code: {"language": code, "wikipedia": "latest"} for code in ("de", "sv")},
        "graphs": {"synonym": {"relation": "synonym", "mythes": str(file)}},
        "models": {"best": {"preset": "best", **best}},
    }
    assert cause in " ".join(text for _, text in Plan(load_study(study)).mistakes())
