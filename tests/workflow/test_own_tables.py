"""A study's own tables are read before any job, and by every job as their keys say."""

import pytest

from ordrum.errors import UserError
from ordrum.study.plan.rules import Workflow


def test_a_doubtful_table_stops_the_run_before_any_job_and_its_keys_reach_every_job(built):
    rated = built.folder / "rated.tsv"
    rows = [line.split("\t") for line in rated.read_text("utf-8").splitlines()[1:]]
    text = "".join(f"{row[-1]};{n % 2};{row[0]};{row[1]}\n" for n, row in enumerate(rows))
    rated.write_bytes(f"mean;label;word1;word2\n{text}".encode("utf-16"))
    before = (built.results / "scores.tsv").read_bytes()

    shown = built.run(fails=True)
    assert "tests.rated: rated.tsv, line 1: the header does not say" in shown
    assert "Traceback" not in shown and not built.ran

    with built.editing() as study:
        study["tests"]["rated"]["columns"] = ["word1", "word2", "mean"]
    built.run("results/s/scores.tsv")
    assert (built.results / "scores.tsv").read_bytes() == before


def test_each_kind_of_table_is_checked(tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)
    for name in ("text.txt", "bad.txt"):
        (tmp_path / name).write_text("ensam\n")
    study = {
        "name": "s",
        "corpora": {"c": {"language": "sv", "files": ["text.txt"]}},
        "graphs": {"g": {"file": "bad.txt"}, "h": {"relation": "synonym", "mythes": "bad.txt"}},
        "models": {"m": {"graphs": ["g", "h"]}},
        "tests": {k: {"language": "sv", k: "bad.txt"} for k in ("analogies", "oracle")},
        "ner": {"data": {"mine": {"language": "sv", "train": "bad.txt"}}},
    }
    workflow = Workflow(study, [], home / "workflow/scripts", in_conda=False)
    with pytest.raises(UserError) as error:
        workflow.check_inputs()
    for key in ("graphs.g", "graphs.h", "tests.analogies", "tests.oracle", "ner-mine"):
        assert f"{key}: bad.txt" in str(error.value)
