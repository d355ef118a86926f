"""A digest of the definitions that a job can run, since Snakemake sees no edit to a module.

It follows names from the job's script and `Job.code`, into whatever file. In doubt, code counts.
"""

import ast
import hashlib
import inspect
import re
from collections import defaultdict
from functools import cache, cached_property
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

import ordrum
from ordrum.study.job import cached_digest

Code = str | type | Path
"""A root of a code digest: a dotted name, an extension's class, or a whole file."""
Names = tuple[str, ...]
Target = tuple["CodeDefinition | None", Names]
"""What a name stands for: a definition and the attributes taken of it, or None and the name."""

PACKAGE = Path(ordrum.__file__).parent
SHAPE_NO_RESULT = (
    *("ordrum.errors", "ordrum.registry", "ordrum.settings", "ordrum.system", "ordrum.__version__"),
    *("ordrum.io.cache", "ordrum.io.downloads", "ordrum.corpus.settings"),
    *(f"ordrum.corpus.wikipedia.{name}" for name in ("dump", "fetch", "server")),
    *("ordrum.study.job", "ordrum.study.schema"),
)
"""The code that digests leave out: it fetches files, checks settings, or tells how a job went."""
_NAMESAKES = ("Corpus.read", "Vectors.retrofit")
"""Methods that a digest includes only if named with their class, since their names are common."""
_PLAIN_DECORATOR = re.compile(
    r"(\w+\.)?(dataclass|contextmanager|(lru_)?cache|jit)(\(.*)?|(cached_)?property"
    r"|(class|static)method|overload|intrinsic|Kernel|inlined|tiled|register|planned"
)
"""Matches decorators that run nothing unasked. A definition with any other always counts."""
# Listed, so that an editor's backup or a merge's leftover is not taken for code.
_DATA_SUFFIXES = (".css", ".html", ".js", ".json", ".svg", ".tsv", ".txt", ".xz", ".yaml")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_OWN_NAMES = (ast.ClassDef, ast.comprehension)
_content = cache(Path.read_bytes)


@cache
def code_digest(*roots: Code) -> str:
    """Digest all that some code can run. That takes a second, so a user's studies share a cache."""
    own_files = [file for root in roots for file in _own_files(root)]
    state = _hash([_package_state(), *map(_content, own_files)])
    note = user_cache_path("ordrum") / "code" / _hash(roots)
    return cached_digest(note, state, lambda: _computed_digest(*reached(*roots)))


def _computed_digest(definitions: set["CodeDefinition"], files: set[Path]) -> str:
    digests = {_digest(each, 2) for each in definitions if each.shapes_results}
    return _hash(sorted(digests | {_hash(_content(file)) for file in files}))[:16]


def reached(*roots: Code) -> tuple[set["CodeDefinition"], set[Path]]:
    """Find the definitions that some code can run, and the data files that those can read."""
    files = {file for root in roots for file in _own_files(root)}
    new = {_whole_file(file) for file in files if file.suffix == ".py"}
    files = {file for file in files if file.suffix != ".py"}
    for root in (root for root in roots if not isinstance(root, Path)):
        name = root if isinstance(root, str) else f"{root.__module__}.{root.__qualname__}"
        new |= {target for target, _ in _find(*name.split(".")) if target}
    found: set[CodeDefinition] = set()
    while new:
        found |= new
        if not (new := set().union(*(each.needs for each in new)) - found):
            words = set().union(*(each.text.words for each in found))
            methods = {m for each in found for m in each.methods if m.nodes[0].name in words}
            new = {method for method in methods - found if method.name not in _NAMESAKES}
    shaping = [each for each in found if each.shapes_results]
    words = set().union(*(each.text.words for each in shaping))
    beside = {each.module.file.parent for each in shaping if "__file__" in each.text.words}
    for place, group in _data_files().items():
        if place.parent in beside or words & {place.name, *(file.name for file in group)}:
            files.update(group)
    return found, files


