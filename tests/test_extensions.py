"""The toys of docs/extending.md in a study, and each built-in extension through its protocol."""

import gzip
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from training_cases import ENDINGS, stem_sentences

import ordrum
from ordrum.cli.home import HOME
from ordrum.evaluate.comparisons import compare_models
from ordrum.evaluate.scores import Label, by_model
from ordrum.graphs import multisimlex
from ordrum.graphs.settings import GraphSettings
from ordrum.io.downloads.sources import SOURCES
from ordrum.registry import ENGINES, FORMATS, LEXICONS, RELATIONS, TASKS
from ordrum.study.demo.inputs import write_demo_inputs

ORDRUM = Path(sys.executable).with_name("ordrum")
STEMS = [a + b + c for a in "kmpt" for b in "aou" for c in ("ll", "ss")]


def run(*arguments):
    done = subprocess.run([ORDRUM, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_a_toy_of_each_kind_in_one_file_runs_through_a_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (HOME / "docs/extending.md").read_text("utf-8")
    toys = "\n\n".join(re.findall(r"^```python\n(.*?)^```", page, re.S | re.M))
    Path("toys.py").write_text(toys, "utf-8")
    Path("study.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.S)[1], "utf-8")
    lines = (f"speaker: {' '.join(words)}\n" for words in stem_sentences(2000, STEMS))
    Path("talk.chat").write_text("".join(lines), "utf-8")
    Path("forms.txt").write_text("".join(f"{stem} {stem}en {stem}a\n" for stem in STEMS))

    run("run")

    results = Path("results/toys")
    corpus = ordrum.Corpus.load(results / "corpora/chat")
    assert len(corpus.words) == len(STEMS) * len(ENDINGS)
    assert corpus.metadata.speaker.tolist() == ["speaker"] * 2000
    edges = {
        name: pd.read_csv(results / f"graphs/chat/{name}.tsv", sep="\t")
        for name in ("inflection", "rhyme")
    }
    assert len(edges["inflection"]) == 3 * len(STEMS)
    assert len(edges["rhyme"]) == len(STEMS) - 2 and set(edges["rhyme"].weight) == {0.5}
    scores = pd.read_csv(results / "scores.tsv", sep="\t").set_index("model")
    for model in ("counted", "tied"):
        vectors = ordrum.load(results / f"vectors/chat/{model}/seed1.vec")
        expected = np.mean([vectors.similarity(stem, f"{stem}en") for stem in STEMS])
        assert scores.value[model] == pytest.approx(expected, abs=1e-5)
    [comparison] = pd.read_csv(results / "comparisons.tsv", sep="\t").itertuples()
    assert comparison.difference == pytest.approx(scores.value.diff()["tied"], abs=1e-5)
    assert comparison.low < comparison.difference < comparison.high
    assert "Cosine between forms" in (results / "report.html").read_text("utf-8")

    assert "Nothing to be done" in run("run", "-n")
    Path("toys.py").write_text(toys.replace("[-1, 1]", "[-2, 2]"), "utf-8")
    assert "train.chat.counted.seed1" in run("run", "-n")
    options = "--plugin", "toys.py", "--engine", "random-indexing", "--output", "v.vec"
    assert "240 words" in run("train", "talk.chat", *options)


def test_a_name_cannot_be_taken_twice_or_left_out():
    with pytest.raises(ordrum.UserError, match="already a relation called 'synonym'"):
        ordrum.register(type("Mine", (ordrum.Relation,), {"name": "synonym"}))
    with pytest.raises(ordrum.UserError, match="have a `name`"):
        ordrum.register(type("Mine", (ordrum.Engine,), {}))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_demo_inputs(folder)
    # The demo has no rated sentences. These are rated by the letters that they share.
    sentences = (folder / "sv.txt").read_text("utf-8").replace("\n", " ").split(". ")
    for part, name in enumerate(TASKS["sentences"].downloads["sv"]):
        pairs = pairwise(sentences[100 * part : 100 * (part + 1)])
        rows = (f"{a}\t{b}\t{len(set(a) & set(b))}\n" for a, b in pairs)
        (folder / name).write_text("".join(rows), "utf-8")
    # Nor has it Multi-SimLex, for which WordSim's pairs stand in.
    lines = (folder / "wordsim353.tsv").read_text("utf-8").splitlines()
    rated = [line.split("\t") for line in lines if not line.startswith("#")]
    rows = (
        f"{n}:{side + 1}\t{row[side]}\t{row[side]}\t{row[2]}\n"
        for n, row in enumerate(rated)
        for side in (0, 1)
    )
    header = "SIMLEX_IDS\tENGLISH\tENGLISH_IN_SOURCE\tENGLISH_SCORE\n"
    (folder / multisimlex.FILE).write_text(header + "".join(rows), "utf-8")
    return folder


@pytest.fixture
def stand_ins(demo, monkeypatch):
    for module in ("graphs.graph", "api.scoring"):
        monkeypatch.setattr(f"ordrum.{module}.fetched_source", demo.joinpath)


@pytest.fixture(scope="module")
def corpora(demo):
    files = {"sv": demo / "sv.txt", "en": demo / "enwiki.xml.bz2"}
    return {
        code: ordrum.Corpus.read(file, code, max_tokens=100_000) for code, file in files.items()
    }


TABLE = pd.DataFrame({"text": ["En hund.", "En katt."]})
SAMPLES = {
    "text": ("a.txt", "En hund.\n\nEn katt.\n"),
    "csv": ("a.csv", "year,text\n1,En hund.\n2,En katt.\n"),
    "json": ("a.json", '["En hund.", "En katt."]'),
    "parquet": ("a.parquet", lambda path: TABLE.to_parquet(path)),
    "xlsx": ("a.xlsx", lambda path: TABLE.to_excel(path, engine="openpyxl")),
    "html": ("a.html", "<p>En hund.<p>En katt."),
    "docx": (
        "a.docx",
        lambda path: docx.Document().add_paragraph("En hund. En katt.").part.save(path),
    ),
    "conllu": (
        "a.conllu",
        "".join(f"# newdoc\n1\tEn\t_\t_\n2\t{w}\t_\t_\n\n" for w in ("hund", "katt")),
    ),
    "wikiextractor": (
        "wiki_00",
        "".join(f'<doc id="1" url="" title="A">\nEn {w}.\n</doc>\n' for w in ("hund", "katt")),
    ),
    "wikiextractor-json": (
        "wiki_00",
        "".join(
            f'{{"id": "1", "revid": "2", "url": "", "text": "En {w}."}}\n' for w in ("hund", "katt")
        ),
    ),
    "vertical": ("a.vrt", "<text>\nEn\nhund\n</text>\n<text>\nEn\nkatt\n</text>\n"),
    "sparv-csv": ("a.csv", "token\n# text\nEn\nhund\n\n# text\nEn\nkatt\n"),
    "spraakbanken": (
        "a.xml",
        "<corpus><text><w>En</w><w>hund</w></text><text><w>En</w><w>katt</w></text></corpus>",
    ),
    "mediawiki": (
        "a.xml",
        "<mediawiki><siteinfo></siteinfo>"
        + "".join(
            f"<page><title>{w}</title><ns>0</ns><revision><text>En {w}.</text></revision></page>"
            for w in ("hund", "katt")
        )
        + "</mediawiki>",
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_recognised_and_gives_its_documents(name, tmp_path):
    file, content = SAMPLES[name]
    path = tmp_path / (file.upper() if callable(content) else f"{file.upper()}.gz")
    content(path) if callable(content) else path.write_bytes(gzip.compress(content.encode()))
    for keys in ({}, {"format": name}):
        corpus = ordrum.Corpus.read(path, min_count=1, threads=1, **keys)
        assert [corpus.words[i] for i in corpus.ids] == ["en", "hund", "en", "katt"]
        assert corpus.documents.tolist() == ([0, 4] if name in ("html", "docx") else [0, 2, 4])


@pytest.mark.parametrize("name", LEXICONS)
def test_each_lexicon_has_a_download_or_a_key_and_the_fields_that_it_claims(name, demo):
    lexicon = LEXICONS[name]
    assert lexicon.file in SOURCES or name in GraphSettings.model_fields
    (demo / "mythes").write_text("UTF-8\nhot|1\n-|warm|cold (antonym)|felt (generic term)\n")
    (demo / "unimorph").write_text("dog\tdogs\tN;PL\n")
    entries = list(lexicon().entries(demo / (lexicon.file or name)))
    assert all(any(getattr(entry, field) for entry in entries) for field in lexicon.has)


@pytest.mark.parametrize("name", RELATIONS)
def test_each_relation_gives_edges_with_its_ties(name, corpora, stand_ins):
    graph = ordrum.Graph.from_lexicons(name)
    corpus = corpora["sv" if graph.settings.serves("sv") else "en"]
    edges = graph.within(corpus)
    assert {f"{a}-{b}" for (_, a), (_, b) in edges.ends} == set(RELATIONS[name].ties)
    assert {*edges.a, *edges.b} <= set(corpus.words) and min(edges.weight) > 0


@pytest.mark.parametrize("name", ENGINES)
def test_each_engine_gives_a_row_a_word_and_the_same_for_a_seed(name, corpora):
    keys = {"engine": name, "preset": "thesis", "dim": 8, "epochs": 1, "threads": 1}
    one, same, other = (ordrum.train(corpora["sv"], seed=s, **keys).matrix for s in (1, 1, 2))
    assert one.shape == (len(corpora["sv"].words), 8) and np.isfinite(one).all()
    assert np.array_equal(one, same) and not np.array_equal(one, other)


@pytest.mark.parametrize("name", [name for name in TASKS if TASKS[name].downloads])
def test_each_task_scores_and_compares_trained_and_shuffled_vectors(
    name, corpora, stand_ins, monkeypatch
):
    task, results = TASKS[name], []
    assert {file for files in task.downloads.values() for file in files} <= SOURCES.keys()
    language = "sv" if "sv" in task.downloads else "en"
    trained = ordrum.train(corpora[language], preset="thesis", dim=16, threads=1)
    shuffled = ordrum.Vectors(trained.words, np.random.default_rng(0).permutation(trained.matrix))
    score = task.score
    monkeypatch.setattr(task, "score", lambda *given: results.append(score(*given)) or results[-1])
    settings = {"ner": {"epochs": 1, "repeats": 1}} if name == "ner" else {}

    for vectors in (trained, shuffled):
        table = ordrum.score(vectors, name, language, **settings)
        assert (table.covered <= table.total).all()
        assert table.value.dropna().between(*task.bounds).all()

    labels = (Label("c", model, "1", language) for model in ("trained", "shuffled"))
    row = compare_models(by_model(zip(labels, results, strict=True)), "shuffled")[-1]
    ours, theirs = ({(s.task, s.split, s.metric): s.value for s in r.scores} for r in results)
    key = row.task, row.split, task.metric
    assert row.difference == pytest.approx(ours[key] - theirs[key])
    assert row.low < row.difference < row.high
