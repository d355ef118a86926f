"""An installation without torch, gensim or Snakemake. .ci/test-install makes real ones."""

import shlex
import sys
import tomllib

import numpy as np
import pytest
import yaml
from packaging.requirements import Requirement
from typer.testing import CliRunner

import ordrum
from ordrum import system
from ordrum.cli.home import HOME
from ordrum.cli.main import app
from ordrum.errors import UserError
from ordrum.study.demo.files import DEMO_FILES, FROM_GENSIM
from ordrum.study.plan.rules import Workflow
from ordrum.training.device import claimed_device

GET_TORCH = f"{shlex.quote(sys.executable)} -m pip install 'torch>=2.11'"
VECTORS = ordrum.Vectors(["a", "b"], np.float32([[3, 4], [4, 3]]))


@pytest.fixture
def without(monkeypatch, tmp_path):
    """Python then finds no such package, and an import of it fails."""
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
    project = tomllib.loads((HOME / "pyproject.toml").read_text())["project"]
    extras, always = project["optional-dependencies"], project["dependencies"]
    assert system.REQUIREMENTS["torch"] == extras["torch"]
    slurm = system.REQUIREMENTS["snakemake_executor_plugin_slurm"]
    assert [*system.REQUIREMENTS["snakemake"], *slurm] == extras["study"]
    limited = [line.partition(";")[0] for line in always if Requirement(line).marker]
    assert limited == [*system.REQUIREMENTS["gensim"], *extras["study"]]
    assert "torch" not in {Requirement(line).name for line in always}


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
    assert set(plan.study.models) == {"fasttext", "bernoulli", "pelp", *["word2vec"] * has_gensim}
    assert set(plan.study.corpora) == {"swedish", "dated", *["english"] * has_gensim}
    assert not planned.downloads
    [inputs] = (job for job in planned.jobs if job.script == "demo_inputs")
    assert set(DEMO_FILES) - set(inputs.outputs) == set(() if has_gensim else FROM_GENSIM)

    in_report = planned.jobs[0].arguments["contents"].left_out
    for notices in (capsys.readouterr().err.splitlines(), in_report):
        for notice, name in zip(notices, lacking, strict=True):
            assert f"since {name} is not installed" in notice
    assert sys.executable not in "".join(in_report)
    assert not workflow(demo(), in_conda=True).plan.lacking