def is_message(call: ast.Call) -> bool:
    """Tell whether a call makes an error or a line of the log."""
    name: str = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    is_level = name in ("debug", "info", "warning", "error", "log")
    return name.endswith("Error") or (is_level and ast.unparse(call.func).startswith("logg"))


class Module:
    """A source file's definitions by name. The one named "" is what importing it sets off."""

    def __init__(self, name: str, file: Path) -> None:
        self.name, self.file, self.is_ours = name, file, name.partition(".")[0] == "ordrum"
        self.package = name if file.stem == "__init__" else name.rpartition(".")[0]
        self.imports: dict[str, list[Names]] = defaultdict(list)
        body: list[Any] = ast.parse(source := _content(file), file).body
        is_lazy = any(getattr(node, "name", "") == "__getattr__" for node in body)
        named: dict[str, list[Any]] = defaultdict(list, {"": []})
        for node in body:
            test = ast.unparse(node.test) if isinstance(node, ast.If) else ""
            if test in ("TYPE_CHECKING", "typing.TYPE_CHECKING"):
                for each in node.body if is_lazy else ():
                    self.bind(each, self.imports)
                body += node.orelse
            elif test == "__name__ == '__main__'":
                named["__file__"].append(node)  # It takes the file's path to run it.
            elif names := _defined(node, source):
                for each in names:
                    named["" if each in self.imports else each].append(node)
                named[""] += [ast.Name(node.name)] if _is_handed_over(node) else []
            else:
                named[""].append(node)
                for each in ast.walk(node):
                    self.bind(each, self.imports)
        self.definitions = {key: CodeDefinition(self, key, nodes) for key, nodes in named.items()}
        shown = {*named, *(self.imports if file.stem == "__init__" else ())}
        self.whole = CodeDefinition(self, "*", [ast.Name(each) for each in sorted(shown)])
        self.definitions.setdefault("globals", self.whole)

    def bind(self, node: ast.AST, imports: dict[str, list[Names]]) -> list[str]:
        """Record what each name of an import stands for, and return the modules it may load."""
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), self.package or "_")
            for each in node.names:
                imports[each.asname or each.name].append((source, each.name))
            return [source, *(f"{source}.{each.name}" for each in node.names)]
        names = node.names if isinstance(node, ast.Import) else []
        for each in names:
            top = each.name.partition(".")[0]
            imports[each.asname or top].append((each.name if each.asname else top,))
        return [each.name for each in names]

    def find(self, name: str, *rest: str) -> list[Target]:
        """Follow a global name and its attributes through any imports."""
        found: list[Target] = [(self.definitions[name], rest)] if name in self.definitions else []
        sources = (each for each in self.imports.get(name, ()) if each != (self.name, name))
        found += [target for source in sources for target in _find(*source, *rest)]
        stars = () if found else self.imports.get("*", ())
        return found + [target for source, _ in stars for target in _find(source, name, *rest)]


class CodeDefinition:
    """A function, class, method or constant: the statements that give one name its value."""

    def __init__(self, module: Module, name: str, nodes: list[Any]) -> None:
        self.module, self.name, self.nodes = module, name, nodes

    @cached_property
    def shapes_results(self) -> bool:
        name = f"{self.module.name}.{self.name}."
        return not any(name.startswith(f"{each}.") for each in SHAPE_NO_RESULT)

    @cached_property
    def methods(self) -> list["CodeDefinition"]:
        """A public class's methods, which a digest includes only where code names them.

        Any other class counts whole, since a library that is given it may call it by any name.
        """
        if not (self.module.is_ours and self.nodes and isinstance(self.nodes[0], ast.ClassDef)):
            return []
        lineage = [self]
        for each in lineage:
            for base in each.nodes[0].bases:
                [(ours, _), *_] = each.module.find(*ast.unparse(base).split(".")) or [(None, ())]
                if not (ours and isinstance(ours.nodes[0], ast.ClassDef)):
                    return []
                lineage.append(ours)
        body = self.nodes[0].body if any(each.name in ordrum.__all__ for each in lineage) else []
        plain = (n for n in body if isinstance(n, ast.FunctionDef) and not _is_handed_over(n))
        named = (node for node in plain if not node.name.startswith("__"))
        return [CodeDefinition(self.module, f"{self.name}.{node.name}", [node]) for node in named]

    @cached_property
    def text(self) -> "_Syntax":
        return _Syntax(self)

    @cached_property
    def needs(self) -> set["CodeDefinition"]:
        loaded = map(_module, [*self.text.loads, self.module.name.rpartition(".")[0]])
        needs = {module.definitions[""] for module in (self.module, *loaded) if module}
        for target, rest in self.text.targets:
            if target:
                needs |= {target, *(m for m in target.methods if m.nodes[0].name in rest)}
        return needs


