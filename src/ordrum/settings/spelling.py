"""Suggesting what a user meant."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

_MAX_LISTED = 25


def nearest(wrong: object, valid: Iterable[str]) -> str:
    """A sentence with the nearest valid spelling, or else with all of them."""
    spellings = {name.lower(): name for name in valid}
    if close := get_close_matches(str(wrong).lower(), spellings, n=1, cutoff=0.55):
        return f"Did you mean {spellings[close[0]]!r}?"
    if 0 < len(spellings) <= _MAX_LISTED:
        return f"Choose from {', '.join(sorted(spellings.values()))}."
    return ""


def nearest_path(wrong: Path) -> str:
    """Fix the first part of the path that doesn't exist."""
    missing = next((part for part in [*reversed(wrong.parents), wrong] if not part.exists()), wrong)
    names = [path.name for path in missing.parent.glob("*")]
    if missing.name not in names and normalize("NFC", missing.name) in (
        normalize("NFC", name) for name in names
    ):
        return (
            f"On disk, the accents of {missing.name!r} are in another Unicode form, as after a "
            "copy to or from macOS. Paste the name from there, or rename it."
        )
    if close := get_close_matches(missing.name, names, n=1):
        fixed = missing.with_name(close[0]) / wrong.relative_to(missing)
        return f"Did you mean {str(fixed)!r}?" if fixed != wrong else ""
    return "" if wrong.is_absolute() else f"Paths start from {Path.cwd()}."
