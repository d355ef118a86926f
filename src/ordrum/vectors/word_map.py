"""A map of words as one web page: t-SNE places the words, and Bokeh draws and zooms them."""

import html
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import Environment, PackageLoader

from ordrum.errors import UserError
from ordrum.io.files import write_text
from ordrum.system import progress_bar, usable_cores
from ordrum.vectors.matrix import Matrix, quantised, unit_rows
from ordrum.vectors.shrinking import most_frequent

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

MIN_WORDS = 4
PERPLEXITY = 15
_EARLY_STEPS, _STEPS = 150, 350
_STEPS_PER_UPDATE = 25


@dataclass(frozen=True, repr=False)
class WordMap:
    """A web page with a map of words. A notebook shows it."""

    html: str

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 640px; border: 1px solid #dde2e8"
        page = html.escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        return f"<WordMap of {len(self.html) / 1e6:.1f} MB>"


def explore(vectors: "Vectors", path: Path | None, words: int) -> WordMap:
    from bokeh.resources import Resources

    if path and path.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"{path}: end the name in .html.")
    kept = most_frequent(vectors, words)
    rows = np.flatnonzero(kept.matrix.any(axis=1))
    if len(rows) < MIN_WORDS:
        raise UserError(f"A map needs {MIN_WORDS} words that have a vector, not {len(rows)}.")
    units = unit_rows(kept.matrix[rows])
    x, y = places(units).round(3).T.tolist()
    data = {
        "words": [kept.words[row] for row in rows],
        "vectors": b64encode(quantised(units)[0].tobytes()).decode(),
        "x": x,
        "y": y,
        "plot": _plot(),
    }
    templates = Environment(loader=PackageLoader("ordrum.vectors", "map_page"), autoescape=True)
    # Jinja would sort the keys, and Bokeh must define each part before it refers to it.
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = templates.get_template("page.html").render(
        data=data, count=len(rows), bokeh=Resources("inline", components=["bokeh"]).js_raw
    )
    if path:
        write_text(path, page)
    return WordMap(page)


def places(units: Matrix) -> Any:
    """Place unit vectors in a plane by t-SNE, so that near words stay near."""
    from openTSNE import TSNE

    with progress_bar("Mapping", _EARLY_STEPS + _STEPS, " steps") as bar:
        layout = TSNE(
            perplexity=min(PERPLEXITY, (len(units) - 1) / 3),
            early_exaggeration_iter=_EARLY_STEPS,
            n_iter=_STEPS,
            neighbors="exact",
            negative_gradient_method="bh",
            n_jobs=usable_cores(),
            random_state=1,
            callbacks=lambda *_: bar.update(_STEPS_PER_UPDATE) and False,
            callbacks_every_iters=_STEPS_PER_UPDATE,
        )
        return np.asarray(layout.fit(units))


def _plot() -> Any:
    """Describe an empty plot, whose named parts the page's script fills."""
    from bokeh.embed import json_item
    from bokeh.models import ColumnDataSource, Range1d
    from bokeh.plotting import figure

    def source(name: str, *columns: str) -> Any:
        return ColumnDataSource({column: [] for column in columns}, name=name)

    plot: Any = figure(tools="pan,wheel_zoom", active_scroll="wheel_zoom")
    plot.update(x_range=Range1d(), y_range=Range1d())
    plot.update(name="plot", sizing_mode="stretch_both", toolbar_location=None, min_border=0)
    plot.outline_line_color = None
    plot.axis.visible = plot.grid.visible = False
    plot.xaxis.name = "axis"
    points = source("points", "x", "y", "colour")
    plot.scatter("x", "y", source=points, size=4, fill_color="colour", line_color=None, alpha=0.5)
    lines = source("lines", "x0", "y0", "x1", "y1")
    plot.segment("x0", "y0", "x1", "y1", source=lines, color="#c25e00", alpha=0.4)
    plot.text(
        "x",
        "y",
        "word",
        source=source("labels", "x", "y", "word", "colour", "style"),
        text_color="colour",
        text_font_style="style",
        text_font={"value": "sans-serif"},
        text_font_size="13px",
        anchor="bottom",
        y_offset=-2,
        background_fill_color="white",
        background_fill_alpha=0.65,
    )
    return json_item(plot)
