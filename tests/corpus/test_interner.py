import random

import numpy as np
import pytest

from ordrum.corpus import hash_table, interner
from ordrum.corpus.interner import NEWLINE, WHITE_SPACE, Interner


@pytest.mark.parametrize(
    "multiplier", [hash_table.LONG_MULTIPLIER, np.uint64(0)], ids=["spread", "colliding"]
)
@pytest.mark.parametrize("separators", [WHITE_SPACE, NEWLINE], ids=["white space", "lines"])
@pytest.mark.parametrize("compiled_from", [0, 3, None])
def test_agrees_with_a_list(monkeypatch, multiplier, separators, compiled_from):
    monkeypatch.setattr(hash_table, "LONG_MULTIPLIER", multiplier)
    monkeypatch.setattr(interner, "FIRST_SLOTS", 2)
    rng, table, seen = random.Random(0), Interner(separators), []
    # Strings that differ in one byte or only in length, around the lengths of a key.
    pool = [b"a" * n + end for n in range(26) for end in (b"a", b"\0", b"\xff", b"ba")]
    pool += [b"b" + string for string in pool] + [b"a b"] * (separators == NEWLINE)
    for number, count in enumerate([0, 1, 40, 0, 600, 300]):
        if number == compiled_from:
            table.compile()
        strings, size, known = rng.choices(pool, k=count), table.size, len(seen)
        gaps = (bytes(rng.choices(separators, k=rng.randint(1, 2))) for _ in strings)
        numbers = table.add(b"".join(map(bytes.__add__, gaps, strings)))
        seen += [string for string in dict.fromkeys(strings) if string not in seen]
        assert numbers.tolist() == list(map(seen.index, strings))
        assert table.lines(size).split(NEWLINE) == [*seen[known:], b""]
        assert len(table) == len(seen)
