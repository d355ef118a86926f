import csv
import gzip
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import yaml
from demo_cases import ner_corpus
from loopback import Loopback

from ordrum.study.demo.words import KINDS, TOPICS

SNAKEFILE = Path(__file__).parents[3] / "Snakefile"


def topic_vectors():
    topics = dict(zip(TOPICS, np.eye(len(TOPICS)), strict=True))
    rows = {
        form: topics[kind.topic]
        for kind in KINDS
        for noun in kind.nouns
        for form in (noun.definite, noun.definite_plural, f"{kind.adjective}a")
    }
    return "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows.items())


def test_a_study_tags_a_download_and_a_local_file_after_a_search(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "topics.txt").write_text(topic_vectors())
    (tmp_path / "mitt prov å.txt").write_text(ner_corpus(Random(1), "test"))
    with Loopback() as server:
        url = server.serve("/a.txt.gz", gzip.compress(ner_corpus(Random(2), "train").encode()))
        own = {"language": "sv", "train": url, "test": "mitt prov å.txt"}
        study = {
            "name": "s",
            "vectors": {"topics": {"language": "sv", "file": "topics.txt"}},
            "evaluate": [],
            "ner": {"data": {"own": own}, "search": {"trials": 1}, "repeats": 2, "epochs": 6},
        }
        (tmp_path / "s.yaml").write_text(yaml.safe_dump(study))
        command = [sys.executable, "-m", "snakemake", "results/s/scores.tsv", "-s", SNAKEFILE]
        subprocess.run([*command, "-c1", "--configfile", "s.yaml"], cwd=tmp_path, check=True)
    with (tmp_path / "results/s/scores.tsv").open() as stream:
        f1 = {
            row["model"]: float(row["value"])
            for row in csv.DictReader(stream, delimiter="\t")
            if (row["task"], row["split"], row["metric"]) == ("ner-own", "test", "f1")
        }
    assert f1["topics"] > 0.9 > f1["random-table"] > 0.2
