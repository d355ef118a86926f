from pathlib import Path

from ordrum.analysis.contrasts.analysis import Analysis
from ordrum.analysis.contrasts.result import Contrast
from ordrum.analysis.contrasts.settings import ContrastSettings
from ordrum.analysis.contrasts.store import save, tsv
from ordrum.io.files import write_text
from ordrum.study.arguments import CorpusFiles
from ordrum.study.job import JobContext


def main(
    job: JobContext, text: CorpusFiles, scratch: Path, settings: ContrastSettings, seed: int
) -> None:
    corpus = text.read(scratch, job.threads, keep_text=True)
    result = Contrast.of(Analysis.of(corpus, settings, None, seed, job.threads))
    # The vectors in the folder belong to another job.
    save(job.outputs["record"].parent, result)
    write_text(job.outputs["table"], tsv(result.table))
