"""Language codes."""

UNDETERMINED = "und"
"""ISO 639's code for text whose language is not given."""


def base_language(language: str) -> str:
    """`en` for `en-gb`, and for Simple English Wikipedia."""
    return language.partition("-")[0].replace("simple", "en")


def serves(offered: str, language: str) -> bool:
    """Whether a lexicon or test set in `offered` suits text in `language`."""
    return offered in (language, base_language(language), "any")
