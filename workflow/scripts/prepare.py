from pathlib import Path

from ordrum.io.cache import Cache
from ordrum.study.arguments import JsonTask
from ordrum.study.job import JobContext


def main(job: JobContext, task: JsonTask, work: Path) -> None:
    cache = Cache(work, job.code, list(job.digests.values()))
    task.prepare(job.outputs["prepared"], cache, job.threads)
