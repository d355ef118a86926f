"""Wikitext to plain prose, in a fixed number of passes that each take linear time.

A pattern here starts with a literal, which `re` scans for quickly, and its repeats stop at the
next opener, so unclosed markup is never read twice. Whatever nests goes through `_rewrite_nested`.
"""

import html
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ordrum.corpus.wikipedia.templates import parse_arguments, renderer_for

# Stands for a template that may have shown words. XML cannot hold this character.
LOST = "\1"

# A short word or a number before a full stop may be an abbreviation or an ordinal. Taking two
# sentences for one only drops more.
SENTENCE_END = re.compile(
    r"((?:[!?。！？।؟]|\.(?:(?<=\w{4}\.)|(?<=[)\]»”\"\0\1]\.)))[)»”\"\0\1]*+(?:\s++|(?<=[。！？])))"
)
# It holds a pronunciation or dates, and the sentence is whole without it.
PARENTHESIS = re.compile(r" ?\((?=[^()\1]*+\x01)[^()]*+\)")
LEADING = "\0\1 \t*#:;"

# Stands where something visible was removed, so that the words around it don't join.
# XML cannot hold this character.
GAP = "\0"
MAX_DEPTH = 20
FILE_AND_CATEGORY = frozenset({"file", "image", "category", "fil", "bild", "kategori"})
APPENDIX_TITLE = re.compile(
    "(?:tryckta |webb)?källor|referenser|(?:fot)?noter|källhänvisningar|litteratur|vidare läsning"
    "|externa länkar|extern länk|se även|se också"
    "|references|sources|(?:foot)?notes|bibliography|further reading|external links|see also"
)

OPAQUE_TAGS = (
    "ref|references|math|chem|ce|gallery|imagemap|timeline|graph|score|hiero|mapframe|maplink"
    "|pre|source|syntaxhighlight|includeonly|inputbox|categorytree|templatedata|indicator|nowiki"
)
INLINE_TAGS = (
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|q|rb|ruby|s|samp|small"
    "|span|strike|strong|sub|sup|time|tt|u|var|wbr|noinclude|onlyinclude|section|templatestyles"
)
BLOCK_TAGS = "blockquote|br|caption|center|dd|div|dl|dt|h[1-6]|hr|li|ol|p|poem|rp|rt|td|th|tr|ul"
ATTRIBUTES = r"(?=[\s/>])[^<>]*+>"

OPAQUE_START = re.compile(rf"<(?:!--|((?ai:{OPAQUE_TAGS})){ATTRIBUTES})")
OPAQUE_END = {name: re.compile(rf"</(?i:{name})\s*+>") for name in OPAQUE_TAGS.split("|")}
ESCAPED_MARKUP = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}<>|'=*:_!"}
TABLE_TAG = re.compile(rf"<(/?)(?i:table){ATTRIBUTES}")
TAG = re.compile(rf"</?(?i:({BLOCK_TAGS})|{INLINE_TAGS}){ATTRIBUTES}")
EXPONENT = re.compile(r"<su[bp]>(?<=\d.....)(?=[-−\d])")
# A link with no colon in its target and no link in its label: nearly all of them.
SIMPLE_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\||(?=[^\[\]:]*+\]))([^\[\]]++)\]\]")
EXTERNAL_LINK = re.compile(r"\[(?i:(?:https?:|ftp:)?//|mailto:)[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
BARE_ADDRESS = re.compile(r"https?://[^\s<>\[\]\0]*[^\s<>\[\]\0.,;:!?)]")
MEDIA_FILE = re.compile(r"\.(?i:jpe?g|png|svg|gif|tiff?|webp|og[gav]|webm)\s*+$")
# A short ending after the colon is Swedish inflection, as in [[tv:n]].
OTHER_LANGUAGE = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]++)*+|simple):(?![a-z]{1,3}(?: |$))")
EMPHASIS = re.compile("''(?:'''|')?")
SWITCH = re.compile("__[A-ZÅÄÖ]++(?:_[A-ZÅÄÖ]++){0,4}__")
GAP_BETWEEN_WORDS = re.compile(r"\0(?<=\w\0)\0*+(?=\w)")
# Editors leave out the semicolon, or escape the ampersand once too often.
ENTITY = re.compile(r"&(?:(?:amp;)?(nbsp|thinsp|[nm]dash);?|#?\w{1,31};)")
# Cells after a template, which stood for the start of their row.
TEMPLATE_ROW = re.compile(r'\n[ \t]*+[\0\1].*?(?:\|\||\s!!|"\||span=\d++\|).*+')
SPACES = re.compile("  +")

