from ordrum.study.job import JobContext
from ordrum.training.encoder import Encoder


def main(job: JobContext, name: str) -> None:
    Encoder.fetch(name).save(job.outputs["encoder"])
