import ast
import inspect
import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

import ordrum
from ordrum import Corpus, Graph, Vectors
from ordrum.cli.home import HOME
from ordrum.io.downloads.sources import TABLE
from ordrum.study.plan import code
from ordrum.study.plan.code import PACKAGE, reached
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.report import report
from ordrum.study.schema.load import load_study
from ordrum.training.checks import ModelSettings
from ordrum.training.engines.fasttext import FastText
from ordrum.training.engines.gensim import Gensim
from ordrum.training.mix import mixed
from ordrum.training.native.loop import train
from ordrum.training.settings import BACKEND_CLASSES
from ordrum.training.start import Start

SCRIPTS = HOME / "workflow/scripts"
STUDY = {
    "name": "s",
    "corpora": {"wiki": {"language": "sv", "wikipedia": "latest"}},
    "models": {
        "best": {"preset": "best", "tune": {"grid": {"lambda0": [1, 2]}}},
        "gensim": {"engine": "gensim", "tune": {"search": {"dim": [5, 9]}}},
        "fasttext": {"engine": "fasttext"},
        "torch": {"backend": "torch", "start": "best"},
        "triton": {"backend": "triton", "device": "cuda"},
        "fitted": {"retrofit": {"model": "gensim"}, "graphs": ["synonym"]},
    },
}
LATER = (
    *("ordrum.study.report", "ordrum.study.plan", "ordrum.study.schema", "ordrum.evaluate"),
    *(
        "ordrum.evaluate.tasks",
        "ordrum.evaluate.ner",
        "ordrum.cli",
        "ordrum.api",
        "ordrum.graphs.relations",
    ),
    "ordrum.graphs.lexicons",
)


def dotted(thing):
    return f"{thing.__module__}.{thing.__qualname__}"


def covered(job):
    definitions, _ = reached(SCRIPTS / f"{job.script}.py", *job.code)
    return {f"{each.module.name}.{each.name}" for each in definitions if each.name}


@pytest.fixture(scope="module")
def jobs():
    return {job.name: job for job in report(Plan(load_study(STUDY))).with_upstream()}


def test_no_code_is_loaded_where_a_digest_does_not_look():
    files = [*PACKAGE.rglob("*.py"), *SCRIPTS.glob("*.py")]
    loading = {f for f in files if f.stem != "__init__" and b"import_module(" in f.read_bytes()}
    assert loading == {Path(inspect.getfile(each)) for each in (ordrum.register, train)}


def test_a_lazy_name_is_listed_as_what_it_loads():
    inits = [f for f in PACKAGE.rglob("__init__.py") if b"__getattr__" in f.read_bytes()]
    assert inits
    for file in inits:
        package = import_module(".".join(file.parent.relative_to(PACKAGE.parent).parts))
        listed = {
            each.asname or each.name: f"{'.' * node.level}{node.module or ''}:{each.name}"
            for node in ast.walk(ast.parse(file.read_bytes()))
            if isinstance(node, ast.ImportFrom)
            for each in node.names
        }
        for name in package.__all__:
            place = f"{package.__name__}{listed[name]}" if listed[name][0] == "." else listed[name]
            assert getattr(package, name) is pkgutil.resolve_name(place)


def test_the_lists_name_what_exists():
    for name in code.SHAPE_NO_RESULT:
        pkgutil.resolve_name(name)
    for name in code._NAMESAKES:
        pkgutil.resolve_name(f"ordrum:{name}")


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("best", ".".join(BACKEND_CLASSES["numba"])),
        ("best", dotted(mixed)),
        ("gensim", dotted(Gensim.train)),
        ("fasttext", dotted(FastText.train)),
        ("torch", ".".join(BACKEND_CLASSES["torch"])),
        ("torch", dotted(Start)),
        ("triton", ".".join(BACKEND_CLASSES["triton"])),
    ],
)
def test_what_a_model_loads_on_demand_counts_for_that_model(jobs, model, name):
    assert name in covered(jobs[f"train.wiki.{model}.seed1"])


