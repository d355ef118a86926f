from pathlib import Path

import pytest
from published_cases import finished, mean

from ordrum.evaluate.tasks.word_pairs import THESIS_METRIC
from ordrum.study.report.blocks import Estimate, shown
from ordrum.study.report.papers import read_paper
from ordrum.study.report.published import published_section

SIC = "ner: {data: {mine: {language: sv, train: own.txt, format: sic}}}"
ON_WIKIPEDIA = "svwiki, the dump of 2026-09-01"


@pytest.fixture(autouse=True)
def own_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.txt").write_text("1 1\nord 1\n")


def differences(*arguments, **keys):
    rows = published_section(*finished(*arguments, **keys)).changes.rows
    return [" | ".join(row) for row in rows]


def table(name, *arguments, **keys):
    section = published_section(*finished(*arguments, **keys))
    rows = (row for t in section.figures if t.name == f"published-{name}" for row in t.rows)
    return {tuple(row[:2]): row[2:] for row in rows}


def test_the_authors_folders_are_not_shown(tmp_path):
    file = tmp_path / "own.txt"
    changes = f"text: {file}\ngraphs: {{compound: {{file: {file}}}}}\n"
    rows = differences("ahlberg", f"{changes}sources: {{saldo_150526.xml.gz: {file}}}")
    assert sum(row.endswith(" own.txt") for row in rows) == 3
    assert str(tmp_path) not in "".join(rows)


def test_the_presets_differ_from_the_papers_only_in_what_cannot_be_had():
    assert differences("ahlberg") == [
        f"Text | small, large | Swedish Wikipedia, 2022 | {ON_WIKIPEDIA}",
        "Graph’s source | compound, inflection | SAOL’s web pages | the open SAOL 14 file",
        "Graph’s source | definition | SAOL’s web pages | Folkets lexikon",
        "QVEC oracle | qvec | Fallgren et al. 2016, from SALDO: 13,000 word forms by 41 classes"
        " | built from SALDO and SAOL’s paradigms: the vectors’ 13,000 most frequent forms, with "
        "their senses weighted equally and not by use",
    ]
    assert differences("adewumi") == [
        f"Text | sv | Swedish Wikipedia, 2019 | {ON_WIKIPEDIA}",
        "Text | en | English Wikipedia, 2019 | enwiki, the dump of 2026-09-01",
        "engine | all models | fasttext | ordrum",
        "Pretrained vectors | googlenews | included | left out",
        "NER data | sv | the Stockholm Internet Corpus | swedish-ner, 892 sentences",
    ]


@pytest.mark.parametrize("more", ["", ", like_fasttext: no, lambda0: 0"])
def test_the_library_is_named_and_is_no_difference(more):
    library = f"models: {{words: &own {{engine: fasttext{more}}}, subwords: *own}}"
    assert not [row for row in differences("adewumi", library) if "all models" in row]
    assert "fastText library" in published_section(*finished("adewumi", library)).engines
    assert published_section(*finished("adewumi")).engines == "ordrum’s own engine"


