from pathlib import Path

from ordrum.study.job import Running
from ordrum.study.layout import Layout
from ordrum.study.report.contents import Contents
from ordrum.study.report.page import write_report


def main(job: Running, folder: Path, contents: Contents) -> None:
    write_report(Layout(folder), contents)
