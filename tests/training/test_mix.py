import tracemalloc
from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from training_cases import STEMS, stem_sentences

import ordrum
from ordrum.errors import UserError
from ordrum.graphs.edges import Edges
from ordrum.training.mix import Neighbourhood, mix_ngrams, mixed

TINY = {"preset": "thesis", "dim": 12, "epochs": 2, "threads": 1}


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=-1, keepdims=True)).astype(np.float32)


def with_ngrams(units, *arguments):
    mix_ngrams(moved := units.copy(), *arguments)
    return moved


def edges(*rows):
    a, b, weight = zip(*rows, strict=True)
    return Edges(np.array(a), np.array(b), np.array(weight, float))


@pytest.fixture(scope="module")
def corpus():
    return ordrum.Corpus.from_texts(stem_sentences(500))


@pytest.mark.parametrize("scale", [1, 1e-60, 1e60])
def test_each_graph_adds_one_direction_in_each_of_two_rounds(scale):
    words, counts = list("abcde"), np.array([90, 40, 9, 7, 5])
    start = unit(np.random.default_rng(0).normal(size=(5, 4)))
    both_ways = edges((0, 1, scale), (0, 2, 3 * scale))
    one_way = edges((3, 5 + 0, 1))
    graphs = [(0.5, both_ways), (-0.2, one_way)]

    expected = start
    for _ in range(2):
        a, b, c, _, _ = expected
        moves = [0.5 * unit(np.log(41) * b + 3 * np.log(10) * c), 0.5 * a, 0.5 * a, -0.2 * a, 0 * a]
        expected = unit(start + moves)

    found = mixed(start, [(weight, Neighbourhood(e, words, counts)) for weight, e in graphs])
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_forms_share_their_meaning_and_keep_their_grammar():
    random = np.random.default_rng(1)
    stems = [f"{a}{b}x" for a, b in product("abcdefgh", repeat=2)]
    meaning, plural = random.normal(size=(64, 50)), 0.7 * random.normal(size=50)
    true = unit(np.concatenate([meaning, meaning + plural]))
    noisy = unit(true + 0.08 * random.normal(size=true.shape))
    pairs = edges(*((stem, stem + 64, 1) for stem in range(64)))

    def tied(plurals):
        return mixed(noisy, [(1, Neighbourhood(pairs, stems + plurals, np.full(128, 20)))])

    def grammar(rows):
        return np.linalg.norm((rows[64:] - rows[:64]).mean(axis=0))

    regular = tied([f"{stem}ar" for stem in stems])
    irregular = tied([f"{stem}{number}" for number, stem in enumerate(stems)])
    assert np.abs(regular - true).mean() < 0.85 * np.abs(noisy - true).mean()
    assert grammar(regular) == pytest.approx(grammar(true), rel=0.15)
    assert grammar(irregular) < 0.5 * grammar(true)


def test_words_that_only_look_alike_are_not_mixed():
    words, start = ["rex", "prex", "grex", "lex", "mors", "sors"], np.eye(6, dtype=np.float32)
    np.testing.assert_array_equal(with_ngrams(start, words, np.full(6, 9), 1), start)


def test_a_word_adds_the_other_words_of_its_ngrams():
    words = ["bil", "bilen", "bilens", "automobilen", "åsna", "ananas", "x"]
    counts = np.array([900, 70, 30, 11, 8, 6, 5])
    start = unit(np.random.default_rng(2).normal(size=(7, 40)))
    holders = defaultdict(set)
    for (row, word), length in product(enumerate(words), range(3, 7)):
        for at in set(range(len(word) + 3 - length)) - {2, 3}:
            holders[f"<{word}>"[at : at + length]].add(row)

    expected = start.copy()
    for row in range(7):
        others = [sorted(rows - {row}) for rows in holders.values() if rows > {row}]
        means = [np.average(start[rows], 0, np.log1p(counts[rows])) for rows in others]
        expected[row] += 0.6 * np.mean(means, axis=0) if means else 0

    np.testing.assert_allclose(with_ngrams(start, words, counts, 0.6), unit(expected), atol=1e-5)
    np.testing.assert_allclose(
        with_ngrams(start[-2:], words[-2:], counts[-2:], 1), start[-2:], 1e-6
    )


