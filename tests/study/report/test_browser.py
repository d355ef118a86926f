from itertools import combinations
from random import Random

import pytest
from report_cases import AMPERSAND, SCRIPT

from ordrum.study.report.neighbours import word_maps


@pytest.fixture(scope="module")
def opened(browser, written):
    """The page with every fold open, and what it logged and asked for."""
    page = browser.new_context(offline=True).new_page()
    events = []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("request", lambda request: events.append(request.url))
    page.goto((written[0] / "report.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    return page, events


def test_the_page_logs_nothing_and_asks_for_nothing(opened):
    page, events = opened
    assert page.locator("svg").count() >= 8
    assert events == [page.url]


def test_names_and_words_stay_text(opened):
    page, _ = opened
    assert page.locator("script").count() == 0
    assert page.locator("h1 .name").inner_text() == SCRIPT + AMPERSAND
    assert f"{AMPERSAND} scores higher" in page.locator("#finding").inner_text()
    for place in ("#neighbours td", "#neighbours svg text"):
        assert {SCRIPT, AMPERSAND} <= set(page.locator(place).all_text_contents())


@pytest.mark.parametrize("width", [360, 1280])
def test_only_tables_and_plots_scroll_sideways(opened, width):
    page, _ = opened
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_phone_shows_each_difference_and_verdict_without_scrolling_sideways(opened):
    page, _ = opened
    page.set_viewport_size({"width": 360, "height": 800})
    parts = page.locator("#differences td, #differences svg").filter(visible=True)
    edges = parts.evaluate_all("parts => parts.map(part => part.getBoundingClientRect().right)")
    assert len(edges) > 16 and max(edges) <= 360
    assert page.locator("#differences svg").filter(visible=True).count() == 1
    assert page.locator("#differences mark").first.is_visible()


@pytest.mark.parametrize(("count", "labelled"), [(40, True), (250, False)])
def test_the_labels_of_a_crowded_map_do_not_overlap(opened, count, labelled):
    random = Random(1)
    words = [f"{random.choice('iWm') * random.randint(1, 9)}{n}" for n in range(count)]
    points = [
        {"word": word, "near": words[n % 8], "x": n % 2 + random.random() / 50, "y": n % 3 / 50}
        for n, word in enumerate(words)
    ]
    [plot] = word_maps({"model": points}, "sv")[0].blocks
    page = opened[0].context.new_page()
    page.set_content(plot.inline("map"))
    boxes = page.locator("text").evaluate_all("all => all.map(t => t.getBoundingClientRect())")
    assert (len(boxes) == count) == labelled
    assert (f"labels of {count - len(boxes)} words" in plot.note) != labelled
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) < 0.5
