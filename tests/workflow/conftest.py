import shutil

import pytest
from loopback import Loopback
from warm import warm_server
from workflow_cases import Workplace, copy_checkout, write_inputs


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
def variables(home):
    with warm_server(str(home / "src")) as variables:
        yield variables


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs") / "study"
    write_inputs(folder)
    return folder


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory, inputs, home, variables):
    """The study, run once from start to end. Tests only read it."""
    folder = shutil.copytree(inputs, tmp_path_factory.mktemp("unbroken") / "study")
    place = Workplace(folder, home, variables)
    place.shown = place.run(TRACE="1")
    place.jobs = place.ran
    return place


@pytest.fixture
def fresh(tmp_path, inputs, home, variables):
    return Workplace(shutil.copytree(inputs, tmp_path / "på gång"), home, variables)


@pytest.fixture
def built(tmp_path, unbroken, home, variables):
    return Workplace(shutil.copytree(unbroken.folder, tmp_path / "på gång"), home, variables)
