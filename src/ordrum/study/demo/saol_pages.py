"""Pages for the demo's words, with the markup of SAOL at svenska.se and wording of our own."""

import io
from collections.abc import Iterator, Sequence

from ordrum.lexicons.pages.files import write_pages
from ordrum.study.demo.words import KINDS, Kind


def saol_pages() -> bytes:
    """A zip archive with a page for each word."""
    pages = sorted(page for kind in KINDS for page in _pages(kind))
    archive = io.BytesIO()
    write_pages(archive, ((f"{word}.html", page.encode()) for word, page in pages))
    return archive.getvalue()


def _pages(kind: Kind) -> Iterator[tuple[str, str]]:
    """A noun is defined by the nouns two steps away in its kind, which makes them strong pairs."""
    for place, noun in enumerate(kind.nouns):
        before, after = (kind.nouns[(place + step) % len(kind.nouns)].lemma for step in (-2, 2))
        forms = [noun.lemma, noun.definite, noun.plural, noun.definite_plural]
        forms += [f"{form}s" for form in forms if form[-1] not in "sx"]
        senses = [
            f'på\u00adminner om {before} <span class="pt">i {kind.topic}</span>',
            f"kan för\u00adväxlas med {after}",
        ]
        yield noun.lemma, _page(noun.marked, "substantiv", senses, forms)
    verb_forms = [kind.verb + ending for ending in ("", "r", "de", "t")]
    yield kind.verb, _page(kind.verb, "verb", [f"göra som {kind.nouns[0].definite}"], verb_forms)


def _page(marked: str, word_class: str, senses: Sequence[str], forms: Sequence[str]) -> str:
    lexemes = "".join(
        f'<span class="lexem"><span class="lexnr">{number} </span>'
        f'<span class="lexemid"><span class="def">{sense}</span></span></span>'
        for number, sense in enumerate(senses, 1)
    )
    rows = "".join(
        f'<tr><td class="ordform"><b><span class="bform">{form}</span></b></td></tr>'
        for form in forms
    )
    return (
        "<!-- Made up for ordrum's demo. -->\n"
        '<div class="cshow"><div class="saol"><div class="article">\n'
        f'<div class="lemma"><span class="grundform">{marked}</span>\n'
        f'<a class="ordklass">{word_class}</a>\n{lexemes}'
        f'<table class="tabell">{rows}</table></div>\n'
        "</div></div></div>\n"
    )
