"""How much of a dump a corpus needs, found by reading it just as the build will."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ordrum.corpus.encoder import encode_batches
from ordrum.corpus.selection import Selection
from ordrum.corpus.settings import CorpusSettings
from ordrum.formats.mediawiki import dump_jobs
from ordrum.formats.wiki.streams import Extend


def last_file_needed(
    settings: CorpusSettings, threads: int, files: Iterator[tuple[Path, Extend]]
) -> Path | None:
    """The file in which `max_tokens` is reached, if any."""
    selection = Selection(settings)
    jobs = (job for path, extend in files for job in dump_jobs(path, extend))
    with closing(encode_batches(jobs, settings.policy, settings.keep_bots, threads)) as encoded:
        for batch in encoded:
            selection.take(batch)
            if selection.is_full:
                return batch.dump_file
    return None
