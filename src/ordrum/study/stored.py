"""The vectors and corpora of a study, as jobs read and write them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ordrum.corpus.corpus import Corpus
from ordrum.errors import UserError
from ordrum.graphs.edge_list import EdgeList
from ordrum.io.cache import Cache
from ordrum.io.downloads.sources import Checksum
from ordrum.io.files import finish_saving, write_json
from ordrum.study.job import JobContext
from ordrum.text.policy import TextPolicy
from ordrum.training.encoded import EncodedWords
from ordrum.training.export import collapse_notice
from ordrum.vectors.fasttext import FastTextFile
from ordrum.vectors.formats import Matrix, format_of
from ordrum.vectors.npz import read_npz, read_store, write_store
from ordrum.vectors.read import checked_digest, distinct_words, file_rows, read_vectors
from ordrum.vectors.sidecars import (
    read_edges,
    read_sidecars,
    replacing_vectors,
    write_edges,
    write_policy,
)
from ordrum.vectors.vectors import Vectors


@dataclass(frozen=True)
class StoredVectors:
    """The files of a model or of vectors from elsewhere, as a job's argument."""

    arrays: Path
    """The path of a model's .npz, or of the working copy of vectors from elsewhere."""
    policy: TextPolicy
    fasttext_bin: Path | None = None

    def load(self) -> Vectors:
        if self.arrays.suffix == ".npz":
            fields = read_npz(self.arrays, with_sides=False)
        else:
            fields = read_store(self.arrays)
        if self.fasttext_bin:
            fields["ngrams"] = FastTextFile(self.fasttext_bin).ngrams
        # The plan reads no corpus's file of stop words, so they come from the saved policy.
        policy = replace(self.policy, stop_words=fields.get("policy", self.policy).stop_words)
        fields |= {"policy": policy, "origin": str(self.arrays)}
        return Vectors(**fields)


@dataclass(frozen=True)
class StoredCorpus:
    """The files of a built corpus, as a job's argument."""

    vocabulary: Path
    ids: Path
    documents: Path
    policy: TextPolicy

    def load(self) -> Corpus:
        return Corpus.load(self.ids.parent)


@dataclass(frozen=True)
class TrainingInputs:
    """The corpus, graphs, starting vectors and encoded words that a job trains from."""

    corpus: StoredCorpus
    graphs: dict[str, Path]
    start: StoredVectors | None
    encoded: Path | None

    def load(self) -> tuple[Corpus, dict[str, EdgeList], Vectors | None, EncodedWords | None]:
        return (
            self.corpus.load(),
            load_graphs(self.graphs),
            self.start.load() if self.start else None,
            EncodedWords.load(self.encoded) if self.encoded else None,
        )

    def digests(self, job: JobContext) -> dict[str, str]:
        files = {
            f.name: f for f in (self.corpus.vocabulary, self.corpus.ids, self.corpus.documents)
        }
        files |= {f"graphs/{name}.tsv": file for name, file in self.graphs.items()}
        start = (self.start.arrays, self.start.fasttext_bin) if self.start else ()
        files |= {f"start{file.suffix}": file for file in start if file}
        files |= {"encoded.npz": self.encoded} if self.encoded else {}
        return {name: job.digests[file] for name, file in files.items()}

    def cache(self, job: JobContext, folder: Path) -> Cache:
        """Open a cache keyed by the job's code and these inputs alone, not by a choice's trials."""
        return Cache(folder, job.code, self.digests(job), asdict(self.corpus.policy))


def load_graphs(files: dict[str, Path]) -> dict[str, EdgeList]:
    return {name: EdgeList.load(file) for name, file in files.items()}


def save_run(job: JobContext, vectors: Vectors, record: dict[str, Any]) -> None:
    """Write a run's files. The n-grams go in the .bin alone."""
    replace(vectors, ngrams=None).save(job.outputs["matrices"])
    if "fasttext_bin" in job.outputs:
        vectors.save(job.outputs["fasttext_bin"])
    vectors.save(job.outputs["vectors"], job.threads)
    write_json(job.outputs["record"], record)


def keep_run(job: JobContext, cache: Cache, train: Callable[[], None]) -> None:
    """Restore a run's files from a cache, with their sidecars, or else call `train`."""
    # Otherwise the files of a killed save could later replace those that are put back.
    for file in job.outputs.values():
        finish_saving(file)
    if job.keep(cache, train):
        saved = read_npz(job.outputs["matrices"], with_sides=False)
        for name in job.outputs.keys() & {"vectors", "fasttext_bin"}:
            with replacing_vectors(job.outputs[name]) as scratch:
                write_policy(scratch, saved["policy"], job.outputs[name])
                write_edges(scratch, saved)


def store_vectors(
    file: Path,
    store: Path,
    record: Path,
    member: str | None = None,
    checksum: Checksum | None = None,
    subwords: bool = True,
    skip_undecodable: bool = False,
    edges: Path | None = None,
) -> None:
    """Write a working copy and a record of vectors from elsewhere, by a study's `vectors` keys."""
    sha256, path = checked_digest(file, checksum), file / (member or "")
    kind = format_of(path)
    if kind == "store":
        raise UserError(f"{path}: this is a study's working copy. Give the file it was made from.")
    left_out: Counter[str] = Counter()
    batches: Iterable[tuple[list[str], Matrix]]
    edges_of: Callable[[list[str]], dict[str, Any]]
    if kind == "npz":
        saved = read_npz(path, with_sides=False)
        batches = [(saved["words"], saved["matrix"])]
        ngrams, edges_of = saved.get("ngrams"), lambda _: saved
    else:
        rows, ngrams = file_rows(path)
        edges_of = partial(read_edges, edges or read_sidecars(path)[1])
        batches = distinct_words(path, rows, None, skip_undecodable, left_out)
    ngrams = ngrams if subwords else None
    words, dim = write_store(store, batches, ngrams, edges_of)
    origin = {"file": file.name, "member": member, "sha256": sha256, "kind": kind}
    sizes = {"words": words, "dim": dim, "subwords": ngrams and ngrams.lengths}
    vectors = read_vectors(store)
    notices = {"collapse": collapse_notice(vectors), "encoders": vectors.encoders}
    notices = {key: value for key, value in notices.items() if value}
    write_json(record, {**origin, **sizes, "left_out": dict(left_out), **notices})
