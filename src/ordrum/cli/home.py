"""Where the Snakefile, the rules and the presets lie, and whether they can run here."""

import sys
from pathlib import Path

from ordrum.errors import UserError

_PACKAGE = Path(__file__).parents[1]

HOME = _PACKAGE / "home" if (_PACKAGE / "home").is_dir() else _PACKAGE.parents[1]
"""The folder that holds the Snakefile: the checkout, or a wheel's copy of its workflow."""


def refuse_windows() -> None:
    """Stop a study on Windows, where its jobs would lack bash."""
    if sys.platform == "win32":
        raise UserError(
            "A study doesn't run on Windows itself. Use WSL: run `wsl --install`, and install "
            "ordrum there. The library and the other commands work without it."
        )