_unescape = lru_cache(maxsize=1024)(html.unescape)


def without_fragments(text: str) -> str:
    lines = text.split("\n")
    return "\n".join(_whole_sentences(line) if LOST in line else line for line in lines)


def _whole_sentences(line: str) -> str:
    words = line.lstrip(LEADING)
    # Headings and table rows are dropped later, by their first sign.
    if words[:1] in "=|!":
        return line
    parts = SENTENCE_END.split(PARENTHESIS.sub("", line))
    sentences: list[str] = []
    pending: list[str] = []
    for sentence, end in zip(parts[::2], [*parts[1::2], ""], strict=True):
        if pending and not sentence[:1].islower():
            sentences.append("".join(pending))
            pending = []
        pending.append(sentence + end)
    kept = "".join(filter(_is_whole, [*sentences, "".join(pending)]))
    marks = line[: len(line) - len(words)]
    return kept if kept.startswith(marks) else marks + kept


def _is_whole(sentence: str) -> bool:
    """Whether a sentence lost no words: its templates precede its capital, or are footnotes."""
    words = sentence.lstrip(LEADING)
    if LOST in sentence[: len(sentence) - len(words)] and (
        words[:1].islower() or words[:1] in ",.'’"
    ):
        return False
    pieces = words.replace("\0", "").split(LOST)
    filled = [piece for piece in pieces[:-1] if piece] + pieces[-1:]
    return all(map(_is_footnote, filled, filled[1:]))


def _is_footnote(before: str, after: str) -> bool:
    if not after.strip() and before.rstrip()[-1:] in tuple(".!?。"):
        return True
    if before[-1] in ".,;:!?»”)。":
        return not after[:1].isalnum() or before[-1] == "。"
    return before[-1].isalnum() and after[:1] in ".,;:!?)"


class Wiki(NamedTuple):
    hidden_namespaces: frozenset[str] = FILE_AND_CATEGORY
    """The lower-case namespaces whose links are dropped, caption and all."""
    knows_templates: bool = True
    """Whether the wiki's inline templates are known. If not, any may have stood for words."""
    groups_digits: bool = False
    """Whether to write a template's quantity as 1 250."""


def plain_text(wikitext: str, wiki: Wiki = Wiki()) -> str:  # noqa: B008
    """The prose of a page, with a line for each paragraph or list item."""
    text = _drop_comments_and_opaque_tags(wikitext)
    text = _rewrite_nested(text, "{{", "}}", lambda call: _template_text(call, wiki))
    text = TABLE_TAG.sub(lambda tag: "|}" if tag[1] else "{|", text)
    text = _rewrite_nested(text, "{|", "|}", lambda table: "\n")
    text = _resolve_links(text, wiki.hidden_namespaces)
    text = TEMPLATE_ROW.sub("", text)
    text = _drop_tags(text)
    for pattern in (BARE_ADDRESS, EMPHASIS, SWITCH):
        text = pattern.sub("", text)
    if LOST in text:
        text = without_fragments(text).replace(LOST, GAP)
    text = GAP_BETWEEN_WORDS.sub(" ", text).replace(GAP, "")
    text = SPACES.sub(" ", _prose_lines(text))
    return ENTITY.sub(
        lambda entity: _unescape(f"&{entity[1]};" if entity[1] else entity[0]), text
    ).strip()


def without_tags(text: str) -> str:
    """Drop the tags and switches that another extractor has left in a page's prose."""
    if "<" in text:
        # In prose, a comment that never ends is no comment.
        before, end, after = text.rpartition("-->")
        text = _drop_comments_and_opaque_tags(before + end + after.replace("<!--", " "))
        text = _drop_tags(TABLE_TAG.sub(" ", text)).replace(GAP, " ")
    return SWITCH.sub("", text)


