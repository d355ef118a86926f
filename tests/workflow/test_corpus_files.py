"""Corpus files whose names Snakemake can't take, and a `where` that depends on their place."""

import os

from ordrum import Corpus


def test_odd_names_are_read_and_watched(fresh):
    texts = fresh.folder / "brev"
    names = ["a/{utkast}.txt", os.fsdecode(b"a/b\xe5t.txt"), "b/c.txt"]
    for name, word in zip(names, ["ön", "båt", "bro"], strict=True):
        (texts / name).parent.mkdir(parents=True, exist_ok=True)
        (texts / name).write_text(word, "utf-8")
    corpus = {"language": "sv", "files": "brev", "min_count": 1, "where": {"folder": "a"}}
    fresh.write({"name": "s", "corpora": {"c": corpus}, "models": {"m": {}}, "evaluate": []})
    target = "results/s/corpora/c/ids.npy"

    def words():
        fresh.run(target)
        return Corpus.load(fresh.results / "corpora/c").words

    assert words() == ["båt", "ön"]
    (texts / names[0]).write_text("älv", "utf-8")
    assert words() == ["båt", "älv"]
    (texts / "a").rename(texts / "0")
    (texts / "b").rename(texts / "a")
    assert words() == ["bro"]
