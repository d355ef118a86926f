from dataclasses import replace

import numpy as np
import pytest
import torch
from device_cases import KEY, drawn
from scipy.stats import chisquare
from training_cases import problem_of, text_of

from ordrum.corpus.text import PIECE
from ordrum.training.native.gpu.draws import ChunkDrawer, random_bits
from ordrum.training.schedule import keep_probabilities, noise_probabilities


def splitmix(key, position):
    bits = (key + position * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31


def zipf_text(tokens, documents=None):
    return text_of(np.random.default_rng(0).zipf(1.3, tokens) % 200, documents)


def test_the_bits_are_splitmix64s_beyond_32_bit_positions():
    assert splitmix(0, 1) == 0xE220A8397B1DCDAF  # its first output from the seed 0
    positions = [0, 1, 2**31, 2**40 + 5]
    ours = random_bits(2**62 - 1, torch.tensor(positions)).numpy().view(np.uint64)
    assert ours.tolist() == [splitmix(2**62 - 1, position) for position in positions]


@pytest.mark.parametrize("resident", [False, True])
@pytest.mark.parametrize("subsample", [0, 1e-3])
def test_windows_cross_pieces_but_not_documents(resident, subsample):
    documents = [0, 1, 40, 999, 2000, 2003, 3500]
    text, pieces = zipf_text(3500, documents), np.array([2, 0, 3, 1])
    keep = keep_probabilities(text.counts, subsample)
    kept = [i for i, word in enumerate(text.ids) if splitmix(KEY, i) >> 33 < keep[word] * 2**31]
    document = np.searchsorted(documents, np.arange(3500), side="right")
    expected = []
    for piece in pieces:
        for rank, at in enumerate(kept):
            near = kept[max(0, rank - 3) : rank + 4]
            window = [text.ids[i] for i in near if i != at and document[i] == document[at]]
            if at // PIECE == piece and window:
                expected.append((text.ids[at], window))

    ours = drawn(problem_of(text, window=3, subsample=subsample), pieces, resident)

    assert [(target, window) for target, window, _ in ours] == expected


def test_no_window_reaches_into_a_held_out_piece():
    ids = np.zeros(500 * PIECE, np.int32)
    held_out = text_of(ids).held_out_pieces()[0]
    ids[held_out * PIECE : (held_out + 1) * PIECE] = 1
    beside = np.array([held_out - 1, held_out + 1])
    assert not any(1 in window for _, window, _ in drawn(problem_of(text_of(ids)), beside))


def test_a_text_of_over_two_billion_tokens_streams():
    text = text_of([0, 1])
    tokens = 2**32 + 2 * PIECE
    ids = np.broadcast_to(np.int32(1), tokens)
    problem = problem_of(replace(text, ids=ids, documents=np.array([0, tokens - 2, tokens])))
    windows = [window for _, window, _ in drawn(problem, np.array([problem.text.pieces - 1]))]
    assert len(windows) == tokens % PIECE
    assert [len(window) for window in windows[-4:]] == [6, 5, 1, 1]


def test_negatives_follow_the_noise_distribution():
    problem = problem_of(zipf_text(20_000), noise_exponent=0.75)
    negatives = ChunkDrawer(problem, False).draw(np.arange(20), KEY).negatives.numpy()
    expected = noise_probabilities(problem.text.counts, problem.settings) * negatives.size
    assert chisquare(np.bincount(negatives.ravel(), minlength=200), expected).pvalue > 0.001
