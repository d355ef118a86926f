"""The report's section with each model's nearest neighbours, analogy answers and word map."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

from ordrum.evaluate.result import EXTERNAL
from ordrum.io.figures import COLOURS, RULE, Plot, new_figure
from ordrum.io.files import read_json
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import Beside, Block, Folded, Heading, ReportTable, folded_if
from ordrum.study.report.contents import (
    Contents,
    counted,
    first_of,
    grouped,
    language_title,
    listed,
    run_labels,
)

_STEP, _DOT = 3, 3
_MAX_MAPS, _MAPS_LEFT_OPEN = 12, 2
_WIDTH, _HEIGHT = 360, 280
"""The size of a word map in points, which are also its axes' units."""
_MARGIN, _LINE, _LONGEST_LABEL = 34, 10, 24
_FAR = 6
"""The distance in points beyond which a line joins a dot to its label."""

Points = Sequence[Mapping[str, Any]]

_MODELS_IN_COLUMNS, _ROWS_LEFT_OPEN = 4, 12
_UNKNOWN = "(not in the vocabulary)"

AnswersByModel = Mapping[str, Mapping[str, Sequence[tuple[str, float]]]]
"""Maps a model's name, and then a query, to the answering words with their cosines."""


def neighbour_section(layout: Layout, contents: Contents) -> list[Block]:
    everyone = [
        *{run[:2] for run in contents.runs},
        *((EXTERNAL, name) for name in contents.study.get("vectors", {})),
    ]
    totals = grouped(everyone, lambda run: contents.language(*run))
    languages = grouped(contents.neighbour_runs, lambda run: contents.language(*run[:2]))
    stored = read_json(layout.neighbours)["answers"] if contents.neighbour_runs else []
    answers = dict(zip(contents.neighbour_runs, stored, strict=True))
    blocks: list[Block] = []
    for language, runs in languages.items():
        labels = run_labels(run[:2] for run in runs)
        records = {labels[run[:2]]: answers[run] for run in runs}
        blocks += [Heading(language_title(language).capitalize())] if len(languages) > 1 else []
        if len(runs) < len(totals[language]):
            blocks.append(f"{len(runs)} of the {len(totals[language]):,} models are shown.")
        blocks += _language(contents, language, records)
    return blocks


def _language(contents: Contents, language: str, records: Mapping[str, Any]) -> list[Block]:
    near = {model: record["neighbours"] for model, record in records.items()}
    answers = {
        model: {_question(*each["question"]): each["answers"] for each in record["analogies"]}
        for model, record in records.items()
    }
    title = language_title(language)
    blocks = _tables(near, f"neighbours-{language}", f"Nearest words in {title}", "Word")
    blocks += word_maps({model: record["map"] for model, record in records.items()}, language)
    blocks += _tables(
        answers, f"analogies-{language}", f"Answers to analogies in {title}", "Question"
    )
    found = {query for each in (*near.values(), *answers.values()) for query in each if each[query]}
    chosen = contents.study.get("report", {})
    wanted = [*(chosen.get("words") or []), *(_question(*q) for q in chosen.get("analogies") or [])]
    if unknown := [f"“{query}”" for query in dict.fromkeys(wanted) if query not in found]:
        blocks.append(f"No vectors in {title} cover {listed(unknown)}.")
    return blocks


def _question(a: str, b: str, c: str) -> str:
    return f"{a} : {b} = {c} : ?"


def _tables(answers: AnswersByModel, name: str, caption: str, kind: str) -> list[Block]:
    """Tabulate the models' answers: a column per model if they are few, else a table per query."""
    queries = list(dict.fromkeys(key for own in answers.values() for key in own if own[key]))

    def cell(model: str, key: str) -> str:
        return ", ".join(word for word, _ in answers[model][key]) or _UNKNOWN

    note = "By cosine, the nearest first. Each model’s first seed."
    if not queries:
        return []
    if len(answers) <= _MODELS_IN_COLUMNS:
        rows = [[key, *(cell(model, key) for model in answers)] for key in queries]
        return [ReportTable(name, caption, [kind, *answers], rows, note)]
    blocks: list[Block] = []
    for key in queries:
        rows = [[model, cell(model, key)] for model in answers]
        table = ReportTable(f"{name}-{key}", f"{caption}: {key}", ["Model", "Words"], rows, note)
        blocks += folded_if(bool(blocks) or len(rows) > _ROWS_LEFT_OPEN, table.caption, [table])
    return blocks


