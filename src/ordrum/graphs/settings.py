"""The keys of a graph: which words a prior pulls together, and how hard."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from ordrum.graphs.relations.relation import Tie
from ordrum.io.tables.columns import ColumnList, TableKeys
from ordrum.registry import LEXICONS, RELATIONS
from ordrum.settings import Section
from ordrum.text.languages import serves

PAGES_LANGUAGE = "sv"
_IN_PAGES = ("definitions", "parts", "forms")


def _check_downloaded(name: str) -> str:
    if not LEXICONS[LEXICONS.checked(name)].file:
        raise ValueError(f"{name} is a format. Give your file as the graph's key `{name}`.")
    return name


LexiconName = Annotated[str, AfterValidator(_check_downloaded)]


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

    relation: Annotated[str, AfterValidator(RELATIONS.checked)] | None = None
    """What joins two words: `definition`, `gloss`, `compound`, `inflection`, `synonym`,
    `antonym`, `hypernym`, `hyponym`, `descriptor`, `described` or `secondary-descriptor`. With
    `file`, it says what your pairs are, and no lexicon is read."""
    file: Path | None = None
    """Your own edges: two words and an optional weight a row, or a graph that ordrum wrote."""
    format: Literal["edges", "neighbours"] = "edges"
    """What a row of `file` holds. `neighbours` is a word and then any number of neighbours, as in
    retrofitting's lexicons."""
    columns: ColumnList | None = None
    """The columns of the two words and any weight in `file`, by name or by number from 1. Left
    out, the file must show which."""
    header: bool | None = None
    """Whether the first row of `file` names the columns. Left out, usual names show it."""
    lexicons: Annotated[tuple[LexiconName, ...], Field(min_length=1)] | None = None
    """The built-in lexicons to read and merge: `saol`, `folkets`, `synlex`, `saldo` or `wordnet`.
    By default those that have the relation in the corpus's language, but none beside a lexicon of
    your own or SAOL's pages."""
    mythes: Path | None = None
    """Your thesaurus in LibreOffice's format (.dat), in any language. It serves synonym, and also
    antonym, hypernym and hyponym if its notes mark them."""
    unimorph: Path | None = None
    """Your UniMorph table of lemma, form and features, in any language. It serves inflection."""
    saol_html: Path | None = None
    """Your saved SAOL pages (.html) or answers (.json): a folder, or a zip or tar archive. They
    serve definition, compound and inflection, and are merged with any `lexicons` that you list."""
    saol_scrape: ScrapeSettings | None = None
    """Fetch the SAOL entries that the corpus needs, at one request a second at most, and use them
    like `saol_html`. `true` takes the defaults. Each answer is kept under `resources/saol/`."""
    strength: Annotated[float, Field(gt=0)] = 1.0
    """Multiplies the weight of every edge."""
    ties: Annotated[tuple[Tie, ...], Field(min_length=1)] | None = None
    """Which vectors an edge joins. By default `word-word` for inflection, synonym, antonym and a
    `file` without a relation, and `word-context` for the rest. A file can also name the vectors."""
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
        if self.relation is None and self.file is None:
            raise ValueError("give a `relation`, a `file` or both.")
        if self.match_inflected and not (
            self.relation and RELATIONS[self.relation].reads_inflected
        ):
            raise ValueError("`match_inflected` goes with `relation: definition` only.")
        if self.lexicon_relation is None:
            of_lexicons = ("lexicons", "saol_html", "saol_scrape", "match_inflected")
            for key in (*of_lexicons, *self.own_lexicons):
                if getattr(self, key):
                    raise ValueError(f"`{key}` goes with `relation` alone, not with `file`.")
            if self.columns and self.format == "neighbours":
                raise ValueError("`format: neighbours` reads every column: remove `columns`.")
            TableKeys(self.columns, self.header).check((2, 3), "two words and perhaps a weight")
            return self
        if self.columns or self.header is not None or self.format != "edges":
            raise ValueError("`format`, `columns` and `header` go with `file`.")
        needed = RELATIONS[self.lexicon_relation].needs
        for name in self.own_lexicons:
            if needed not in LEXICONS[name].has:
                raise ValueError(f"`{name}` has no {needed}, which {self.relation} needs.")
        if self.has_pages:
            if needed not in _IN_PAGES:
                raise ValueError(f"SAOL has no {needed}. Leave out `saol_html` and `saol_scrape`.")
            return self
        able = [name for name, each in LEXICONS.items() if each.file and each.fills(needed)]
        if self.lexicons and not set(able) & set(self.lexicons):
            raise ValueError(
                f"`lexicons`: there are no {needed} in {' or '.join(self.lexicons)}."
                f" Use {' or '.join(able)}."
            )
        return self

    def own_files(self) -> list[tuple[str, str | Path]]:
        pages = self.saol_html
        is_folder = pages and pages.expanduser().is_dir()
        files = {"file": self.file, "saol_html": str(pages) if is_folder else pages}
        return [(key, file) for key, file in (files | self.own_lexicons).items() if file]

    @property
    def lexicon_relation(self) -> str | None:
        """The relation to look up in lexicons, or None if the pairs come from the user's file."""
        return None if self.file else self.relation

    @property
    def own_lexicons(self) -> dict[str, Path]:
        """The user's lexicon files, by the key that names each, such as `mythes`."""
        keys = (name for name, lexicon in LEXICONS.items() if not lexicon.file)
        return {key: path for key in keys if (path := getattr(self, key, None))}

    @property
    def has_pages(self) -> bool:
        return bool(self.saol_html or self.saol_scrape)

    def chosen_lexicons(self, language: str) -> list[str]:
        """List the downloaded lexicons that the graph reads for a language."""
        if self.lexicons or self.has_pages or self.own_lexicons or not self.lexicon_relation:
            return sorted(set(self.lexicons or ()))
        return [
            name
            for name, lexicon in LEXICONS.items()
            if RELATIONS[self.lexicon_relation].needs in lexicon.has
            if lexicon.file and serves(lexicon.language, language)
        ]

    def all_lexicons(self, language: str) -> list[str]:
        return [*self.chosen_lexicons(language), *self.own_lexicons]

    @property
    def chosen_ties(self) -> tuple[Tie, ...]:
        usual = RELATIONS[self.relation].ties if self.relation else ("word-word",)
        return tuple(sorted(set(self.ties or usual)))

    def fields_read(self, fields: Collection[str], language: str) -> list[str]:
        """List which of `fields` each of the graph's lexicons fills, as in `saol.forms`."""
        filled = {f"saol.{field}" for field in _IN_PAGES if self.has_pages and field in fields}
        for name in self.all_lexicons(language):
            filled |= {f"{name}.{field}" for field in fields if LEXICONS[name].fills(field)}
        return sorted(filled)

    def serves(self, language: str) -> bool:
        """Tell whether the graph has words of a language. A file of your own can be in any."""
        languages = [LEXICONS[name].language for name in self.all_lexicons(language)]
        if self.has_pages:
            languages.append(PAGES_LANGUAGE)
        return bool(self.file) or bool(languages and all(serves(x, language) for x in languages))


def built_in_graphs() -> dict[str, GraphSettings]:
    """Return the default graph of each registered relation, by name."""
    return {name: GraphSettings(relation=name) for name in RELATIONS}