@pytest.mark.parametrize(
    ("change", "row"),
    [
        ("text: own.txt", "Text | small, large | Swedish Wikipedia, 2022 | the files own.txt"),
        ("corpora: {small: {max_tokens: 9000}}", "Tokens | small | 50,000,000 | 9,000"),
        ("corpora: {large: {keep_bots: no}}", "keep_bots | large | yes (assumed) | no"),
        ("corpora: {large: {recipe: words}}", "recipe | large | thesis | words"),
        ("corpora: {large: {sample: 0.5}}", "sample | large | 1 | 0.5"),
        ("corpora: {x: {language: sv, files: own.txt}}", "Corpus | x | not in the paper | added"),
        ("models: {compound: {epochs: 1}}", "epochs | compound | 15 | 1"),
        ("models: {bernoulli: {export: sum}}", "export | bernoulli | word (assumed) | sum"),
        ("models: {bernoulli: {graphs: [synonym]}}", "graphs | bernoulli | none | synonym"),
        ("models: {bernoulli: {corpora: [small]}}", "Model on large | bernoulli | included | left"),
        ("models: {more: {}}", "Model | more | not in the paper | added"),
        ("models: {compound: {tune: null}}", "lambda1 | compound | chosen from 3.5, 7 | 3.5"),
        ("models: {compound: {tune: {grid: {lambda1: [70, 8]}}}}", "7 | chosen from 8, 70"),
        ("models: {compound: {tune: {corpus: null}}}", "compound | small (assumed) | each"),
        ("models: {bernoulli: {tune: {search: {dim: [5, 9]}}}}", "100 | searched in 30 trials"),
        ("graphs: {compound: {relation: compound, strength: 7}}", "strength | compound | 1 | 7"),
        ("graphs: {compound: {file: own.txt}}", "web pages | the edges in own.txt"),
        ("graphs: {compound: {file: own.txt}}", "ties | compound | word-context | word-word"),
        ("graphs: {definition: {relation: definition, saol_html: own.txt}}", "saved in own.txt"),
        ("graphs: {inflection: {relation: inflection, unimorph: own.txt}}", "lexicon in own.txt"),
        ("evaluate: [supersim]", "Task | qvec | included | left out"),
        ("tests: {t: {language: sv, pairs: own.txt}}", "Task | t | not in the paper | added"),
        ("tests: {t: {language: sv, saldo: own.txt, annotated: own.txt}}", "SALDO, as the test t"),
        ("sources: {saldo_150526.xml.gz: own.txt}", ".xml.gz | the published file | own.txt"),
        ("evaluate: [supersim, qvec]", "41 classes | built from WordNet’s supersenses"),
        ("seeds: [1, 2, 3]", "Seeds | all models | 1 | the mean of 3"),
    ],
)
def test_a_change_to_the_thesis_is_named(change, row):
    assert any(row in each for each in differences("ahlberg", change))


@pytest.mark.parametrize(
    ("change", "row"),
    [
        ("models: {words: {dim: 16}, subwords: {dim: 16}}", "dim | all models | 300 | 16"),
        ("models: {subwords: {buckets: 9}}", "w8s0h0-subwords | 2,000,000 | 9"),
        ("corpora: {en: {max_tokens: 300000}}", "Tokens | en | 4,860,000,000 | 300,000"),
        ("vectors: {cc-sv: {file: own.txt}}", "300 dimensions | own.txt: 2,000,000 words"),
        ("vectors: {cc-sv: {keep_case: yes}}", "keep_case | cc-sv | no (assumed) | yes"),
        ("ner: {preset: small}", "Tagger’s width | sv, en | 300 | 64"),
        ("ner: {preset: small}", "Tagger’s resplit | sv, en | yes | no"),
        ("ner: {layers: 7}", "Tagger’s layers | sv | 8 | 7"),
        ("ner: {repeats: 1}", "Tagger’s repeats | sv, en | 5 | 1"),
        ("ner: {built_in: [swedish-ner]}", "NER data | en | the Groningen Meaning Bank | left out"),
        ("ner: {shuffled: [cc-sv]}", "Shuffled control | cc-sv | not in the paper | added"),
        ("ner: {search: {trials: 3}}", "45 trials | repeated, with 3 trials"),
        (SIC, "NER data | swedish-ner | not in the paper | added"),
        ("evaluate: [analogy]", "Task | wordsim, ner | included | left out"),
    ],
)
def test_a_change_to_the_fasttext_study_is_named(change, row):
    assert any(row in each for each in differences("adewumi", change))


@pytest.mark.parametrize(
    "change",
    [
        "models: {word2vec: {threads: 1}, def+comp: {graphs: [compound, definition]}}",
        "models: {compound: {tune: {grid: {lambda0: [5.0, 1.0, 2.5]}}}}",
        "graphs: {compound: {relation: compound, ties: [word-context], lexicons: [saol]}}",
    ],
)
def test_another_way_to_write_the_same_experiment_is_no_difference(change):
    assert differences("ahlberg", change) == differences("ahlberg")


def test_a_setting_that_followed_the_corpuss_size_is_named():
    rows = differences("ahlberg", settings={"subsample": 0.002})
    assert any(r.startswith("subsample on small") and "0.002, for its size" in r for r in rows)


