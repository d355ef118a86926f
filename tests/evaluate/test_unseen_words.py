from itertools import permutations, product

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model
from scipy.stats import spearmanr

import ordrum
from ordrum.evaluate.task import Context, LeakageIndex
from ordrum.evaluate.tasks.analogy import Analogies
from ordrum.evaluate.tasks.qvec import Qvec
from ordrum.evaluate.tasks.word_pairs import WordPairs

STEMS = ["".join(letters) for letters in product("bdfkl", "aåeo", "rt")]
SEEN, UNSEEN = STEMS[:30], STEMS[30:]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subwords")
    model = FastText(vector_size=16, min_count=1, bucket=5000)
    model.build_vocab([SEEN + [f"{stem}arna" for stem in STEMS]])
    model.wv.vectors_vocab[:] = 0
    model.wv.adjust_vectors()
    save_facebook_model(model, str(folder / "model.bin"))
    return model.wv, ordrum.load(folder / "model.bin", "sv")


def scored(kind, vectors, file, ties=()):
    return kind(test="t", language="sv", paths=(file,)).score(vectors, Context(ties, file))


def scores(result):
    return {(s.task, s.metric): s for s in result.scores if s.split == "all"}


def test_pairs(model, tmp_path):
    peer, vectors = model
    (tmp_path / "in").write_text(
        "".join(f"{s}\t{s}arna\t{n}\n" for n, s in enumerate(STEMS)), "utf-8"
    )
    result = scored(WordPairs, vectors, tmp_path / "in")
    cosines = [peer.similarity(stem, f"{stem}arna") for stem in STEMS]
    for task, count in (("t", 30), ("t-subwords", 40)):
        found = scores(result)[task, "spearman"]
        expected = spearmanr(cosines[:count], range(count)).statistic
        assert (found.value, found.covered) == (pytest.approx(expected), count)
        assert result.items[task]["id"] == list(range(count))


def test_an_analogy_may_ask_with_unseen_words_but_not_for_one(model, tmp_path):
    peer, vectors = model
    asked = [(a, f"{a}arna", c, f"{c}arna") for a, c in permutations(STEMS[24:], 2)]
    rows = [*asked, ("bararna", "bar", f"{UNSEEN[0]}arna", UNSEEN[0])]
    (tmp_path / "in").write_text("".join(" ".join(row) + "\n" for row in rows), "utf-8")
    result = scored(Analogies, vectors, tmp_path / "in")
    right = [peer.most_similar([b, c], [a], topn=1)[0][0] == d for a, b, c, d in asked]
    found = scores(result)
    assert found["t", "accuracy"].covered == 6 * 5
    assert found["t-subwords", "accuracy"].covered == len(asked)
    assert found["t-subwords", "accuracy"].value == pytest.approx(np.mean(right))
    assert any(right)


def test_qvec(model, tmp_path):
    rows = [f"{stem}{ending}\t{stem[-1]}\n" for stem in STEMS for ending in ("", "arna")]
    (tmp_path / "in").write_text("".join(rows), "utf-8")
    result = scored(Qvec, model[1], tmp_path / "in")
    found = scores(result)
    assert (found["t", "cca"].covered, found["t-subwords", "cca"].covered) == (70, 80)


def test_variants_are_fields_and_keep_their_released_names(model, tmp_path):
    (tmp_path / "in").write_text(
        ": a-subwords\nbar bararna bat batarna\n: gram1\nber bet bor bot\n"
    )
    ties = [LeakageIndex([("bar", "bat")], model[1].policy)]
    variants = scored(Analogies, model[1], tmp_path / "in", ties).variants
    assert {name: (v.subset, v.section, v.subwords, v.is_main) for name, v in variants.items()} == {
        "t": ("", "", False, True),
        "t-untouched": ("untouched", "", False, True),
        "t-untouched-subwords": ("untouched", "", True, False),
        "t-subwords": ("", "", True, False),
        "t-semantic": ("semantic", "", False, False),
        "t-syntactic": ("syntactic", "", False, False),
        "t:a-subwords": ("", "a-subwords", False, False),
        "t:gram1": ("", "gram1", False, False),
    }
    assert variants["t-untouched-subwords"].title == "t, untouched by the graphs, with subwords"
