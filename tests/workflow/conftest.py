import shutil
import sys

import pytest
from loopback import Loopback
from workflow_cases import FORKER, Workplace, copy_checkout, spawn, write_inputs


def pytest_collection_modifyitems(items):
    """With `--dist loadgroup`, only one of xdist's workers has to build the study."""
    for item in items:
        if {"unbroken", "contrasted"} & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group("unbroken"))


@pytest.fixture(scope="session")
def server():
    with Loopback() as server:
        yield server


@pytest.fixture(scope="session")
def home(tmp_path_factory, server):
    home = tmp_path_factory.mktemp("installation")
    copy_checkout(home, server)
    return home


@pytest.fixture(scope="session")
def forker(home):
    with spawn([sys.executable, "-c", FORKER], home, home) as process:
        yield process


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs") / "study"
    write_inputs(folder)
    return folder


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory, inputs, home, forker):
    """The study, run once from start to end. Tests only read it."""
    folder = shutil.copytree(inputs, tmp_path_factory.mktemp("unbroken") / "study")
    place = Workplace(folder, home, forker)
    place.shown = place.run(TRACE="1")
    place.jobs = place.ran
    return place


@pytest.fixture
def fresh(tmp_path, inputs, home, forker):
    return Workplace(shutil.copytree(inputs, tmp_path / "på gång"), home, forker)


@pytest.fixture
def built(tmp_path, unbroken, home, forker):
    return Workplace(shutil.copytree(unbroken.folder, tmp_path / "på gång"), home, forker)
