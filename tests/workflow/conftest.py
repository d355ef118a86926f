import json
import os
import shutil

import pytest
from filelock import FileLock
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
    """The study, run once from start to end, by the worker that asks first. Tests only read it."""
    own = tmp_path_factory.getbasetemp()
    shared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "unbroken"
    with FileLock(f"{shared}.lock"):
        if is_first := not (record := shared / "run.json").exists():
            shutil.rmtree(shared, ignore_errors=True)
            first = Workplace(shutil.copytree(inputs, shared / "study"), home, variables)
            record.write_text(json.dumps([first.run(TRACE="1"), sorted(first.ran)]))
    place = Workplace(shutil.copytree(shared / "study", own / "study"), home, variables)
    place.shown, jobs = json.loads(record.read_text())
    place.jobs = set(jobs)
    # The report lists the sources, whose addresses are those of this worker's server.
    place.run()
    assert place.ran == (set() if is_first else {"report"})
    return place


@pytest.fixture
def fresh(tmp_path, inputs, home, variables):
    return Workplace(shutil.copytree(inputs, tmp_path / "på gång"), home, variables)


@pytest.fixture
def built(tmp_path, unbroken, home, variables):
    return Workplace(shutil.copytree(unbroken.folder, tmp_path / "på gång"), home, variables)
