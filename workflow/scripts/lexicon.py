from pathlib import Path

from ordrum.graphs.lexicons.lexicon import save_entries
from ordrum.registry import LEXICONS
from ordrum.study.job import JobContext


def main(job: JobContext, name: str, file: Path) -> None:
    save_entries(LEXICONS[name].read(file), job.outputs["entries"])
