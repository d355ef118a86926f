"""The demo on an installation that lacks some of its packages."""

import sys
from collections.abc import Collection, Mapping
from typing import Any

from ordrum.packages import remedy
from ordrum.study.demo.files import DEMO_FOLDER, FROM_GENSIM

PARTS = {"torch": "NER", "gensim": "the model word2vec and the English text"}
"""By package, what the demo leaves out without it."""


def reduced(config: Mapping[str, Any], lacking: Collection[str]) -> dict[str, Any]:
    """The keys of the demo's study, without what needs a package in `lacking`."""
    config = dict(config)
    if "torch" in lacking:
        config["evaluate"] = [task for task in config["evaluate"] if task != "ner"]
    if "gensim" in lacking:
        absent = {str(DEMO_FOLDER / name) for name in FROM_GENSIM}
        config["corpora"] = {
            name: corpus
            for name, corpus in config["corpora"].items()
            if absent.isdisjoint(corpus.get("files", ()))
        }
        config["sources"] = {n: file for n, file in config["sources"].items() if file not in absent}
        config["evaluate"] = [task for task in config["evaluate"] if task != "wordsim"]
        config["models"] = {n: model for n, model in config["models"].items() if n != "word2vec"}
        if config["baseline"] == "word2vec":
            config["baseline"] = "bernoulli"
    return config


def left_out_notices(lacking: Collection[str], python: str = sys.executable) -> list[str]:
    return [
        f"The demo leaves out {PARTS[name]}, since {name} is not installed. {remedy(name, python)}"
        for name in lacking
    ]
