from pathlib import Path

from ordrum.graphs.entries_file import save_entries
from ordrum.registry import LEXICONS
from ordrum.study.job import Running


def main(job: Running, name: str, file: Path) -> None:
    save_entries(LEXICONS[name].read(file), job.outputs["entries"])