def word_maps(models: Mapping[str, Points], language: str) -> list[Block]:
    drawn = {model: points for model, points in models.items() if len(points) > 2}
    maps: list[Block] = [_map(*each, language) for each in list(drawn.items())[:_MAX_MAPS]]
    blocks: list[Block] = [Beside(maps[:_MAPS_LEFT_OPEN])] if maps else []
    if rest := maps[_MAPS_LEFT_OPEN:]:
        blocks.append(
            Folded(f"More maps.{first_of(len(maps), len(drawn))}".rstrip("."), [Beside(rest)])
        )
    return blocks


def _map(model: str, points: Points, language: str) -> Plot:
    xs, ys = ([point[axis] for point in points] for axis in "xy")
    spans = max(xs) - min(xs), max(ys) - min(ys)
    scale = min((_WIDTH - 2 * _MARGIN) / (spans[0] or 1), (_HEIGHT - _MARGIN) / (spans[1] or 1))
    places = [
        (
            _WIDTH / 2 + scale * (x - min(xs) - spans[0] / 2),
            _HEIGHT / 2 + scale * (y - min(ys) - spans[1] / 2),
        )
        for x, y in zip(xs, ys, strict=True)
    ]
    with new_figure(_WIDTH / 72, _HEIGHT / 72) as figure:
        figure.set_layout_engine("none")
        panel = figure.add_axes((0, 0, 1, 1), xlim=(0, _WIDTH), ylim=(0, _HEIGHT))
        panel.set_axis_off()
        note = "Multidimensional scaling. Distances are rough, and directions mean nothing."
        if unlabelled := _draw(panel, points, places):
            note += f" There is no room for the labels of {counted(unlabelled, 'word')}."
        return Plot(figure, f"map-{language}-{model}", f"Map of {model}", note)


def _draw(panel: Axes, points: Points, places: Sequence[tuple[float, float]]) -> int:
    """Draw a word map's dots and labels, and return how many words had no room for a label."""
    chosen = list(dict.fromkeys(point["near"] for point in points))
    centres = {point["word"]: place for point, place in zip(points, places, strict=True)}
    placer, unlabelled = _LabelPlacer(_WIDTH, _HEIGHT - _LINE, places), 0
    for point in sorted(points, key=lambda point: point["word"] != point["near"]):
        word, is_chosen = point["word"], point["word"] == point["near"]
        colour = COLOURS[chosen.index(point["near"]) % len(COLOURS)]
        x, y = centres[word]
        centre = centres.get(point["near"], (x, y))
        panel.plot([centre[0], x], [centre[1], y], color=RULE, linewidth=0.8, zorder=1)
        panel.plot(x, y, "o", color=colour, markersize=5 if is_chosen else 3)
        word = word if len(word) <= _LONGEST_LABEL else f"{word[: _LONGEST_LABEL - 1]}…"
        font = FontProperties(size=8, weight="bold" if is_chosen else "normal")
        width = text_to_path.get_text_width_height_descent(word, font, ismath=False)[0]
        if not (box := placer.place(x, y, width + 3, _LINE)):
            unlabelled += 1
            continue
        middle = box.corners().mean(axis=0)
        panel.text(middle[0], middle[1], word, color=colour, font=font, ha="center", va="center")
        end = np.clip((x, y), box.min, box.max)
        if np.hypot(*(end - (x, y))) > _FAR:
            panel.plot([x, end[0]], [y, end[1]], ":", color=colour, linewidth=0.6)
    return unlabelled


class _LabelPlacer:
    """Places a word map's labels so that none covers a dot or a label. Sizes are in points."""

    def __init__(self, width: int, height: int, points: Sequence[tuple[float, float]]) -> None:
        self._size = width, height
        self._taken = [(x - _DOT, y - _DOT, x + _DOT, y + _DOT) for x, y in points]

    def place(self, x: float, y: float, width: float, height: float) -> Bbox | None:
        """Reserve the nearest free box of this size to (x, y), or return None if there is none."""
        lefts = np.arange(0, self._size[0] - width, _STEP)
        bottoms = np.arange(0, self._size[1] - height, _STEP)
        x0, y0, x1, y1 = np.array(self._taken).T[:, :, None]
        across = (lefts < x1) & (lefts + width > x0)
        up = (bottoms < y1) & (bottoms + height > y0)
        gaps = np.maximum(np.abs(lefts + width / 2 - x) - width / 2, 0)
        # Up and down, the distance is to the middle, so that a label would rather stand beside.
        distances = np.hypot(gaps[:, None], bottoms + height / 2 - y)
        distances[across.T.astype(np.float32) @ up > 0] = np.inf
        if not np.isfinite(distances).any():
            return None
        left, bottom = np.unravel_index(distances.argmin(), distances.shape)
        box = Bbox.from_bounds(lefts[left], bottoms[bottom], width, height)
        self._taken.append((box.x0, box.y0, box.x1, box.y1))
        return box
