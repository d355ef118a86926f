from pathlib import Path

from ordrum.io.cache import Cache
from ordrum.study.arguments import StoredTask
from ordrum.study.job import JobContext


def main(job: JobContext, task: StoredTask, work: Path) -> None:
    cache = Cache(work, job.code, list(job.digests.values()))
    task.load().prepare(job.outputs["prepared"], cache, job.threads)