def test_costly_jobs_depend_on_no_later_stage_no_query_and_no_check_of_the_study(jobs):
    scripts = {"corpus", "train", "trial", "search", "retrofit"}
    costly = [job for job in jobs.values() if job.script in scripts]
    assert {job.script for job in costly} == scripts
    unused = {*map(dotted, [Graph, ModelSettings, Vectors.neighbours, Vectors.embed, Corpus.read])}
    for job in costly:
        names = covered(job)
        assert not [name for name in names if name.startswith(tuple(f"{p}." for p in LATER))]
        assert not names & unused


def test_data_files_count_for_those_that_read_them(jobs):
    data = {f for f in PACKAGE.rglob("[!.]*.*") if f.suffix in (".html", ".css", ".yaml")}
    assert data and {*data, TABLE} <= reached(SCRIPTS / "report.py", *jobs["report"].code)[1]
    assert not reached(SCRIPTS / "train.py")[1] | reached(SCRIPTS / "saol_scrape.py")[1]


@pytest.fixture
def digest(tmp_path, monkeypatch):
    """Digest a script over a package `ordrum` that has the given modules, as a new process does."""
    monkeypatch.setattr(code, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(code, "PACKAGE", tmp_path / "ordrum")
    cached = {name: f for name, f in vars(code).items() if hasattr(f, "cache_clear")}

    def digest(script, **modules):
        for name, function in cached.items():
            monkeypatch.setattr(code, name, cache(function.__wrapped__))
        for file in tmp_path.rglob("*.py"):
            file.unlink()
        for name, text in {"__init__": "", "p/__init__": "", **modules}.items():
            file = tmp_path / "ordrum" / (name if "." in name else f"{name}.py")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
        (tmp_path / "script.py").write_text(script, "utf-8")
        return code.code_digest(tmp_path / "script.py")

    return digest


def changes(digest, script, modules):
    """Tell whether the digest changes when `@@` in the modules goes from 1 to 2."""
    first, second = ({k: v.replace("@@", n) for k, v in modules.items()} for n in "12")
    return digest(script, **first) != digest(script, **second)


LAZY = "if TYPE_CHECKING:\n from .b import f\ndef __getattr__(name): ..."
IMPORTS = [
    ("from ordrum.p.b import f as h\nh()", ""),
    ("from ordrum.p import b\nb.f()", ""),
    ("import ordrum.p.b\nordrum.p.b.f()", ""),
    ("import ordrum.p.b as c\nc.f()", ""),
    ("def main():\n from ordrum.p.b import f\n f()", ""),
    ("try:\n from ordrum.p.b import f\nexcept ImportError:\n pass\ndef main(): f()", ""),
    ("from ordrum.p.b import *\nf()", ""),
    ("from ordrum.p import f\nf()", "from .b import f, g"),
    ("from ordrum.p import b\nb()", "from .b import f as b"),
    ("import ordrum.p.b\nordrum.p.b.f()", "from .b import f as b"),
    ("from ordrum import p\np.b.f()", "from . import b"),
    ("from ordrum.p import f\nf()", "from ..p.b import f"),
    ("from ordrum.p import f\nf()", LAZY),
]


@pytest.mark.parametrize(("script", "init"), IMPORTS)
def test_every_form_of_import_leads_to_the_definition_and_not_its_neighbour(digest, script, init):
    assert changes(digest, script, {"p/__init__": init, "p/b": "def f(): return @@\ng = 0"})
    assert not changes(digest, script, {"p/__init__": init, "p/b": "def f(): return 0\ng = @@"})


USED = "def f(): return Vectors(), {}\nclass Vectors{}:\n {}"
COUNTS = [
    "X = @@\ndef f(x=X): ...",
    "X = @@\ndef f(X=X): ...",
    "X = @@\ndef f(): return [X for X in X]",
    "X = @@\ndef f():\n global X\n X = X + 1",
    "X = {0}\nX |= {@@}\ndef f(): return X",
    "X = {}\nX[0] = @@\ndef f(): ...",
    "seed(@@)\ndef f(): ...",
    "_OLD = seed(@@)\ndef f(): ...",
    "if os.name:\n def f(): return @@",
    "@overload(np.dot)\ndef g(): return @@\ndef f(): ...",
    "def d(g): return @@\n@d\ndef f(): ...",
    "class A:\n x = @@\nclass f:\n a: 'list[A]'",
    "class A:\n x = @@\nclass f(A): ...",
    "def g(): return @@\ndef f(name): return globals()[name]()",
    "from numpy import log@@ as log\ndef f(): return log",
    "def f(): return run(__file__)\nif __name__ == '__main__':\n print(@@)",
    "def f():\n text = f'{x}@@'\n logger.info(text)\n return text",
    "def f():\n class A:\n  text = f'{x}@@'\n return A",
    "def f(): raise Incomparable('@@')",
    "def f(): return np.log(@@)",
    "def f(): return parse(Target())\nclass Target:\n def data(self): return @@",
    USED.format("0", "", "x: int = @@"),
    USED.format("0", "", "def __len__(self): return @@"),
    USED.format("0", "", "@model_validator\n def m(self): return @@"),
    USED.format("0", "(dict)", "def m(self): return @@"),
    USED.format("x.m()", "", "def m(self): return self.n\n @property\n def n(self): return @@"),
    USED.format("getattr(x, 'm')", "", "def m(self): return @@"),
    USED.format("0", "", "def m(self): return @@\n __call__ = m"),
    "def f(): Corpus.read()\nclass Corpus:\n def read(): return @@",
    "def f(): return '# @@'",
]
SHAPES_NOTHING = [
    '"""@@."""\ndef f():\n "Å @@."\n return 1  # @@.',
    "X = @@\ndef f(X): return X",
    "X = @@\ndef f():\n X = 0\n return lambda: X",
    "@dataclass(frozen=True)\nclass A:\n x = @@\ndef f(): ...",
    "def g(): return @@\ndef f(): raise UserError(f'{g()} @@')",
    "def f():\n text = f'{x} @@'\n logger.info(text)\n raise UnknownWordError(text)",
    "def f(): ...\nif __name__ == '__main__':\n print(@@)",
    USED.format("x.n", "", "def m(self): return @@"),
    "import json\n" + USED.format("json.load", "", "def load(self): return @@"),
]


@pytest.mark.parametrize("module", COUNTS + SHAPES_NOTHING)
def test_only_what_can_shape_a_result_counts(digest, module):
    assert changes(digest, "from ordrum.a import f\nf()", {"a": module}) == (module in COUNTS)


@pytest.mark.parametrize(
    "modules",
    [
        {"a": "import ordrum.p.b\ndef f(): ...", "p/b": "seed(@@)"},
        {"a": "import ordrum.p.b\ndef f(): ...", "p/b": "", "p/__init__": "seed(@@)"},
        {"a": "from . import b\ndef f(name): getattr(b, name)", "b": "def g(): return @@"},
        {"a": "def f(): return Path(__file__).parent.glob('*')", "x.tsv": "@@"},
        {"a": "def f(): return template('x.html')", "p/t/x.html": "", "p/t/y.css": "@@"},
        {"a": "from .cache import g\nf = g", "cache": "from .b import h\ng = h", "b": "h = @@"},
        {
            "a": "from . import b1, b2\nfrom .b@@ import g\nf = b1.g, b2.g, g",
            "b1": "X = 1\ndef g(): return X",
            "b2": "X = 2\ndef g(): return X",
        },
    ],
)
def test_what_counts_from_other_files(digest, modules):
    assert changes(digest, "from ordrum.a import f\nf()", modules)


def test_moving_a_definition_and_showing_more_names_changes_nothing(digest):
    f, g = "def f(): return {}g()\n", "def g(): return 1\n"
    apart = digest("from ordrum.a import f\nf()", a="from . import b\n" + f.format("b."), b=g)
    init = "from .c import f, h\n__all__ = ['f', 'h']"
    merged = {"p/__init__": init, "p/c": g + f.format("") + "def h(): ..."}
    assert digest("from ordrum import p\np.f()", **merged) == apart


def test_a_plug_ins_whole_file_counts(digest):
    text = "class Vectors:\n def unused(self): raise UserError('{}')"
    assert digest(text.format(1)) != digest(text.format(2))


def test_a_noted_digest_is_read_without_parsing(digest, monkeypatch):
    first = digest("x = 1")
    monkeypatch.setattr(code, "reached", None)
    assert digest("x = 1") == first
