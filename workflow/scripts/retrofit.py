import time
from pathlib import Path
from typing import Any

from ordrum.io.files import read_json
from ordrum.study.job import JobContext
from ordrum.study.stored import StoredVectors, load_graphs, save_run
from ordrum.system import peak_memory_mb
from ordrum.vectors.retrofit import retrofitted

UNTRAINED: dict[str, Any] = {"settings": {"threads": 1}, "seed": None, "versions": {}, "inputs": {}}
"""The training record to start from for vectors from elsewhere, which have none."""


def main(
    job: JobContext,
    base: StoredVectors,
    record: Path | None,
    graphs: dict[str, Path],
    strengths: dict[str, float],
    model: str,
    pull: float,
    iterations: int,
) -> None:
    started = time.perf_counter()
    vectors = retrofitted(base.load(), load_graphs(graphs), strengths, pull, iterations)
    made = read_json(record) if record else UNTRAINED
    made["settings"]["retrofit"] = {"model": model, **vectors.record["settings"]["retrofit"]}
    made["inputs"] |= {f"graphs/{name}.tsv": job.digests[file] for name, file in graphs.items()}
    measured = {"seconds": time.perf_counter() - started, "peak_memory_mb": peak_memory_mb()}
    save_run(job, vectors, made | measured | {"epochs": []})
