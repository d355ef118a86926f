"""From text in each format to token ids."""

import bz2
import html
import json
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cases.case import RELEASE, THREADS, Case, Figures, Input, python, timed
from cases.inputs import Inputs, build_as_released, data, new_share

SUFFIXES = {name: name for name in ("csv", "parquet", "xlsx", "html", "docx", "conllu")} | {
    "text": "txt",
    "json": "jsonl",
    "wikiextractor": "wiki",
    "wikiextractor-json": "wikijson",
    "spraakbanken": "xml",
    "vertical": "vrt",
    "sparv-csv": "sparv",
    "archive": "zip",
}
ENGLISH_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
# Between spaces, a word is seldom a part of the markup.
PROSE_WORD = re.compile(rb"(?<= )[A-Za-z]{4,}(?=[,.]? )")
BZ2_ALONE = "import bz2, sys\nwith bz2.open(sys.argv[1]) as f:\n    while f.read(1 << 20): pass"


def cases(inputs: Inputs) -> Iterator[Case]:
    def both(files: list[Any], **keys: str) -> tuple[Any, Any]:
        return partial(read, files, **keys), {RELEASE: partial(read_as_released, files, **keys)}

    yield Case("read/reference", *both(inputs.files), target=(RELEASE, 2.5))
    yield Case("read/recipe-words", *both(inputs.files, recipe="words"))
    for name, suffix in SUFFIXES.items():
        table = table_of(inputs, suffix)
        sides = both([table]) if suffix in ("txt", "xml") else [partial(read, [table])]
        yield Case(f"read/{name}", *sides)
    yield Case("read/strings", partial(read_iterable, inputs.tokens, str))
    yield Case("read/token-lists", partial(read_iterable, inputs.tokens, str.split))

    dump = Input("multistream.xml.bz2", partial(write_dump, 40 if inputs.is_large else 1))
    ours, others = both([dump], language="en")
    others["bz2 alone"] = partial(python, "-c", BZ2_ALONE, dump)
    if find_spec("wikiextractor"):
        others["WikiExtractor"] = partial(wikiextractor, dump)
    yield Case("read/mediawiki", ours, others)
    yield Case("scale/read-1", *both([inputs.text]))
    yield Case("scale/read-10", *both([inputs.tenfold_text]))


def table_of(inputs: Inputs, suffix: str) -> Input:
    return Input(f"table.{suffix}", partial(write_table, 1 if inputs.is_large else 50))


def read(files: list[Path], language: str = "sv", recipe: str = "thesis") -> Figures:
    from ordrum import Corpus

    import_module("ordrum.corpus.opening")
    return timed(Corpus.read, files, language, recipe=recipe, keep_text=False)[1]


def read_as_released(files: list[Path], **keys: str) -> Figures:
    import_module("ordrum.corpus.build")
    import_module("ordrum.study.corpora")
    return timed(build_as_released, Path("corpus"), files, **keys)[1]


def wikiextractor(dump: Path) -> Figures:
    options = ["--no-templates", "--quiet", "--processes", THREADS, dump]
    return python("-m", "wikiextractor.WikiExtractor", *options)


def read_iterable(text: Path, item_of: Any) -> Figures:
    from ordrum import Corpus

    items = list(map(item_of, text.read_text("utf-8").splitlines()))
    return timed(Corpus.from_texts, items, "sv", keep_text=False)[1]


def write_table(path: Path, step: int) -> None:
    """The Riksdag's interpellations, 5.3M tokens in all, in the format of the path's suffix."""
    import pandas as pd

    table = pd.read_json(data() / "dated/riksdag.jsonl.gz", lines=True, dtype=False)[::step].copy()
    # In plain text a blank line would end the document, and a spreadsheet's cell has a limit.
    table["text"] = texts = table["text"].str.replace(r"[\0- ]+", " ", regex=True).str[:30_000]
    match path.suffix:
        case ".csv" | ".parquet" | ".xlsx":
            getattr(table, f"to_{path.suffix[1:]}".replace("xlsx", "excel"))(path, index=False)
        case ".jsonl":
            table.to_json(path, orient="records", lines=True, force_ascii=False)
        case ".zip":
            write_table(Path("packed/table.txt"), step)
            shutil.make_archive(path.stem, "zip", "packed")
        case ".docx" | ".html":
            # These have a limit on a file's size, so this is a folder of them.
            for start in range(0, len(texts), 1000):
                _write_texts(path / f"{start}{path.suffix}", texts[start : start + 1000])
        case _:
            _write_texts(path, texts)


def _write_texts(path: Path, texts: Iterable[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".docx":
        document = import_module("docx").Document()
        for text in texts:
            document.add_paragraph(text)
        document.save(path)
    else:
        start, end = {".xml": ("<corpus>", "</corpus>"), ".sparv": ("token\tpos\n", "")}.get(
            path.suffix, ("", "")
        )
        path.write_text(start + "".join(_marked(t, path.suffix) for t in texts) + end, "utf-8")


def _marked(text: str, suffix: str) -> str:
    if suffix == ".conllu":
        rows = (
            "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(part.split(), 1))
            for part in re.split(r"(?<=\.) ", text)
        )
        return "# newdoc\n" + "\n".join(rows) + "\n"
    if suffix == ".xml":
        words = "".join(f"<w>{word}</w>\n" for word in html.escape(text).split())
        return f"<text><sentence>\n{words}</sentence></text>\n"
    if suffix == ".vrt":
        return "<text>\n" + "".join(f"{w}\tNN\n" for w in html.escape(text).split()) + "</text>\n"
    if suffix == ".sparv":
        return "# text.id = 1\n" + "".join(f"{word}\tNN\n" for word in text.split()) + "\n"
    if suffix == ".wikijson":
        return (
            json.dumps(
                {
                    "id": "1",
                    "revid": "1",
                    "url": "https://a.example/wiki?curid=1",
                    "title": "A",
                    "text": text,
                }
            )
            + "\n"
        )
    if suffix == ".wiki":
        return f'<doc id="1" url="" title="A">\nA\n\n{html.escape(text)}\n</doc>\n'
    return f"<p>{html.escape(text)}</p>\n" if suffix == ".html" else f"{text}\n\n"


def write_dump(path: Path, copies: int) -> None:
    """gensim's English excerpt, 6 MB of XML, in the multistream layout. Copies have new words."""
    from gensim.test.utils import datapath

    head, start, rest = bz2.decompress(Path(datapath(ENGLISH_DUMP)).read_bytes()).partition(
        b"  <page>"
    )

    def changed(copy: int, word: re.Match[bytes]) -> bytes:
        new = word[0] + bytes(ord("a") + digit for digit in divmod(copy, 26))
        return new if zlib.crc32(new) < new_share(copy) * 2**32 else word[0]

    streams = [head]
    for copy in range(copies):
        xml = PROSE_WORD.sub(partial(changed, copy), start + rest)
        pages = re.findall(rb"  <page>.*?</page>\n", xml, re.DOTALL)
        streams += (b"".join(pages[at : at + 100]) for at in range(0, len(pages), 100))
    path.write_bytes(b"".join(map(bz2.compress, [*streams, b"</mediawiki>"])))
