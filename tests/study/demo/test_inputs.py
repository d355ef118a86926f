from dataclasses import replace

import pytest
from demo_cases import stand_ins
from gensim.models import Word2Vec

import ordrum
from ordrum import Corpus, Graph
from ordrum.evaluate.oracles import read_oracle, wordnet_oracle, write_oracle
from ordrum.io.downloads.sources import SOURCES
from ordrum.io.files import sha256
from ordrum.study.demo import files
from ordrum.study.demo.inputs import write_demo_inputs
from ordrum.text.policy import TextPolicy

POLICY = TextPolicy("sv")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_demo_inputs(folder)
    return folder


@pytest.fixture
def as_downloads(demo, monkeypatch):
    """The stand-ins are the mirror, under checksums of their own."""
    monkeypatch.setenv("ORDRUM_MIRROR", str(demo))
    for name in SOURCES.keys() & set(files.DEMO_FILES):
        monkeypatch.setitem(SOURCES, name, replace(SOURCES[name], sha256=sha256(demo / name)))


def test_the_listed_files_are_written_with_the_same_bytes_each_time(demo, tmp_path):
    write_demo_inputs(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(files.DEMO_FILES)
    for name in files.DEMO_FILES:
        assert (tmp_path / name).read_bytes() == (demo / name).read_bytes()


def test_the_shipped_stand_ins_are_what_their_script_makes(demo):
    for name, content in stand_ins().items():
        assert (demo / name).read_bytes() == content, f"{name}: run python tests/demo_cases.py"


def test_word2vec_finds_the_planted_structure(demo, as_downloads, tmp_path):
    lines = (demo / files.SWEDISH_TEXT).read_text(encoding="utf-8").splitlines()
    model = Word2Vec([POLICY.tokens(line) for line in lines], vector_size=30, workers=1)
    model.wv.save_word2vec_format(str(tmp_path / "model.vec"))
    vectors = replace(ordrum.load(tmp_path / "model.vec"), policy=POLICY)
    oracle = {"senses": {"oracle": tmp_path / "oracle.txt"}}
    write_oracle(
        tmp_path / "oracle.txt", wordnet_oracle([demo / n for n in files.WORDNET.values()])
    )
    scores = ordrum.score(vectors, ["supersim", "analogy"], tests=oracle)
    pairs = scores[scores.task.str.startswith("supersim")]
    assert len(pairs) == 6
    assert (pairs.low > 0.3).all()
    assert (pairs.covered / pairs.total).between(0.9, 1, "right").all()
    assert scores[scores.task == "analogy"].low.iloc[0] > 0.2
    cca, chance = scores[scores.task.str.startswith("senses")].itertuples()
    assert cca.low > chance.value + 0.1


def test_the_english_oracle_has_the_sections_of_googles_analogies(demo):
    assert read_oracle(demo / files.SEMCOR)["sister"] == {"family.2": 1}


def test_every_relation_gives_edges_and_meets_test_pairs(demo, as_downloads):
    corpus = Corpus.read(demo / files.SWEDISH_TEXT, "sv", recipe="thesis", threads=1)
    for relation in ("definition", "compound", "inflection", "synonym"):
        statistics = Graph.from_lexicons(relation).within(corpus).statistics
        assert 0 < statistics["left_out"]["test_pairs"] < statistics["pairs"], relation
