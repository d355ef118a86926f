from collections import Counter

import numpy as np
import pytest

from ordrum.corpus.text import PIECE, Text
from ordrum.errors import UserError
from ordrum.training.engines.peers import write_lines


def numbered_text(tokens, documents):
    """Every token is a word of its own, which spells its position."""
    words = [f"å{position}" for position in range(tokens)]
    ids = np.arange(tokens, dtype=np.int32)
    return Text(words, np.ones(tokens, np.int64), ids, np.array([0, *documents, tokens]))


def positions(file):
    lines = file.path.read_text(encoding="utf-8").replace("\0", "").splitlines()
    return [[int(word[1:]) for word in line.split()] for line in lines]


def test_the_lines_hold_each_training_token_once_and_cross_no_boundary(tmp_path):
    text = numbered_text(500 * PIECE + 7, [1, 2, 999, 1000, 2500, 250_400, 500_003])
    files = [write_lines(text, 1, tmp_path / f"{share}.txt", share, 3) for share in range(3)]
    lines = [line for file in files for line in positions(file)]
    assert text.held_out_pieces().tolist() == [250]
    expected = [position for position in range(len(text.ids)) if position // PIECE != 250]
    assert sorted(position for line in lines for position in line) == expected
    for line in lines:
        assert line == list(range(line[0], line[-1] + 1))
        assert len(line) <= PIECE
        assert not set(line[1:]) & set(text.documents.tolist())
    assert sum(file.lines for file in files) == len(lines)
    assert sum(file.tokens for file in files) == len(expected)


def test_the_seed_decides_the_order_only(tmp_path):
    text = numbered_text(20 * PIECE, [])
    first, again, other = (
        [tuple(line) for line in positions(write_lines(text, seed, tmp_path / "text.txt"))]
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert Counter(first) == Counter(other)


@pytest.mark.parametrize("word", ["new york", "a\tb", "a\n", "a\0", ""])
def test_a_word_that_would_be_split_is_refused(word, tmp_path):
    text = numbered_text(3, [])
    text.words[1] = word
    with pytest.raises(UserError, match="as one word"):
        write_lines(text, 1, tmp_path / "text.txt")


def test_a_single_word_is_refused(tmp_path):
    with pytest.raises(UserError, match="min_count"):
        write_lines(numbered_text(1, []), 1, tmp_path / "text.txt")
