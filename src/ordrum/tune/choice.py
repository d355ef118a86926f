"""The record of a tuning: every trial, and the values that won."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from ordrum.errors import UserError
from ordrum.files import write_json
from ordrum.tune.trial import Trial, describe


def write_choice(trials: Sequence[Trial], method: str, output: Path) -> None:
    scored = [trial for trial in trials if trial["objective"] is not None]
    if not scored:
        raise UserError("Training diverged in every trial. Lower `learning_rate`.")
    # A tie must not depend on the order in which the study lists the values.
    best = max(scored, key=lambda trial: (trial["objective"], json.dumps(trial["values"])))
    logging.getLogger(__name__).info(f"Chosen on dev: {describe(best['values'])}.")
    write_json(output, {"method": method, "choice": best["values"], "trials": trials})
