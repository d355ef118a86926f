import datetime
import gzip
import html
import io
import json
import os
import tarfile
import zipfile

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from corpus_cases import read, save, words
from table_cases import workbook

from ordrum import Graph, UserError

TEXTS = ["Fåglarna återvänder.\nDå går färjan.", 'Vägen är stängd, säger "Öberg".', "En högre bro."]
WORDS = ["fåglarna återvänder då går färjan", "vägen är stängd säger öberg", "en högre bro"]
TALKS = pd.DataFrame({"År": [1998, 2004, 2015], "Parti": ["S", "M", "S"], "Anförande": TEXTS})
TABLES = {
    "a.csv": lambda path: TALKS.to_csv(path, sep=";", encoding="utf-8-sig", lineterminator="\r\n"),
    "a.tsv.bz2": lambda path: TALKS.to_csv(path, sep="\t", index=False),
    "a.csv.zip": lambda path: TALKS.to_csv(path, index=False),
    "a.jsonl.gz": lambda path: TALKS.to_json(path, orient="records", lines=True),
    "wiki_01": lambda path: TALKS.to_json(path, orient="records", lines=True),
    "a.json": lambda path: TALKS.to_json(path, orient="table"),
    "a.parquet": lambda path: TALKS.assign(sound=b"\xff").set_axis([5, 3, 9]).to_parquet(path),
    "part-0": lambda path: TALKS.astype({"Anförande": "category"}).to_parquet(path),
    "a.xlsx": lambda path: TALKS.to_excel(path, startrow=2, startcol=1, index=False),
}


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    (tmp_path / "texts").mkdir()
    monkeypatch.chdir(tmp_path / "texts")


def packed(name, files):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in files.items():
                archive.writestr(member, content)
        return name
    mode = {"tar": "w", "tgz": "w:gz"}.get(name.rpartition(".")[2], f"w:{name.rpartition('.')[2]}")
    with tarfile.open(name, mode) as archive:
        for member, content in files.items():
            entry = tarfile.TarInfo(member)
            entry.size = len(data := content.encode() if isinstance(content, str) else content)
            archive.addfile(entry, io.BytesIO(data))
    return name


def word_file(body):
    document = docx.Document()
    for element in docx.oxml.parse_xml(f"<w:body {docx.oxml.ns.nsdecls('w')}>{body}</w:body>"):
        document.element.body.append(element)
    document.save(content := io.BytesIO())
    return content.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_its_texts_and_keeps_the_rest_as_metadata(name):
    TABLES[name](name)
    corpus = read(name, text_column="anförande")
    assert words(corpus) == WORDS
    assert corpus.metadata["År"].astype(int).tolist() == [1998, 2004, 2015]
    assert set(corpus.metadata) - {"index"} == {"År", "Parti", "file", "folder"}
    kept = read(name, text_column="Anförande", where={"parti": "S", "år": {"min": 2000}})
    assert words(kept) == WORDS[2:]
    with pytest.raises(UserError, match=r"Set `text_column` to one of .*'(Anförande|data)'"):
        read(name)


def test_wikiextractor():
    titles = ['Ön "Ven"', "Väg &amp; bro", "Sida"]
    articles = (
        f'<doc id="{n}" url="https://example.org/?curid={n}" title="{title}">\n{title}\n\n'
        + text.replace('"', "&quot;").replace("bro", '&lt;a href="Bro"&gt;bro&lt;/a&gt;')
        + "\n\n</doc>\n"
        for n, (title, text) in enumerate(zip(titles, TEXTS, strict=True))
    )
    content = "".join(articles)
    corpus = read(save("AA/wiki_00", content.replace("\n", "\r\n")))
    assert words(corpus) == WORDS
    assert corpus.metadata["title"].tolist() == ['Ön "Ven"', "Väg & bro", "Sida"]
    with pytest.raises(UserError, match=r"wiki_00, line \d+: .*cut short"):
        read(save("wiki_00", content[:-7]))


