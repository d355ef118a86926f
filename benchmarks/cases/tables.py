"""The results as Markdown."""

from statistics import fmean, median

from cases.case import OURS, Case
from cases.runner import Runs

_IN_TIMES = ("seconds", "cpu", "mb")


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _head(*cells: str) -> str:
    return f"{_row(*cells)}\n{_row(*['---'] * len(cells))}"


TIMES = _head("Case", "Against", "Times as fast (range)", "Target", "Seconds", "CPU s", "Peak MB")


def time_row(case: Case, runs: Runs, other: str | None) -> str:
    """Medians, ours before the other's. A ratio is of two runs that followed each other."""
    sides = [runs[OURS], *([runs[other]] if other else [])]

    def both(key: str, digits: int) -> str:
        known = (side for side in sides if key in side[0])
        return " / ".join(f"{median(run[key] for run in side):,.{digits}f}" for side in known)

    seconds, ratio, target = both("seconds", 2), "", ""
    if other:
        ratios = [theirs["seconds"] / ours["seconds"] for ours, theirs in zip(*sides, strict=True)]
        ratio = f"**{median(ratios):.2f}**{_range(ratios)}"
        if case.target and case.target[0] == other:
            target = (
                f"{case.target[1]:g}, {'met' if median(ratios) >= case.target[1] else 'missed'}"
            )
    else:
        seconds += _range([run["seconds"] for run in runs[OURS]])
    return _row(case.name, other or "", ratio, target, seconds, both("cpu", 1), both("mb", 0))


def _range(values: list[float]) -> str:
    return f" ({min(values):.2f}–{max(values):.2f})" if len(values) > 1 else ""


def figure_table(results: list[tuple[Case, Runs]]) -> str:
    """All the other figures, as means over the repeats."""
    rows = []
    for case, runs in results:
        for key in (key for key in runs[OURS][0] if key not in _IN_TIMES):
            means = {n: fmean(r[key] for r in side) for n, side in runs.items() if key in side[0]}
            ours = means.pop(OURS)
            compared = [
                (
                    name,
                    f"{mean:.4f}",
                    f"{ours - mean:+.4f} ({(ours - mean) / (abs(mean) or 1):+.1%})",
                )
                for name, mean in means.items()
            ]
            rows += (_row(case.name, key, f"{ours:.4f}", *c) for c in compared or [("",) * 3])
    head = _head("Case", "Figure", "Ours", "Against", "Theirs", "Difference")
    return "\n".join(["", head, *rows, ""]) if rows else ""
