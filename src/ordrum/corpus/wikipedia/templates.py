"""The running text of common inline templates, on Swedish and English Wikipedia."""

import re
from collections.abc import Callable

Arguments = dict[str, str]
Renderer = Callable[[Arguments], str]

TEMPLATE_LANGUAGES = ("sv", "en", "simple", "en-simple")
NAMED_ARGUMENT = re.compile(r"([\w\s-]*+)=")
RANGE_WORDS = {"-", "–", "to", "and", "or", "by", "x", "×", "till", "och"}
QUANTITIES = ("formatnum", "val", "convert", "cvt")
FOUR_DIGITS = re.compile(r"(?<![\d.,])(\d)(\d{3})(?!\d)")


def _first_of(*keys: str) -> Renderer:
    return lambda arguments: next((arguments[key] for key in keys if arguments.get(key)), "")


def _fixed(text: str) -> Renderer:
    return lambda arguments: text


def _quotation(arguments: Arguments) -> str:
    return "\n" + _first_of("text", "quote", "citat", "1")(arguments) + "\n"


def _measurement(arguments: Arguments) -> str:
    """Render a `convert` template's value and unit as the author gave them, unconverted."""
    keys = "1234" if arguments.get("2", "").strip() in RANGE_WORDS else "12"
    return " ".join(arguments[key].strip() for key in keys if key in arguments)


def _as_of(arguments: Arguments) -> str:
    return f"{'as' if arguments.get('lc') else 'As'} of {arguments.get('1', '')}"


def _ship(prefix: str) -> Renderer:
    return lambda arguments: f"{prefix} {arguments.get('1', '')}"


def _prefix_and_name(arguments: Arguments) -> str:
    return f"{arguments.get('1', '')} {arguments.get('2', '')}"


FIRST_ARGUMENT = _first_of("1")
RENDERERS: dict[str, Renderer] = {
    name: renderer
    for names, renderer in [
        ("nowrap|nobr|small|smaller|big|larger|sc|smallcaps|kapitäler|em|strong", FIRST_ARGUMENT),
        ("formatnum|val|abbr|unicode|polytonic|nihongo|angbr|vr|keypress", FIRST_ARGUMENT),
        ("ill|interlanguage link", _first_of("lt", "1")),
        ("lang|langx|rtl-lang|språk", _first_of("text", "2")),
        ("transl|transliteration", _first_of("3", "2")),
        ("quote|blockquote|cquote|quotation|citat", _quotation),
        ("convert|cvt", _measurement),
        ("as of", _as_of),
        ("ship|skepp", _prefix_and_name),
        ("hms", _ship("HMS")),
        ("uss", _ship("USS")),
        ("nbsp", _fixed("\u00a0")),
        ("ndash", _fixed("–")),
        ("snd|spaced ndash", _fixed(" – ")),
        ("mdash|mdashb", _fixed("—")),
        ("'", _fixed("&#39;")),
        ("'s", _fixed("&#39;s")),
        ("=", _fixed("&#61;")),
        ("shy", _fixed("\u00ad")),
    ]
    for name in names.split("|")
}


def renderer_for(name: str, groups_digits: bool) -> Renderer | None:
    """Find the function that renders the template `name` as text, if it holds any."""
    name = name.strip().lower().replace("_", " ")
    if groups_digits and name in QUANTITIES:
        # The page shows 1,250, which unlike 1250 is not spelled as a year.
        return lambda arguments: FOUR_DIGITS.sub("\\1\u00a0\\2", RENDERERS[name](arguments))
    return FIRST_ARGUMENT if name.startswith("lang-") else RENDERERS.get(name)


def parse_arguments(source: str) -> Arguments:
    """Parse a template's arguments by name, where the unnamed ones are called 1, 2 and so on."""
    arguments = {}
    position = 0
    for argument in source.split("|"):
        if named := NAMED_ARGUMENT.match(argument):
            arguments[named[1].strip()] = argument[named.end() :].strip()
        else:
            position += 1
            arguments[str(position)] = argument
    return arguments
