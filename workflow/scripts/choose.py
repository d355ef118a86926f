from pathlib import Path
from typing import cast

from ordrum.files import read_json
from ordrum.study.job import JobContext
from ordrum.tune.choice import write_choice
from ordrum.tune.trial import Trial


def main(job: JobContext, trials: list[Path]) -> None:
    write_choice([cast(Trial, read_json(file)) for file in trials], "grid", job.outputs["choice"])
