from pathlib import Path
from typing import Any

from ordrum.evaluate.task import Context
from ordrum.study.arguments import JsonTask
from ordrum.study.job import JobContext
from ordrum.study.stored import StoredVectors


def main(
    job: JobContext,
    task: JsonTask,
    prepared: Path | None,
    vectors: StoredVectors | None,
    seed: int,
    shuffled: bool,
    work: Path,
) -> None:
    def score() -> None:
        # Only a task that has a random table gets None.
        loaded: Any = vectors.load() if vectors else None
        context = Context((), prepared, seed, job.threads, shuffled)
        task.result(loaded, context).save(job.outputs["result"])

    job.keep(job.cache(work), score)
