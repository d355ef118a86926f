"""A server that runs Snakemake and its jobs in forks of one process that has done the imports.

Importing is most of a test's short job. tests/workflow/hooks/sitecustomize.py is the client: it
hands over a new process's command, folder, environment and streams, and ends as the fork does.
"""

import atexit
import gc
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading
import weakref
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from tempfile import TemporaryDirectory

HOOKS = Path(__file__).parent / "workflow/hooks"
COLD = {"WARM_SOCKET": ""}
"""The variables with which a process starts as a user's does."""
MODULES = (
    *("snakemake.cli", "snakemake.workflow", "ordrum.cli.main", "ordrum.cli.start", "numba"),
    *("pandas", "scipy.stats", "gensim.models", "numba.cpython.numbers"),
    *("ordrum.training.native.cpu.backend", "ordrum.evaluate.kernels"),
)


@contextmanager
def warm_server(python_path, *modules):
    """Start a server that imports ordrum by `python_path`, and also `modules`.

    Yield the variables that lead to it.
    """
    paths = {"PYTHONPATH": os.pathsep.join(filter(None, [python_path, str(HOOKS)]))}
    # On macOS, a fork of a process that has loaded these libraries may crash. Windows has none.
    if sys.platform != "linux":
        yield paths
        return
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder}/socket")
        listener.listen()
        command = [sys.executable, "-P", __file__, *modules]
        variables = os.environ | paths | {"OMP_NUM_THREADS": "1"}
        with subprocess.Popen(command, stdin=listener, env=variables) as server:
            # So that no client waits for a server that has died.
            listener.close()
            try:
                yield paths | {"WARM_SOCKET": address}
            finally:
                server.terminate()


def source_state():
    """List the files of the ordrum that an import would find, with their dates."""
    package = Path(PathFinder.find_spec("ordrum").origin).parent
    files = (f"{folder}/{name}" for folder, _, names in os.walk(package) for name in names)
    return {file: os.lstat(file).st_mtime_ns for file in files if file.endswith(".py")}


@cache
def preload():
    """Import what Snakemake and the jobs need, and return the state of the source."""
    state = source_state()
    for name in (*MODULES, *sys.argv[1:]):
        import_module(name)
    sys.modules["snakemake.cli"].get_argument_parser()
    for script in sys.modules["ordrum.cli.home"].HOME.glob("workflow/scripts/*.py"):
        runpy.run_path(str(script))
    # numba and matplotlib leave much of their loading until the first use.
    sys.modules["numba.core.entrypoints"].init_all()
    figures = import_module("ordrum.io.figures")
    with figures.new_panels(1, 3, 3) as (figure, _):
        plot = figures.Plot(figure, "", "")
    assert plot.svg and plot.pdf
    # Otherwise each fork would take torch's operators apart as it ends.
    for finalizer in list(weakref.finalize._registry):
        finalizer.atexit = False
    gc.freeze()
    return state


def forked_for_a_client():
    """Serve while the tests live. Only a fork returns, with the connection to its client."""
    listener, tests = socket.socket(fileno=os.dup(0)), os.getppid()
    while os.getppid() == tests:
        if not select.select([listener], [], [], 2)[0]:
            continue
        connection, _ = listener.accept()
        preload()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        if not os.fork():
            listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            if not (worker := os.fork()):
                return connection
            connection.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]))
            os._exit(0)
        connection.close()
    sys.exit()


def run_command_of(connection, loaded_state):
    """Take the client's place, and run its command. An ordrum that differs is imported anew."""
    with connection, connection.makefile() as request:
        for number, stream in enumerate(socket.recv_fds(connection, 1, 3)[1]):
            os.dup2(stream, number)
            os.close(stream)
        command, group, folder, variables, sys.path[:] = json.load(request)
    # So that a signal to the client's group arrives here. Another session's can't be joined.
    with suppress(PermissionError):
        os.setpgid(0, group)
    # The server's own streams may still take themselves for files in which they can seek.
    sys.stdout, sys.stderr = (os.fdopen(n, "w", 1, closefd=False) for n in (1, 2))
    sys.stderr.reconfigure(errors="backslashreplace")
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    if source_state() != loaded_state:
        for name in [name for name in sys.modules if "ordrum" in name.split(".")[0]]:
            del sys.modules[name]
    sys.modules["sitecustomize"].install_hooks(command, group)
    if command[0] == "-m":
        sys.argv = command[1:]
        # runpy warns of a module that is already imported.
        sys.modules.pop("ordrum.cli.start", None)
        runpy.run_module(command[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = command
        runpy.run_path(command[0], run_name="__main__")


def exit_quickly(end):
    """End as Python does, but without freeing each module, which takes longer than many jobs."""
    if not isinstance(end.code, int | None):
        print(end.code, file=sys.stderr)
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(end.code if isinstance(end.code, int) else int(end.code is not None))


if __name__ == "__main__":
    try:
        sys.exit(run_command_of(forked_for_a_client(), preload()))
    except SystemExit as end:
        exit_quickly(end)
