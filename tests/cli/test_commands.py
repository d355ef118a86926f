import json
import os

import jsonschema
import pytest
import yaml
from snakemake.cli import get_argument_parser
from snakemake.utils import update_config
from typer.testing import CliRunner

from ordrum.cli.home import HOME
from ordrum.cli.main import app
from ordrum.cli.start import completed
from ordrum.study.schema.load import load_study


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)
    monkeypatch.setenv("PATH", os.environ["PATH"])


def ordrum(*arguments):
    return CliRunner().invoke(app, list(arguments))


def test_init_writes_a_study_that_loads_and_overwrites_nothing(tmp_path):
    assert ordrum("init", "ny mapp").exit_code == 0
    study = tmp_path / "ny mapp/study.yaml"
    assert list(load_study(yaml.safe_load(study.read_text("utf-8"))).corpora) == ["wiki"]
    study.write_text("mine")
    assert "Kept" in ordrum("init", "ny mapp", "--preset", "best").output
    assert study.read_text() == "mine"
    assert "ahlberg" in ordrum("init", "--preset", "nothing").output


@pytest.mark.parametrize("study", sorted(HOME.glob("config/**/*.yaml")), ids=lambda file: file.stem)
def test_an_editor_accepts_every_study_that_ships(tmp_path, study):
    ordrum("init")
    schema = json.loads((tmp_path / "study.schema.json").read_text("utf-8"))
    content = yaml.safe_load(study.read_text("utf-8"))
    if study.parent.name == "local" and (preset := study.parents[1] / study.name).exists():
        overlay, content = content, yaml.safe_load(preset.read_text("utf-8"))
        update_config(content, overlay)
    jsonschema.validate(content, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(content | {"modles": {}}, schema)


def read(*arguments):
    """The arguments as Snakemake gets them."""
    return get_argument_parser().parse_args(completed(list(arguments), "study.yaml"))


def studies(*arguments):
    return list(map(str, read(*arguments).configfile))


def test_run_takes_the_named_study_then_the_folders_own_then_the_demo(tmp_path, capsys):
    assert studies("-n") == []
    assert "this is the demo" in capsys.readouterr().err
    for name in ("study.yaml", "other.yml"):
        (tmp_path / name).write_text("name: s")
    assert studies("-n") == studies("--slurm-partition-config", "other.yml") == ["study.yaml"]
    assert studies("other.yml", "-n") == studies("--configfile", "other.yml") == ["other.yml"]
    assert studies("other.yml", "study.yaml") == ["other.yml", "study.yaml"]
    late = read("--cores", "3", "fetch", "-n", "other.yml")
    assert (late.configfile[0].name, late.targets, late.cores) == ("other.yml", ["fetch"], 3)
    assert "studdy.yaml: No such file" in ordrum("run", "studdy.yaml").output


def test_all_cores_are_used_unless_the_user_or_a_cluster_decides(monkeypatch):
    assert read("-n").cores
    for arguments in ["--profile=slurm"], ["-e", "slurm"], ["-j2"]:
        assert read(*arguments).cores is None
    monkeypatch.setenv("SNAKEMAKE_PROFILE", "slurm")
    assert read().cores is None
