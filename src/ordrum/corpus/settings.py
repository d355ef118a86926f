"""The keys of a corpus."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ordrum.corpus.where import Condition
from ordrum.registry import FORMATS
from ordrum.settings import Count, Patterns, Section
from ordrum.text.languages import language_code
from ordrum.text.policy import TextPolicy

# Wikis whose database has another name than their language's code.
_WIKI_CODES = {
    "be-tarask": "be-x-old",
    "gsw": "als",
    "lzh": "zh-classical",
    "nan": "zh-min-nan",
    "nb": "no",
    "rup": "roa-rup",
    "sgs": "bat-smg",
    "vro": "fiu-vro",
    "yue": "zh-yue",
}

Language = Annotated[str, AfterValidator(language_code)]
PhraseChoice = Annotated[
    bool | Annotated[float, Field(gt=0, lt=1)] | list[str] | Path, Field(union_mode="left_to_right")
]


def _latest_or_date(value: Any) -> str:
    """Normalise a dump's date, which YAML may have read as a number or as a date."""
    text = str(value).strip().lower()
    if text == "latest":
        return text
    if re.fullmatch(r"\d{8}|\d{4}-\d\d-\d\d", text):
        with suppress(ValueError):
            return date.fromisoformat(text).isoformat()
    raise ValueError(f"give `latest`, or a dump's date such as 2026-09-01, not {str(value)!r}.")


def _web_address(url: str) -> str:
    if not re.match(r"https?://[^/]", url, re.IGNORECASE):
        raise ValueError("give an http or https address. For a folder, use the study's `mirror`.")
    return url


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"unknown encoding {name!r}. Give one such as windows-1252.") from None
    return name


DumpDate = Annotated[str, BeforeValidator(_latest_or_date, json_schema_input_type=str | int)]


class TextSettings(Section):
    """How text becomes a vocabulary and token ids."""

    language: Language
    """The language's code, such as `sv`; also `swe`, `sv_SE` or `Swedish`. It chooses lexicons,
    test sets and number words."""
    min_count: Count = 5
    """Words seen fewer times are left out."""
    max_words: Count | None = None
    """Keep only this many words, the most frequent."""
    stop_words: Annotated[
        list[str] | Path,
        Field(union_mode="left_to_right"),
        BeforeValidator(lambda words: [] if words is None else words),
    ] = []
    """Words to leave out, in any letter case: a list, or a file with one a line."""
    recipe: Literal["thesis", "fasttext", "words", "tokenised"] = "thesis"
    """How text becomes tokens. `thesis`: letters only, numbers spelled out. `fasttext`: as
    fastText's Wikipedia script. `words`: keeps e-post and EU:s whole. `tokenised`: splits at
    white space only."""
    keep_case: bool = False
    """Keep capital letters. The recipe `tokenised` always does."""
    keep_digits: bool = False
    """Keep numbers as digits, which the recipe would spell out or drop."""
    max_tokens: Count | None = None
    """Read only this many tokens from the start, counted after `sample` and before `min_count`."""
    sample: Annotated[float, Field(gt=0, le=1)] = 1.0
    """The share of the documents to keep, drawn at random."""
    sample_seed: Annotated[int, Field(ge=0)] = 1
    """Chooses the documents of `sample`."""
    phrases: PhraseChoice = False
    """Join words into one token, as in mänskliga_rättigheter. Give a list of phrases, a file with
    one a line, or `true` for the pairs of words whose NPMI is 0.5 or more. A number sets that
    threshold."""

    @property
    def policy(self) -> TextPolicy:
        """The text policy, without the stop words, which may lie in a file."""
        keys = self.model_dump(include={"language", "recipe", "keep_case", "keep_digits"})
        return TextPolicy(**keys, phrases=bool(self.phrases))

    def word_lists(self) -> list[tuple[str, Path]]:
        """List the files of phrases and of stop words, each with its key."""
        listed = {"phrases": self.phrases, "stop_words": self.stop_words}
        return [(key, file) for key, file in listed.items() if isinstance(file, Path)]


class CorpusSettings(TextSettings):
    """Text to train on."""

    wikipedia: DumpDate | None = None
    """The language's Wikipedia, instead of `files`: a dump's date (2026-09-01 or 20260901), or
    `latest`, the newest finished dump. `latest` is looked up once for the study, and again only
    with `--forcerun wikipedia_date`."""
    dump_mirror: Annotated[str, AfterValidator(_web_address)] | None = None
    """The base URL of a server with the folders of dumps.wikimedia.org, which is then never asked.
    The first one given for a language serves all its corpora."""
    files: Patterns = []
    """Files, folders or glob patterns: text, CSV, TSV, JSON, JSON Lines, Parquet, xlsx, HTML, docx,
    CoNLL-U, WikiExtractor's output, MediaWiki or Språkbanken XML, or zip or tar archives of these;
    plain or compressed. In text, a blank line ends a document."""
    format: Annotated[str, AfterValidator(FORMATS.checked)] | None = None
    """Read every file as `text`, `csv`, `json`, `parquet`, `xlsx`, `html`, `docx`, `conllu`,
    `wikiextractor`, `wikiextractor-json`, `mediawiki`, `spraakbanken`, `sparv-csv` or `vertical`.
    Left out, a file's name or its start tells."""
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    """The encoding of the files, such as `windows-1252` or `utf-16`. Left out, UTF-8, or what a web
    page declares. XML is always read in the one that it declares."""
    text_column: str | None = None
    """The column of a table that holds the text. A column called `text` needs no key."""
    where: dict[str, Condition] = {}
    """Keep only the documents whose metadata match: `{party: [S, M], year: {min: 2000}}`. A column
    takes a value, a list of values, or `min` and `max`. Every document has `file` and `folder`."""
    keep_bots: bool = False
    """Keep the Wikipedia pages that a bot wrote."""
    lemmas: bool = False
    """Read the lemmas of CoNLL-U, vertical files or Språkbanken's formats instead of the forms."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.files) == bool(self.wikipedia):
            raise ValueError("give either `files`, or `wikipedia: latest` or a date.")
        if self.dump_mirror and not self.wikipedia:
            raise ValueError("`dump_mirror` needs `wikipedia`.")
        if self.lemmas and self.wikipedia:
            raise ValueError("`lemmas` is set, but a Wikipedia has no lemmas.")
        if self.where and self.wikipedia:
            raise ValueError("`where` is set, but the pages of a Wikipedia have no metadata.")
        return self

    def own_files(self) -> list[tuple[str, str | Path]]:
        return [*(("files", pattern) for pattern in self.files), *self.word_lists()]

    def reading(self, files: list[str]) -> Self:
        """The same corpus, from these files instead of a dump."""
        return self.model_copy(update={"files": files, "wikipedia": None, "dump_mirror": None})

    @property
    def wiki(self) -> str:
        return _WIKI_CODES.get(self.language, self.language).replace("-", "_") + "wiki"
