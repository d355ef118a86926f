"""A study with contrasts: what it plans, refuses, writes, shows and reruns."""

import json
import shutil
from dataclasses import replace
from random import Random

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from latex_check import faults
from workflow_cases import Workplace, rows, untracked_code

import ordrum
from ordrum.errors import UserError
from ordrum.io.files import read_json
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.report import report
from ordrum.study.schema.load import load_study, refuse

SCRIPT, FORMULA, LATEX = "<script>alert(1)</script>", "=1+1", r"\input{a}_$x^$&%#~"
CORPUS = {"language": "de", "files": ["talks.jsonl"], "recipe": "tokenised"}
KEYS = {
    "by": "side",
    "groups": [FORMULA, f"{SCRIPT} {LATEX}"],
    "show": [LATEX, "nowhere"],
    "top": 1,
    "pairs": [[SCRIPT, FORMULA]],
    "axes": {LATEX: [["a1"], ["b1"]]},
}
SLICE_VECTORS = {"dim": 4, "epochs": 1, "subsample": 0, "strength": 10, "graphs": ["own"]}
STUDY = {
    "name": "s",
    "corpora": {"talks": CORPUS},
    "graphs": {"own": {"file": "edges.tsv"}},
    "contrasts": {"sides": KEYS | {"slice_vectors": SLICE_VECTORS}},
    "seeds": [7, 3],
}


def talks():
    """Yield JSON lines for two sides, between which only SCRIPT changes its context."""
    random = Random(1)

    def around(word, topic):
        return " ".join([word, *(f"{topic}{random.randrange(9)}" for _ in range(6))])

    for side, topic in [*zip(KEYS["groups"], "ab", strict=True)] * 40:
        parts = around(FORMULA, "c"), around(LATEX, "c"), around("", topic), around(SCRIPT, topic)
        text = " ".join([*parts, around("", "ba"["ab".index(topic)])])
        yield json.dumps({"side": side, "text": text}) + "\n"


@pytest.fixture(scope="module")
def contrasted(tmp_path_factory, home, variables):
    place = Workplace(tmp_path_factory.mktemp("contrasts"), home, variables)
    (place.folder / "talks.jsonl").write_text("".join(talks()))
    (place.folder / "edges.tsv").write_text("a3\tb5\na4\tb7\n")
    place.write(STUDY)
    place.shown = place.run(TRACE="1")
    return place


@pytest.fixture
def copied(contrasted, tmp_path):
    return replace(contrasted, folder=shutil.copytree(contrasted.folder, tmp_path / "study"))


def jobs_of(study):
    plan = Plan(load_study(study))
    refuse(plan.mistakes(), [])
    return {job.name: job for job in report(plan).with_upstream()}


def test_contrasts_alone_score_and_download_nothing(contrasted, monkeypatch):
    monkeypatch.chdir(contrasted.folder)
    study = {"name": "s", "corpora": {"talks": CORPUS | {"language": "sv"}}}
    planned = jobs_of(study | {"contrasts": {"periods": {"by": "year", "cuts": [2010]}}})
    assert set(planned) == {"corpus.talks", "contrast.periods", "report"}
    assert not list(contrasted.results.glob("*.tsv"))
    assert "test set" not in contrasted.shown
    assert f"“{SCRIPT}”" in contrasted.shown and "results/s/contrasts/sides.tsv" in contrasted.shown


def test_many_slices_multiply_the_memory_of_the_vectors_alone(tmp_path, monkeypatch):
    # torch takes 2 GB, however many slices there are.
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talks.jsonl").write_text("".join(talks()))
    contrast = {"by": "year", "slice_vectors": {"backend": "torch"}}
    planned = jobs_of({"name": "s", "corpora": {"talks": CORPUS}, "contrasts": {"c": contrast}})
    assert 2000 < planned["slice_vectors.c"].cost().mb < 4000


def test_the_table_is_that_of_a_call_with_the_lowest_seed(contrasted):
    keys = {key: value for key, value in CORPUS.items() if key != "files"}
    corpus = ordrum.Corpus.read(contrasted.folder / "talks.jsonl", threads=1, **keys)
    called = ordrum.contrast(corpus, seed=3, threads=1, **KEYS)
    stored = ordrum.Contrast.load(contrasted.results / "contrasts/sides")
    pd.testing.assert_frame_equal(stored.table, called.table, check_dtype=False)
    assert stored.shown == called.shown
    table = rows(contrasted.results / "contrasts/sides.tsv")
    assert table[0]["word"] == SCRIPT and len(table) == len(called.table)


def test_each_slice_gets_vectors_with_the_graph(contrasted):
    record = read_json(contrasted.results / "contrasts/sides/vectors.json")
    assert list(record["files"]) == KEYS["groups"] and record["strength"] == 10
    first, second = (
        ordrum.load(contrasted.results / "contrasts/sides" / f) for f in record["files"].values()
    )
    assert first.matrix.shape == second.matrix.shape == (30, 4)
    assert (first[SCRIPT] != second[SCRIPT]).any() and len(first.edges) == 2


