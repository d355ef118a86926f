from ordrum.study.job import JobContext
from ordrum.training.encoder import SentenceEncoder


def main(job: JobContext, name: str) -> None:
    SentenceEncoder.fetch(name).save(job.outputs["encoder"])
