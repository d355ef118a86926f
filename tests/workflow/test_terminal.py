"""What a run of a study shows on the terminal."""

import re
import sys

from warm import COLD
from workflow_cases import SAOL, ended, rows

ONE_MODEL = {
    "name": "s",
    "corpora": {"own": {"language": "sv", "files": ["big.txt"], "max_tokens": 30_000}},
    "graphs": {"mine": {"file": "edges.tsv"}},
    "models": {"m": {"dim": 8, "epochs": 1, "graphs": ["mine"]}},
    "evaluate": [],
    "tests": {"rated": {"language": "sv", "pairs": "rated.tsv"}},
}
SNAKEMAKES_OWN = "Building DAG of jobs"
PART_DONE = "The part that you asked for is done."
CORPUS = "results/s/corpora/few/ids.npy"


def test_a_study_of_one_model_shows_progress_notices_the_finding_and_the_paths(fresh):
    fresh.write(ONE_MODEL)
    with (fresh.folder / "edges.tsv").open("a") as edges:
        edges.write("hund\tenhörning\n")
    shown = fresh.run()
    assert len(shown.splitlines()) <= 40 and SNAKEMAKES_OWN not in shown
    assert re.findall(r"(\d+) of 8 jobs are done", shown) == ["2", "4", "5", "7", "8"]
    used = len(rows(fresh.results / "graphs/own/mine.tsv"))
    assert re.search(rf"edges.tsv: {used} of its 31 pairs are used. Left out: .*vocabulary", shown)

    finding = (fresh.results / "work/finding.txt").read_text("utf-8")
    paths = "Report:  results/s/report.html\nVectors: results/s/vectors/own/m/seed1.vec\n"
    assert finding and shown.endswith(f"\n{finding}\n\n{paths}")
    assert fresh.run().endswith(f"Nothing to be done.\n\n{finding}\n\n{paths}")


def test_collapsed_vectors_from_elsewhere_and_a_doubtful_language_are_named_once(fresh):
    (fresh.folder / "flat.vec").write_text("".join(f"{'a' * n} 100 {n}\n" for n in range(1, 31)))
    vectors = {"flat": {"language": "se", "file": "flat.vec"}}
    tests = {"rated": {"language": "se", "pairs": "rated.tsv"}}
    corpora = {"own": ONE_MODEL["corpora"]["own"] | {"language": "se"}}
    fresh.write(ONE_MODEL | {"corpora": corpora, "vectors": vectors, "tests": tests})
    shown, notice = fresh.run(), "flat (external): The vectors have collapsed"
    assert shown.count(notice) == shown.count("Northern Sami") == 1
    assert notice in (fresh.results / "report.html").read_text("utf-8")


def test_many_vectors_are_given_as_a_pattern(unbroken):
    assert len(unbroken.shown.splitlines()) <= 40
    assert unbroken.shown.endswith("vectors/<corpus>/<model>/seed<k>.vec (8 files)\n")


def test_snakemakes_own_output_is_there_for_those_who_ask(fresh):
    plain = [sys.executable, "-m", "snakemake", CORPUS, "-c1", "-s", fresh.home / "Snakefile"]
    for shown in (
        fresh.run(CORPUS, "-n"),
        ended(fresh.spawn([*plain, "--configfile", "study.yaml"])),
        fresh.run(CORPUS, "--verbose", "--force"),
    ):
        assert SNAKEMAKES_OWN in shown and "rule corpus:" in shown
    assert PART_DONE in fresh.run(CORPUS)


def test_a_run_of_a_part_ends_by_saying_that_it_is_done(fresh):
    fresh.write(ONE_MODEL | {"models": {"m": {"graphs": ["compound"]}}})
    for part in (["fetch"], ["--until", "download"]):
        assert fresh.run(*part).splitlines()[-1].startswith(PART_DONE)
    assert (fresh.folder / "resources/downloads" / SAOL).exists()
    assert not (fresh.results / "report.html").exists()


def test_a_cause_that_two_jobs_share_is_shown_once(built):
    with built.editing() as study:
        study["models"]["plain"]["start"] = "elsewise"
    targets = (f"results/s/vectors/big/plain/seed{seed}.vec" for seed in (1, 2))
    shown = built.run(*targets, "--keep-going", fails=True)
    assert shown.count("`start` has 2 dimensions") == 1
    assert all(f"logs/train.big.plain.seed{seed}.log" in shown for seed in (1, 2))
    assert "Traceback" not in shown and len(shown.splitlines()) <= 5


def test_each_retry_of_a_failed_job_is_shown_and_so_is_the_last_failure(fresh):
    (fresh.folder / "få ord.txt").write_text("")
    shown = fresh.run(CORPUS, "--retries", "2", fails=True)
    steps = re.findall(r"The job (failed)|\[corpus.few\] Trying again: attempt (\d)", shown)
    assert list(map("".join, steps)) == ["failed", "2", "failed", "3", "failed"]


def test_a_study_runs_with_a_home_that_cannot_be_written(fresh):
    # A file stands in for a read-only folder, in which root could write.
    home = str(fresh.folder / "big.txt")
    assert PART_DONE in fresh.run(CORPUS, HOME=home, XDG_CACHE_HOME=home, **COLD)
    assert (fresh.folder / CORPUS).exists()


def test_a_study_starts_for_a_user_without_a_name_or_a_home(fresh):
    script = """
import os, pwd
from ordrum.cli.start import start

for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "USER", "LOGNAME"):
    os.environ.pop(name, None)
pwd.getpwuid = {}.__getitem__
start(["study.yaml", "-n"])
"""
    assert "rule corpus:" in ended(fresh.spawn([sys.executable, "-c", script]))
