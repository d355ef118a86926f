from pathlib import Path

from ordrum.job import run
from ordrum.study.report.contents import Contents
from ordrum.study.report.page import write_report


def main(contents: Path, output: Path, index: Path) -> None:
    write_report(output.parent, Contents.model_validate_json(contents.read_bytes()), output, index)


if __name__ == "__main__":
    run(main)
