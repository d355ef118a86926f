from itertools import permutations, product

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.special import ndtr

from ordrum.evaluate.result import ALPHABETICAL
from ordrum.evaluate.task import Context, LeakageIndex
from ordrum.evaluate.tasks import analogy
from ordrum.evaluate.tasks.analogy import Analogies, accuracy_interval
from ordrum.text.policy import TextPolicy
from ordrum.vectors.vectors import Vectors

POLICY = TextPolicy("en")
WORDS = ["".join(letters) for letters in product("abcdefghijk", repeat=3)]
PAIRS = [(WORDS[n], WORDS[n + 1]) for n in range(0, 1320, 55)]
SECTIONS = {"family": PAIRS[:12], "gram8-plural": PAIRS[12:]}
QUESTIONS = [(*p, *q) for pairs in SECTIONS.values() for p, q in permutations(pairs, 2)]
EXTRA = "aaa aab unknown aac\naaa aab aac aab\n"


def planted(cased=False):
    random = np.random.default_rng(0)
    vectors = dict(zip(WORDS, random.normal(size=(len(WORDS), 12)), strict=True))
    for a, b in PAIRS:
        vectors[b] = vectors[a] + 0.7 + 0.45 * random.normal(size=12)
    if cased:
        vectors |= {w.title(): vectors[w] + 0.3 * random.normal(size=12) for w in WORDS[::2]}
    model = KeyedVectors(12)
    model.add_vectors(list(vectors), np.array(list(vectors.values())))
    return model


def score(folder, model, edges=None, policy=POLICY, is_counted=True):
    questions = folder / "questions.txt"
    questions.write_text(
        "".join(
            f": {name}\n" + "".join(" ".join(p + q) + "\n" for p, q in permutations(pairs, 2))
            for name, pairs in SECTIONS.items()
        )
        + EXTRA
    )
    task = Analogies(test="t", language="en", paths=(questions,))
    context = Context([LeakageIndex(edges, policy)] if edges else [])
    counts = np.arange(len(model), 0, -1) if is_counted else None
    result = task.score(Vectors(model.index_to_key, model.vectors, policy, counts), context)
    return {(score.task, score.metric): score for score in result.scores}, result.items


@pytest.mark.parametrize(
    ("cased", "candidates"), [(False, 300_000), (True, 300_000), (False, 1100)]
)
def test_3cosadd_gets_the_questions_right_that_gensim_does(
    tmp_path, monkeypatch, cased, candidates
):
    monkeypatch.setattr(analogy, "CANDIDATES", candidates)
    model = planted(cased)
    scores, items = score(tmp_path, model)
    questions = str(tmp_path / "questions.txt")
    accuracy, sections = model.evaluate_word_analogies(questions, restrict_vocab=candidates)
    assert 0.2 < accuracy < 0.9
    assert scores["t", "accuracy"].value == pytest.approx(accuracy)
    right = [
        QUESTIONS[i] for i, ok in zip(items["t"]["id"], items["t"]["correct"], strict=True) if ok
    ]
    assert right == [tuple(map(str.lower, words)) for words in sections[-1]["correct"]]
    for section, part in zip(sections, ("t-semantic", "t-syntactic"), strict=False):
        hits, covered = len(section["correct"]), len(section["correct"] + section["incorrect"])
        for task in (part, f"t:{section['section']}"):
            assert scores[task, "accuracy"].value == pytest.approx(hits / covered)
            assert scores[task, "accuracy"].covered == covered
    of_all = scores["t", "accuracy-of-all"]
    assert (of_all.value, of_all.total) == (pytest.approx(len(right) / 266), 266)


@pytest.mark.filterwarnings("ignore:Call to deprecated")
def test_3cosmul_equals_gensims(tmp_path):
    model = planted()
    scores, _ = score(tmp_path, model)
    right = sum(
        model.most_similar_cosmul([b, c], [a], topn=1)[0][0] == d for a, b, c, d in QUESTIONS
    )
    assert scores["t", "accuracy-3cosmul"].value == pytest.approx(right / 265)
    assert scores["t", "accuracy-3cosmul"].value != scores["t", "accuracy"].value


