"""A paper's setup and figures, from its file in published_papers/."""

from pathlib import Path
from typing import Annotated

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict

from ordrum.ner.keys import NerSettings
from ordrum.study.schema.grids import expand_grids
from ordrum.study.schema.study import Study

_PAPERS = Path(__file__).with_name("published_papers")


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Figures(_Part):
    """One of the paper's tables of scores."""

    name: str
    caption: str
    language: str
    task: str
    metric: str
    splits: list[str] = ["all"]
    """Ours that stand beside it."""
    chance: str = ""
    """The metric that holds our chance level, if it is far from zero."""
    note: str = ""
    values: dict[str, dict[str, float | tuple[float, float, float]]]
    """By corpus and model: a score, or a score and its interval."""


class PaperText(_Part):
    source: str
    tokens: int


class TaggedText(_Part):
    format: str
    name: str


class Setup(Study):
    ner: NerSettings = NerSettings()


class Paper(_Part):
    citation: str
    names: str = ""
    setup: Annotated[Setup, AfterValidator(lambda study: expand_grids(study)[0])]
    """Kept apart from the preset, which users edit."""
    assumed: list[str] = []
    """Keys that `setup` states without the paper's word for it."""
    texts: dict[str, PaperText]
    lexicon: str = ""
    oracle: str = ""
    vector_sizes: dict[str, tuple[int, int]] = {}
    ner_data: dict[str, TaggedText] = {}
    """By language."""
    lambdas: dict[str, tuple[float, float]] = {}
    graph_sizes: dict[str, dict[str, tuple[int, int]]] = {}
    figures: list[Figures]
    always: list[tuple[str, str, str]]
    """The differences that no setting changes: what, in the paper, and here."""


def read_paper(name: str) -> Paper:
    return Paper.model_validate(yaml.safe_load((_PAPERS / f"{name}.yaml").read_text("utf-8")))
