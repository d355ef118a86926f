"""The registries of formats, lexicons, relations, engines and tasks, and the loading of
plug-ins."""

import pkgutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from ordrum.errors import UserError, nearest

if TYPE_CHECKING:
    from ordrum.corpus.formats.format import Format
    from ordrum.evaluate.task import Task
    from ordrum.graphs.lexicons.lexicon import Lexicon
    from ordrum.graphs.relations.relation import Relation
    from ordrum.io.downloads.sources import Source
    from ordrum.training.engines.engine import Engine


class Extension:
    """What formats, lexicons, relations, engines and tasks have in common."""

    name: ClassVar[str]
    """The name by which a study or a call asks for the extension."""
    sources: ClassVar[Sequence["Source"]] = ()
    """The downloads that the extension needs, and that ordrum's own table lacks."""
    rank: ClassVar[int] = 0
    """Extensions are listed and tried by rising rank, and then by name."""
    registry: ClassVar["Registry[Any]"]

    @classmethod
    def _on_register(cls) -> None:
        """Enter the extension in the tables of the packages below it."""
        for source in cls.sources:
            source.register()


T = TypeVar("T", bound=Extension)


class Registry(Mapping[str, type[T]]):
    """The extensions of one kind by name. The built-in ones are the modules of `package`."""

    def __init__(self, kind: str, package: str) -> None:
        self.kind, self.package = kind, package
        self._classes: dict[str, type[T]] = {}
        self._is_loaded = False

    def add(self, extension: type[T]) -> None:
        if not extension.__module__.startswith(f"{self.package}."):
            self._load()
        # A notebook's cell may run again.
        if self._classes.get(extension.name, extension).__module__ != extension.__module__:
            raise UserError(f"There is already a {self.kind} called {extension.name!r}.")
        self._classes[extension.name] = extension

    def checked(self, name: str) -> str:
        """Return the name, or raise ValueError if no extension has it."""
        if name not in self:
            raise ValueError(f"unknown value {name!r}. {nearest(name, self)}")
        return name

    def __getitem__(self, name: str) -> type[T]:
        return self._load()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._load(), key=lambda name: (self[name].rank, name)))

    def __len__(self) -> int:
        return len(self._load())

    def _load(self) -> dict[str, type[T]]:
        if not self._is_loaded:
            for module in self.built_in_modules():
                import_module(module)
            self._is_loaded = True
        return self._classes

    def built_in_modules(self) -> list[str]:
        found = pkgutil.iter_modules(import_module(self.package).__path__, f"{self.package}.")
        return [module.name for module in found if not module.ispkg]


FORMATS: Registry["Format"] = Registry("format", "ordrum.corpus.formats")
LEXICONS: Registry["Lexicon"] = Registry("lexicon", "ordrum.graphs.lexicons")
RELATIONS: Registry["Relation"] = Registry("relation", "ordrum.graphs.relations")
ENGINES: Registry["Engine"] = Registry("engine", "ordrum.training.engines")
TASKS: Registry["Task"] = Registry("task", "ordrum.evaluate.tasks")


def register(extension: type[T]) -> type[T]:
    """Make a subclass of `Format`, `Lexicon`, `Relation`, `Engine` or `Task` known by its name.

    Use it as a class decorator. docs/extending.md has an example of each kind.
    """
    if not issubclass(extension, Extension) or "name" not in vars(extension):
        raise UserError(
            f"{extension.__name__} must derive from ordrum's Format, Lexicon, Relation, Engine or "
            "Task, and have a `name`."
        )
    extension.registry.add(extension)
    extension._on_register()
    return extension


def load_plugin(file: Path) -> None:
    """Run a Python file that registers extensions, once in each process."""
    file = file.expanduser().resolve()
    name = f"ordrum_plugin_{bytes(file).hex()}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        if not file.is_file() or not spec or not spec.loader:
            raise UserError(f"{file}: there is no such Python file.")
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
