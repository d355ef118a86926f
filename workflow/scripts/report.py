from pathlib import Path

from ordrum.study.job import JobContext
from ordrum.study.layout import Layout
from ordrum.study.report.contents import Contents
from ordrum.study.report.page import write_report


def main(job: JobContext, folder: Path, contents: Contents) -> None:
    write_report(Layout(folder), contents)
