from pathlib import Path

from ordrum.analysis.contrasts.settings import ContrastSettings
from ordrum.analysis.contrasts.slice_files import remove_vectors, save_vectors
from ordrum.analysis.contrasts.slices import slices_of
from ordrum.analysis.contrasts.tied import train_slices
from ordrum.study.arguments import CorpusFiles
from ordrum.study.job import JobContext
from ordrum.study.stored import load_graphs
from ordrum.training.spec import ModelSpec


def main(
    job: JobContext,
    text: CorpusFiles,
    scratch: Path,
    settings: ContrastSettings,
    graphs: dict[str, Path],
    spec: ModelSpec,
    strength: float | None,
    seed: int,
) -> None:
    """Train and save each slice's vectors. Only the text tells their names, so no rule can."""
    folder = job.outputs["record"].parent
    remove_vectors(folder)
    corpus = text.read(scratch, job.threads, keep_text=False)
    trained = train_slices(
        corpus,
        slices_of(corpus, settings),
        graphs=load_graphs(graphs),
        spec=spec,
        strength=strength,
        seed=seed,
        threads=job.threads,
    )
    save_vectors(folder, trained, job.threads)
