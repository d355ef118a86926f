import re
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
import yaml
from bs4 import BeautifulSoup
from demo_cases import planted_pairs, supersim_table

from ordrum.errors import UserError
from ordrum.evaluate.effects import read_effects
from ordrum.evaluate.summary import read_summary
from ordrum.study.demo.words import swedish_text
from ordrum.study.plan.code import reached
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.report import report
from ordrum.study.schema.load import load_study

CHECKOUT = Path(__file__).parents[3]
WIKIPEDIA = {"name": "s", "corpora": {"wiki": {"language": "sv", "wikipedia": "latest"}}}


def snakemake(folder, study, *arguments):
    (folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    command = [sys.executable, "-m", "snakemake", "-s", CHECKOUT / "Snakefile", "-c1", *arguments]
    command += ["--scheduler", "greedy", "--configfile", "study.yaml"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert not done.returncode, done.stdout + done.stderr
    return done.stdout + done.stderr


def contents_of(study):
    return report(Plan(load_study(study))).arguments["contents"]


def test_vectors_from_elsewhere_alone_give_a_report(tmp_path):
    random = np.random.default_rng(1)
    words = [a + b for a in "abcdefg" for b in "abcdefg"]
    rows = (f"{word} {' '.join(map(str, random.normal(size=3)))}\n" for word in words)
    (tmp_path / "a.vec").write_text("".join(rows))
    study = {
        "name": "s",
        "vectors": {"a_b": {"language": "sv", "file": "a.vec"}},
        "evaluate": [],
        "baseline": "a_b",
        "report": {"words": ["AB", "<script>"], "analogies": [["aa", "ab", "ba"]]},
    }
    snakemake(tmp_path, study)
    results = tmp_path / "results/s"
    assert {file.name for file in results.glob("*.tsv")} == {
        "scores.tsv",
        "summary.tsv",
        "comparisons.tsv",
    }
    page = BeautifulSoup((results / "report.html").read_bytes(), "lxml")
    assert [part["id"] for part in page.select("section")] == ["neighbours", "cost", "sources"]
    for words in (
        "aa : ab = ba : ?",
        "cover “<script>”",
        "Reading vectors",
        "49 words, 3 dimensions",
    ):
        assert words in page.get_text()


def test_every_job_of_a_study_has_a_stage(tmp_path):
    study = WIKIPEDIA | {
        "graphs": {"pages": {"relation": "definition", "saol_scrape": True}},
        "models": {
            "grid": {"graphs": ["pages"], "tune": {"grid": {"lambda1": [1, 2]}}},
            "search": {"tune": {"search": {"lambda0": [1, 2]}}},
        },
        "vectors": {"far": {"language": "en", "file": "https://vectors.test/a.vec"}},
        "evaluate": ["supersim", "wordsim", "analogy", "qvec", "ner"],
        "ner": {"search": {}, "data": {"own": {"language": "sv", "train": "https://ner.test/a"}}},
        "seeds": [3, 4],
    }
    logs = set(
        re.findall(r"log: results/s/logs/(.*)\.log", snakemake(tmp_path, study, "--dry-run"))
    )
    stages = contents_of(study).jobs
    others = {log.partition(".")[0] for log in logs.difference(*stages.values())}
    assert len(logs) > 45
    assert others == {"report"}


def test_of_a_thousand_models_only_those_shown_are_asked_for_neighbours():
    models = {"m": {"grid": {"dim": list(range(1, 1001))}}}
    asked = contents_of(WIKIPEDIA | {"models": models, "baseline": "m.dim=999"}).neighbour_runs
    assert len(asked) == 48
    assert asked[-1] == ("wiki", "m.dim=999", 1)


def test_no_password_or_token_reaches_the_report():
    url = "https://me:secret@vectors.test/secret/a.vec?key=secret"
    vectors = {"far": {"language": "sv", "file": url}}
    study = WIKIPEDIA | {"vectors": vectors, "mirror": "https://me:se@cret@mirror.test/"}
    wiki = WIKIPEDIA["corpora"]["wiki"] | {"dump_mirror": "https://me:se/cret@dumps.test/"}
    ner = {"data": {"own": {"language": "sv", "train": "https://ner.test/a?secret"}}}
    contents = contents_of(study | {"corpora": {"wiki": wiki}, "ner": ner})
    assert contents.study["vectors"]["far"]["file"] == "https://vectors.test/.../a.vec"
    assert "cret" not in contents.model_dump_json()


def test_an_analogy_needs_three_words():
    with pytest.raises(UserError, match=r"report\.analogies"):
        load_study(WIKIPEDIA | {"report": {"analogies": [["man", "kung"]]}}, [])


def test_the_reports_code_is_part_of_no_other_rule():
    for script in (CHECKOUT / "workflow/scripts").glob("*.py"):
        modules = {f"{each.module.name}." for each in reached(script)[0] if each.name}
        reads_report = any(name.startswith("ordrum.study.report.") for name in modules)
        assert reads_report == (script.stem == "report"), script


def test_a_toy_of_the_fasttext_study_answers_its_questions(tmp_path):
    study = yaml.safe_load((CHECKOUT / "config/studies/adewumi.yaml").read_text("utf-8"))
    random = Random(1)
    (tmp_path / "text.txt").write_text(swedish_text(random)[:200_000], "utf-8")
    rated = supersim_table(random, "similarity", planted_pairs(random))
    (tmp_path / "rated.tsv").write_text(rated, "utf-8")
    for model in study["models"].values():
        model |= {"dim": 8, "epochs": 2, "subsample": 0.01, "threads": 1}
        model["grid"] = model["grid"] | {"window": {"w4": 4}, "architecture": {"s1": "skipgram"}}
    study["models"]["subwords"]["buckets"] = 1000
    study |= {"corpora": {"sv": {"language": "sv", "files": "text.txt"}}, "vectors": None}
    study |= {"evaluate": [], "tests": {"rated": {"language": "sv", "pairs": "rated.tsv"}}}
    snakemake(tmp_path, study)

    results = tmp_path / "results/adewumi"
    means = {m.model: m.value for m in read_summary(results / "summary.tsv") if _is_main(m)}
    effects = {e.model: e.difference for e in read_effects(results / "effects.tsv") if _is_main(e)}
    gains = [means[f"{name}-subwords"] - means[name] for name in ("w4s1h0", "w4s1h1")]
    assert effects.keys() == {"loss=negative-sampling", "subwords=3+6"}
    assert effects["subwords=3+6"] == pytest.approx(np.mean(gains), abs=1e-5)
    page = BeautifulSoup((results / "report.html").read_bytes(), "lxml")
    assert "subwords=3+6 − no subwords" in page.select_one("#effects table").text
    assert "trained by ordrum’s own engine" in page.select_one("#published").text


def _is_main(row):
    return (row.task, row.split, row.metric) == ("rated", "all", "spearman")
