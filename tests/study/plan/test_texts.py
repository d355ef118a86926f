"""Which files a corpus's patterns take in."""

from pathlib import Path

import pytest

from ordrum.study.plan.corpora import corpus
from ordrum.study.plan.plan import Plan
from ordrum.study.schema.load import load_study

TEXTS = ["a.txt", "texts/b.txt"]
OTHERS = [
    *("results/s/sources/questions-words.txt", "results/other/sources/questions-words.txt"),
    *("resources/downloads/questions-words.txt", "mirror/questions-words.txt", "pages/a.txt"),
    *("asked.txt", "edges.txt", "glove.txt", "synlex.txt", "tagged.txt", "study.txt"),
]
STUDY = {
    "name": "s",
    "mirror": "mirror",
    "sources": {"synpairs.xml": "synlex.txt"},
    "graphs": {"g": {"file": "edges.txt"}, "p": {"relation": "compound", "saol_html": "pages"}},
    "vectors": {"v": {"language": "sv", "file": "glove.txt"}},
    "tests": {"t": {"language": "sv", "analogies": "asked.txt"}},
    "ner": {"data": {"own": {"language": "sv", "train": "tagged.txt"}}},
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in map(Path, TEXTS + OTHERS):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(str(file))


def planned(*files, **keys):
    corpora = {"c": {"language": "sv", "files": list(files)}}
    return Plan(load_study(STUDY | {"corpora": corpora} | keys), [Path("study.txt")])


def read(*files, **keys):
    return [str(each) for each in corpus(planned(*files, **keys), "c").inputs]


@pytest.mark.parametrize("pattern", ["**/*.txt", "."])
def test_a_pattern_takes_in_neither_ordrums_files_nor_the_studys_other_inputs(pattern):
    assert read(pattern) == TEXTS


def test_ordrums_files_stay_out_when_they_lie_among_the_users():
    assert read("resources/**/*.txt", "a.txt") == ["a.txt"]


def test_a_file_that_is_named_in_full_is_read():
    assert read("tagged.txt") == ["tagged.txt"]


def test_a_pattern_with_nothing_left_is_a_mistake():
    [(key, cause)] = planned("gl*.txt").mistakes()
    assert key == "corpora.c.files" and "only ordrum's own files" in cause