def test_alphabetical_words_are_scored_only_if_all_are_candidates(tmp_path, monkeypatch):
    assert score(tmp_path, planted(), is_counted=False) == score(tmp_path, planted())
    monkeypatch.setattr(analogy, "CANDIDATES", 1100)
    scores, items = score(tmp_path, planted(), is_counted=False)
    assert {(s.value, s.note) for s in scores.values()} == {(None, ALPHABETICAL)}
    assert items["t"]["id"] == []


def test_equal_vectors_answer_nothing(tmp_path):
    model = planted()
    model.vectors[:] = model.vectors[0]
    scores, _ = score(tmp_path, model)
    assert {score.value for score in scores.values()} == {0}


def test_a_zero_vector_is_no_rival_and_covers_nothing(tmp_path):
    model = planted()
    before = score(tmp_path, model)[0]["t:gram8-plural", "accuracy"]
    model.vectors[model.get_index(PAIRS[1][0])] = 0
    scores, _ = score(tmp_path, model)
    assert scores["t:family", "accuracy"].covered == 11 * 10
    assert scores["t:gram8-plural", "accuracy"].value >= before.value


def test_too_few_covered_questions_give_no_number(tmp_path):
    model = KeyedVectors(2)
    model.add_vectors(["AAA", "AAB", "AAC"], np.eye(3, 2) + 1)
    for policy, covered in ((POLICY, 1), (TextPolicy("en", keep_case=True), 0)):
        found = score(tmp_path, model, policy=policy)[0]["t", "accuracy"]
        assert found.value is None
        assert f"cover {covered} of 266" in found.note


def test_models_are_compared_on_the_questions_that_no_graph_touches(tmp_path):
    model = planted()
    whole = score(tmp_path, model)[1]["t"]
    edges = [PAIRS[1], (PAIRS[2][0], "kkk"), ("kkk", PAIRS[2][1]), (PAIRS[3][0], "kkj")]
    scores, items = score(tmp_path, model, edges)
    kept = [i for i, q in enumerate(QUESTIONS) if not {q[:2], q[2:]} & set(PAIRS[1:3])]
    assert list(items) == ["t-untouched"]
    assert items["t-untouched"]["id"] == [*kept, 265]
    assert items["t-untouched"]["groups"][0] == [0, 3]
    right = sum(whole["correct"][i] for i in kept)
    assert scores["t-untouched", "accuracy"].value == pytest.approx(right / (len(kept) + 1))


def test_intervals_cover_the_truth_when_word_pairs_differ_in_difficulty():
    random = np.random.default_rng(1)
    dyads = np.array(list(permutations(range(25), 2)))
    groups, sections = np.vstack([dyads, dyads + 25]), np.repeat([0, 1], len(dyads))
    bars, hits = np.array([-1.0, 0.3])[sections], 0
    for _ in range(1000):
        ease = random.normal(size=50)[groups] @ [0.36, 0.48]
        correct = 1.0 * (ease + 0.8 * random.normal(size=len(groups)) < bars)
        low, high = accuracy_interval(correct, groups, sections)
        hits += low <= ndtr(bars).mean() <= high
    assert 930 <= hits <= 970


@pytest.mark.parametrize("bar", [-1.6, 1.6])
def test_a_small_section_with_nearly_all_answers_alike_covers_the_truth(bar):
    random, groups = np.random.default_rng(1), np.array(list(permutations(range(17), 2)))
    sections, hits = np.zeros(len(groups), int), 0
    for _ in range(500):
        ease = random.normal(size=(2, 17))
        shared = 0.4 * ease[0, groups[:, 0]] + 0.53 * ease.sum(axis=0)[groups[:, 1]]
        correct = 1.0 * (shared + 0.527 * random.normal(size=len(groups)) < bar)
        low, high = accuracy_interval(correct, groups, sections)
        hits += low <= ndtr(bar) <= high
    assert hits >= 0.93 * 500


def test_questions_that_share_no_pair_get_about_the_binomial_interval():
    correct = 1.0 * (np.arange(1000) < 300)
    interval = accuracy_interval(correct, np.arange(2000).reshape(-1, 2), np.zeros(1000, int))
    assert interval == pytest.approx((0.2724, 0.3291), abs=2e-4)


def test_few_word_pairs_or_one_in_every_question_give_no_interval():
    for groups in (list(permutations(range(9), 2)), [(0, n) for n in range(1, 40)]):
        correct = np.arange(len(groups)) % 2.0
        assert accuracy_interval(correct, np.array(groups), np.zeros(len(groups), int)) is None
