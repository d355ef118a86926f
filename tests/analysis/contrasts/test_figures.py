"""What a contrast's figures show, from tables and evidence that are written out here."""

import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text

from ordrum.analysis.contrasts.plots import cosine_plot, word_plot
from ordrum.analysis.contrasts.records import Evidence, Step, Typical
from ordrum.errors import UserError

COSINES = {"absent": [np.nan] * 3, "mouse": [0.1, np.nan, 0.3], "cat": [0.7, 0.8, 0.9]}
PLACES = pd.DataFrame(
    [
        ["work", word, str(year), value, value - 0.05, value + 0.05, 0.02, "cat, cheese", "screen"]
        for word, values in COSINES.items()
        for year, value in enumerate(values, 2001)
    ],
    columns=[
        "axis",
        "word",
        "slice",
        "cosine",
        "low",
        "high",
        "typical",
        "low_words",
        "high_words",
    ],
)


def texts(plot):
    return {
        line for each in plot.for_article().findobj(Text) for line in each.get_text().split("\n")
    }


@pytest.mark.parametrize("ordered", [True, False])
def test_a_plot_of_cosines_names_its_axis_and_only_the_words_that_it_draws(ordered):
    shown = texts(cosine_plot(PLACES, ordered))
    assert {"mouse", "cat", "cosine with the axis work", "2002"} <= shown
    assert "absent" not in shown


@pytest.mark.parametrize(("ordered", "low", "high"), [(True, "↓", "↑"), (False, "←", "→")])
def test_an_axis_says_which_end_is_which_and_where_the_typical_word_lies(ordered, low, high):
    shown = {" ".join(sorted(text.split())) for text in texts(cosine_plot(PLACES, ordered))}
    assert {f"cat, cheese {low}", f"screen {high}", "typical word"} <= shown


def test_the_frame_of_a_path_holds_every_interval():
    path = [Step("1", 1, "a", 5, -0.1, -0.9, 0.7), Step("2", 2, "a", 30, 0.2, 0.1, 0.3)]
    low, high = word_plot(evidence("a", path), "year").figure.axes[0].get_ylim()
    assert low < -0.9 and high > 0.7


def test_a_line_breaks_where_a_period_has_no_cosine():
    mouse, *_ = cosine_plot(PLACES, ordered=True).figure.axes[0].lines
    np.testing.assert_array_equal(mouse.get_ydata(), COSINES["mouse"])


def test_the_panels_of_groups_share_a_scale_that_holds_every_interval():
    [(low, high)] = {panel.get_xlim() for panel in cosine_plot(PLACES, False).figure.axes}
    assert low < 0.05 and high > 0.95


def test_two_axes_are_not_drawn_as_one():
    with pytest.raises(UserError, match="one axis at a time"):
        cosine_plot(pd.concat([PLACES, PLACES.assign(axis="age")]), ordered=True)


def evidence(names, path=()):
    slices = [Typical(name, 20, [], [("sårbarhetsutredningen", 3.0)], []) for name in names]
    return Evidence("mouse", slices, list(path))


def test_a_plot_of_groups_names_its_word_and_says_what_it_leaves_out():
    plot = word_plot(evidence("abcdefghi"), "party")
    assert "mouse" in texts(plot) and "Of the 9 slices that have such words, 8 are" in plot.note


def test_long_names_of_periods_neither_overlap_nor_leave_the_figure():
    names = [f"201{n}-09-19 to before 201{n + 1}-09-19" for n in range(4)]
    figure = word_plot(evidence(names), "date").figure
    figure.draw_without_rendering()
    titles = [t for t in figure.findobj(Text) if t.get_text().replace("\n", " ") in names]
    edges = [x for title in titles for x in title.get_window_extent().intervalx]
    assert len(titles) == 4 and (np.diff([0, *edges, figure.bbox.width]) > 0).all()


def test_a_step_without_an_interval_does_not_look_exact():
    path = [Step("1", 1, "a", 1, -0.2, None, None), Step("2", 2, "a", 30, 0.2, 0.1, 0.3)]
    lines = word_plot(evidence("a", path), "year").figure.axes[0].lines
    assert [dot.get_mfc() == "white" for dot in lines if dot.get_marker() == "o"] == [True, False]


def test_a_period_keeps_its_colour_where_another_has_no_context_words():
    path = [Step("1", 1, "a", 30, -0.2, -0.3, -0.1), Step("2", 2, "b", 30, 0.2, 0.1, 0.3)]
    slices = [Typical("a", 30, [], [], []), *evidence("b").slices]
    steps, bars = word_plot(Evidence("mouse", slices, path), "year").figure.axes
    early, late = (dot.get_color() for dot in steps.lines if dot.get_marker() == "o")
    assert early != late == to_hex(bars.patches[0].get_facecolor())


def test_a_pdf_that_the_user_saves_has_no_type_3_font():
    stream = io.BytesIO()
    word_plot(evidence("a"), "party").for_article().savefig(stream, format="pdf")
    assert b"/CIDFontType2" in stream.getvalue() and b"/Type3" not in stream.getvalue()
