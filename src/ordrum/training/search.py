"""A Bayesian search for settings, with Optuna."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict

if TYPE_CHECKING:
    import optuna

SEED = 1
DIGITS = 3
"""The significant digits of a tried value, which is meant to be copied into a study."""
_DIVERGED = -1.0
TrialValues = dict[str, Any]


class Trial(TypedDict):
    """The settings that tuning has tried once, and how they scored."""

    values: TrialValues
    scores: dict[str, float]
    """The mean Spearman on `dev` over the seeds, by task. Empty if training diverged."""
    objective: float | None


@dataclass(frozen=True)
class OptunaSpace:
    """The values that a search may try, and how many trials it gets."""

    options: dict[str, Any]
    """Each setting's list of values, or its range as `low`, `high`, `log` and `integer`."""
    trials: int


def search(space: OptunaSpace, run: Callable[[TrialValues], Trial]) -> list[Trial]:
    """Run a search's trials, and return them in order.

    The sampler is seeded. So a search that starts again asks for the same values, finds those
    trials finished, and goes on as if it had never stopped.
    """
    import optuna

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=SEED))
    trials = []
    for _ in range(space.trials):
        proposal = study.ask()
        trial = run(
            {key: _suggest(proposal, key, options) for key, options in space.options.items()}
        )
        study.tell(proposal, _DIVERGED if trial["objective"] is None else trial["objective"])
        trials.append(trial)
    return trials


def _suggest(trial: "optuna.Trial", key: str, options: Any) -> Any:
    if isinstance(options, list):
        return options[trial.suggest_categorical(key, range(len(options)))]
    low, high, log = options["low"], options["high"], options["log"]
    if options["integer"]:
        return trial.suggest_int(key, int(low), int(high), log=log)
    rounded = float(f"{trial.suggest_float(key, low, high, log=log):.{DIGITS}g}")
    return min(max(rounded, low), high)


def describe(values: TrialValues) -> str:
    return ", ".join(
        f"{key} {value:.3g}" if isinstance(value, float) else f"{key} {value}"
        for key, value in values.items()
    )
