import pytest

from ordrum.study.scraper import AGENT, parse_robots

PAGE = "https://saol.test/tri/f_saol.php?sok=f%C3%A5r"


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("", True),
        ("<html>An app's shell</html>", True),
        ("User-agent: *\nDisallow:", True),
        ("user-agent: *\r\n\r\nDISALLOW: /tri/ # all of it", False),
        ("User-agent: *\nDisallow: /*?sok=", False),
        ("User-agent: *\nDisallow: /*?id=", True),
        ("User-agent: *\nDisallow: /*.php$", True),
        ("User-agent: *\nDisallow: /*får$", False),
        ("User-agent: *\nAllow: /\nDisallow: /tri", False),
        ("User-agent: *\nDisallow: /\nAllow: /tri", True),
        ("User-agent: *\nDisallow: /tri\nAllow: /tri", True),
        ("User-agent: other\nDisallow: /\nUser-agent: *\nDisallow: /x", True),
        ("User-agent: Ordrum\nUser-agent: other\nDisallow: /\nUser-agent: *\nAllow: /", False),
        ("User-agent: *\nDisallow: /\nUser-agent: ordrum\nDisallow:", True),
        ("User-agent: *\nDisallow: /x\nUser-agent: *\nDisallow: /tri", False),
        ("User-agent: ordrum/0.1\nDisallow: /\nUser-agent: *\nAllow: /", False),
    ],
)
def test_rules_follow_rfc_9309(text, allowed):
    assert parse_robots(text).can_fetch(PAGE, AGENT) == allowed


@pytest.mark.parametrize(("value", "delay"), [("2.5", 2.5), ("soon", None), ("-3", None)])
def test_crawl_delay(value, delay):
    assert parse_robots(f"User-agent: *\nCrawl-delay: {value}").crawl_delay(AGENT) == delay
