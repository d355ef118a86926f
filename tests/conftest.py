import gc
import logging
import os
import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings
from tqdm import tqdm
from warm import warm_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Whether a kernel is compiled depends on the tests that came before.
logging.getLogger("ordrum.jit").disabled = True
# Otherwise the first test to make a bar would leave a thread behind.
tqdm.monitor_interval = 0
# As in ordrum's commands. With Python's 700, collecting is half the time of reading a large table.
gc.set_threshold(200_000)
SLOW_FIRST = ("test_examples.py", "workflow", "training", "study", "test_extensions.py", "evaluate")


def pytest_configure(config):
    """Make the tests' processes quick to start. xdist's workers inherit the environment."""
    if hasattr(config, "workerinput"):
        return
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Idle threads of BLAS and torch would spin on a core that another worker needs.
    os.environ.update(OPENBLAS_THREAD_TIMEOUT="4", OMP_WAIT_POLICY="passive")
    servers = ExitStack()
    config.add_cleanup(servers.close)
    # Each job of NER loads torch, whose optimisers load its compiler.
    server = warm_server(os.environ.get("PYTHONPATH"), "torch._dynamo")
    os.environ.update(servers.enter_context(server))


def pytest_collection_finish():
    """Spare the garbage collector the imported modules, which it would walk again and again."""
    gc.freeze()


def pytest_collection_modifyitems(items):
    """Put the slowest files first, so that no worker is left alone with one at the end."""
    places = {f"tests/{name}": place for place, name in enumerate(SLOW_FIRST)}
    items.sort(key=lambda item: places.get(re.match(r"\w*/?[^/:]*", item.nodeid)[0], len(places)))


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora, lexicons and test sets, which the project doesn't ship."""
    if not os.environ.get("ORDRUM_DATA"):
        pytest.skip("ORDRUM_DATA does not name a folder of real data")
    return Path(os.environ["ORDRUM_DATA"]).resolve()


@pytest.fixture(autouse=True)
def own_download_folder(tmp_path_factory, monkeypatch):
    """Send downloads to a temporary folder.

    A mirror that doesn't exist is an error, so none of them gets as far as a real server.
    """
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid4().hex
    monkeypatch.setattr("ordrum.io.downloads.locations.user_cache_path", lambda name: folder)
    monkeypatch.setenv("ORDRUM_MIRROR", str(folder / "no mirror"))


@pytest.fixture
def mirrored(data, own_download_folder, monkeypatch):
    """Take downloads from the real data."""
    monkeypatch.setenv("ORDRUM_MIRROR", str(data / "mirror"))


@pytest.fixture(scope="module")
def browser():
    """Chromium, without its own traffic in the background."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        keys = {"chromium_sandbox": os.geteuid() != 0, "args": ["--disable-background-networking"]}
        with playwright.chromium.launch(executable_path=chromium, **keys) as launched:
            yield launched


def pytest_make_parametrize_id(val, argname):
    """Keep bytes out of a test's name.

    An archive's bytes hold the time, so workers could disagree on which tests there are.
    """
    return argname if isinstance(val, bytes) else None
