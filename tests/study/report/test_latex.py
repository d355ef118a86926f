"""LaTeX itself sets the exported files."""

import shutil
from itertools import product
from random import Random

import pytest
from latex_check import faults
from published_cases import finished, mean

from ordrum.evaluate.tasks.word_pairs import THESIS_METRIC
from ordrum.study.report.blocks import Circular, Estimate, Marked, ReportTable
from ordrum.study.report.exports import Exports
from ordrum.study.report.published import published_section

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on the PATH")


def exported(tables, folder):
    exports = Exports(demo=True)
    for table in tables:
        exports.table(table)
    exports.write(folder / "tables/index.tsv")
    return folder / "tables"


def test_every_table_and_figure_of_a_report_fits_an_article(written, tmp_path):
    # pdfLaTeX has no font for the made-up word 日本.
    preamble = r"\DeclareUnicodeCharacter{65E5}{\quad}\DeclareUnicodeCharacter{672C}{\quad}"
    assert faults(written[0] / "report-files", tmp_path, preamble) == []


def test_the_tables_beside_a_papers_fit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    numbers = THESIS_METRIC, 0.5, 0.4, 0.6, 1, 1250, 1360
    means = [
        mean("supersim", "large", model, "supersim-similarity", split, *numbers)
        for model, split in product(["word2vec", "inflection"], ["test", "all"])
    ]
    parts = [published_section(*finished(name, means=means)) for name in ("ahlberg", "adewumi")]
    tables = [table for part in parts for table in (part.changes, *part.figures, part.always)]
    assert faults(exported(tables, tmp_path), tmp_path) == []


def test_tables_of_any_shape_fit_and_lose_no_cell(tmp_path):
    random = Random(1)

    def text(most):
        signs = random.choice(["mW", "il", "aåö ", "ABC-D.=_/&%+ ", "ord med mellanrum", "r"])
        return "".join(random.choices(signs, k=random.randint(1, most)))

    kinds = [
        lambda: text(12),
        lambda: text(150),
        lambda: Marked(text(30)),
        lambda: random.choice([None, 10**10, Circular(0.5), text(40)]),
        lambda: Estimate(-0.5, -0.6, 0.4, signed=True),
        lambda: Estimate(0.5, 0.4, 0.6, covered=12_345, total=20_638),
    ]
    tables = []
    for number, (width, height) in enumerate([*product([1, 3, 6, 20], [0, 3, 20])] * 3):
        makers = random.choices(kinds, k=width)
        rows = [[*(make() for make in makers), 700 + row] for row in range(height)]
        heads = [*(text(40) for _ in makers), "last"]
        tables.append(ReportTable(f"t{number}", text(200), heads, rows))
    folder = exported(tables, tmp_path)
    assert faults(folder, tmp_path) == []
    for table in tables:
        written = (folder / f"{table.name}.tex").read_text("utf-8")
        assert all(f"& {row[-1]} " in written for row in table.rows)


def test_the_check_notices_a_table_that_is_too_wide(tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/wide.tex").write_text(r"\begin{tabular}{p{13cm}}a\end{tabular}")
    [fault] = faults(tmp_path / "tables", tmp_path)
    assert fault.startswith("wide: Overfull")
