from pathlib import Path

from ordrum.io.files import read_json
from ordrum.study.job import JobContext
from ordrum.study.stored import TrainingInputs, keep_run, save_run
from ordrum.training.native.checkpoint import Checkpoint
from ordrum.training.spec import ModelSpec
from ordrum.training.train import Trainer


def main(
    job: JobContext,
    inputs: TrainingInputs,
    spec: ModelSpec,
    seed: int,
    choice: Path | None,
    work: Path,
) -> None:
    spec = spec.varied(read_json(choice)["choice"]) if choice else spec
    cache = inputs.cache(job, work).within(spec.given(), seed)

    def train() -> None:
        checkpoint = Checkpoint(work / "checkpoint.npz", cache.key())
        vectors = Trainer(*inputs.load()).train(spec, seed, job.threads, checkpoint)
        versions = vectors.record["versions"] | {"code": job.code}
        save_run(
            job, vectors, vectors.record | {"versions": versions, "inputs": inputs.digests(job)}
        )
        checkpoint.remove()

    keep_run(job, cache, train)
