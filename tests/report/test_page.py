import csv
import json
import shutil

import matplotlib
import pytest
from bs4 import BeautifulSoup
from lxml import etree
from report_cases import AMPERSAND, SCRIPT, report, write_results

from ordrum.evaluate.result import Score, write_result
from ordrum.evaluate.scores import write_scores
from ordrum.evaluate.summary import Mean, write_summary
from ordrum.files import write_json
from ordrum.sources.table import SOURCES
from ordrum.study.report.corpora import corpus_section, read_statistics
from ordrum.study.report.sources import source_section

NOTHING = {"graphs": [], "runs": [], "tunings": [], "taggers": [], "asked": [], "compared": False}


def parsed(file):
    return BeautifulSoup(file.read_bytes(), "lxml")


@pytest.fixture(scope="module")
def page(written):
    return parsed(written[0] / "report.html")


@pytest.fixture
def copy(written, tmp_path):
    """A copy of the results, and a function that reports on a part of them."""
    folder = shutil.copytree(written[0], tmp_path / "copy")
    return folder, lambda **changes: parsed(
        report(folder, written[1].model_copy(update=NOTHING | changes))
    )


def rows(page, section):
    found = page.select(f"#{section} tr")
    return [[" ".join(cell.get_text().split()) for cell in row.select("th, td")] for row in found]


def test_the_leading_scores_are_those_of_test_with_interval_and_coverage(page):
    heads, base, better, *_ = rows(page, "scores > figure")
    assert heads[:2] == ["Model", "SuperSim similarity (Spearman’s ρ, test)"]
    assert len(heads) == 6
    assert base[:2] == ["base", "0.500 [0.450, 0.540] 1,250/1,360"]
    assert better[:2] == [AMPERSAND, "0.560 [0.510, 0.600] 1,250/1,360"]
    assert ["capitals", "base", base[1]] in rows(page, "scores details")


def test_dev_gets_no_verdict(page):
    verdicts = {row[2]: row[-1] for row in rows(page, "differences") if row[0] == AMPERSAND}
    assert (verdicts["test"], verdicts["dev"]) == ("higher", "none: dev is for choosing")


def test_each_section_shows_what_its_stage_wrote(page):
    assert ["Tokens", "1,200"] in rows(page, "corpora")
    assert ["own", "sv", "2", "2", "1", "1", "0", "0", "0", "0", "0"] in rows(page, "graphs")
    assert ["2.5", "7", "0.470", "0.470", "chosen"] in rows(page, "tuning")
    assert ["1", "3.5", "–", "–", "diverged"] in rows(page, "tuning")
    assert ["adam", "4", "2", "0.700", "chosen"] in rows(page, "tuning")
    assert [AMPERSAND, "5"] in rows(page, "training")
    assert [mark.get_text() for mark in page.select("#tagging > figure mark")] == ["O", "B-LOC"]
    assert "No vectors in Swedish cover “saknas”." in page.select_one("#neighbours").get_text()


def test_cost_counts_the_studys_own_jobs_and_trainings_records(page):
    assert rows(page, "cost > figure")[1:] == [
        ["Corpora", "1", "30.0 s", "30.0 s", "700 MB"],
        ["Training", "9", "15.0 min", "100.0 s", "403 MB"],
        ["All", "10", "15.5 min", "100.0 s", "700 MB"],
    ]


def test_a_corpus_that_falls_short_is_announced_at_the_top(page):
    assert "1,200 tokens, which is 3,800 fewer than the 5,000" in page.header.get_text()


def test_the_page_is_self_contained(page):
    assert not page.select("[src], script")
    ids = [element["id"] for element in page.select("[id]")]
    assert len(ids) == len(set(ids))
    targets = [use["xlink:href"] for use in page.select("use")]
    targets += [shape["clip-path"][4:-1] for shape in page.select("[clip-path]")]
    targets += [link["href"] for link in page.select("a")]
    assert set(targets) <= {f"#{name}" for name in ids}


def test_the_folder_has_each_table_and_plot_of_the_page(written, page):
    files = written[0] / "report-files"
    named = {name.get_text().removesuffix(", .tex") for name in page.select(".note .file")}
    named |= {name.replace(".tsv", ".tex") for name in named}
    with (files / "index.tsv").open(encoding="utf-8") as stream:
        assert {row["File"] for row in csv.DictReader(stream, delimiter="\t")} == named
    assert {file.name for file in files.glob("[!.]*")} == named | {"index.tsv"}
    texts = {
        text for file in files.glob("*.svg") for text in etree.parse(file).getroot().itertext()
    }
    assert {SCRIPT, AMPERSAND, "$x^$"} <= texts


def test_the_bytes_repeat_whatever_the_users_plot_settings(copy):
    first = copy[1]()
    with matplotlib.rc_context({"lines.linewidth": 9}):
        assert copy[1]() == first