@pytest.mark.parametrize("as_json", [False, True])
def test_the_tags_that_wikiextractor_leaves_are_no_words(as_json):
    text = html.escape(
        '<templatestyles src="Mall:Ruta/styles.css" />__NOTOC__\n<poem>Bron<br>bär</poem> '
        "<chem>H2O</chem>formula_1 <onlyinclude>om</onlyinclude> x<y <!-- annars inte",
        quote=False,
    )
    content = f'<doc id="7" url="x" title="Bro">\nBro\n\n{text}\n</doc>\n'
    if as_json:
        content = json.dumps({"id": "7", "revid": "8", "url": "x", "title": "Bro", "text": text})
    corpus = read(save("wiki_00", content))
    assert words(corpus) == ["bron bär om x y annars inte"]
    assert corpus.metadata["title"].tolist() == ["Bro"]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_not_read(state):
    book = openpyxl.Workbook()
    for row in [["text", "dold"], ["fel", "ord"]]:
        book.active.append(row)
    shown = book.create_sheet("synlig")
    for row in [["text", "liknande"], ["båt", "skepp"]]:
        shown.append(row)
    book.active.sheet_state, book.active = state, shown
    book.save("a.xlsx")
    assert words(read("a.xlsx")) == ["båt"]
    assert [link[:2] for link in Graph.read("a.xlsx", header=True).links] == [("båt", "skepp")]


def test_a_spreadsheets_rows_keep_the_numbers_that_pandas_gives_them():
    workbook("a.xlsx", [["text", "n"], ["båt", 1], [], [None, 2], ["bro", 3]])
    expected = pd.read_excel("a.xlsx", engine="openpyxl").dropna().index.tolist()
    assert read("a.xlsx").metadata.index.tolist() == expected == [0, 3]


PAGE = """<!DOCTYPE html><html><head>{}<title>Titel</title><style>p {{color: red}}</style>
<script>var a = "<p>b</p>";</script><body><nav><a>Hem</a></nav><!-- dold -->
<p>F&aring;glarna <b>åter</b>vänder<br>till ön<p hidden>dold</p><table><tr><td>ett<td>två</table>
<ul><li>”tre”<li>fyra</ul></body></html>"""


@pytest.mark.parametrize(
    ("name", "encoding", "head"),
    [
        ("a.html", "utf-8", ""),
        ("index.php", "utf-8-sig", ""),
        ("a.HTM", "cp1252", '<meta charset="iso-8859-1">'),
        ("a.html", "utf-16", '<meta charset="utf-8">'),
    ],
)
def test_html_gives_its_visible_text(name, encoding, head):
    corpus = read(save(name, PAGE.format(head).encode(encoding)))
    assert words(corpus) == ["fåglarna återvänder till ön ett två tre fyra"]


def test_deeply_nested_html_loses_nothing():
    assert words(read(save("a.html", "<div>" * 5000 + "ön" + "</div>" * 5000 + "bro"))) == [
        "ön bro"
    ]


def test_docx_has_tables_and_insertions_and_no_deletions():
    changes = f"<w:ins>{run('vänder')}</w:ins><w:del><w:r><w:delText>x</w:delText></w:r></w:del>"
    cells = "".join(f"<w:tc><w:p>{run(text)}</w:p></w:tc>" for text in ("till", "ön"))
    body = f"<w:p>{run('Fåglarna åter')}{changes}</w:p><w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    save("a.docx", word_file(body))
    save("~$a.docx", b"\x05lock\0")
    save("Thumbs.db", b"\0")
    assert words(read(".")) == ["fåglarna återvänder till ön"]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_spraakbanken_texts_of_any_length_keep_their_attributes(monkeypatch, encoding, threads):
    for module in ("spraakbanken", "text"):
        monkeypatch.setattr(f"ordrum.corpus.formats.{module}.BLOCK_CHARACTERS", 100)
    lengths = [1, 0, 2, 90, 70, 1, 80]
    texts = "".join(f'<text n="{n}">{"<sentence><w>ön</w></sentence>" * n}</text>' for n in lengths)
    xml = f'<?xml version="1.0" encoding="{encoding}"?><corpus>{texts}</corpus>'
    name = save("a.xml", xml.encode(encoding))
    for where, kept in [({}, [1, 2, 90, 70, 1, 80]), ({"n": [2, 70]}, [2, 70])]:
        corpus = read(name, where=where, threads=threads)
        assert corpus.words == ["ön"]
        assert (
            corpus.metadata["n"].astype(int).tolist() == np.diff(corpus.documents).tolist() == kept
        )


