import bz2
import gzip
import lzma
import pickle
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from gensim.test.utils import datapath

from ordrum import Corpus
from ordrum.corpus.formats import mediawiki
from ordrum.corpus.formats.mediawiki import MediaWiki, dump_jobs, read_articles
from ordrum.errors import UserError
from ordrum.io import files

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
  <siteinfo><namespaces>
    <namespace key="0" /><namespace key="10">Mall</namespace>
    <namespace key="14">Luokka</namespace>
  </namespaces></siteinfo>
"""
FOOTER = "</mediawiki>\n"


def page(wikitext, fields="<title>A</title><ns>0</ns>"):
    return f"  <page>{fields}<revision><text>{escape(wikitext)}</text></revision></page>\n"


PROSE = [f"Sida {number} är här." for number in range(12)]
PARTS = [
    part.encode()
    for part in [HEADER, *(page(f"{text}<ref>a</ref>[[Luokka:B]]") for text in PROSE), FOOTER]
]
XML = b"".join(PARTS)
STREAMS = [bz2.compress(part) for part in PARTS]
FORMS = {
    "plain.xml": XML,
    "bom-crlf.XML": b'\xef\xbb\xbf<?xml version="1.0"?>\r\n' + XML.replace(b"\n", b"\r\n"),
    "one-line.xml": XML.replace(b"\n", b""),
    "attributes.xml": XML.replace(b"<page>", b'<page xmlns="urn:export">'),
    "a.xml.gz": gzip.compress(XML),
    "a.xml.xz": lzma.compress(XML),
    "a-pages-articles1.xml-p1p41242.bz2": bz2.compress(XML),
    "multistream.xml.bz2": b"".join(STREAMS),
    "joined-footer.xml.bz2": b"".join(STREAMS[:-2]) + bz2.compress(b"".join(PARTS[-2:])),
    "pbzip2.xml.bz2": b"".join(bz2.compress(XML[at : at + 99]) for at in range(0, len(XML), 99)),
}


@pytest.fixture
def small_jobs(monkeypatch):
    for name in ("JOB_XML_BYTES", "JOB_COMPRESSED_BYTES", "START_BYTES"):
        monkeypatch.setattr(mediawiki, name, 200)
    for module in (mediawiki, files):
        monkeypatch.setattr(module, "CHUNK_BYTES", 333)


def saved(folder, content, name="dump.xml"):
    path = folder / name
    path.write_bytes(content)
    return path


def read(path, keep_bots=False):
    kept, dropped = [], Counter()
    for job in dump_jobs(path):
        texts, reasons = read_articles(pickle.loads(pickle.dumps(job)), keep_bots)
        kept += texts
        dropped += reasons
    return kept, dropped


def dump_of(folder, *pages):
    return saved(folder, (HEADER + "".join(pages) + FOOTER).encode())


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_articles(tmp_path, small_jobs, name):
    path = saved(tmp_path, FORMS[name], name)
    assert len(list(dump_jobs(path))) > 2
    assert read(path) == (PROSE, {})


def test_workers_decompress_a_multistream_dump_themselves(tmp_path, small_jobs):
    path = saved(tmp_path, b"".join(STREAMS), "a.bz2")
    offsets = [offset for job in dump_jobs(path) for offset in job.pages]
    assert offsets == list(range(len(STREAMS[0]), path.stat().st_size))


@pytest.mark.parametrize("content", [b"", b"Om <mediawiki> och annat", b"<corpus><page/></corpus>"])
def test_other_files_are_not_dumps(tmp_path, content):
    path = saved(tmp_path, content)
    assert not MediaWiki.recognises(".xml", content.decode())
    with pytest.raises(UserError, match=r"dump\.xml: this is not a MediaWiki"):
        read(path)


def test_a_dump_may_have_no_pages(tmp_path):
    assert read(dump_of(tmp_path)) == ([], {})


def test_pages_are_dropped_by_reason(tmp_path):
    path = dump_of(
        tmp_path,
        page("mall", "<title>Mall:A</title><ns>10</ns>"),
        page("gammal mall", "<title>Mall:A</title>"),
        page("gammal artikel", "<title>S:t Erik</title>"),
        page("#omdirigering [[A]]"),
        page("#OHJAUS [[A]]", '<ns>0</ns><redirect title="A"/>'),
        page("{{ robotskapad auto|a}}bot"),
        page("bot<ref>{{Lsjbot-algoritmnot}}</ref>"),
        page("bot[[kategori: Robotskapade artiklar]]"),
        page("Robotskapad text<!-- {{Robotskapad}} -->"),
        page("{{bara en mall}}"),
        "<page><ns>0</ns><revision><text deleted='deleted'/></revision></page>",
        page("ny", "<ns>0</ns><revision><text>äldre</text></revision>"),
    )
    others = {"not an article": 2, "redirect": 2, "no prose": 2}
    assert read(path) == (
        ["gammal artikel", "Robotskapad text", "ny"],
        {**others, "bot-written": 3},
    )
    kept, dropped = read(path, keep_bots=True)
    assert (kept.count("bot"), dropped) == (3, others)


def test_unclosed_markup_spoils_only_its_own_page(tmp_path):
    pages = [page("a <ref>{{b {| [[c <!--"), page("d"), page("--> e ]] |} }} </ref>")]
    assert read(dump_of(tmp_path, *pages))[0][1] == "d"


@pytest.mark.parametrize("name", [name for name in FORMS if not name.endswith(".xz")])
def test_a_dump_cut_anywhere_is_an_error(tmp_path, small_jobs, name):
    content = FORMS[name].rstrip() if name.lower().endswith(".xml") else FORMS[name]
    for length in range(0, len(content), 23):
        with pytest.raises(UserError, match=name):
            read(saved(tmp_path, content[:length], name))


@pytest.mark.parametrize(("parts", "name"), [(PARTS, "a.xml"), (STREAMS, "a.bz2")])
def test_a_dump_cut_between_pages_or_streams_is_an_error(tmp_path, small_jobs, parts, name):
    for count in range(1, len(parts)):
        with pytest.raises(UserError, match=f"{name}: the dump is truncated"):
            read(saved(tmp_path, b"".join(parts[:count]), name))


@pytest.mark.parametrize("offset", [0, 5, 11, 60])
def test_a_damaged_stream_is_an_error(tmp_path, small_jobs, offset):
    for index in range(len(STREAMS) - 1):
        content = bytearray(b"".join(STREAMS))
        content[sum(map(len, STREAMS[:index])) + offset] ^= 0xFF
        with pytest.raises(UserError, match=r"a\.bz2: .*(damaged|truncated)"):
            read(saved(tmp_path, content, "a.bz2"))


def test_damaged_xml_is_an_error(tmp_path):
    with pytest.raises(UserError, match=r"dump\.xml: the XML is damaged"):
        read(saved(tmp_path, XML.replace(b"</revision>", b"", 1)))


def words_of(path, **keys):
    corpus = Corpus.read(path, min_count=1, threads=1, **keys)
    return " ".join(corpus.words[index] for index in corpus.ids)


@pytest.mark.parametrize("name", ["dump.xml", "dump.bz2"])
@pytest.mark.parametrize(
    ("encoding", "start"),
    [
        ("utf-16", ""),
        ("utf-16-be", '\ufeff<?xml version="1.0" encoding="UTF-16"?>'),
        ("utf-16", '<?xml version="1.0" encoding="UTF-8"?>'),
        ("latin-1", "<?xml version='1.0' encoding='ISO-8859-1'?>"),
    ],
)
def test_a_dump_says_what_its_encoding_is(tmp_path, small_jobs, encoding, start, name):
    content = (start + XML.decode()).encode(encoding)
    path = saved(tmp_path, bz2.compress(content) if "bz2" in name else content, name)
    assert words_of(path) == " ".join(PROSE).lower().replace(".", "")


def test_an_undeclared_encoding_needs_the_key(tmp_path):
    path = saved(tmp_path, XML.decode().encode("latin-1"))
    with pytest.raises(UserError, match=r"dump\.xml: the text is not UTF-8 on line 6"):
        words_of(path)
    assert words_of(path, encoding="latin-1").startswith("sida 0 är här")


def test_a_table_that_templates_open_and_a_quantity(tmp_path):
    rows = '{{Times start}}\n|-\n{{Sum|Summer}}14||2||colspan="2"|9\n{{Times end}}'
    path = dump_of(tmp_path, page(f"It ran.\n{rows}\nSold&nbsp with {{{{formatnum:1250}}}} seats."))
    spelled = "it ran sold with one thousand two hundred fifty seats"
    assert words_of(path, language="en") == spelled
    assert words_of(path, language="fr") == "it ran sold with 1250 seats"


def test_the_language_of_the_dump_says_whether_its_templates_are_known(tmp_path):
    text = page("Ouvert le {{date|1|mai}} au port. Il est grand.")
    assert words_of(dump_of(tmp_path, text), language="fr") == "il est grand"
    for language, words in [("fr", "il est grand"), ("en", "ouvert le au port il est grand")]:
        header = HEADER.replace(">", f' xml:lang="{language}">', 1)
        assert words_of(saved(tmp_path, (header + text + FOOTER).encode())) == words


def test_a_page_over_the_limit_is_refused(tmp_path):
    assert len(read(dump_of(tmp_path, page("a" * 11_000_000)))[0][0]) == 11_000_000
    with pytest.raises(UserError, match="more than 16 MiB"):
        read(dump_of(tmp_path, page("a" * mediawiki.MAX_PAGE_BYTES)))


def test_the_real_english_dump_reads_the_same_as_multistream(tmp_path):
    path = Path(datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"))
    kept, dropped = read(path)
    assert len(kept) + dropped.total() == 206
    assert kept[0].startswith("Anarchism is a political philosophy")

    header, *pages = bz2.decompress(path.read_bytes()).split(b"  <page>")
    runs = [b"<page>" + b"<page>".join(pages[at : at + 20]) for at in range(0, len(pages), 20)]
    streams = b"".join(bz2.compress(part, 1) for part in [header, *runs])
    multistream = saved(tmp_path, streams, "multistream.bz2")
    assert all(isinstance(job.pages, range) for job in dump_jobs(multistream))
    assert read(multistream) == (kept, dropped)


def test_the_real_swedish_dump(data):
    [article], dropped = read(data / "samples/wikipedia/svminidump.xml")
    assert article.startswith("Amager är en dansk ö")
    assert not dropped
