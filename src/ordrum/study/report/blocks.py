"""What a section is made of. The macro `show` renders any of these."""

from dataclasses import dataclass

from ordrum.plots.figures import Plot
from ordrum.study.report.tables import ReportTable


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Beside:
    """Side by side, where the page is wide enough."""

    blocks: list["Block"]


@dataclass(frozen=True)
class Folded:
    summary: str
    blocks: list["Block"]
    is_open: bool = False


Block = str | Heading | ReportTable | Plot | Beside | Folded
"""A `str` is a paragraph."""


def folded_if(condition: bool, summary: str, blocks: list[Block]) -> list[Block]:
    return [Folded(summary, blocks)] if condition and blocks else blocks
