"""HTML and backslash escapes, which scrapers and database exports leave in a table's texts."""

import re

from ordrum.formats.html import HIDDEN, visible_text
from ordrum.formats.markup import without_entities

_TAG = re.compile(
    r"<(?:p|br ?/?|/(?:p|div|span|a|b|i|em|strong|li|td|h[1-6]))>|<img\s", re.IGNORECASE
)
# What may be a tag, the start of a comment, a declaration, or else the sign alone.
# The commonest tags are passed over, for speed.
_LESS_THAN = re.compile(
    r"<(?!/?(?:[pbia]|br ?/?|div|span|li|em|strong)>)"
    r"""(?:/?([a-z][\w:-]*+)((?:[\s/](?:="[^"]*+"|[^<>])*+)?)>|(!--|[!?][a-z\[][^<>]*+>))?""",
    re.IGNORECASE,
)
_AS_ATTRIBUTES = re.compile(r"\s*+(?:/?$|[\w:-]++\s*+=)")
_END_TAG = re.compile(r"</([\w:-]++)\s*+>")
# A parser takes all that follows these for their content.
_NEED_END = {*HIDDEN, "textarea", "xmp", "plaintext", "noembed", "noframes"}
_ESCAPE = re.compile(r"""\\(?:[nrt"'\\]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4})""")


def without_markup(text: str) -> str:
    if _is_escaped(text):
        text = _ESCAPE.sub(lambda found: found[0].encode().decode("unicode_escape"), text)
    if "<" in text and _TAG.search(text):
        return visible_text(_with_signs_escaped(text))
    return without_entities(text)


def _with_signs_escaped(text: str) -> str:
    """Escape each < that starts no markup, as in x<y. A parser would drop the words after it."""
    if not _LESS_THAN.search(text):
        return text
    from lxml.html.defs import tags

    ended, last_comment_end = set(map(str.lower, _END_TAG.findall(text))), text.rfind("-->")

    def escaped(found: re.Match[str]) -> str:
        name, rest, other = found.groups("")
        if other:
            is_markup = other != "!--" or found.end() <= last_comment_end
        elif (name := name.lower()) in ended or name in _NEED_END:
            is_markup = name in ended
        else:
            is_markup = rest.endswith("/") or (name in tags and bool(_AS_ATTRIBUTES.match(rest)))
        return found[0] if is_markup else found[0].replace("<", "&lt;")

    return _LESS_THAN.sub(escaped, text)


def _is_escaped(text: str) -> bool:
    """What writes escapes leaves no line break and no other backslash, as LaTeX and paths have."""
    return "\\" in text and "\n" not in text and "\\" not in _ESCAPE.sub("", text)
