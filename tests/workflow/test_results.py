"""What really comes of a change, once the jobs have run."""

import shutil

from workflow_cases import digests, rows

from ordrum.io.files import read_json


def vectors(model):
    return f"results/s/vectors/big/{model}/seed1.vec"


def test_a_tuned_model_has_the_best_trials_settings_and_a_retrofitted_one_its_graph(unbroken):
    tuning = read_json(unbroken.results / "tuning/big/tuned.json")
    scores = {trial["values"]["lambda1"]: trial["objective"] for trial in tuning["trials"]}
    assert scores[1] != scores[30]
    for seed in (1, 2):
        record = read_json(unbroken.results / f"vectors/big/tuned/seed{seed}.json")
        assert record["settings"]["lambda1"] == max(scores, key=scores.get)
    assert (
        "graphs/own.tsv" in read_json(unbroken.results / "vectors/big/refit/seed1.json")["inputs"]
    )
    assert len(set(digests(unbroken.results, "vectors/big/*/*.vec").values())) == 6


def test_a_search_chooses_the_settings_of_its_model(built):
    search = {"search": {"lambda1": {"low": 1, "high": 50, "log": True}}, "trials": 2}
    with built.editing() as study:
        study["models"]["sought"] = study["models"]["tuned"] | {"tune": search}
    built.run(vectors("sought"))
    assert built.ran == {"search.big.sought", "train.big.sought.seed1"}
    trials = read_json(built.results / "tuning/big/sought.json")["trials"]
    record = read_json(built.results / "vectors/big/sought/seed1.json")
    best = max(trials, key=lambda trial: trial["objective"])
    assert (len(trials), record["settings"]["lambda1"]) == (2, best["values"]["lambda1"])


def test_inputs_that_are_rebuilt_to_the_same_bytes_train_no_model_again(built):
    # A new pair task rebuilds the graphs, which must leave out its pairs.
    shutil.copy(built.folder / "rated.tsv", built.folder / "again.tsv")
    (built.folder / "big.txt").rename(built.folder / "renamed.txt")
    with built.editing() as study:
        study["corpora"]["big"]["files"] = ["renamed.txt"]
        study["tests"]["again"] = {"language": "sv", "pairs": "again.tsv"}
    # A record holds the training time, so one that is trained again differs.
    before = digests(built.results, "vectors/big/*/seed1.*")
    targets = vectors("plain"), vectors("tuned")

    built.run(*targets)
    assert {"corpus.big", "graph.big.own", "train.big.tuned.seed1"} <= built.ran
    assert digests(built.results, "vectors/big/*/seed1.*") == before

    with built.editing() as study:
        study["tests"] = dict(reversed(study["tests"].items()))
    assert built.due(*targets) == set()


def test_a_fault_marks_the_old_results_and_what_is_removed_leaves_the_new(built):
    old = (built.results / "report.html").read_text("utf-8")
    assert "refit" in old and "elsewise" in old
    (built.folder / "other.vec").write_text("2 2\nhund 1\n")
    assert "other.vec" in built.run(fails=True)
    assert (built.results / "report.outdated.html").read_text("utf-8") == old
    assert all(".outdated" in file.name for file in built.results.glob("*.*"))

    with built.editing() as study:
        del study["vectors"], study["models"]["refit"]
        study["seeds"] = [2]
    built.run()
    assert built.ran == {"scores", "report"}
    scored = {(row["model"], row["seed"]) for row in rows(built.results / "scores.tsv")}
    assert scored == {("plain", "2"), ("tuned", "2")}
    for file in [*built.results.glob("*.*"), *built.results.glob("report-files/*.t*")]:
        text = file.read_text("utf-8")
        assert "refit" not in text and "elsewise" not in text, file
    # No run replaces the result of vectors that have left the study.
    assert [file.parent.name for file in built.strays()] == ["elsewise"]


def test_a_fault_marks_the_vectors_of_a_lost_corpus_and_no_others(built):
    before = digests(built.results, "vectors/*/*/*.vec")
    text = (built.folder / "få ord.txt").read_bytes()
    (built.folder / "få ord.txt").write_bytes(b"")
    (built.results / "report-files/mine.tex").touch()
    with built.editing() as study:
        del study["baseline"]
    assert "the corpus is empty" in built.run(fails=True)
    marked = {str(file.parent) for file in digests(built.results, "vectors/*/*/*.outdated.vec")}
    assert marked == {"vectors/few/peer"}
    assert not list(built.results.glob("vectors/few/peer/seed?.vec"))
    assert [file.name for file in built.results.glob("report-files/*.*[xvg]")] == ["mine.tex"]
    assert (built.results / "report-files.outdated/scores-sv.tex").exists()

    (built.folder / "få ord.txt").write_bytes(text)
    built.run()
    assert digests(built.results, "vectors/*/*/*.vec") == before
    assert not list(built.results.glob("comparisons*"))
    assert not built.strays()
