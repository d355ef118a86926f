"""Corpora with a token a line: vertical files, and Sparv's CSV export."""

import re
from collections.abc import Iterator

from ordrum.corpus.formats.format import Batch, Format, RecordLines
from ordrum.corpus.formats.html import open_markup, without_entities
from ordrum.corpus.formats.spraakbanken import LEMMA_ATTRIBUTES, Structure, first_lemma
from ordrum.corpus.formats.text import Piece, batched_pieces
from ordrum.errors import UserError
from ordrum.registry import register

BLOCK_LINES = 100
_TAG = re.compile(r"<(/?)([^\W\d][\w:.-]*+)(\s[^\t]*|/|)>")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
_COLUMN_NAMES = re.compile(r"<!--\s*+#?vrt positional-attributes:(.*)-->", re.IGNORECASE)
_SEPARATOR = re.compile("[\t;,]")


class TokenLines(Format):
    """A format with a token and its annotations on each line, and its structure on other lines."""

    has_lemmas = True

    def read_line(self, line: str) -> None:
        raise NotImplementedError

    def batches(self) -> Iterator[Batch]:
        return batched_pieces(self._pieces())

    def _pieces(self) -> Iterator[Piece]:
        self._structure, self._separator = Structure(), "\t"
        self.name_columns([])
        with open_markup(self) as stream:
            self._lines = lines = RecordLines(self.path, stream, f"run of {BLOCK_LINES} lines")
            for line in lines:
                # Files that were joined have a BOM at each start.
                self.read_line(line.removeprefix("\ufeff").rstrip())
                if lines.number % BLOCK_LINES == 0:
                    lines.start_record()
                    yield from self._structure.take()
        yield from self._structure.take()

    def name_columns(self, names: list[str]) -> None:
        self._word = names.index("word") if "word" in names else 0
        self._lemmas = [names.index(name) for name in LEMMA_ATTRIBUTES if name in names]

    def token(self, line: str) -> str:
        """The word form on a line, or its lemma if the corpus asks for that."""
        cells = line.split(self._separator, -1 if self.settings.lemmas else self._word + 1)
        if len(cells) <= self._word:
            raise UserError(
                f"{self.path}, line {self._lines.number}: {line[:60]!r} has no column "
                f"{self._word + 1}, where the word should stand. Put tabs between the columns."
            )
        if not self.settings.lemmas:
            return cells[self._word]
        if not self._lemmas:
            raise UserError(
                f"{self.path}: `lemmas` is set, but no column is called lemma or baseform. A "
                "vertical file names them as <!-- #vrt positional-attributes: word pos lemma -->."
            )
        return first_lemma(cells[at] for at in self._lemmas if at < len(cells)) or cells[self._word]


@register
class Vertical(TokenLines):
    """Vertical text with a token a line, the input of the Corpus Workbench, Korp and Sketch
    Engine."""

    name = "vertical"
    suffixes = (".vert", ".vrt")
    signature = re.compile(r"\s*+(?=<)(?:(?:<[^\t\n]*>\s*+)*+[^\s<][^\t\n]*+\t\S.*+\n\s*+){3}")
    rank = 3

    def read_line(self, line: str) -> None:
        structure, bare = self._structure, line.lstrip()
        if not bare:
            structure.end_sentence()
        elif bare[0] == "<" and (tag := _TAG.fullmatch(bare)):
            is_end, name, rest = tag.groups()
            if rest.endswith("/"):
                return
            # As in the Corpus Workbench, an element never lies inside another of its name.
            structure.close(name)
            if not is_end:
                found = _ATTRIBUTE.findall(rest)
                structure.open(name, {key: without_entities("".join(v)) for key, *v in found})
        elif not (bare.startswith(("<!", "<?")) and bare.endswith(">")):
            structure.add(without_entities(self.token(line)))
        elif names := _COLUMN_NAMES.fullmatch(bare):
            self.name_columns([name.rstrip("/") for name in names[1].split()])


@register
class SparvCsv(TokenLines):
    """Sparv's CSV export: a header, then tokens. `# text.date = 2011` starts an element."""

    name = "sparv-csv"
    signature = re.compile(
        r"(?:(?:segment\.)?token(?:[\t;,].*+)?|word\t.*+)\n# [\w:.-]++(?: =.*+|[\t;,]*+)\n"
    )
    rank = 1
    _header = _tag = ""
    _attributes: dict[str, str]

    def read_line(self, line: str) -> None:
        if not self._header or (line == self._header and self._separator in line):
            self._header, found = line, _SEPARATOR.search(line)
            self._separator = found[0] if found else "\t"
            self.name_columns([name.rpartition(".")[2] for name in line.split(self._separator)])
        elif line.startswith("# "):
            # A spreadsheet fills each row with separators.
            key, _, value = line[2:].rstrip(self._separator).partition(" =")
            tag, _, name = key.removeprefix("segment.").partition(".")
            if tag != self._tag:
                self._open_element()
                self._tag, self._attributes = tag, {}
            if name:
                self._attributes[name] = value.strip()
        elif line.strip(self._separator):
            self._open_element()
            self._structure.add(self.token(line))
        else:
            self._structure.end_sentence()

    def _open_element(self) -> None:
        """Open the element whose attributes were just read, and close the last of its kind."""
        if self._tag:
            self._structure.close(self._tag)
            self._structure.open(self._tag, self._attributes)
            self._tag = ""
