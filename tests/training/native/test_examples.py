"""Which examples the kernel meets."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from training_cases import positions, problem_of, text_of, turns

from ordrum.corpus.text import PIECE
from ordrum.training.native.cpu.backend import BatchDrawer
from ordrum.training.native.cpu.examples import GAP, draw_streams, most_positions
from ordrum.training.schedule import alias_table, passes


@settings(max_examples=25)
@given(
    st.sets(st.integers(1, 3499), max_size=40),
    st.integers(1, 12),
    st.sampled_from([0, 1e-5, 1e-7]),
)
def test_every_kept_token_meets_its_whole_window_and_no_other_document(cuts, window, subsample):
    documents = [0, *sorted(cuts), 3500]
    problem = problem_of(text_of(np.arange(3500), documents), window=window, subsample=subsample)
    batch = BatchDrawer(problem).draw(np.array([2, 0, 3, 1]), key=5)
    met = {target: context for target, context, _ in positions(batch)}

    kept = np.array(sorted(met))
    document_of = np.searchsorted(documents, kept, side="right")
    for index, target in enumerate(kept):
        around = [i for i in range(max(0, index - window), index + window + 1) if i < len(kept)]
        inside = [kept[i] for i in around if i != index and document_of[i] == document_of[index]]
        assert met[target] == inside != []
    if not subsample:
        assert len(kept) == sum(length for length in np.diff(documents) if length > 1)


@pytest.mark.parametrize("architecture", ["cbow", "skipgram"])
@pytest.mark.parametrize("exponent", [None, 0.75])
def test_words_are_kept_and_drawn_as_often_as_the_formulas_say(architecture, exponent):
    counts = np.array([80_000, 15_000, 4_000, 900, 100])
    ids = np.random.default_rng(0).permutation(np.repeat(np.arange(5), counts))
    problem = problem_of(
        text_of(ids), subsample=0.01, noise_exponent=exponent, architecture=architecture
    )
    met = list(turns(BatchDrawer(problem).draw(np.arange(100), key=3)))

    expected = counts * np.minimum(1, np.sqrt(0.01 / (counts / counts.sum())))
    np.testing.assert_allclose(
        np.bincount([at[0] for turn in met for at in turn]), expected, rtol=0.05
    )
    noise = expected if exponent is None else counts**exponent
    for k in range(5):
        drawn = np.bincount([turn[0][2][k] for turn in met])
        assert chisquare(drawn, noise / noise.sum() * len(met)).pvalue > 1e-3


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=50))
def test_the_alias_table_holds_the_distribution(weights):
    wanted = np.array(weights) / sum(weights)
    thresholds, aliases = alias_table(wanted).T
    own = thresholds / 2**31
    held = own + np.bincount(aliases, 1 - own, minlength=len(weights))
    np.testing.assert_allclose(held / len(weights), wanted, atol=1e-8)


def test_each_epoch_meets_every_piece_but_the_held_out_once_in_a_new_order():
    problem = problem_of(text_of(np.zeros(1200 * PIECE + 1)), epochs=2)
    order = np.concatenate([part.pieces for part in passes(problem.text, problem.settings)])
    held_out = problem.text.held_out_pieces()
    assert len(held_out) == 2
    assert Counter(order) == {piece: 2 for piece in range(1201) if piece not in held_out}
    assert list(order[:1199]) != list(order[1199:])


def test_offsets_are_right_past_two_billion_tokens(tmp_path):
    piece = 2**32 // PIECE + 5
    length = (piece + 1) * PIECE
    ids = np.memmap(tmp_path / "sparse", np.int32, "w+", shape=length)
    ids[-PIECE - 2 :] = np.arange(1, PIECE + 3)
    words, targets = np.zeros((2, most_positions(1, 1, 2), 1), np.int32)
    keep = np.full(PIECE + 3, 2**31, np.uint32)
    boundaries, stretches = np.array([0, 2**31 + 1, length]), np.array([1])

    used, kept = draw_streams(
        np.asarray(ids), boundaries, keep, np.array([piece]), stretches, 2, 1, words, targets
    )

    assert [word for word in words[:used, 0] if word != GAP] == list(range(1, PIECE + 3))
    assert [word for word in targets[:used, 0] if word != GAP] == list(range(3, PIECE + 3))
    assert kept == PIECE


@pytest.mark.parametrize("length", [2, 3, 7, 999, 5000])
@pytest.mark.parametrize("window", [1, 100])
def test_the_shortest_documents_and_widest_windows_fit_in_a_batch(length, window):
    """The kernels check no bounds, and a slice of too short an array would hide its end."""
    text = text_of(np.arange(5000) % 7, [0, *range(1, 5000, length), 5000])
    problem = problem_of(text, window=window, architecture="skipgram")
    batch = BatchDrawer(problem).draw(np.arange(5), key=1)
    assert (batch.targets != GAP).sum() == batch.kept > 4990
    assert (batch.words[-2 * window - 1 :] == GAP).all()
    assert len(batch.words) < len(batch.words.base[0])
