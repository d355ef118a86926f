import pytest
from gensim.models import Word2Vec

from ordrum.corpus.build import build_corpus
from ordrum.corpus.settings import CorpusSettings
from ordrum.evaluate.analogies import score_analogies
from ordrum.evaluate.answers import write_answers
from ordrum.evaluate.qvec import score_qvec
from ordrum.evaluate.result import read_result_scores
from ordrum.evaluate.similarity import score_pairs
from ordrum.files import read_json
from ordrum.graphs.build import build_graph
from ordrum.graphs.settings import GraphSettings
from ordrum.study.demo import files
from ordrum.study.demo.inputs import write_demo_inputs
from ordrum.testsets.oracles import read_oracle, write_oracle
from ordrum.testsets.pairs import write_test_pairs
from ordrum.testsets.wordnet import wordnet_oracle
from ordrum.text.policy import TextPolicy

POLICY = TextPolicy("sv")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_demo_inputs(folder)
    return folder


def test_the_listed_files_are_written_with_the_same_bytes_each_time(demo, tmp_path):
    write_demo_inputs(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(files.DEMO_FILES)
    for name in files.DEMO_FILES:
        assert (tmp_path / name).read_bytes() == (demo / name).read_bytes()


def test_word2vec_finds_the_planted_structure(demo, tmp_path):
    lines = (demo / files.SWEDISH_TEXT).read_text(encoding="utf-8").splitlines()
    model = Word2Vec([POLICY.tokens(line) for line in lines], vector_size=30, workers=1)
    model.wv.save_word2vec_format(str(tmp_path / "model.vec"))
    vectors, result, work = (tmp_path / name for name in ("model.vec", "result.json", "work"))
    tasks = {task: sorted(demo.glob(f"*-{task}_*")) for task in ("similarity", "relatedness")}
    score_pairs(vectors, [], tasks, ["spearman"], POLICY, result)
    for score in read_result_scores(result):
        assert score.low > 0.3
        assert 0.9 < score.covered / score.total <= 1

    write_answers(vectors, [], sorted(demo.glob("sweanalogy_*")), POLICY, work)
    score_analogies("analogy", work, [], result)
    assert read_result_scores(result)[0].low > 0.2

    write_oracle(work, wordnet_oracle([demo / name for name in files.WORDNET.values()]))
    score_qvec("qvec", vectors, [], work, POLICY, result)
    cca, chance = read_result_scores(result)
    assert cca.low > chance.value + 0.1


def test_the_english_oracle_has_the_sections_of_googles_analogies(demo):
    assert read_oracle(demo / files.SEMCOR)["sister"] == {"family.2": 1}


def test_every_relation_gives_edges_and_meets_test_pairs(demo, tmp_path):
    corpus = CorpusSettings(language="sv", files=[files.SWEDISH_TEXT])
    build_corpus([demo / files.SWEDISH_TEXT], corpus, tmp_path, threads=1)
    vocabulary, pairs = tmp_path / "vocabulary.tsv", tmp_path / "pairs.tsv"
    write_test_pairs([demo / name for name in files.SUPERSIM.values()], POLICY, pairs)
    sources = {name: demo / name for name in files.DEMO_FILES}
    for relation in ("definition", "compound", "inflection", "synonym"):
        outputs = tmp_path / f"{relation}.tsv", tmp_path / f"{relation}.json"
        build_graph(GraphSettings(relation=relation), sources, vocabulary, POLICY, pairs, *outputs)
        statistics = read_json(outputs[1])
        assert 0 < statistics["left_out"]["test_pairs"] < statistics["pairs"], relation
