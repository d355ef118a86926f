"""Maps of the chosen words and their neighbours, with labels that keep clear of each other."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from ordrum.study.report.blocks import Beside, Block, Folded
from ordrum.study.report.names import first_of
from ordrum.study.report.svg import COLOURS, RULE, Plot, finished, new_figure

_MAX_MAPS, _MAPS_LEFT_OPEN = 12, 2
_WIDTH, _HEIGHT = 360, 280
"""In points, which are also the map's units."""
_MARGIN, _LETTER, _LINE, _LONGEST_LABEL = 34, 5.2, 10, 24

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
        _draw(panel, points, places)
        note = "Multidimensional scaling. Distances are rough, and directions mean nothing."
        return finished(figure, f"map-{language}-{model}", f"Map of {model}", note)


def _draw(panel: Axes, points: Points, places: Sequence[tuple[float, float]]) -> None:
    chosen = list(dict.fromkeys(point["near"] for point in points))
    centres = {point["word"]: place for point, place in zip(points, places, strict=True)}
    taken = [Bbox.from_bounds(x - 2.5, y - 2.5, 5, 5) for x, y in places]
    for point, (x, y) in zip(points, places, strict=True):
        is_chosen = point["word"] == point["near"]
        colour = COLOURS[chosen.index(point["near"]) % len(COLOURS)]
        centre = centres.get(point["near"], (x, y))
        panel.plot([centre[0], x], [centre[1], y], color=RULE, linewidth=0.8, zorder=1)
        panel.plot(x, y, "o", color=colour, markersize=5 if is_chosen else 3)
        word = point["word"]
        word = word if len(word) <= _LONGEST_LABEL else f"{word[: _LONGEST_LABEL - 1]}…"
        box = _free_box(x, y, len(word) * _LETTER * (1.15 if is_chosen else 1), taken)
        taken.append(box)
        weight = "bold" if is_chosen else "normal"
        centred = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2
        panel.text(
            *centred, word, color=colour, fontsize=8, weight=weight, ha="center", va="center"
        )


def _free_box(x: float, y: float, width: float, taken: Sequence[Bbox]) -> Bbox:
    """The nearest place around the point that overlaps least, and stays on the map."""
    boxes = [
        Bbox.from_bounds(
            x - width / 2 + across * (width / 2 + 3),
            y - _LINE / 2 + up * (_LINE / 2 + 3),
            width,
            _LINE,
        )
        for up, across in product((0, 1, -1, 2, -2), (1, -1, 0))
        if up or across
    ]
    return min(boxes, key=lambda box: (box.x0 < 0 or box.x1 > _WIDTH, box.count_overlaps(taken)))
