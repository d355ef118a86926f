from pathlib import Path

from ordrum.evaluate.result import Result
from ordrum.graphs.edge_list import EdgeList
from ordrum.graphs.ties import Ties
from ordrum.study.job import Running
from ordrum.study.stored import StoredVectors
from ordrum.study.tasks import StoredTask
from ordrum.tasks.task import Context
from ordrum.text.policy import TextPolicy


def main(
    job: Running,
    vectors: StoredVectors,
    tasks: list[StoredTask],
    graphs: list[tuple[TextPolicy, list[Path]]],
    seed: int,
) -> None:
    ties = [
        Ties(((edge.a, edge.b) for file in files for edge in EdgeList.load(file).weights), policy)
        for policy, files in graphs
    ]
    loaded = vectors.load()
    # Vectors from elsewhere may have been shaped by other graphs than the study's.
    ties += Ties.of(loaded)
    results = (task.load().score(loaded, Context(ties, task.prepared, seed)) for task in tasks)
    Result.joined(results).save(job.outputs["result"])
