"""A Word file as one document."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from ordrum.corpus.formats.format import Document, Format
from ordrum.errors import UserError
from ordrum.io.files import open_bytes
from ordrum.registry import register

MAX_XML_BYTES = 32 << 20
MAX_BYTES = 512 << 20
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Word stores a text box twice, and keeps what tracked changes have moved or deleted.
UNSEEN = ("{*}Fallback", f"{WORD}moveFrom", f"{WORD}del")
LETTER = re.compile(r"[^\W\d]")
RAISED = "w:rPr/w:vertAlign/@w:val='superscript'"


@register
class Docx(Format):
    name = "docx"
    suffixes = (".docx",)
    rank = 2

    def documents(self) -> Iterator[Document]:
        from lxml import etree

        body, raised_styles = self._parts()
        etree.strip_elements(body, *UNSEEN)
        for hidden in body.xpath(".//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]"):
            hidden.getparent().remove(hidden)
        # A note's number would stick to its word. Letters, as in 1st, belong there.
        for run in body.xpath(f".//w:r[{RAISED} or w:rPr/w:rStyle]"):
            if (run.xpath(RAISED) or run.style in raised_styles) and not LETTER.search(run.text):
                run.text = " "
        # The library's own paragraphs lack tables, text boxes and tracked insertions.
        parts = body.iter(f"{WORD}p", f"{WORD}r")
        yield Document("".join(part.text if part.tag == f"{WORD}r" else "\n" for part in parts))

    def _parts(self) -> tuple[Any, list[str]]:
        """Read a Word file's body, and the names of its styles that are superscript."""
        import docx

        damage = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError)
        with open_bytes(self.path) as stream:
            try:
                with zipfile.ZipFile(stream) as archive:
                    self._check_size(archive.infolist())
                    # It reads in pieces, so a part that is larger than it says fills no memory.
                    if part := archive.testzip():
                        raise zipfile.BadZipFile(f"{part} has the wrong checksum")
                document = docx.Document(stream)
                styles = document.styles.element.xpath(f"w:style[{RAISED}]/@w:styleId")
                return document.element.findall(f"{WORD}body")[0], styles
            except (*damage, LookupError, ValueError, AttributeError, TypeError) as error:
                raise UserError(
                    f"{self.path}: the Word file can't be read ({error}). If it is damaged, has a "
                    "password or is of another format, save it again as .docx."
                ) from error

    def _check_size(self, parts: list[zipfile.ZipInfo]) -> None:
        xml = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        if xml > MAX_XML_BYTES or sum(part.file_size for part in parts) > MAX_BYTES:
            raise UserError(
                f"{self.path}: unpacked, it is past the limit of {MAX_XML_BYTES >> 20} MiB of "
                f"XML, or {MAX_BYTES >> 20} MiB in all. Divide it, or save it as plain text."
            )
