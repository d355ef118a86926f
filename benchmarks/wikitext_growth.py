"""How extraction time grows on broken markup: each pair of marks, repeated, at two sizes."""

import time
from itertools import product

from ordrum.corpus.wikipedia.wikitext import plain_text

MARKS = [
    *("{{", "}}", "{{nowrap|", "[[", "]]", "[[w:a|", "{|", "|}", "|", "[//", "http://", "."),
    *("<ref>", "</ref", "<b ", "<!--", "'", "=", "\n", "&", "__A", " ", "a", "<ref/>"),
]
SHAPES = {
    "alternating": lambda first, second, count: (first + second) * count,
    "in turn": lambda first, second, count: first * count + second * count,
}
SMALL, LARGE = 1_000, 8_000


def seconds(wikitext: str, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        plain_text(wikitext)
        times.append(time.process_time() - start)
    return min(times)


def growth(shape: str, first: str, second: str, repeats: int = 1) -> float:
    small, large = (seconds(SHAPES[shape](first, second, n), repeats) for n in (SMALL, LARGE))
    return large / small


if __name__ == "__main__":
    suspects = sorted(product(SHAPES, MARKS, MARKS), key=lambda case: growth(*case))[-20:]
    worst, case = max((growth(*case, repeats=5), case) for case in suspects)
    print(f"{LARGE // SMALL} times the text took at most {worst:.1f} times as long: {case}")