def test_text_has_its_file_and_folder(monkeypatch):
    monkeypatch.setattr("ordrum.corpus.formats.text.BLOCK_CHARACTERS", 20)
    save("1990/brev {utkast}.txt", "\n\n".join(TEXTS))
    save("2000/a\u030a.txt", "ön")
    save(os.fsdecode(b"2000/b\xe5t.txt"), "båt")
    corpus = read(".", threads=2)
    assert words(corpus) == [*WORDS, "ön", "båt"]
    assert corpus.metadata.to_dict("list") == {
        "file": [*["brev {utkast}.txt"] * 3, "å.txt", "b\ufffdt.txt"],
        "folder": ["1990"] * 3 + ["2000"] * 2,
    }
    assert words(read(".", where={"folder": 2000})) == ["ön", "båt"]


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz", "a.tar.bz2", "a.tar.xz"])
def test_an_archive_reads_as_its_folder(name, tmp_path):
    TALKS.rename(columns={"Anförande": "Text"}).to_excel(sheet := io.BytesIO())
    dump = "<mediawiki><page><ns>0</ns><revision><text>[[ö]]n</text></revision></page></mediawiki>"
    files = {
        "a/1/x.txt.gz": gzip.compress("båt".encode()),
        "a/1/y.docx": word_file(f"<w:p>{run('bro')}</w:p>"),
        "a/2/dump.xml": dump,
        "a/2/tal å.xlsx": sheet.getvalue(),
        "a/.DS_Store": b"\0",
    }
    corpus = read(packed(name, files | {"__MACOSX/a/._x.txt": b"\0"}), threads=2)
    assert words(corpus) == ["båt", "bro", "ön", *WORDS]
    for member, content in files.items():
        save(member, content)
    # The archive is skipped beside the folder that it was unpacked to.
    assert read(".").metadata.equals(corpus.metadata)


def test_a_name_in_an_archive_writes_nothing_outside(tmp_path):
    assert words(read(packed("a.tar", {"../x.txt": "ön", f"/{'y' * 300}.txt": "bro"}))) == [
        "ön",
        "bro",
    ]
    assert [path.name for path in tmp_path.rglob("*.*")] == ["a.tar"]


@pytest.mark.parametrize(
    ("member", "content", "cause"),
    [
        ("b/c.txt", b"a\n\xe5\n", "the text is not UTF-8 on line 2"),
        ("b.pdf", b"x", "this is PDF"),
        ("b.zip", b"x", "an archive in an archive"),
    ],
)
def test_an_error_names_the_member(member, content, cause):
    with pytest.raises(UserError, match=f"^a.zip/{member}: .*{cause}"):
        read(packed("a.zip", {member: content}))


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz", "a.docx", "a.xlsx", "a.parquet"])
def test_a_file_that_is_cut_short_is_refused(name, tmp_path):
    if name in TABLES:
        TABLES[name](name)
    elif name == "a.docx":
        save(name, word_file(""))
    else:
        packed(name, {"a.txt": "ön " * 100, "b.txt": "bro " * 100})
    content = (tmp_path / "texts" / name).read_bytes()
    for length in [0, 1024, 1100, 1700] if name == "a.tar" else [0, len(content) // 2, -6]:
        with pytest.raises(UserError, match=f"^{name}: .*(damaged|truncated)"):
            read(save(name, content[:length]), text_column="Anförande")


@pytest.mark.parametrize("part", ["word/document.xml", "[Content_Types].xml", "_rels/.rels"])
@pytest.mark.parametrize("content", [None, "<a", "<a/>"])
def test_a_docx_with_a_damaged_part_is_refused(part, content):
    with zipfile.ZipFile(io.BytesIO(word_file(""))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()} | {part: content}
    packed("a.zip", {name: data for name, data in parts.items() if data})
    with pytest.raises(UserError, match=r"a\.docx: the Word file can't be read"):
        os.rename("a.zip", "a.docx")  # noqa: PTH104
        read("a.docx")


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("letter.rtf", r"{\rtf1\ansi F\'e5glarna\par}", "RTF"),
        ("letter.txt", r"{\rtf1\ansi F\'e5glarna\par}", "RTF"),
        ("a.PDF", "<html>Not found</html>", "PDF"),
        ("download", "%PDF-1.4\n1 0 obj", "PDF"),
        ("a.doc", "\0", "Word"),
        ("a.odt", "PK\3\4", "OpenDocument"),
    ],
)
def test_a_known_format_that_is_not_read_is_refused_by_name(name, content, kind):
    with pytest.raises(UserError, match=f"{name}: this is .*{kind}"):
        read(save(name, content))


