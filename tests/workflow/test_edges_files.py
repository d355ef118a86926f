"""The edges beside a .vec are an input and an output like any other."""

import shutil
from itertools import permutations

from workflow_cases import rows

import ordrum


def test_edges_of_vectors_from_elsewhere_are_untouched_for_every_model(fresh):
    words = ordrum.load(fresh.folder / "other.vec").words[:24]
    pairs = list(zip(words[::2], words[1::2], strict=True))
    questions = (" ".join([*one, *other]) for one, other in permutations(pairs, 2))
    (fresh.folder / "questions.txt").write_text("\n".join([": all", *questions]), "utf-8")
    shutil.copy(fresh.folder / "other.vec", fresh.folder / "shaped.vec")
    vectors = {name: {"language": "sv", "file": f"{name}.vec"} for name in ("other", "shaped")}
    tests = {"mine": {"language": "sv", "analogies": "questions.txt"}}
    fresh.write(
        {"name": "s", "vectors": vectors, "evaluate": [], "tests": tests, "baseline": "other"}
    )

    def compared():
        fresh.run("results/s/comparisons.tsv")
        return {row["task"]: row["covered"] for row in rows(fresh.results / "comparisons.tsv")}

    assert compared() == {"mine": str(12 * 11)}
    (fresh.folder / "shaped.vec.edges.tsv").write_text("\t".join(pairs[0]) + "\n", "utf-8")
    assert compared() == {"mine-untouched": str(11 * 10)}


def test_a_model_that_comes_back_from_the_cache_has_its_edges(built):
    vectors = built.results / "vectors/big/tuned/seed1.vec"
    edges = ordrum.load(vectors).edges
    shutil.rmtree(vectors.parent)
    built.run(vectors.relative_to(built.folder))
    assert len(edges) and (ordrum.load(vectors).edges == edges).all()
