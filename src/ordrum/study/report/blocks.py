"""What a section of the report is made of: tables, headings and folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ordrum.io.figures import Plot

MISSING = "–"
_CIRCULAR_NOTE = (
    "† This score gives no verdict, since its task is built from a lexicon that the model used."
)


class Marked(str):
    """Text that stands out: tinted on the page, and bold in LaTeX."""


@dataclass(frozen=True)
class FormattedNumber:
    """A number with a text of its own, such as `< 0.001`. TSV gets the number."""

    value: float
    text: str


class Circular(FormattedNumber):
    """A score that gives no verdict. TSV keeps its mark, so no program takes it for a result."""

    def __init__(self, value: float) -> None:
        super().__init__(value, f"{decimals(value)}†")


@dataclass(frozen=True)
class Estimate:
    """A number with its interval and coverage. TSV gives each a column."""

    value: float | None
    low: float | None = None
    high: float | None = None
    signed: bool = False
    covered: int | None = None
    total: int | None = None

    @property
    def text(self) -> str:
        return MISSING if self.value is None else decimals(self.value, self.signed)

    @property
    def coverage(self) -> str:
        return "" if self.covered is None else f"{self.covered:,}/{self.total:,}"

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"[{decimals(self.low, self.signed)}, {decimals(self.high, self.signed)}]"


Cell = str | int | float | FormattedNumber | Estimate | None
"""A `float` shows three decimals, and an `int` has its thousands marked."""


@dataclass(frozen=True)
class ReportTable:
    name: str
    """The stem of its exported files."""
    caption: str
    heads: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    stacks_on_phone: bool = False
    """Whether a narrow page sets a row's cells under each other, each after its head."""

    def __post_init__(self) -> None:
        if any(len(row) != len(self.heads) for row in self.rows):
            raise ValueError(f"{self.name}: a row's cells don't match the heads")
        is_circular = any(isinstance(cell, Circular) for row in self.rows for cell in row)
        if is_circular and _CIRCULAR_NOTE not in self.note:
            object.__setattr__(self, "note", f"{self.note} {_CIRCULAR_NOTE}".lstrip())

    @property
    def columns(self) -> list[list[Cell]]:
        return [[row[column] for row in self.rows] for column in range(len(self.heads))]

    @property
    def numeric(self) -> list[bool]:
        return [any(not isinstance(cell, str | None) for cell in cells) for cells in self.columns]

    def without_empty_columns(self) -> "ReportTable":
        kept = [
            n for n, cells in enumerate(self.columns) if any(c not in (None, "") for c in cells)
        ]
        rows = [[row[column] for column in kept] for row in self.rows]
        return replace(self, heads=[self.heads[column] for column in kept], rows=rows)


def decimals(value: float, signed: bool = False) -> str:
    return format(value, "+z.3f" if signed else "z.3f").replace("-", "−")


def shown(cell: Cell) -> str:
    """An estimate's interval is left out."""
    match cell:
        case None:
            return MISSING
        case FormattedNumber() | Estimate():
            return cell.text
        case float():
            return decimals(cell)
        case int():
            return f"{cell:,}"
    return cell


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
