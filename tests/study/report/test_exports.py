import io
import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordrum.study.layout import Layout
from ordrum.study.plan.freshness import Freshness
from ordrum.study.plan.job import Call, Job
from ordrum.study.report.blocks import Estimate, FormattedNumber, Marked, ReportTable
from ordrum.study.report.contents import exported_files
from ordrum.study.report.exports import Exports, escaped, latex, tsv

TABLE = ReportTable(
    "t",
    "50% of <script>",
    ["Word", "a_b&c", "p"],
    [
        [
            "<script>",
            Estimate(-0.25, -0.5, 0.125, covered=1250, total=1360),
            FormattedNumber(1e-9, "< 0.001"),
        ],
        ['a_b&c\t"', None, 0.5],
        [Marked("[x]"), Estimate(0.5), 1200],
    ],
)


def read(text):
    return pd.read_csv(io.StringIO(text), sep="\t")


def test_tsv_has_words_as_they_are_and_numbers_as_numbers():
    table = read(tsv(TABLE))
    assert list(table["Word"]) == ["<script>", 'a_b&c\t"', "[x]"]
    assert table.iloc[0, 1:].to_dict() == {
        "a_b&c": -0.25,
        "a_b&c low": -0.5,
        "a_b&c high": 0.125,
        "a_b&c covered": 1250,
        "a_b&c total": 1360,
        "p": 1e-9,
    }


def test_no_word_becomes_a_spreadsheets_formula():
    words = ["=1+1", "+a", "-ning", "@a", "-0.5", "a=b"]
    found = read(tsv(ReportTable("t", "", ["=w"], [[word] for word in words])))
    assert list(found["'=w"]) == ["'=1+1", "'+a", "'-ning", "'@a", "-0.5", "a=b"]


def test_latex_has_words_as_text():
    lines = latex(TABLE, "t").splitlines()
    assert r"\caption{50\% of \textless{}script\textgreater{}.}\label{tab:t}" in lines
    assert r"Word & a\_b\&c & p \tabularnewline" in lines
    assert r"\textbf{{[}x{]}} & 0.500 & 1,200 \tabularnewline" in lines


@given(st.text(r"\{}$&#^_%~<>|[]*-'`,a" + "\n\0"))
def test_no_special_sign_survives_in_latex(text):
    commands = r"\\text[a-z]+\{\}|\\[&%$#_{}]|\{[\[\]*]?\}"
    assert re.fullmatch(r"[a ',-]*", re.sub(commands, "", escaped(text)))
    assert "--" not in escaped(text)


def test_names_that_differ_only_in_case_or_signs_get_files_of_their_own():
    exports = Exports(demo=False)
    names = ["Å/../b", "å b", "å+b", "å" * 300]
    stems = [exports.table(ReportTable(name, "", ["a"], [])) for name in names]
    assert stems == ["å-b", "å-b-2", "å-b-3", "å" * 100]


def export(folder, caption, *names):
    exports = Exports(demo=False)
    for name in names:
        exports.table(ReportTable(name, caption, ["a"], [[caption]]))
    exports.write(folder / "index.tsv")


def content(folder):
    exported_files(folder / "index.tsv")
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("step", ["write_bytes", "replace"])
@pytest.mark.parametrize("calls", range(4))
def test_a_write_that_fails_leaves_the_old_files_or_the_new(step, calls, tmp_path, monkeypatch):
    old, new, broken = (tmp_path / name for name in ("old", "new", "broken"))
    for folder in (old, new, broken):
        export(folder, "old", "kept", "dropped")
        (folder / "mine.tex").write_text("My own")
    export(new, "new", "kept", "added")
    assert "mine.tex" in content(new) and "dropped.tex" not in content(new)

    real, fails = getattr(Path, step), iter([False] * calls)

    def failing(*arguments):
        if next(fails, True):
            raise OSError("Input/output error")
        return real(*arguments)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="Input"):
        patch.setattr(Path, step, failing)
        export(broken, "new", "kept", "added")
    assert content(broken) in (content(old), content(new))


def test_outdated_files_are_set_aside_also_when_a_failed_job_has_lost_their_index(tmp_path):
    layout = Layout(tmp_path)
    export(layout.report_index.parent, "old", "scores")
    layout.report_index.unlink()
    freshness = Freshness(layout, tmp_path)
    freshness.is_outdated = lambda _: True
    freshness.set_aside([Job(Call("report", {}), "", {"index": layout.report_index})])
    assert [file.parent.name for file in tmp_path.rglob("scores.tex")] == ["report-files.outdated"]