def test_what_is_missing_is_named_and_has_no_row():
    without = ["corpora.large", "models.inflection"]
    rows = differences("ahlberg", without=without, test_pairs=16)
    assert "Corpus | large | included | left out" in rows
    assert "Model | inflection | included | left out" in rows
    assert "Test pairs left out of graphs | small | none | compound 16, definition 16" in rows
    assert list(table("graphs", "ahlberg", without=without)) == [
        ("small", model) for model in ("definition", "compound", "def+comp")
    ]
    assert not table("qvec", "ahlberg", without=without)


def test_the_thesis_stands_beside_our_test_and_our_all():
    key = "supersim", "large", "compound", "supersim-similarity"
    means = [
        mean(*key, split, THESIS_METRIC, value, value - 0.25, value + 0.25, 1, covered, 1360)
        for split, value, covered in [("dev", 0.75, 1), ("test", 0.25, 600), ("all", 0.5, 1200)]
    ]
    assert table("similarity", "ahlberg", means=means) == {
        ("large", "compound"): [
            Estimate(0.509, 0.467, 0.548),
            Estimate(0.25, 0, 0.5, covered=600, total=1360),
            Estimate(0.5, 0.25, 0.75, covered=1200, total=1360),
        ]
    }


def qvec(corpus, model, test="qvec-saldo", **fields):
    return [
        mean("qvec", corpus, model, test, "all", metric, value, None, None, 1, 9, 10, **fields)
        for metric, value in [("cca", 0.232), ("cca-chance", 0.231)]
    ]


@pytest.mark.parametrize("test", ["qvec", "qvec-saldo"])
def test_qvec_has_its_chance_level_beside_it(test):
    means = qvec("small", "word2vec", test)
    row = table("qvec", "ahlberg", f"evaluate: [{test}]", means=means)["small", "word2vec"]
    assert row == [0.225, Estimate(0.232, covered=9, total=10), 0.231]


def test_a_circular_score_is_marked_beside_the_papers():
    rows = table("qvec", "ahlberg", means=qvec("small", "inflection", is_circular=True))
    assert list(map(shown, rows["small", "inflection"])) == ["0.239", "0.232†", "0.231"]


def test_an_added_model_follows_the_papers_in_its_corpus():
    added = "models: {mine: {graphs: [synonym], lambda1: 9}}"
    means = [*qvec("small", "mine"), *qvec("large", "word2vec"), *qvec("small", "compound")]
    rows = table("qvec", "ahlberg", added, means=means)
    assert [(*run, row[0]) for run, row in rows.items()] == [
        ("small", "compound", 0.228),
        ("small", "mine", None),
        ("large", "word2vec", 0.242),
    ]
    assert table("graphs", "ahlberg", added)["large", "mine"] == [None, 2, None, 1]
    assert shown(table("lambdas", "ahlberg", added)["large", "mine"][-1]) == "9"


def test_two_graphs_count_as_their_union():
    assert table("graphs", "ahlberg")["small", "def+comp"] == [39_571, 5, 56_086, 4]


def test_the_lambdas_are_those_that_training_used():
    rows = table("lambdas", "ahlberg", "models: {compound: {tune: null, lambda1: 0.5}}")
    assert list(map(shown, rows["large", "definition"])) == ["5", "7", "2.5", "7"]
    assert list(map(shown, rows["large", "compound"])) == ["5", "3.5", "1", "0.5"]


def test_the_papers_ner_data_is_preferred_to_its_stand_in():
    ours = Estimate(0.25, 0.1, 0.9, covered=9, total=10)
    assert table("ner-sv", "adewumi")["external", "cc-sv"] == [0.568, ours]
    assert table("ner-sv", "adewumi", SIC)["sv", "random-table"][1].value == 0.75


def test_a_score_in_another_language_is_not_set_beside_the_papers():
    rows = table("ner-sv", "adewumi", "corpora: {sv: {language: en}}")
    assert ("sv", "w4s1h0") not in rows


@pytest.mark.parametrize("name", ["ahlberg", "adewumi"])
def test_every_published_figure_belongs_to_a_model_of_the_paper(name):
    paper = read_paper(name)
    known = {*paper.setup.models, *paper.setup.vectors, "random-table"}
    for figures in paper.figures:
        assert {model for values in figures.values.values() for model in values} <= known
