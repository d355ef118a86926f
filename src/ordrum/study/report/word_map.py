"""Maps of the chosen words and their neighbours, with labels that keep clear of each other."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ordrum.plots.figures import COLOURS, RULE, Plot, new_figure
from ordrum.study.report.blocks import Beside, Block, Folded
from ordrum.study.report.label_room import LabelRoom
from ordrum.study.report.names import counted, first_of

_MAX_MAPS, _MAPS_LEFT_OPEN = 12, 2
_WIDTH, _HEIGHT = 360, 280
"""In points, which are also the map's units."""
_MARGIN, _LINE, _LONGEST_LABEL = 34, 10, 24
_FAR = 6
"""From this distance on, a line leads from a point to its label."""

Points = Sequence[Mapping[str, Any]]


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
    """Returns the number of words that got no label. The chosen words get theirs first."""
    chosen = list(dict.fromkeys(point["near"] for point in points))
    centres = {point["word"]: place for point, place in zip(points, places, strict=True)}
    room, unlabelled = LabelRoom(_WIDTH, _HEIGHT - _LINE, places), 0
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
        if not (box := room.take(x, y, width + 3, _LINE)):
            unlabelled += 1
            continue
        middle = box.corners().mean(axis=0)
        panel.text(middle[0], middle[1], word, color=colour, font=font, ha="center", va="center")
        end = np.clip((x, y), box.min, box.max)
        if np.hypot(*(end - (x, y))) > _FAR:
            panel.plot([x, end[0]], [y, end[1]], ":", color=colour, linewidth=0.6)
    return unlabelled
