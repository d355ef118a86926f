"""A program takes at most 128 kB in one argument, and about 2 MB in all."""

import shutil

from ordrum.io.files import read_json


def test_a_corpus_of_more_file_names_than_a_command_holds(fresh):
    deep = "/".join(["m" * 250] * 12)
    (fresh.folder / deep).mkdir(parents=True)
    names = [f"{deep}/{number:03}.txt" for number in range(750)]
    for name in names:
        (fresh.folder / name).write_text("två ord", "utf-8")
    with fresh.editing() as study:
        study["corpora"]["few"]["files"] = [*names[:45], f"{deep}/*.txt"]
    fresh.run("results/s/corpora/few/ids.npy")
    assert read_json(fresh.results / "corpora/few/statistics.json")["tokens"] == 1500


def test_a_table_of_more_results_than_an_argument_holds(fresh, unbroken):
    corpus, model, seeds = "c" * 95, "m" * 95, list(range(650))
    with fresh.editing() as study:
        study.update(corpora={corpus: study["corpora"]["big"]}, models={model: {}}, seeds=seeds)
        del study["baseline"], study["vectors"]
    result = unbroken.results / "evaluations/big/plain/seed1.json"
    folder = fresh.results / f"evaluations/{corpus}/{model}"
    folder.mkdir(parents=True)
    for seed in seeds:
        shutil.copy(result, folder / f"seed{seed}.json")
    fresh.run("results/s/scores.tsv", "--allowed-rules", "scores")
    rows = (fresh.results / "scores.tsv").read_text("utf-8").splitlines()[1:]
    assert {int(row.split("\t")[2]) for row in rows} == set(seeds)
