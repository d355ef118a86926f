"""The files beside a .vec are inputs and outputs like any other."""

import gzip
import shutil
import zipfile
from dataclasses import replace
from itertools import permutations

from demo_cases import saol
from workflow_cases import rows

import ordrum
from ordrum.evaluate.result import CIRCULAR
from ordrum.graphs.lexicons.saldo import Saldo
from ordrum.graphs.lexicons.saol import Saol


def test_edges_of_vectors_from_elsewhere_are_untouched_for_every_model(fresh, server):
    words = ordrum.load(fresh.folder / "other.vec").words[:24]
    pairs = list(zip(words[::2], words[1::2], strict=True))
    questions = (" ".join([*one, *other]) for one, other in permutations(pairs, 2))
    (fresh.folder / "questions.txt").write_text("\n".join([": all", *questions]), "utf-8")
    shutil.copy(fresh.folder / "other.vec", fresh.folder / "shaped.vec")
    vectors = {name: {"language": "sv", "file": f"{name}.vec"} for name in ("other", "shaped")}
    tests = {"mine": {"language": "sv", "analogies": "questions.txt"}}
    study = {"name": "s", "vectors": vectors, "evaluate": [], "tests": tests, "baseline": "other"}

    def compared():
        fresh.write(study)
        fresh.run("results/s/comparisons.tsv")
        return {row["task"]: row["covered"] for row in rows(fresh.results / "comparisons.tsv")}

    assert compared() == {"mine": str(12 * 11)}
    (fresh.folder / "shaped.vec.edges.tsv").write_text("\t".join(pairs[0]) + "\n", "utf-8")
    assert compared() == {"mine-untouched": str(11 * 10)}

    def edges(count):
        return "".join(f"{a}\t{b}\n" for a, b in pairs[:count])

    with zipfile.ZipFile(fresh.folder / "shaped.zip", "w") as archive:
        archive.write(fresh.folder / "shaped.vec", "v.vec")
        archive.writestr("v.vec.edges.tsv", edges(2))
    vectors["shaped"]["file"] = "shaped.zip"
    assert compared() == {"mine-untouched": str(10 * 9)}
    vectors["shaped"]["file"] = server.serve("/v.vec", (fresh.folder / "shaped.vec").read_bytes())
    vectors["shaped"]["edges"] = server.serve("/e.tsv.gz", gzip.compress(edges(3).encode()))
    assert compared() == {"mine-untouched": str(9 * 8)}


def test_a_model_that_comes_back_from_the_cache_has_its_edges_and_policy(built):
    vectors = built.results / "vectors/big/tuned/seed1.vec"
    edges, policy = ordrum.load(vectors).edges, ordrum.load(vectors.with_suffix(".npz")).policy
    assert ordrum.load(vectors).policy == policy
    shutil.rmtree(vectors.parent)
    built.run(vectors.relative_to(built.folder))
    assert len(edges) and (ordrum.load(vectors).edges == edges).all()
    assert ordrum.load(vectors).policy == policy


def test_a_task_gives_no_verdict_on_vectors_that_used_its_lexicon(fresh):
    other = ordrum.load(fresh.folder / "other.vec")
    replace(other, lexicons=frozenset({"saldo.descriptors"})).save(fresh.folder / "told.vec")
    shutil.copy(fresh.folder / "other.vec", fresh.folder / "free.vec")
    primaries = {word: "ab"[place % 2] for place, word in enumerate(other.words)}
    entries = (
        f'<LexicalEntry><feat att="writtenForm" val="{word}"/><Sense id="{word}..1"><SenseRelation'
        f' targets="{top}..1"><feat att="label" val="primary"/></SenseRelation></Sense>'
        "</LexicalEntry>"
        for word, top in (primaries | dict.fromkeys("ab", "PRIM")).items()
    )
    (fresh.folder / "saldo.xml").write_text(f"<Lexicon>{''.join(entries)}</Lexicon>", "utf-8")
    (fresh.folder / "saol.jsonl").write_bytes(saol())
    fresh.write(
        {
            "name": "s",
            "vectors": {n: {"language": "sv", "file": f"{n}.vec"} for n in ("told", "free")},
            "evaluate": ["qvec-saldo"],
            "sources": {Saldo.file: "saldo.xml", Saol.file: "saol.jsonl"},
            "baseline": "free",
        }
    )
    fresh.run("results/s/comparisons.tsv")
    scores = {r["model"]: r for r in rows(fresh.results / "scores.tsv") if r["metric"] == "cca"}
    assert scores["told"]["value"] == scores["free"]["value"] != ""
    assert scores["free"]["low"] and not scores["told"]["low"]
    [row] = rows(fresh.results / "comparisons.tsv")
    assert (row["task"], row["p"], row["note"]) == ("qvec-saldo", "", CIRCULAR)