class _Syntax:
    """A definition's syntax as `tokens`, what its names stand for, and the `words` that it uses."""

    def __init__(self, definition: CodeDefinition) -> None:
        self.tokens: list[object] = []
        self.targets: list[Target] = []
        self.words: set[str] = set()
        self.loads: list[str] = []
        self._module, self._apart = definition.module, {m.nodes[0] for m in definition.methods}
        self._names: list[tuple[Names, tuple[set[str], ...]]] = []
        self._globals: set[str] = set()
        self._sentences: dict[str, list[ast.AST]] = defaultdict(list)
        self._imports: dict[str, list[Names]] = defaultdict(list)
        owner = definition.name.rpartition(".")[0]
        self._read([definition.nodes, ast.Name(owner) if owner else None], set(), ())
        for (name, *rest), scopes in self._names:
            self._read(self._sentences.pop(name, []), set(), scopes)
            found = [t for source in self._imports.get(name, ()) for t in _find(*source, *rest)]
            if name in self._globals or not any(name in scope for scope in scopes):
                found += self._module.find(name, *rest)
            self.targets += dict.fromkeys(found) or [(None, (name, *rest))]
            self.words.update(*(after for target, after in found if target), () if found else rest)
            if name == "__file__" or not scopes:
                self.words.add(name)

    def _read(self, node: Any, stores: set[str], scopes: tuple[set[str], ...]) -> None:
        """Record a syntax node's tokens and names. `stores` collects the names that it assigns."""
        kind, tokens = type(node), self.tokens
        if kind is list:
            for each in node:
                self._read(each, stores, scopes)
        elif kind is ast.Name or kind is ast.Attribute:
            path: Names = ()
            while type(node) is ast.Attribute:
                node, path = node.value, (node.attr, *path)
            if type(node) is not ast.Name:
                self._read([".", *path, node], stores, scopes)
                return
            if type(getattr(node, "ctx", None)) is ast.Store:
                stores.add(node.id)
            tokens.append("$")
            self._names.append(((node.id, *path), scopes))
        elif kind is ast.Constant or not hasattr(node, "_fields"):
            tokens.append([value := getattr(node, "value", node)])
            if type(value) is str:
                self.words.update([value], value.split("."))
                quoted_types = () if scopes else re.findall(r"\b[\w.]*[A-Z]\w*", value)
                self._names += [(tuple(each.split(".")), ()) for each in quoted_types]
        elif kind is ast.Import or kind is ast.ImportFrom:
            self.loads += self._module.bind(node, self._imports)
        elif kind is ast.Call and self._module.is_ours and is_message(node):
            self._read(node.func, stores, scopes)
        elif kind is ast.Assign and scopes and stores is scopes[-1] and self._is_sentence(node):
            # A local f-string is read later, if anything but a message uses it.
            self._sentences[node.targets[0].id].append(node.value)
            tokens.append(node.targets[0].id)
            stores.add(node.targets[0].id)
        elif not (node in self._apart or (kind is ast.Expr and type(node.value) is ast.Constant)):
            self._globals.update(node.names if kind is ast.Global else ())
            tokens.append(kind.__name__)
            own: set[str] = set()
            for field in node._fields:
                # Without empty fields, of which each version of Python has more.
                if not (value := getattr(node, field)) or field == "ctx":
                    continue
                tokens.append(field)
                if field == "body" and kind in _FUNCTIONS:
                    own.update(a.arg for a in ast.iter_child_nodes(node.args) if type(a) is ast.arg)
                    self._read(value, own, (*scopes, own))
                elif isinstance(value, str):
                    tokens.append([value])
                else:
                    self._read(value, own if kind in _OWN_NAMES else stores, scopes)
            tokens.append(")")

    def _is_sentence(self, node: ast.Assign) -> bool:
        name = getattr(node.targets[0], "id", None) if len(node.targets) == 1 else None
        return type(node.value) is ast.JoinedStr and name not in {None, *self._globals}


