"""The built-in sets of tagged sentences."""

from typing import NamedTuple

from ordrum.ner.settings import NerFormat


class Dataset(NamedTuple):
    test: str
    """`ner` for the language's default."""
    language: str
    format: NerFormat
    downloads: dict[str, str]
    """By split."""


BUILT_IN = {
    "swedish-ner": Dataset(
        "ner", "sv", "swedish-ner", {"train": "train_corpus.txt", "test": "test_corpus.txt"}
    ),
    "gmb": Dataset("ner", "en", "gmb", {"train": "ner_dataset.csv.zip"}),
    "talbanken": Dataset(
        "ner-talbanken",
        "sv",
        "conll",
        {split: f"sv_talbanken-ud-{split}.iob2" for split in ("train", "dev", "test")},
    ),
}