def _drop_tags(text: str) -> str:
    return TAG.sub(lambda tag: " " if tag[1] else "", EXPONENT.sub(" ", text))


def _keep_group(pattern: re.Pattern[str], text: str) -> str:
    # Before Python 3.12, sub(r"\1") runs Python code for every match.
    return "".join(pattern.split(text))


def _drop_comments_and_opaque_tags(text: str) -> str:
    """Drop comments and tags such as <math> first, since the brackets inside them are no markup."""
    kept = []
    position = 0
    never_closed = set()
    while start := OPAQUE_START.search(text, position):
        kept.append(text[position : start.start()])
        position = start.end()
        if not start[1]:
            comment_end = text.find("-->", position)
            position = comment_end + 3 if comment_end >= 0 else len(text)
            continue
        name = start[1].lower()
        if name != "nowiki":
            kept.append(GAP)
        if start[0].endswith("/>") or name in never_closed:
            continue
        if end := OPAQUE_END[name].search(text, position):
            if name == "nowiki":
                kept.append(text[position : end.start()].translate(ESCAPED_MARKUP))
            position = end.end()
        else:
            never_closed.add(name)
    kept.append(text[position:])
    return "".join(kept)


def _rewrite_nested(text: str, opener: str, closer: str, rewrite: Callable[[str], str]) -> str:
    """Replace each bracketed span, innermost first, and drop brackets that have no partner.

    Spans deeper than MAX_DEPTH are dropped, which bounds how often a character is copied.
    """
    kept: list[str] = []
    starts: list[int] = []
    for index, opened in enumerate(text.split(opener)):
        if index:
            starts.append(len(kept))
        inside, *closed = opened.split(closer)
        kept.append(inside)
        for after in closed:
            if starts:
                start = starts.pop()
                span = "".join(kept[start:])
                kept[start:] = [rewrite(span) if len(starts) < MAX_DEPTH else ""]
            kept.append(after)
    return "".join(kept)


def _template_text(template: str, wiki: Wiki) -> str:
    name = template.partition("|")[0].partition(":")[0]
    render = renderer_for(name, wiki.groups_digits)
    if render is None:
        return GAP if wiki.knows_templates else LOST
    # The bar in a link does not separate arguments.
    arguments = _resolve_links(template[len(name) + 1 :], wiki.hidden_namespaces)
    return render(parse_arguments(arguments))


def _resolve_links(text: str, hidden_namespaces: frozenset[str]) -> str:
    text = _keep_group(EXTERNAL_LINK, _keep_group(SIMPLE_LINK, text))
    return _rewrite_nested(text, "[[", "]]", lambda link: _link_text(link, hidden_namespaces))


def _link_text(link: str, hidden_namespaces: frozenset[str]) -> str:
    target, _, label = link.partition("|")
    prefix, colon, _ = target.partition(":")
    namespace = prefix.replace("_", " ").strip().lower()
    # A dump doesn't list the aliases of its file namespace, but the suffix gives them away.
    if colon and namespace and (namespace in hidden_namespaces or MEDIA_FILE.search(target)):
        return GAP
    if label:
        return label
    return GAP if OTHER_LANGUAGE.match(target) else target.removeprefix(":")


def _prose_lines(text: str) -> str:
    """Drop headings, the lists of sources and links, and the rows of tables that templates open."""
    kept = []
    appendix_level = 0
    for line in text.split("\n"):
        line = line.strip()
        if not line or line[0] in "|!":
            continue
        if line[0] == "=" == line[-1]:
            level = len(line) - len(line.lstrip("="))
            if not appendix_level or level <= appendix_level:
                is_appendix = APPENDIX_TITLE.fullmatch(line.strip("= ").lower())
                appendix_level = level if is_appendix else 0
            continue
        if line[0] in "*#:;":
            line = "" if appendix_level else line.lstrip("*#:; ")
        elif line.startswith("----"):
            line = line.lstrip("- ")
        if line:
            kept.append(line)
    return "\n".join(kept)
