"""Language codes."""

import logging
import re
from functools import cache

UNDETERMINED = "und"
"""ISO 639's code for text whose language is not given."""

_CODE = re.compile(r"([a-z]{2,3})((?:-[a-z]+)*?)(?:-(?:[a-z]{2}|\d{3}))?(?:\.utf-?8)?")
# These look like a name, and like a language with its country.
_WIKIPEDIAS = ("simple", "nds-nl")


def language_code(spelling: str) -> str:
    """Convert a language to its shortest ISO 639 code: `sv` for `swe`, `sv_SE` or `Swedish`.

    A code that has no shorter one stays, as do Wikipedia's own, such as `als` and `zh-min-nan`.
    """
    text = spelling.strip().lower().replace("_", "-")
    if text in (UNDETERMINED, *_WIKIPEDIAS):
        return text
    if code := _CODE.fullmatch(text):
        language, variant = code.groups()
        if language == "se":
            _warn_of_sami()
        return (language if len(language) == 2 else _iso_639(language) or language) + variant
    if named := _iso_639(text.title()):
        return named
    raise ValueError(f"{spelling!r} is no language code, such as 'sv' or 'en'.")


@cache
def _warn_of_sami() -> None:
    """Warn once that `se` is Northern Sami, though a code is checked many times."""
    logging.getLogger(__name__).warning("The language `se` is Northern Sami. Swedish is `sv`.")


def _iso_639(code_or_name: str) -> str | None:
    from iso639 import Lang, is_language

    if not is_language(code_or_name):
        return None
    language = Lang(code_or_name)
    return language.pt1 or language.pt3 or None


def base_language(language: str) -> str:
    """Strip a code to its language: `sr` for `sr-latn`, and `en` for Simple English Wikipedia."""
    return language.partition("-")[0].replace("simple", "en")


def serves(offered: str, language: str) -> bool:
    """Whether a lexicon or test set in `offered` suits text in `language`."""
    return offered in (language, base_language(language), "any")