def test_format_text_reads_markup_but_no_pdf():
    assert words(read(save("a.tex", "ön"), format="text")) == ["ön"]
    with pytest.raises(UserError, match="this is PDF"):
        read(save("a.pdf", "%PDF-1.4"), format="text")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("fault", [b"\xc3", b"\0"])
def test_an_encoding_error_gives_the_line(line_end, fault):
    content = f"på \ufffd ön{line_end}".encode() * 1200 + b"p" + fault + b" x\n"
    with pytest.raises(UserError, match=r"not UTF-8 on line 1,201\. .*`encoding`"):
        read(save("a.txt.gz", gzip.compress(content)))


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16", "UTF-16-LE", "mac-roman"])
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "på ön"), ("a.csv", "text;n\npå ön;1"), ("a.json", '["på ön"]'), ("a.htm", "på ön")],
)
def test_the_key_encoding(name, content, encoding):
    assert words(read(save(name, content.encode(encoding)), encoding=encoding)) == ["på ön"]
    if (name, encoding) != ("a.htm", "utf-16"):
        with pytest.raises(UserError, match=rf"{name}: the text is not UTF-8 on line .*`encoding`"):
            read(name)


DATED = [
    {"text": "a", "date": "2009-12-31T23:00:00", "tags": ["x", "y"], "n": 1.0, "ok": True},
    {"text": "b", "date": "2010-01-01", "tags": [], "n": "2", "ok": False},
    {"text": "c", "date": "2010-12-31 12:00", "n": 10, "file": "own"},
    {"text": "d", "date": None, "n": ""},
]


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ({"n": 1}, "a"),
        ({"n": range(2, 11)}, "bc"),
        ({"n": np.int64(2)}, "b"),
        ({"n": {"min": "2"}}, "bc"),
        ({"N": {"min": 0, "max": 9.5}}, "ab"),
        ({"date": {"max": datetime.date(2010, 12, 31)}}, "abc"),
        ({"date": {"min": 2010, "max": 2010}}, "bc"),
        ({"date": {"max": "2009-12"}}, "a"),
        ({"date": datetime.date(2010, 1, 1)}, "b"),
        ({"date": None}, "d"),
        ({"tags": "y"}, "a"),
        ({"ok": False}, "b"),
        ({"file": "own"}, "c"),
    ],
)
def test_where(where, kept):
    corpus = read(save("a.json", json.dumps(DATED)), where=where)
    assert "".join(words(corpus)) == kept
    assert words(read("a.json", where=corpus.statistics["where"])) == words(corpus)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"where": {"yaer": 1}}, "no document has 'yaer'. They have 'date', 'tags'"),
        ({"where": {"tags": "z"}}, "no document has such a 'tags'.*'x', 'y'"),
        ({"where": {"n": 1, "ok": False}}, "none meets all"),
        ({"where": {"tags": {"min": 1}}}, "'x' and '1' are not both numbers or dates"),
        ({"where": {"n": {"from": 1}}}, "where.*from"),
        ({"where": {"n": []}}, "where"),
        ({"encoding": "rot13"}, "encoding: unknown encoding"),
    ],
)
def test_a_mistaken_key_is_explained(keys, cause):
    with pytest.raises(UserError, match=cause):
        read(save("a.json", json.dumps(DATED)), **keys)


def test_where_warns_of_a_value_that_no_document_has(caplog):
    read(save("a.json", json.dumps(DATED)), where={"tags": ["x", "z"]})
    assert "no document's 'tags' is z" in caplog.text


def test_a_real_table_gives_the_ids_of_its_texts(data):
    with gzip.open(data / "dated/riksdag.jsonl.gz", "rt") as lines:
        table = pd.DataFrame(json.loads(line) for line, _ in zip(lines, range(1000), strict=False))
    table.to_csv("a.csv", index=False)
    table.to_parquet("a.parquet")
    table.to_json("a.jsonl", orient="records", lines=True)
    plain = read(save("a.txt", "\n\n".join(table["text"])))
    for name in ("a.csv", "a.parquet", "a.jsonl"):
        corpus = read(name)
        assert np.array_equal(corpus.ids, plain.ids)
        assert np.array_equal(corpus.documents, plain.documents)
        assert corpus.metadata["party"].tolist() == table["party"].tolist()
        assert corpus.metadata["year"].astype(int).tolist() == table["year"].tolist()
