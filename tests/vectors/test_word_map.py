"""The map of `explore`, in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from ordrum import UserError, Vectors
from ordrum.cli.main import app
from ordrum.vectors.matrix import unit_rows
from ordrum.vectors.word_map import places

ODD = [
    "</script>",
    "<img/src=//example.invalid/onerror=alert(1)>",
    "<!--<script>",
    "$$\\x$$",
    "&amp",
]
RANDOM = np.random.default_rng(1)
WORDS = [*ODD, "Älg", *(f"ord{n}" for n in RANDOM.permutation(114))]
TOPICS = np.arange(120) % 4
VECTORS = Vectors(WORDS, np.eye(16)[TOPICS] + RANDOM.normal(0, 0.15, (120, 16)))
PART = "Bokeh.documents[0].get_model_by_name"


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("map") / "karta ö.html"
    return path, VECTORS.explore(path)


@pytest.fixture
def page(browser, written):
    """The map, which must log nothing and ask for nothing while a test uses it."""
    page, events = browser.new_context(offline=True).new_page(), []
    for kind in ("console", "pageerror", "dialog"):
        page.on(kind, lambda event: events.append(str(event)))
    page.on("request", lambda request: events.append(request.url))
    page.goto(written[0].as_uri())
    labels(page)
    yield page
    assert [event for event in events if "setting log level" not in event] == [written[0].as_uri()]
    page.context.close()


def labels(page):
    """Wait for the labels, and return the place of each word's on the screen."""
    return page.evaluate(f"""async () => {{
        const frame = () => new Promise(requestAnimationFrame);
        while (document.querySelector("main")?.ariaBusy !== "false") await frame();
        for (const _ of [1, 2, 3]) await frame();
        const view = Bokeh.index.get_one({PART}("plot")), box = view.el.getBoundingClientRect();
        const {{x, y, word}} = {PART}("labels").data, {{x_scale, y_scale}} = view.frame;
        return Object.fromEntries(word.map((text, n) =>
            [text, [box.x + x_scale.compute(x[n]), box.y + y_scale.compute(y[n]) - 8]]));
    }}""")


def listed(page, name):
    words, values = (
        page.locator(f"#{name} {tag}").all_text_contents() for tag in ("span", "small")
    )
    return dict(zip(words, map(float, values), strict=True))


def shows_neighbours(page, word):
    expect(page.locator("#chosen")).to_have_text(word)
    shown, ours = listed(page, "neighbours"), VECTORS.neighbours(word, 20)
    assert shown == pytest.approx({other: dict(ours)[other] for other in shown}, abs=0.01)
    assert list(shown.values()) == pytest.approx([cosine for _, cosine in ours[:10]], abs=0.01)


def test_a_search_finds_a_word_in_any_case_and_markup_stays_text(page):
    for word in [*ODD, "Älg"]:
        page.fill("#search", word.lower())
        expect(page.locator("#matches span").first).to_have_text(word)
        page.press("#search", "Enter")
        shows_neighbours(page, word)
        assert word in labels(page)
    page.fill("#search", "<b>none")
    expect(page.locator("#missing")).to_have_text("<b>none is not on the map.")
    assert page.locator("img, b").count() == 0
    assert "Distances on a map are rough" in page.inner_text("#caveat")


def test_a_click_on_the_map_or_in_the_list_shows_a_words_neighbours(page):
    word, place = list(labels(page).items())[-1]
    page.mouse.click(*place)
    shows_neighbours(page, word)
    other = next(iter(listed(page, "neighbours")))
    page.locator("#neighbours button").first.click()
    shows_neighbours(page, other)


def test_zooming_shows_words_that_had_no_room(page):
    before = labels(page)
    page.mouse.move(*before[WORDS[0]])
    page.mouse.wheel(0, -500)
    page.wait_for_timeout(200)
    assert labels(page).keys() - before.keys()
    page.click("#all")
    assert labels(page) == before


def test_two_lists_span_an_axis(page):
    page.fill("#low", f"{WORDS[0]}, {WORDS[4]}")
    page.fill("#high", "älg okänd")
    page.click("#span")
    expect(page.locator("#problem")).to_have_text("Not on the map: okänd.")
    before = labels(page)
    page.fill("#high", "älg")
    page.click("#span")
    units = unit_rows(VECTORS.matrix)
    line = units[5] - units[[0, 4]].mean(axis=0)
    cosines = units @ line / np.linalg.norm(line)
    np.testing.assert_allclose(page.evaluate(f"{PART}('points').data.x"), cosines, atol=0.01)
    for name, topic in (("lowest", 0), ("highest", 1)):
        assert [TOPICS[WORDS.index(word)] for word in listed(page, name)] == [topic] * 10
    page.click("#back")
    assert labels(page) == before


def test_a_phone_does_not_scroll_sideways(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert all(0 < x < 360 for x, _ in labels(page).values())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_notebook_shows_the_map_in_a_frame(browser, written):
    notebook = browser.new_context(offline=True).new_page()
    notebook.set_content(written[1]._repr_html_())
    frame = notebook.frames[1]
    assert labels(frame)
    frame.fill("#search", ODD[0])
    frame.press("#search", "Enter")
    shows_neighbours(frame, ODD[0])


def test_a_words_nearest_on_the_map_has_its_topic():
    points = places(unit_rows(VECTORS.matrix))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + 1e9 * np.eye(120)
    assert (TOPICS[distances.argmin(axis=1)] == TOPICS).all()


def test_the_command_and_its_mistakes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    VECTORS.save("v.npz")
    assert CliRunner().invoke(app, "explore v.npz --words 4").exit_code == 0
    assert "A map of 4 words" in (tmp_path / "map.html").read_text("utf-8")
    assert "end the name in .html" in CliRunner().invoke(app, "explore v.npz -o v.npz").output
    with pytest.raises(UserError, match="needs 4 words that have a vector, not 2"):
        Vectors(list("abcd"), [[1], [2], [0], [0]]).explore()
