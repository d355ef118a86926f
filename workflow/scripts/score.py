from itertools import chain
from pathlib import Path

from ordrum.evaluate.result import Result
from ordrum.evaluate.task import Context, LeakageIndex
from ordrum.graphs.edge_list import EdgeList
from ordrum.study.arguments import JsonTask
from ordrum.study.job import JobContext
from ordrum.study.stored import StoredVectors
from ordrum.text.policy import TextPolicy


def main(
    job: JobContext,
    vectors: StoredVectors,
    tasks: list[tuple[JsonTask, Path | None]],
    graphs: list[tuple[TextPolicy, list[Path]]],
    with_edges: list[StoredVectors],
    seed: int,
) -> None:
    ties = [
        LeakageIndex(chain.from_iterable(EdgeList.load(file).pairs for file in files), policy)
        for policy, files in graphs
    ]
    ties += (each for other in with_edges for each in LeakageIndex.of(other.load()))
    loaded = vectors.load()
    results = (task.result(loaded, Context(ties, prepared, seed)) for task, prepared in tasks)
    Result.concatenate(results).save(job.outputs["result"])
