import gzip
import re

import pytest
import yaml
from dump_site import DumpSite
from loopback import Reply, dead_address

from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.wikipedia.server import files_in_status
from ordrum.errors import UserError
from ordrum.study.schema.load import load_study


def corpus(keys):
    study = yaml.safe_load(f"{{name: a, corpora: {{wiki: {{language: sv, {keys}}}}}}}")
    return load_study(study).corpora["wiki"]


@pytest.mark.parametrize("written", ["20260901", "2026-09-01", "'20260901'", "'2026-09-01'"])
def test_a_date_as_yaml_reads_it(written):
    assert corpus(f"wikipedia: {written}").wikipedia == "2026-09-01"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        *((f"wikipedia: {when}", "a dump's date") for when in ["true", 2026, 20261301, "../a"]),
        ("min_count: 1", "either `files`, or `wikipedia"),
        ("files: []", "either `files`, or `wikipedia"),
        ("wikipedia: latest, files: a.txt", "either `files`, or `wikipedia"),
        ("wikipedia: latest, lemmas: true", "has no lemmas"),
        ("wikipedia: latest, dump_mirror: /dumps", "http or https address"),
        ("files: a.txt, dump_mirror: 'http://127.0.0.1'", "needs `wikipedia`"),
    ],
)
def test_mistakes_in_the_study(keys, cause):
    with pytest.raises(UserError, match=f"corpora.wiki.*{cause}"):
        corpus(keys)


@pytest.mark.parametrize(
    ("language", "wiki"), [("SV", "svwiki"), ("nb", "nowiki"), ("zh-min-nan", "zh_min_nanwiki")]
)
def test_a_languages_wiki(language, wiki):
    assert CorpusSettings(language=language, wikipedia="Latest").wiki == wiki


def test_the_real_status_file(data):
    path = data / "samples/wikipedia/enwiki-20240801-dumpstatus.json.gz"
    files = files_in_status(gzip.decompress(path.read_bytes()).decode())
    assert len(files) == 67
    assert files[0].name == "enwiki-20240801-pages-articles-multistream1.xml-p1p41242.bz2"
    assert files[0].digest == "36995a67bb0d932ddeddbab49a406047231453ea"
    pages = [int(n) for file in files for n in re.search(r"-p(\d+)p(\d+)", file.name).groups()]
    assert pages[2::2] == [last + 1 for last in pages[1:-1:2]]


def test_latest_skips_an_unfinished_dump(site, get):
    site.publish("2026-07-01")
    site.publish("2026-08-01")
    august = site.tokens
    site.publish("2026-09-01", finished=False)
    assert get() == august


def test_the_newest_of_both_layouts_wins_and_legacy_at_a_tie(server, get, downloads):
    site = DumpSite(server, "legacy")
    site.publish("2026-08-01")
    site.publish("2026-08-01", layout="export")
    get()
    assert [path.name for path in downloads.glob("*.bz2")] == [
        "svwiki-20260801-pages-articles-multistream.xml.bz2"
    ]
    site.publish("2026-09-01", finished=False)
    site.publish("2026-09-01", layout="export")
    assert get() == site.tokens


@pytest.mark.parametrize("when", ["2022-01-01", "2026-09-01"], ids=["expired", "unfinished"])
def test_a_missing_date_lists_those_that_exist(site, get, when):
    site.publish("2026-07-01")
    site.publish("2026-08-01")
    site.publish("2026-09-01", finished=False)
    with pytest.raises(UserError, match=rf"svwiki from {when}\..*: 2026-07-01, 2026-08-01\.$"):
        get(when)


def test_a_language_without_a_wiki(get):
    with pytest.raises(UserError, match=r"no finished dump of svwiki\. Check `language`"):
        get()


def test_a_page_in_place_of_the_list_does_not_give_an_older_dump(site, server, get):
    site.publish("2026-08-01")
    site.publish("2026-09-01")
    server.script(site.list_path, Reply(body=b"<html>Try later</html>"))
    with pytest.raises(UserError, match="error or login page"):
        get()
    assert get() == site.tokens


def test_a_listed_name_is_never_a_path(site, server, get):
    site.publish()
    server.files[site.list_path] = server.files[site.list_path].replace(b"svwiki-", b"../svwiki-")
    with pytest.raises(UserError, match="other than the list of files"):
        get()


def test_a_fetched_date_needs_no_network_and_latest_says_so(site, get):
    site.publish()
    get()
    with dead_address() as nowhere:
        assert get(20260901, url=nowhere) == site.tokens
        with pytest.raises(UserError, match="Used here before: 2026-09-01"):
            get(url=nowhere)
