"""Reading the stop words of a corpus from a list or a file."""

import logging
import re
from pathlib import Path

from ordrum.corpus.settings import TextSettings
from ordrum.errors import UserError
from ordrum.io.patterns import some_of
from ordrum.io.tables.columns import headed
from ordrum.io.tables.rows import read_lines
from ordrum.text.policy import fold

logger = logging.getLogger(__name__)

# Snowball's lists start a comment with |, and most others with #.
_COMMENT = re.compile(r'^"?# .*|^[#|].+|\s[#|].*|^sep=.$')
# A sign that is alone on its line can be a token.
_SEPARATOR = re.compile(r"\t|(?<=.)[;,]|[;,](?=.)")
_HEADING = r"(stop)?words?|(stopp)?ord"


def listed_stop_words(settings: TextSettings) -> list[str]:
    """Return the stop words in lower case, both as they are written and as the recipe spells them.

    Lists of tokens pass through no recipe, so they need the first.
    """
    source, policy = settings.stop_words, settings.policy
    origin, written = "stop_words", source
    if isinstance(written, Path):
        origin, written = str(source), _read(written.expanduser())
    spelled = {word: policy.word(word) for word in written}
    unmatched = [word for word, token in spelled.items() if not token and policy.tokens(word)]
    if source and len(unmatched) == len(spelled):
        raise UserError(f"{origin}: there is no single word in it. Give each on its own line.")
    if unmatched:
        logger.warning(
            f"{origin}: the recipe {policy.recipe!r} makes several tokens of "
            f"{some_of(list(map(repr, unmatched)))}, so those stay in the text."
        )
    words = (word for word in (*spelled, *spelled.values()) if word and word not in unmatched)
    return sorted({fold(word, policy.language) for word in words})


def _read(path: Path) -> list[str]:
    """Read one column of words, or one row of them."""
    if not path.exists():
        raise UserError(f"stop_words: there is no file {path}. Ordrum has no built-in lists.")
    lines = (_COMMENT.sub("", line.strip()) for line in read_lines(path))
    cells = ((cell.strip('" \xa0') for cell in _SEPARATOR.split(line)) for line in lines)
    rows = {n: row for n, each in enumerate(cells, 1) if (row := list(filter(None, each)))}
    for number, row in rows.items():
        if len(row) > 1 and len(rows) > 1:
            raise UserError(f"{path}, line {number}: it has {len(row)} cells. Give a word a line.")
    words = [word for row in rows.values() for word in row]
    if len(rows) > 1 and headed(_HEADING, words[:1]):
        logger.warning(f"{path}: {words[0]!r} is taken for a header. List it further down if not.")
        return words[1:]
    return words
