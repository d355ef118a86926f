from pathlib import Path

from ordrum.contrasts.settings import ContrastSettings
from ordrum.contrasts.slices import slices_of
from ordrum.contrasts.store import file_stems
from ordrum.contrasts.tied import train_slices
from ordrum.files import edges_beside, write_json
from ordrum.models.presets import Recipe
from ordrum.study.contrasts import CorpusFiles
from ordrum.study.job import Running
from ordrum.study.stored import load_graphs


def main(
    job: Running,
    text: CorpusFiles,
    settings: ContrastSettings,
    graphs: dict[str, Path],
    recipe: Recipe,
    strength: float | None,
    seed: int,
    work: Path,
) -> None:
    """`work` gets the vectors. Only the text tells the slices, so they are no declared outputs."""
    for earlier in list(work.glob("*.vec")):
        edges_beside(earlier).unlink(missing_ok=True)
        earlier.unlink()
    corpus = text.read(job.threads, keep_text=False)
    trained = train_slices(
        corpus,
        slices_of(corpus, settings),
        graphs=load_graphs(graphs),
        recipe=recipe,
        strength=strength,
        seed=seed,
        threads=job.threads,
    )
    files = {}
    for stem, name in zip(file_stems(list(trained.vectors)), trained.vectors, strict=True):
        trained.vectors[name].save(work / f"{stem}.vec", job.threads)
        files[name] = f"{work.name}/{stem}.vec"
    losses = list(trained.held_out_losses.items())
    record = {"files": files, "strength": trained.strength, "held_out_losses": losses}
    write_json(job.outputs["record"], record)
