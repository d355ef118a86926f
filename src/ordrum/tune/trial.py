"""What a trial tried, and how it scored."""

from typing import Any, TypedDict

TrialValues = dict[str, Any]


class Trial(TypedDict):
    values: TrialValues
    scores: dict[str, float]
    """Spearman on `dev` by task, as the mean over the seeds. Empty if training diverged."""
    objective: float | None


def describe(values: TrialValues) -> str:
    return ", ".join(
        f"{key} {value:.3g}" if isinstance(value, float) else f"{key} {value}"
        for key, value in values.items()
    )
