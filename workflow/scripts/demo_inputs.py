from pathlib import Path

from ordrum.study.demo.inputs import write_demo_inputs
from ordrum.study.job import JobContext


def main(job: JobContext, folder: Path, with_gensim: bool) -> None:
    write_demo_inputs(folder, with_gensim)
