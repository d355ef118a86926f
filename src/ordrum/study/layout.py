"""The paths of a study's files."""

import re
from pathlib import Path

_WILDCARD = re.compile(r"\{\w+\}")


class Pattern(str):
    """A path with Snakemake's wildcards."""

    def at(self, *values: object) -> Path:
        """Fill in the path's wildcards with these values, in order."""
        remaining = iter(values)
        return Path(_WILDCARD.sub(lambda _: str(next(remaining)), self))


class Layout:
    def __init__(self, folder: Path, resources: Path = Path("resources")) -> None:
        self.folder, self.work, self.logs = folder, folder / "work", folder / "logs"
        self.downloads = resources / "downloads"
        self.saol_answers = resources / "saol"
        self.encodings = resources / "encodings"

        self.report = folder / "report.html"
        self.report_index = folder / "report-files/index.tsv"
        self.scores = folder / "scores.tsv"
        self.summary = folder / "summary.tsv"
        self.comparisons = folder / "comparisons.tsv"
        self.effects = folder / "effects.tsv"
        self.variants = self.work / "variants.json"
        self.neighbours = self.work / "neighbours.json"
        self.finding = self.work / "finding.txt"
        self.digest_notes = self.work / "digests"
        self.rerun_marker = self.work / "settings-input-or-code-changed"

        self.source = self._pattern("sources/{source}")
        self.download = self._pattern("work/downloads/{download}")
        self.dump = self._pattern("wikipedia/{wiki}-{when}.json")
        self.dump_files = self._pattern("work/wikipedia/{corpus}/fetched.json")
        self.vocabulary = self._pattern("corpora/{corpus}/vocabulary.tsv")
        self.ids = self._pattern("corpora/{corpus}/ids.npy")
        self.documents = self._pattern("corpora/{corpus}/documents.npy")
        self.corpus_statistics = self._pattern("corpora/{corpus}/statistics.json")
        self.scraped = self._pattern("work/saol/{corpus}/{graph}.zip")
        self.entries = self._pattern("work/lexicons/{lexicon}.json")
        self.edges = self._pattern("graphs/{corpus}/{graph}.tsv")
        self.graph_statistics = self._pattern("graphs/{corpus}/{graph}.json")
        self.encoder = self._pattern("work/encoders/{encoder}.json")
        self.encoded = self._pattern("work/encoded/{corpus}/{encoder}/{lexicons}.npz")
        self.trial = self._pattern("work/tuning/{corpus}/{model}/trial-{trial}.json")
        self.choice = self._pattern("tuning/{corpus}/{model}.json")
        self.store = self._pattern("work/vectors/{model}.store")
        self.store_record = self._pattern("vectors/external/{model}.json")
        self.contrast = self._pattern("contrasts/{contrast}.tsv")
        self.contrast_record = self._pattern("contrasts/{contrast}/contrast.json")
        self.slice_vectors = self._pattern("contrasts/{contrast}/vectors.json")

        run = "{corpus}/{model}/seed{seed}"
        self.vectors = self._pattern(f"vectors/{run}.vec")
        self.matrices = self._pattern(f"vectors/{run}.npz")
        self.fasttext_bin = self._pattern(f"vectors/{run}.bin")
        self.record = self._pattern(f"vectors/{run}.json")
        self.quick_results = self._pattern(f"evaluations/{run}.json")
        self.result = self._pattern(f"evaluations/{run}/{{task}}.json")

        self.training = self._pattern(f"work/training/{run}")
        self.tuning = self._pattern("work/tuning/{corpus}/{model}")

    def prepared(self, name: str, suffix: str) -> Pattern:
        """Return the path pattern of the file that a task prepares for all models."""
        return self._pattern(f"{name}/{{language}}/{{task}}{suffix}")

    def is_result(self, file: Path) -> bool:
        """Tell whether a file is a result for the user, and not a working file."""
        return file.is_relative_to(self.folder) and not file.is_relative_to(self.work)

    def log(self, job: str) -> Path:
        return self.logs / f"{job}.log"

    def benchmark(self, job: str) -> Path:
        return self.logs / f"{job}.tsv"

    def stamp(self, job: str) -> Path:
        return self.folder / f"stamps/{job}.json"

    def _pattern(self, path: str) -> Pattern:
        return Pattern(f"{self.folder}/{path}")
