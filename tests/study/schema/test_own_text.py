import re
from pathlib import Path

import pytest
import yaml
from snakemake.cli import parse_config

from ordrum.cli.home import HOME
from ordrum.errors import UserError
from ordrum.study.schema.load import load_study


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mina texter").mkdir()
    for name in ("mina texter/å.txt.gz", "en.txt"):
        Path(name).touch()


def preset(name, *overrides):
    study = yaml.safe_load((HOME / f"config/studies/{name}.yaml").read_text("utf-8"))
    return load_study(study | parse_config(overrides))


@pytest.mark.parametrize("name", ["ahlberg", "best"])
@pytest.mark.parametrize("pattern", ["mina texter/*.txt.gz", "*/*.gz", "mina texter"])
def test_the_text_replaces_each_dump_and_nothing_else(name, pattern):
    before, after = preset(name), preset(name, f"text={pattern}")
    changed = {"files": [pattern], "wikipedia": None}
    assert {key: dict(corpus) for key, corpus in after.corpora.items()} == {
        key: dict(corpus) | changed for key, corpus in before.corpora.items()
    }
    assert after.models == before.models


def test_each_language_gets_its_own_text_or_keeps_its_dump():
    corpora = preset("adewumi", "text={SV: mina texter/*.gz, en: [en.txt, '*.txt']}").corpora
    assert corpora["sv"].files == ["mina texter/*.gz"]
    assert corpora["en"].files == ["en.txt", "*.txt"]
    corpora = preset("adewumi", "text={en: en.txt}").corpora
    assert (corpora["sv"].wikipedia, corpora["en"].wikipedia) == ("latest", None)


def test_a_corpus_of_files_keeps_them():
    corpora = {
        "wiki": {"language": "sv", "wikipedia": "latest", "dump_mirror": "http://127.0.0.1"},
        "own": {"language": "en", "files": "en.txt"},
    }
    wiki, own = load_study({"name": "a", "corpora": corpora, "text": "*/*"}).corpora.values()
    assert (wiki.files, wiki.dump_mirror, own.files) == (["*/*"], None, ["en.txt"])
    with pytest.raises(UserError, match="text: it replaces a dump, and no corpus has `wikipedia`"):
        load_study({"name": "a", "corpora": {"own": corpora["own"]}, "text": "en.txt"})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("adewumi", "en.txt", "text: the corpora are in several languages. Give it as '{en: "),
        ("adewumi", "{se: en.txt}", "text.se: no corpus is a Wikipedia in this language."),
        ("adewumi", "{svenska: en.txt}", "text.svenska: 'svenska' is no language code"),
        ("adewumi", "{en: em.txt}", "text.en: no file matches 'em.txt'. Did you mean 'en.txt'?"),
        ("adewumi", "{en: []}", "text: give at least one path"),
        ("ahlberg", "[]", "text: give at least one path"),
        ("ahlberg", "texts/*.txt", "text: no file matches 'texts/*.txt'."),
    ],
)
def test_a_mistake_is_named_once(name, text, message):
    with pytest.raises(UserError, match=re.escape(message)) as error:
        preset(name, f"text={text}")
    assert str(error.value).count("\n") == 1
