from pathlib import Path

from ordrum.cache import Cache
from ordrum.study.job import JobContext
from ordrum.study.tasks import StoredTask


def main(job: JobContext, task: StoredTask, work: Path) -> None:
    cache = Cache(work, job.code, list(job.digests.values()))
    task.load().prepare(job.outputs["prepared"], cache, job.threads)
