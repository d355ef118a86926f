"""WikiExtractor's output: each article between `<doc ...>` and `</doc>`. It is no XML."""

import html
import re
from collections.abc import Iterator

from ordrum.errors import UserError
from ordrum.formats.format import Document, Format
from ordrum.formats.limits import RecordLines
from ordrum.registry import register

# A title may hold bare quotation marks.
ATTRIBUTE = re.compile(r' (\w+)="(.*?)"(?= \w+="|>)')
LINK_TAG = re.compile(r'<a href="[^"]*+">|</a>')


@register
class WikiExtractor(Format):
    name = "wikiextractor"
    signature = re.compile(r'\s*+<doc id="[^"]*+" (?:url|revid|title)="')
    rank = 3

    def documents(self) -> Iterator[Document]:
        with self.open_text() as stream:
            lines = RecordLines(self.path, stream, "article")
            for line in lines:
                if line.strip():
                    yield self._article(line.lstrip(), lines)
                lines.start_record()

    def _article(self, tag: str, lines: RecordLines) -> Document:
        metadata = {key: html.unescape(value) for key, value in ATTRIBUTE.findall(tag[:10_000])}
        body: list[str] = []
        for line in lines if tag.startswith("<doc ") else ():
            if line.strip() == "</doc>":
                text = LINK_TAG.sub("", html.unescape("".join(body)))
                title, _, rest = text.partition("\n")
                return Document(rest if title.strip() == metadata.get("title") else text, metadata)
            if line.startswith("<doc id="):
                break
            body.append(line)
        raise UserError(
            f"{lines.place}: the article lacks its <doc> or </doc>. The file is cut short, or is "
            "not WikiExtractor's."
        )