@cache
def _digest(definition: CodeDefinition, depth: int) -> str:
    """Digest a definition and, to a depth, what it names: two modules may use the same name."""
    targets = definition.text.targets
    if depth:
        named = [_digest(t, depth - 1) for t, _ in targets if t and t.shapes_results]
        return _hash([_digest(definition, 0), *named])
    names = [(target and target.name, rest) for target, rest in targets]
    return _hash([definition.text.tokens, names])


def _hash(value: object) -> str:
    return hashlib.sha256(value if type(value) is bytes else ascii(value).encode()).hexdigest()


def _own_files(root: Code) -> list[Path]:
    """List the files that count whole for a root: itself, or those of a plug-in's class."""
    if isinstance(root, type) and not root.__module__.startswith("ordrum."):
        bases = (base for base in root.__mro__[:-1] if not base.__module__.startswith("ordrum."))
        return [Path(inspect.getfile(base)) for base in bases]
    return [root] if isinstance(root, Path) else []


def _find(place: str, *path: str) -> list[Target]:
    """Find what a module's attributes stand for: a definition, or else the whole module."""
    if not (module := _module(place)):
        return [(None, (place, *path))]
    found = module.find(*path) if path else []
    # A package may show a function by the name of its module, and then `a.b.c` can mean either.
    if path and (path[1:] or not found) and _module(f"{place}.{path[0]}"):
        found += _find(f"{place}.{path[0]}", *path[1:])
    return found or [(module.whole, path)]


@cache
def _whole_file(file: Path) -> CodeDefinition:
    return Module("", file).whole


@cache
def _module(name: str) -> Module | None:
    top, *rest = name.split(".")
    place = PACKAGE.joinpath(*rest)
    files = [place / "__init__.py", place.with_suffix(".py")] if top == "ordrum" else []
    return next((Module(name, file) for file in files if file in _files()), None)


def _defined(node: ast.AST, source: bytes) -> list[str]:
    """List the names that a statement gives values, or none if it is there for its effect."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [node.name]
    if not isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    names = [getattr(each, "id", "_") for t in targets for each in getattr(t, "elts", [t])]
    unused = (re.fullmatch(r"_[^_].*", n) and source.count(n.encode()) == 1 for n in names)
    return [] if "_" in names or all(unused) else names


def _is_handed_over(node: ast.AST) -> bool:
    """Tell whether a decorator may give a definition to a library, which then calls it unasked."""
    decorators = map(ast.unparse, getattr(node, "decorator_list", ()))
    return not all(map(_PLAIN_DECORATOR.fullmatch, decorators))


@cache
def _files() -> set[Path]:
    return {file for file in PACKAGE.rglob("[!.]*.*") if file.suffix in (".py", *_DATA_SUFFIXES)}


@cache
def _package_state() -> str:
    return _hash([(file, _hash(_content(file))) for file in sorted(_files())])


@cache
def _data_files() -> dict[Path, list[Path]]:
    """Map each data file of a package, and each folder that is no package, to the files in it."""
    groups = defaultdict(list)
    for file in (file for file in _files() if file.suffix != ".py"):
        groups[file if file.with_name("__init__.py") in _files() else file.parent].append(file)
    return groups
