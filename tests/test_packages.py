"""An installation that lacks an optional package, or is on Windows. CI also makes real ones."""

import shlex
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from packaging.requirements import Requirement
from snakemake.api import SnakemakeApi
from snakemake.exceptions import WorkflowError
from snakemake.settings.types import ResourceSettings
from typer.testing import CliRunner

import ordrum
from ordrum import system
from ordrum.cli.home import HOME
from ordrum.cli.main import app
from ordrum.errors import UserError
from ordrum.study.demo.files import DEMO_FILES, FROM_GENSIM
from ordrum.study.plan.rules import Workflow
from ordrum.training.device import claimed_device

PROJECT = tomllib.loads((HOME / "pyproject.toml").read_text())["project"]
GET_TORCH = f"{shlex.quote(sys.executable)} -m pip install 'torch>=2.11'"
VECTORS = ordrum.Vectors(["a", "b"], np.float32([[3, 4], [4, 3]]))


@pytest.fixture
def without(monkeypatch, tmp_path):
    """Give a function that hides packages, so that Python neither finds nor imports them."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text("ett ord till\n")

    def remove(*names):
        for name in names:
            monkeypatch.setitem(sys.modules, name, None)

    return remove


def workflow(config, in_conda=False):
    return Workflow(config, [], HOME / "workflow/scripts", in_conda)


def study(model, **keys):
    corpora = {"c": {"language": "sv", "files": ["text.txt"]}}
    return {"name": "s", "corpora": corpora, "models": {"m": model}, "evaluate": []} | keys


def demo():
    return yaml.safe_load((HOME / "config/config.yaml").read_text())


def test_the_remedies_have_the_projects_requirements():
    extras, always = PROJECT["optional-dependencies"], PROJECT["dependencies"]
    assert system.REQUIREMENTS["torch"] == extras["torch"]
    assert system.REQUIREMENTS["bokeh"] == system.REQUIREMENTS["openTSNE"] == extras["map"]
    assert system.REQUIREMENTS["model2vec"] == extras["model2vec"]
    assert system.REQUIREMENTS["sentence_transformers"] == extras["encoder"]
    assert system.REQUIREMENTS["snakemake"] == extras["study"]
    assert system.REQUIREMENTS["snakemake_executor_plugin_slurm"] == extras["slurm"]
    limited = [line.partition(";")[0] for line in always if Requirement(line).marker]
    assert limited == [*system.REQUIREMENTS["gensim"], *extras["study"]]
    assert "torch" not in {Requirement(line).name for line in always}


def test_each_dependency_has_a_floor_and_none_is_the_slurm_plugin_which_run_installs():
    always = [Requirement(line) for line in PROJECT["dependencies"]]
    assert all(any(part.operator == ">=" for part in each.specifier) for each in always)
    assert not [each for each in always if "slurm" in each.name]
    assert "snakemake-executor-plugin-slurm==" in (HOME / "envs/requirements.txt").read_text()


WITHOUT_SLURM = """
import pkgutil, sys
modules = [module for module in pkgutil.iter_modules() if "plugin_slurm" not in module.name]
pkgutil.iter_modules = lambda *_: modules
sys.modules["snakemake_executor_plugin_slurm"] = None
from ordrum.cli.main import app
app()
"""


@pytest.mark.parametrize(
    "option", ["--executor=slurm", f"--profile={HOME}/profiles/slurm"], ids=["option", "profile"]
)
def test_a_run_on_slurm_names_the_command_that_installs_the_plugin(tmp_path, option):
    command = [sys.executable, "-c", WITHOUT_SLURM, "run", option]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith("A run on Slurm needs")
    assert line.endswith("pip install 'snakemake-executor-plugin-slurm>=2.7.1'")


def test_a_study_on_windows_is_sent_to_wsl(without, monkeypatch):
    monkeypatch.setattr("ordrum.cli.home.sys", SimpleNamespace(platform="win32"))
    with pytest.raises(WorkflowError, match="Use WSL"), SnakemakeApi() as api:
        api.workflow(ResourceSettings(cores=1), snakefile=HOME / "Snakefile").dag()
    without("snakemake")
    done = CliRunner().invoke(app, ["run"])
    assert done.exit_code == 1 and "Use WSL" in done.output


@pytest.mark.parametrize(
    ("keys", "package"),
    [
        ({"device": "cuda"}, "torch"),
        ({"backend": "torch"}, "torch"),
        ({"backend": "torch", "device": "auto"}, "torch"),
        ({"backend": "triton", "device": "cuda"}, "triton"),
        ({"engine": "gensim"}, "gensim"),
    ],
)
def test_a_model_is_refused_before_its_text_is_read(without, keys, package):
    without(package)
    cause = f"needs {package}, which is not installed"
    with pytest.raises(UserError, match=cause):
        ordrum.train("no such file", **keys)
    options = [f"--{key}={value}" for key, value in keys.items()]
    done = CliRunner().invoke(app, ["train", "text.txt", "--output=v.vec", *options])
    assert done.exit_code == 1 and cause in done.output
    with pytest.raises(UserError, match=f"models.m: it {cause}"):
        workflow(study(keys))
    assert workflow(study(keys), in_conda=True).jobs


def test_each_model_of_a_grid_has_its_own_needs(without):
    without("gensim", "torch")
    with pytest.raises(UserError) as error:
        workflow(study({"grid": {"engine": ["ordrum", "gensim", "fasttext"]}}))
    [line] = str(error.value).splitlines()[1:]
    assert "models.m.engine=gensim: it needs gensim" in line


def test_ner_names_the_command_before_any_download(without):
    without("torch")
    with pytest.raises(UserError) as in_call:
        ordrum.score(VECTORS, ["supersim", "ner"], "sv")
    own = {"data": {"mine": {"language": "sv", "train": "text.txt"}}}
    for keys in ({"evaluate": ["ner"]}, {"ner": own}):
        with pytest.raises(UserError, match="ner: it needs torch") as in_study:
            workflow(study({}, **keys))
        assert str(in_study.value).endswith(GET_TORCH)
    assert str(in_call.value).endswith(GET_TORCH)


def test_auto_warns_that_it_cannot_look_for_a_gpu(without, caplog):
    without("torch")
    assert workflow(study({"device": "auto"})).jobs
    with claimed_device("auto") as device:
        assert device == "cpu"
    [record] = caplog.records
    assert record.levelname == "WARNING" and record.message.endswith(GET_TORCH)
    with pytest.raises(UserError, match="torch is not installed"), claimed_device("cuda"):
        pass


def test_the_newest_python_is_sent_to_an_older_one_for_gensim(without, monkeypatch):
    without("gensim")
    with pytest.raises(UserError, match=r"pip install 'gensim>=4\.4'$"):
        VECTORS.to_gensim()
    with pytest.raises(UserError, match=r"use Python 3\.11 to 3\.13"), monkeypatch.context() as m:
        m.setattr(sys, "version_info", (3, 14, 0))
        VECTORS.to_gensim()


@pytest.mark.parametrize("lacking", [[], ["torch"], ["gensim"], ["torch", "gensim"]])
def test_the_demo_leaves_out_only_what_it_cannot_run(without, capsys, lacking):
    without(*lacking)
    planned = workflow(demo())
    plan, has_gensim = planned.plan, "gensim" not in lacking
    assert any(task.name == "ner" for task in plan.tasks) == ("torch" not in lacking)
    models, corpora = {"fasttext", "bernoulli", "pelp"}, {"swedish", "dated"}
    assert set(plan.study.models) == (models | {"word2vec"} if has_gensim else models)
    assert set(plan.study.corpora) == (corpora | {"english"} if has_gensim else corpora)
    assert not planned.downloads
    [inputs] = (job for job in planned.jobs if job.script == "demo_inputs")
    assert set(DEMO_FILES) - set(inputs.outputs) == set(() if has_gensim else FROM_GENSIM)

    in_report = planned.jobs[0].arguments["contents"].left_out
    for notices in (capsys.readouterr().err.splitlines(), in_report):
        for notice, name in zip(notices, lacking, strict=True):
            assert f"since {name} is not installed" in notice
    assert sys.executable not in "".join(in_report)
    assert not workflow(demo(), in_conda=True).plan.lacking
