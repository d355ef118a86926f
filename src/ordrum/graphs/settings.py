"""The `graphs` section: which words a prior pulls together, and how hard."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from ordrum.errors import UserError
from ordrum.settings.fields import Section

Relation = Literal["definition", "compound", "inflection", "synonym"]
Lexicon = Literal["saol", "folkets", "synlex"]
Tie = Literal["word-word", "word-context", "context-context"]

LEXICON_FILES: dict[Lexicon, str] = {
    "saol": "saol14-faksimil.jsonl",
    "folkets": "folkets_sv_en_public.xml.bz2",
    "synlex": "synpairs.xml",
}
LEXICON_LANGUAGE = "sv"
SCRAPED = "saol_scrape"
"""The name of the scraper's archive among a graph's sources."""

LEXICONS_WITH: dict[Relation, tuple[Lexicon, ...]] = {
    "definition": ("folkets",),
    "compound": ("saol", "folkets"),
    "inflection": ("saol", "folkets"),
    "synonym": ("folkets", "synlex"),
}
DEFAULT_LEXICONS: dict[Relation, tuple[Lexicon, ...]] = {
    **LEXICONS_WITH,
    "compound": ("saol",),
    "inflection": ("saol",),
}


def is_swedish(language: str) -> bool:
    return language.partition("-")[0] == LEXICON_LANGUAGE


def require_swedish(relation: str, language: str) -> None:
    if not is_swedish(language):
        raise UserError(
            f"the {relation} graph comes from Swedish lexicons, and the corpus has the language "
            f"{language!r}. Give that language's edges with `file`."
        )


class ScrapeSettings(Section):
    """Where SAOL's entries are fetched from. Their text belongs to Svenska Akademien."""

    url: str = "https://svenska.se"
    """The site's base address, without a user, password or query."""
    service: Literal["json", "html"] = "json"
    """`json` is today's service (SAOL 15), and `html` the pages of before 2026 (SAOL 14)."""

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[^\s?#@]*)?", url):
            raise ValueError(
                "give an http or https address without a user, password or query, such as "
                "https://svenska.se. A password goes in ~/.netrc."
            )
        return url.rstrip("/")


class GraphSettings(Section):
    """A graph: a relation in the lexicons, or your own list of edges."""

    relation: Relation | None = None
    """What joins two words. Give this or `file`."""
    file: Path | None = None
    """Your own edges: two words and an optional weight a row, or a graph that ordrum wrote."""
    lexicons: Annotated[tuple[Lexicon, ...], Field(min_length=1)] | None = None
    """The lexicons to read; several are merged. By default `saol` for compound and inflection,
    `folkets` for definition, and `folkets` and `synlex` for synonym, but none beside `saol_html`
    or `saol_scrape`."""
    saol_html: Path | None = None
    """Your saved SAOL pages (.html) or answers (.json): a folder, or a zip or tar archive. They
    serve definition, compound and inflection, and are merged with any `lexicons` that you list."""
    saol_scrape: ScrapeSettings | None = None
    """Fetch the SAOL entries that the corpus needs, at one request a second at most, and use them
    like `saol_html`. `true` takes the defaults. Each answer is kept under `resources/saol/`."""
    strength: Annotated[float, Field(gt=0)] = 1.0
    """Multiplies the weight of every edge."""
    ties: Annotated[tuple[Tie, ...], Field(min_length=1)] | None = None
    """Which vectors an edge joins. By default `word-context` for definition and compound, and
    `word-word` for the rest, unless `file` names the vectors itself."""
    match_inflected: bool = False
    """For definition: a word also counts when the definition has an inflected form of it."""

    @field_validator(
        "saol_scrape", mode="before", json_schema_input_type=ScrapeSettings | bool | None
    )
    @classmethod
    def _read_switch(cls, value: Any) -> Any:
        return {} if value is True else None if value is False else value

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if (self.relation is None) == (self.file is None):
            raise ValueError("give exactly one of `relation` and `file`.")
        if self.match_inflected and self.relation != "definition":
            raise ValueError("`match_inflected` goes with `relation: definition` only.")
        if self.relation is None:
            for key in ("lexicons", "saol_html", "saol_scrape"):
                if getattr(self, key):
                    raise ValueError(f"`{key}` goes with `relation`, not with `file`.")
            return self
        if self._has_pages:
            if self.relation == "synonym":
                raise ValueError("SAOL has no synonyms. Leave out `saol_html` and `saol_scrape`.")
            return self
        able = LEXICONS_WITH[self.relation]
        if not set(able) & set(self.chosen_lexicons):
            raise ValueError(
                f"`lexicons`: there are no {self.relation}s in {' or '.join(self.chosen_lexicons)}."
                f" Use {' or '.join(able)}."
            )
        return self

    def own_files(self) -> list[tuple[str, str | Path]]:
        if self.saol_html:
            is_folder = self.saol_html.expanduser().is_dir()
            return [("saol_html", str(self.saol_html) if is_folder else self.saol_html)]
        return [("file", self.file)] if self.file else []

    @property
    def _has_pages(self) -> bool:
        return bool(self.saol_html or self.saol_scrape)

    @property
    def chosen_lexicons(self) -> tuple[Lexicon, ...]:
        if self.relation is None:
            return ()
        defaults = () if self._has_pages else DEFAULT_LEXICONS[self.relation]
        return tuple(sorted(set(self.lexicons or defaults)))

    @property
    def chosen_ties(self) -> tuple[Tie, ...]:
        if self.ties:
            return tuple(sorted(set(self.ties)))
        return ("word-context",) if self.relation in ("definition", "compound") else ("word-word",)

    @property
    def source_files(self) -> list[str]:
        """The downloads that the graph is built from, by their upstream names."""
        return [LEXICON_FILES[lexicon] for lexicon in self.chosen_lexicons]


BUILT_IN: dict[str, GraphSettings] = {
    relation: GraphSettings(relation=relation) for relation in LEXICONS_WITH
}
