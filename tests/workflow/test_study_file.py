"""The study file as editors save it, on its way through `./run` and Snakemake's own reader."""

import unicodedata
from pathlib import Path

import pytest
from snakemake.common.configfile import load_configfile

from ordrum.cli.start import completed
from ordrum.errors import UserError
from ordrum.study.schema.load import load_study

CLEAN = """name: försök
corpora:
  små:
    language: "sv"
    files: [text.txt]  # “quoted” in a comment:\u00a0fine
    max_tokens: 50000000
models:
  modell:
    subsample: 0.00001
    corpora: [små]
"""
SAME = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "nfd": unicodedata.normalize("NFD", CLEAN).encode(),
    "exponent": CLEAN.replace("0.00001", "1e-5").encode(),
    "underscores": CLEAN.replace("50000000", "50_000_000").encode(),
}
REFUSED = {
    "utf-16": (CLEAN.encode("utf-16"), "not UTF-8"),
    "utf-16-le": (b"n\0a\0m\0e\0:\0 \0s\0", "not UTF-8"),
    "windows-1252": (CLEAN.encode("cp1252"), "not UTF-8"),
    "tabs": (CLEAN.replace("  ", "\t").encode(), "line 3: it has a tab"),
    "no-break": (CLEAN.replace("  m", "\u00a0 m").encode(), "line 6: it has a no-break space"),
    "curly": (CLEAN.replace('"sv"', "”sv”").encode(), "line 4: ”sv” stands in curly quotes"),
    "backslash": (CLEAN.replace("text.txt", r'"C:\Users"').encode(), "line 5: this is not YAML"),
    "star": (CLEAN.replace("text.txt", "*.txt").encode(), "line 5: .*in quotes if it starts"),
    "query": (CLEAN.replace("text.txt", "a?b=c").encode(), "line 5: .*in quotes if it starts"),
    "alias": (CLEAN.replace('"sv"', "*svenska").encode(), "line 4: .*alias 'svenska'"),
    "date": (CLEAN.replace("50000000", "2026-13-01").encode(), "no real date"),
    "empty": (b"# nothing yet\n", "it has no keys"),
    "norwegian": (CLEAN.replace('"sv"', "no").encode(), "language: YAML reads this as False"),
    "nfd-path": (CLEAN.replace("text.", "a\u030a.").encode(), "another Unicode form"),
    "comma": (CLEAN.replace("0.00001", "0,00001").encode(), "subsample: .*not '0,00001'"),
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("text.txt", "å.txt"):
        Path(name).touch()

    def read(content):
        file = Path("study.yaml")
        file.write_bytes(content)
        completed(["-n", "--configfile", str(file), "--cores", "all"])
        return load_study(load_configfile(file), [file])

    return read


@pytest.mark.parametrize("kind", SAME)
def test_it_gives_the_clean_files_study(read, kind):
    assert dict(read(SAME[kind])) == dict(read(CLEAN.encode()))


@pytest.mark.parametrize("kind", REFUSED)
def test_it_is_refused_with_the_cause(read, kind):
    content, cause = REFUSED[kind]
    if kind == "nfd-path" and Path("a\u030a.txt").exists():
        pytest.skip("this file system takes both forms for one name")
    with pytest.raises(UserError, match=f"(?s)study.yaml.*{cause}"):
        read(content)


def test_a_mistake_shows_no_traceback(fresh):
    with fresh.editing() as study:
        study["modles"] = {}
    shown = fresh.run(fails=True)
    assert shown.count("Did you mean") == 1 and shown.endswith("Did you mean 'models'?\n")

    (fresh.folder / "study.yaml").write_text("name: s", "utf-16")
    expected = "study.yaml: the text is not UTF-8 on line 1. Save it as UTF-8.\n"
    assert fresh.run(fails=True) == expected
