"""Train and compare word vectors.

    >>> import ordrum
    >>> vectors = ordrum.train(["the cat sat on the mat", "the dog sat on the rug"] * 50)
    >>> vectors.matrix.shape
    (7, 200)

Each name is imported when it is first used, so `import ordrum` loads no other library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ordrum.api.contrasting import contrast as contrast
    from ordrum.api.loading import load as load
    from ordrum.api.scoring import score as score
    from ordrum.api.training import train as train
    from ordrum.contrasts.result import Contrast as Contrast
    from ordrum.corpus.corpus import Corpus as Corpus
    from ordrum.engines.engine import Engine as Engine
    from ordrum.errors import UserError as UserError
    from ordrum.formats.format import Document as Document
    from ordrum.formats.format import Format as Format
    from ordrum.graphs.graph import Graph as Graph
    from ordrum.lexicons.lexicon import Entry as Entry
    from ordrum.lexicons.lexicon import Lexicon as Lexicon
    from ordrum.registry import register as register
    from ordrum.relations.relation import Link as Link
    from ordrum.relations.relation import Relation as Relation
    from ordrum.sources.table import Source as Source
    from ordrum.tasks.task import Task as Task
    from ordrum.training.model import Model as Model
    from ordrum.vectors.vectors import Vectors as Vectors

__version__ = "0.2.0"

_MODULES = {
    "Contrast": "contrasts.result",
    "Corpus": "corpus.corpus",
    "Document": "formats.format",
    "Engine": "engines.engine",
    "Entry": "lexicons.lexicon",
    "Format": "formats.format",
    "Graph": "graphs.graph",
    "Lexicon": "lexicons.lexicon",
    "Link": "relations.relation",
    "Model": "training.model",
    "Relation": "relations.relation",
    "Source": "sources.table",
    "Task": "tasks.task",
    "UserError": "errors",
    "Vectors": "vectors.vectors",
    "contrast": "api.contrasting",
    "load": "api.loading",
    "register": "registry",
    "score": "api.scoring",
    "train": "api.training",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'ordrum' has no attribute {name!r}")
    return getattr(import_module(f"ordrum.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