def test_a_study_without_scores_says_so_and_leaves_no_old_file(copy):
    folder, render = copy
    write_summary([], folder / "summary.tsv")
    (folder / "report-files/article.tex").write_text("mine")
    page = render(runs=[("sv", "base", 1)])
    assert page.select_one("#finding").get_text() == "This study trains 1 model and scores none."
    assert [part["id"] for part in page.select("section")] == [
        "training",
        "corpora",
        "cost",
        "sources",
    ]
    left = [file.name for file in (folder / "report-files").iterdir()]
    assert "article.tex" in left
    assert not [name for name in left if name.startswith(("scores", "differences", "map"))]


def test_a_missing_score_has_its_reason(copy):
    folder, render = copy
    score = Score("wordsim", "test", "spearman", None, None, None, 3, 170, "too few pairs")
    write_result(folder / "result.json", [score], {})
    write_scores([("sv", "base", "1", folder / "result.json")], folder / "scores.tsv")
    mean = Mean("sv", "base", "wordsim", "test", "spearman", None, None, None, 1, 3, 170)
    write_summary([mean], folder / "summary.tsv")
    page = render()
    assert rows(page, "scores")[1] == ["base", "– 3/170"]
    note = page.select_one("#scores .note").get_text()
    assert "too few pairs" in note
    assert "one seed" in note


@pytest.mark.parametrize(
    ("demo", "words"), [(True, "This is a demo"), (False, "in place of synpairs.xml")]
)
def test_stand_ins_are_announced_and_get_no_credit(copy, demo, words):
    folder, render = copy
    write_summary([], folder / "summary.tsv")
    page = render(demo=demo, replaced_sources={"synpairs.xml": "mine.xml"})
    assert words in " ".join(page.header.get_text().split())
    assert SOURCES["synpairs.xml"].credit not in page.get_text()
    for name in ("corpora.tex", "frequencies.svg"):
        assert ("Demo data" in (folder / "report-files" / name).read_text("utf-8")) == demo


def test_every_kind_of_source_is_credited_without_the_authors_folders(written):
    folder, contents = written
    corpora = read_statistics(folder, contents)
    corpora |= {"wiki": corpora["sv"] | {"dump": {"wiki": "svwiki", "date": "2026-09-01"}}}
    study = json.loads(json.dumps(contents.study))
    study["graphs"]["pages"] = {"saol_html": "pages.zip", "saol_scrape": {"url": "https://x.test"}}
    changed = contents.model_copy(
        update={"study": study, "graphs": [("sv", "own"), ("sv", "pages")]}
    )
    synlex = SOURCES["synpairs.xml"]
    assert [row[1:] for row in source_section(folder, changed, corpora, {})[0].rows] == [
        ("text.txt", "Given by the study", "not known to ordrum"),
        ("svwiki, dump of 2026-09-01", "Wikipedia’s contributors", "CC BY-SA 4.0"),
        (synlex.file, synlex.credit, synlex.licence),
        ("edges.tsv", "Given by the study", "not known to ordrum"),
        ("saved pages of SAOL: pages.zip", "Svenska Akademien", "none known; do not redistribute"),
        (
            "entries of SAOL from https://x.test",
            "Svenska Akademien",
            "none known; do not redistribute",
        ),
    ]
    assert ["Date of the dump", None, "2026-09-01"] in corpus_section(corpora)[0].rows


def test_a_thousand_models_give_a_page_of_bounded_size_and_whole_files(tmp_path, monkeypatch):
    for module in (
        "report_cases",
        *(f"ordrum.study.report.{m}" for m in ("curves", "taggers", "scores", "differences")),
    ):
        monkeypatch.setattr(f"{module}.MOST_SHOWN", 2)
    contents = write_results(tmp_path, [f"m{number}" for number in range(1000)], seeds=[1])
    file = report(tmp_path, contents)
    text = file.read_text("utf-8")
    assert file.stat().st_size < 1_500_000
    assert "These are the first 150 of 1,000 rows" in text
    assert "Of 999 models, the 2 with the smallest p" in text
    assert len((tmp_path / "report-files/scores-sv.tsv").read_text("utf-8").splitlines()) == 1001


def test_a_word_that_a_model_was_not_asked_about_is_not_called_unknown(copy):
    folder, render = copy
    near = {"base": {"hund": [["katt", 0.5]], "bil": []}, AMPERSAND: {"bil": [["buss", 0.5]]}}
    for model, words in near.items():
        record = {"neighbours": words, "analogies": [], "map": []}
        write_json(folder / "work/neighbours/sv" / model / "seed1.json", record)
    write_summary([], folder / "summary.tsv")
    runs = [("sv", model, 1) for model in near]
    assert rows(render(runs=runs, asked=runs), "neighbours")[1:] == [
        ["hund", "katt", "(not asked)"],
        ["bil", "(not in the vocabulary)", "buss"],
    ]
