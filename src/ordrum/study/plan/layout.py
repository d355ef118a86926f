"""Where a study's files lie. Each is a pattern, with wildcards for Snakemake or `str.format`."""

from ordrum.study.schema.study import Study


class Layout:
    def __init__(self, study: Study) -> None:
        self.resources = study.pathvars.resources.expanduser()
        self.folder = study.pathvars.results.expanduser() / study.name
        self.downloads = self.resources / "downloads"
        self.digest_notes = self.folder / "work/digests"

        self.report = f"{self.folder}/report.html"
        self.scores = f"{self.folder}/scores.tsv"
        self.comparisons = f"{self.folder}/comparisons.tsv"
        self.source = f"{self.folder}/sources/{{source}}"
        self.test_pairs = f"{self.folder}/work/test-pairs/{{corpus}}.tsv"

        self.corpus = f"{self.folder}/corpora/{{corpus}}"
        self.vocabulary = f"{self.corpus}/vocabulary.tsv"
        self.ids = f"{self.corpus}/ids.npy"
        self.documents = f"{self.corpus}/documents.npy"
        self.corpus_statistics = f"{self.corpus}/statistics.json"

        self.edges = f"{self.folder}/graphs/{{corpus}}/{{graph}}.tsv"
        self.graph_statistics = f"{self.folder}/graphs/{{corpus}}/{{graph}}.json"

        run = "{corpus}/{model}/seed{seed}"
        self.vectors = f"{self.folder}/vectors/{run}.vec"
        self.matrices = f"{self.folder}/vectors/{run}.npz"
        self.fasttext_bin = f"{self.folder}/vectors/{run}.bin"
        self.record = f"{self.folder}/vectors/{run}.json"
        self.training = f"{self.folder}/work/training/{run}"
        self.result = f"{self.folder}/evaluations/{run}/{{task}}.json"

    def log(self, *parts: str) -> str:
        """The file's name also labels the job's lines on the terminal."""
        return f"{self.folder}/logs/{'.'.join(parts)}.log"
