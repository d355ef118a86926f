from pathlib import Path

from ordrum.graphs.lexicons.lexicon import load_entries
from ordrum.study.job import JobContext
from ordrum.study.stored import StoredCorpus
from ordrum.training.device import Device
from ordrum.training.encoder import SentenceEncoder
from ordrum.training.encoding import encode_words


def main(
    job: JobContext,
    encoder: Path,
    corpus: StoredCorpus,
    lexicons: dict[str, Path],
    device: Device,
    cache: Path,
) -> None:
    entries = {name: load_entries(file) for name, file in lexicons.items()}
    model, text = SentenceEncoder.load(encoder), corpus.load()
    encoded = encode_words(model, text, entries, device, job.threads, cache)
    encoded.save(job.outputs["encoded"])
