"""A digest of the code behind a rule, since Snakemake doesn't see edits to imported modules."""

import hashlib
import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_IMPORT = re.compile(r"^\s*from ordrum([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# These only check settings, hand them over and tell how a job went. Settings are params themselves.
_SHAPE_NO_RESULT = {
    _PACKAGE / name
    for name in ("cost.py", "errors.py", "job.py", "corpus/settings.py", "settings/fields.py")
}
# Listed, so that an editor's backup or a merge's leftover is not taken for code.
_DATA_SUFFIXES = (".css", ".html", ".js", ".json", ".svg", ".tsv", ".txt", ".yaml")
_SOLE_READERS = {_PACKAGE / "sources/sources.tsv": _PACKAGE / "sources/table.py"}


def code_digest(script: Path, *modules: str) -> str:
    digests = sorted(map(_digest, code_files(script, *modules)))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


@cache
def code_files(script: Path, *modules: str) -> frozenset[Path]:
    """The script, modules that it loads by name, their imports, and data files beside those."""
    pending = [
        script,
        *(_PACKAGE.joinpath(*name.split(".")[1:]).with_suffix(".py") for name in modules),
    ]
    reached: set[Path] = set()
    while pending:
        file = pending.pop()
        if file not in reached:
            reached.add(file)
            pending += _imports(file)
    reached -= _SHAPE_NO_RESULT
    folders = {file.parent for file in reached - {script}} - {_PACKAGE}
    data = {file for folder in folders for file in _data_files(folder)}
    unread = {file for file, reader in _SOLE_READERS.items() if reader not in reached}
    return frozenset(reached | (data - unread))


@cache
def _imports(file: Path) -> list[Path]:
    found = []
    for dotted, names in _IMPORT.findall(file.read_text(encoding="utf-8")):
        place = _PACKAGE.joinpath(*dotted.split("."))
        found += [place / f"{name}.py" for name in re.findall(r"\w+", names)]
        found.append(place.with_suffix(".py"))
    return [file for file in found if file.is_file()]


@cache
def _data_files(folder: Path) -> list[Path]:
    return [file for file in folder.rglob("[!.]*") if file.suffix in _DATA_SUFFIXES]


@cache
def _digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()
