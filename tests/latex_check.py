"""Compiles a report's exported tables and figures in an 11pt A4 article."""

import re
import subprocess

from ordrum.cli.home import HOME

_FAULT = re.compile(r"^(?:!|Overfull|LaTeX Warning: Float too large|Missing character).*", re.M)


def faults(folder, scratch, preamble=""):
    """Compile a folder's files with the manual's preamble, and list errors and overfull boxes."""
    manual = re.search(r"```latex\n(.*?)```", (HOME / "docs/report.md").read_text("utf-8"), re.S)[1]
    packages = re.findall(r"\\usepackage.*", manual)
    options = re.search(r"\\includegraphics(\[.*\])", manual)[1]
    (scratch / "files").symlink_to(folder.resolve())
    tables, figures = (sorted(folder.glob(pattern)) for pattern in ("*.tex", "*.pdf"))
    assert tables, f"{folder} has no table"
    lines = [r"\documentclass[11pt,a4paper]{article}", *packages, preamble, r"\begin{document}"]
    for file in [*tables, *figures]:
        command = r"\input" if file in tables else rf"\noindent\includegraphics{options}"
        lines.append(rf"\typeout{{Now: {file.stem}}}{command}{{files/{file.name}}}\clearpage")
    (scratch / "article.tex").write_text("\n".join([*lines, r"\end{document}"]), "utf-8")
    # A longtable learns its widths in the first run.
    for draft in (["-draftmode"], []):
        command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", *draft, "article"]
        subprocess.run(command, cwd=scratch, capture_output=True)
    log = (scratch / "article.log").read_text("utf-8", "replace")
    found = [
        f"{part.splitlines()[0]}: {fault}"
        for part in log.split("\nNow: ")
        for fault in _FAULT.findall(part)
    ]
    assert found or (scratch / "article.pdf").exists()
    return found
