"""WikiExtractor's output: JSON, or each article between `<doc ...>` and `</doc>`."""

import html
import re
from collections.abc import Iterator

from ordrum.corpus.formats.format import Document, Format, RecordLines
from ordrum.corpus.formats.json import Json
from ordrum.corpus.wikipedia.wikitext import without_tags
from ordrum.errors import UserError
from ordrum.registry import register

# A title may hold bare quotation marks.
ATTRIBUTE = re.compile(r' (\w+)="(.*?)"(?= \w+="|>)')
# What it writes in place of a formula or of code.
PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")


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
                text = _prose(html.unescape("".join(body)))
                title, _, rest = text.partition("\n")
                return Document(rest if title.strip() == metadata.get("title") else text, metadata)
            if line.startswith("<doc id="):
                break
            body.append(line)
        raise UserError(
            f"{lines.place}: the article lacks its <doc> or </doc>. The file is cut short, or is "
            "not WikiExtractor's."
        )


@register
class WikiExtractorJson(Json):
    name = "wikiextractor-json"
    signature = re.compile(r'\{"id": "\d++", (?:"revid": "\d*+", "url"|"url": "[^"]*\?curid=)')
    rank = 1

    @classmethod
    def recognises(cls, suffix: str, start: str) -> bool:
        """Tell WikiExtractor's JSON from other JSON by its start alone."""
        return super().recognises("", start)

    def _row_documents(self) -> Iterator[Document]:
        for document in super()._row_documents():
            yield document._replace(text=_prose(str(document.text))) if document.text else document


def _prose(text: str) -> str:
    text = without_tags(text)
    return PLACEHOLDER.sub(" ", text) if "_" in text else text
