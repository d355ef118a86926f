"""Models that start from other vectors, and the presets, each run to the report."""

import numpy as np
import yaml
from workflow_cases import rows, untracked_code

import ordrum
from ordrum.io.downloads.sources import SOURCES
from ordrum.io.files import read_json

SMALL = {"epochs": 1, "corpora": ["first"]}
NO_MAPS = {"words": [], "analogies": []}


def test_starts_and_presets(fresh, server):
    (fresh.folder / "ny.txt").write_text("en hund och en katt såg en enhörning " * 50, "utf-8")
    (fresh.folder / "asked.txt").write_text("hund hunden katt katten\n")
    # As files of the study's own, which spares a job for each.
    sources = {name: server.files[f"/{name}"] for name in SOURCES if f"/{name}" in server.files}
    for name, content in sources.items():
        (fresh.folder / name).write_bytes(content)
    fresh.write(
        {
            "name": "s",
            "sources": {name: name for name in sources},
            "corpora": {
                "first": {"language": "sv", "files": ["få ord.txt"], "min_count": 2},
                "second": {"language": "sv", "files": ["ny.txt"]},
            },
            "models": {
                "base": SMALL | {"engine": "gensim", "dim": 8},
                "again": SMALL | {"start": "base"},
                "moved": SMALL | {"start": "base", "corpora": ["second"]},
                "adopted": SMALL | {"start": "elsewise"},
                "general": SMALL | {"preset": "general", "dim": 8, "buckets": 1000},
                "best": SMALL | {"preset": "best", "dim": 8, "buckets": 1000},
            },
            "vectors": {"elsewise": {"language": "sv", "file": "other.vec"}},
            "evaluate": [],
            "tests": {
                "rated": {"language": "sv", "pairs": "rated.tsv"},
                "asked": {"language": "sv", "analogies": "asked.txt"},
            },
            "baseline": "base",
            "report": NO_MAPS,
        }
    )
    fresh.run(TRACE="1")
    files = {file.parent.name: file for file in fresh.results.glob("vectors/*/*/seed1.vec")}
    made = {name: ordrum.load(file) for name, file in files.items()}
    base, other = made["base"], ordrum.load(fresh.folder / "other.vec")

    assert made["again"].words == base.words
    assert 0.5 < np.corrcoef(made["again"].matrix.ravel(), base.matrix.ravel())[0, 1] < 1
    assert made["moved"].words[: len(base)] == base.words and "enhörning" in made["moved"].words
    unseen = next(w for w in base.words if w not in (fresh.folder / "ny.txt").read_text("utf-8"))
    assert (made["moved"][unseen] == base[unseen]).all()
    assert set(made["adopted"].words) == {*other.words, *base.words}
    assert made["adopted"].matrix.shape[1] == 2

    general, best = (read_json(files[name].with_suffix(".json")) for name in ("general", "best"))
    assert (general["settings"]["preset"], best["settings"]["preset"]) == ("general", "best")
    assert files["general"].with_suffix(".bin").exists()
    assert {"graphs/inflection.tsv", "graphs/descriptor.tsv"} < best["inputs"].keys()
    assert (len(general["settings"]["join"]), len(best["settings"]["join"])) == (1, 2)

    scored = {row["model"] for row in rows(fresh.results / "scores.tsv") if row["value"]}
    assert scored == {*made, "elsewise"}
    page = (fresh.results / "report.html").read_text("utf-8")
    assert all(name in page for name in scored)
    assert untracked_code(fresh.folder) == {}


def test_the_study_best_suits_another_language_with_a_thesaurus_and_tunes_its_mix(fresh):
    study = yaml.safe_load((fresh.home / "config/studies/best.yaml").read_text("utf-8"))
    pairs = [line.split() for line in (fresh.folder / "edges.tsv").read_text("utf-8").splitlines()]
    thesaurus = "UTF-8\n" + "".join(f"{a}|1\n-|{b}\n" for a, b in pairs)
    (fresh.folder / "th.dat").write_text(thesaurus, "utf-8")
    study["corpora"]["swedish"]["language"] = "da"
    study["models"] = {name: keys | {"dim": 8} for name, keys in study["models"].items()}
    study["models"]["best"]["tune"] = {"grid": {"mix.synonym": [0.3], "join": [[{"window": 2}]]}}
    study |= {
        "name": "s",
        "text": "big.txt",
        "graphs": {"synonym": {"relation": "synonym", "mythes": "th.dat"}},
        "tests": {"rated": {"language": "da", "pairs": "rated.tsv"}},
        "report": NO_MAPS,
    }
    fresh.write(study)
    shown = fresh.run()

    best = read_json(fresh.results / "vectors/swedish/best/seed1.json")["settings"]
    assert (best["mix"], best["join"]) == ({"synonym": 0.3}, [{"window": 2}])
    assert "lexicon" not in shown and "max_tokens" not in shown
    assert "synonym 0.3" in (fresh.results / "report.html").read_text("utf-8")


def test_vectors_are_retrofitted_in_a_study_without_a_corpus(fresh):
    with fresh.editing() as study:
        del study["corpora"], study["report"]
        study["models"] = {"fitted": {"retrofit": {"model": "elsewise"}, "graphs": ["own"]}}
        study["baseline"] = "elsewise"
    shown = fresh.run()
    before = ordrum.load(fresh.folder / "other.vec")
    after = ordrum.load(fresh.folder / shown.rpartition("Vectors: ")[2].strip())
    [edges] = fresh.results.glob("graphs/*/own.tsv")

    def closeness(vectors):
        return np.mean([vectors.similarity(row["a"], row["b"]) for row in rows(edges)])

    assert after.words == before.words and closeness(after) > closeness(before)
    assert {row["model"] for row in rows(fresh.results / "comparisons.tsv")} == {"fitted"}
    assert "fitted" in (fresh.results / "report.html").read_text("utf-8")