def test_words_slices_and_sentences_stay_text_in_the_page_and_its_figures(contrasted):
    page = BeautifulSoup((contrasted.results / "report.html").read_bytes(), "lxml")
    assert page.section["id"] == "contrasts"
    assert not page.select("script")
    cells, labels = ({e.text for e in page.select(f"#contrasts {s}")} for s in ("td", "svg text"))
    assert {SCRIPT, LATEX, *KEYS["groups"]} <= cells
    assert {SCRIPT, LATEX, FORMULA} <= labels
    assert {json.loads(line)["text"].replace("  ", " ") for line in talks()} & cells
    assert f"Uses, {SCRIPT} {LATEX}" in {e["data-head"] for e in page.select("[data-head]")}
    assert "“nowhere” is not tested" in page.text


def test_no_cell_of_a_tsv_is_a_formula(contrasted):
    files = [
        *contrasted.results.glob("contrasts/**/*.tsv"),
        *contrasted.results.glob("report-files/*.tsv"),
    ]
    tables = (
        pd.read_csv(f, sep="\t", header=None, dtype=str) for f in files if "edges" not in f.name
    )
    cells = {str(cell) for table in tables for cell in table.to_numpy().flat}
    assert not [cell for cell in cells if cell.startswith("=")]
    assert f"'{FORMULA}" in cells and any(cell.startswith(f"'{FORMULA} c") for cell in cells)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on the PATH")
def test_latex_sets_every_table_and_figure(contrasted, tmp_path):
    folder = contrasted.results / "report-files"
    kinds = [file.stem.split("-")[2] for file in sorted(folder.glob("contrast-sides-*.pdf"))]
    assert list(dict.fromkeys(kinds)) == ["axis", "cosines", "word", "words"]
    assert r"\textbackslash{}input\{a\}" in (
        folder / "contrast-sides-words.tex"
    ).read_text().replace(r"\allowbreak{}", "")
    assert faults(folder, tmp_path) == []


def test_a_digest_covers_the_code_that_each_job_ran(contrasted):
    assert untracked_code(contrasted.folder) == {}


def test_a_key_reruns_only_what_it_shapes_and_the_text_reruns_all(copied):
    assert copied.due() == set()
    with copied.editing() as study:
        study["contrasts"]["sides"]["window"] = 3
    assert copied.due() == {"contrast.sides", "report"}
    copied.write(STUDY)
    with (copied.folder / "talks.jsonl").open("a") as text:
        text.write("\n")
    assert {"contrast.sides", "slice_vectors.sides"} <= copied.due()


def test_vectors_of_other_slices_do_not_stay_beside_a_new_contrast(copied):
    folder = copied.results / "contrasts/sides"
    assert list(folder.glob("vectors/*.vec"))
    with copied.editing() as study:
        del study["contrasts"]["sides"]["slice_vectors"]
        study["contrasts"]["sides"]["window"] = 3
    copied.run()
    assert all("outdated" in file.name for file in folder.rglob("*vec*") if file.is_file())


def test_a_new_contrast_trains_and_scores_no_model(built):
    with built.editing() as study:
        study["contrasts"] = {"new": {"corpus": "big", "by": "file"}}
    assert built.due() == {"contrast.new", "report"}


def test_a_missing_column_is_named_and_leaves_no_result_that_looks_current(copied):
    with copied.editing() as study:
        study["contrasts"]["sides"]["cluster"] = "speaker"
    shown = copied.run(fails=True)
    assert "cluster: no document has 'speaker'" in shown and "Traceback" not in shown
    assert not [f for f in copied.results.glob("contrasts/*/*.tsv") if "outdated" not in f.name]
    assert not (copied.results / "contrasts/sides.tsv").exists()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"corpus": "talk"}, "c.corpus: unknown corpus 'talk'. Did you mean 'talks'?"),
        ({"corpus": None}, "c.corpus: say which corpus to slice. Give 'talks' or 'wiki'."),
        ({"corpus": "wiki"}, "c: 'wiki' is a Wikipedia, whose pages have no 'year'."),
        ({"cuts": [1], "groups": [1, 2]}, "c: give `groups` or `cuts`, not both."),
        ({"cut": [1]}, "c.cut: unknown key. Did you mean 'cuts'?"),
        ({"slice_vectors": {"engine": "gensim"}}, "c.slice_vectors: gensim can't train over"),
        ({"slice_vectors": {"graphs": ["synonym"]}}, "'synonym' has no lexicon in 'de'"),
    ],
)
def test_a_mistake_is_said_before_any_job(tmp_path, monkeypatch, keys, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talks.jsonl").touch()
    corpora = {"talks": CORPUS, "wiki": {"language": "sv", "wikipedia": "latest"}}
    contrast = {"corpus": "talks", "by": "year"} | keys
    with pytest.raises(UserError) as caught:
        jobs_of({"name": "s", "corpora": corpora, "contrasts": {"c": contrast}})
    assert message in str(caught.value)