def test_a_mixed_graph_is_in_the_prior_only_with_a_strength(corpus):
    graph = ordrum.Graph.from_pairs([STEMS[:2]], name="g")
    plain = ordrum.train(corpus, **TINY)
    near, far, both = (
        ordrum.train(corpus, graphs=[graph], **keys, **TINY)
        for keys in (
            {"mix": {"g": 1}},
            {"mix": {"g": -1}},
            {"mix": {"g": 1}, "strengths": {"g": 9}},
        )
    )
    cosines = [vectors.similarity(*STEMS[:2]) for vectors in (far, plain, near)]
    assert cosines == sorted(set(cosines))
    np.testing.assert_array_equal(near.sides["word"], plain.sides["word"])
    assert not np.array_equal(both.sides["word"], plain.sides["word"])
    assert {near.words[row] for row in near.edges.ravel()} == set(STEMS[:2])


def test_tie_contexts_is_a_graph_with_both_ties(corpus):
    one, two = (
        ordrum.Graph.from_pairs([STEMS[:2], STEMS[1:3]], ties=ties)
        for ties in (["word-word"], ["word-word", "context-context"])
    )
    expected = ordrum.train(corpus, graphs=[two], **TINY).matrix
    for graph in (one, two):
        found = ordrum.train(corpus, graphs=[graph], tie_contexts=True, **TINY).matrix
        np.testing.assert_array_equal(found, expected)


def test_a_graph_is_mixed_into_vectors_that_went_on_from_others(corpus):
    old = ordrum.train(corpus, **TINY)
    little = ordrum.Corpus.from_texts(stem_sentences(40), min_count=1)
    graphs, keys = [ordrum.Graph.from_pairs([STEMS[:2]])], {"start": old, "threads": 1}
    plain = ordrum.train(little, **keys)
    best = ordrum.train(little, preset="best", graphs=graphs, mix={"pairs": 1}, **keys)
    assert best.similarity(*STEMS[:2]) > (1 + plain.similarity(*STEMS[:2])) / 2
    np.testing.assert_allclose(best.lengths, plain.lengths, rtol=1e-5)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"mix": {"antonym": -0.2}}, "`mix` names 'antonym', which is not among"),
        ({"preset": "best", "mix": {"antonym": -0.2}}, "'antonym', which has no lexicon in 'sv'"),
        ({"preset": "best", "mix": {"synonym": 2}}, "mix.synonym: "),
        ({"preset": "best", "join": [], "strengths": {"synonym": 9}}, "`strengths` belongs to"),
        ({"graphs": ["synonym"], "mix": {"synonym": 1}, "lambda1": 9}, "`lambda1` belongs to"),
        ({"tie_contexts": True}, "`tie_contexts` belongs to"),
    ],
)
def test_a_key_that_could_not_work_is_refused(keys, cause):
    with pytest.raises(UserError, match=cause):
        ordrum.train(stem_sentences(20), "sv", **keys)


def test_a_thesaurus_needs_the_language_that_tells_the_test_pairs(corpus, tmp_path):
    (tmp_path / "th.dat").write_text(f"UTF-8\n{STEMS[0]}|1\n-|{STEMS[1]}\n", "utf-8")
    graph = ordrum.Graph.from_lexicons("synonym", mythes=tmp_path / "th.dat")
    with pytest.raises(UserError, match="needs the `language`"):
        ordrum.train(corpus, preset="best", graphs=[graph])


def test_many_threads_mix_the_same_in_no_more_memory():
    random = np.random.default_rng(1)
    words = ["".join(letters) for letters in random.choice(list("abcdefgh"), (2000, 12))]
    units, counts = unit(random.normal(size=(2000, 256))), np.full(2000, 5)
    expected, peaks = with_ngrams(units, words, counts, 0.6), []
    for threads in (2, 64):
        tracemalloc.start()
        result = with_ngrams(units, words, counts, 0.6, threads)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        np.testing.assert_allclose(result, expected, atol=1e-6)
    assert peaks[1] < 1.5 * peaks[0]
