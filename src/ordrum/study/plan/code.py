"""A digest of the code behind a job, since Snakemake doesn't see edits to imported modules."""

import ast
import hashlib
import inspect
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

Code = str | type | Path
"""A module's name, an extension's class, or a file."""

PACKAGE = Path(__file__).parents[2]
SHAPE_NO_RESULT = (
    *("sources/", "wikipedia/", "settings/", "study/schema/", "corpus/settings.py"),
    *("study/job.py", "study/logs.py", "packages.py"),
    *("__init__.py", "cache.py", "errors.py", "garbage.py", "machine.py", "progress.py"),
    "registry.py",
)
"""These fetch files, check settings, and tell how a job went. A job's arguments and inputs have
all that they decide."""
IMPORT_ON_DEMAND = (
    "corpus/corpus.py",
    "vectors/vectors.py",
    "models/train.py",
    "contrasts/result.py",
)
"""Few jobs run what their functions import. Those that do name it in `Job.code`."""
# Listed, so that an editor's backup or a merge's leftover is not taken for code.
_DATA_SUFFIXES = (".css", ".html", ".js", ".json", ".svg", ".tsv", ".txt", ".yaml")
_STRING_OR_FILLER = re.compile(
    r"""(?P<string>(?P<quote>\"\"\"|'''|"|')(?:\\.|.)*?(?P=quote))|[ \t]*\#[^\n]*""", re.DOTALL
)


class _Source(NamedTuple):
    digest: bytes
    imports: list[Path]


@cache
def code_digest(*roots: Code) -> str:
    digests = sorted(_read(file).digest for file in code_files(*roots))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def code_files(*roots: Code) -> set[Path]:
    """The roots, what they import of ordrum, and the data files beside those."""
    pending = [file for root in roots for file in _files_of(root)]
    reached: set[Path] = set()
    while pending:
        file = pending.pop()
        if file not in reached:
            reached.add(file)
            pending += _read(file).imports
    folders = {file.parent for file in reached if file.is_relative_to(PACKAGE)}
    return reached | {file for folder in folders for file in _data_files(folder)}


def _files_of(root: Code) -> list[Path]:
    if isinstance(root, type):
        files = (Path(inspect.getfile(base)) for base in root.__mro__[:-1])
        return [file for file in files if _shapes_results(file)]
    return [root] if isinstance(root, Path) else [_module_path(root).with_suffix(".py")]


def _module_path(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:])


def _shapes_results(file: Path) -> bool:
    return not str(file).removeprefix(f"{PACKAGE}/").startswith(SHAPE_NO_RESULT)


@cache
def _read(file: Path) -> _Source:
    content = file.read_bytes()
    if file.suffix != ".py":
        return _Source(hashlib.sha256(content).digest(), [])
    module = ast.parse(content, file)
    statements = list(_statements(module))
    is_lazy = any(file == PACKAGE / name for name in IMPORT_ON_DEMAND)
    digest = hashlib.sha256(_bare_code(content, statements).encode()).digest()
    return _Source(digest, _imports(module.body if is_lazy else statements))


def _imports(statements: list[ast.stmt]) -> list[Path]:
    found = []
    for node in statements:
        if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith("ordrum."):
            place = _module_path(str(node.module))
            names = [place / f"{alias.name}.py" for alias in node.names]
            found += names if place.is_dir() else [place.with_suffix(".py")]
    return [file for file in found if _shapes_results(file) and file.is_file()]


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    """At any depth, but for those that only a type checker reads."""
    for part in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, part, ()):
            if isinstance(child, ast.stmt):
                yield child
            if not (isinstance(child, ast.If) and getattr(child.test, "id", "") == "TYPE_CHECKING"):
                yield from _statements(child)


@cache
def _data_files(folder: Path) -> list[Path]:
    """In a package, or in a folder of it that is no package itself."""
    files = [*folder.glob("[!.]*"), *folder.glob("[!._]*/[!.]*")]
    own = (f for f in files if f.parent == folder or not f.with_name("__init__.py").exists())
    return [file for file in own if file.suffix in _DATA_SUFFIXES]


def _bare_code(content: bytes, statements: list[ast.stmt]) -> str:
    """The code without comments, docstrings and empty lines, the same in every Python version."""
    lines = content.splitlines()
    for node in statements:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
            around = lines[first][: node.col_offset] + lines[last][node.end_col_offset :]
            lines[first : last + 1] = [around, *[b""] * (last - first)]
    # A string's own line breaks are marked, so that its empty lines stay.
    code = _STRING_OR_FILLER.sub(
        lambda found: (found["string"] or "").replace("\n", "\0"),
        b"\n".join(lines).decode(errors="replace"),
    )
    return "\n".join(filter(str.strip, code.split("\n")))
