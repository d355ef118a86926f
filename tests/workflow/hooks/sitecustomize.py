"""Hooks that every Python process of a test loads. Variables in the environment switch them on.

FAULT="KIND EVENT PATH" strikes when the audit event EVENT names PATH.
TRACE makes each job list, beside its log, each function of ordrum that it ran, and its caller.
WARM_SOCKET hands Snakemake and its jobs over to the server of tests/warm.py.
"""

import json
import os
import signal
import socket
import sys
import threading
import time
from functools import wraps
from importlib import _bootstrap
from pathlib import Path


def strike_at(group, fault, moment, path):
    import resource  # Windows has none.

    struck = []

    def strike(event, arguments):
        if event != moment or path not in str(arguments[0]) or struck:
            return
        if fault == "full":
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        elif fault == "memory":
            os.kill(os.getpid(), signal.SIGKILL)
        elif fault == "edit":
            struck.append(True)
            # Only once, though the terminal opens a job's log too.
            if "tillagt" not in Path("big.txt").read_text("utf-8"):
                with Path("big.txt").open("a") as text:
                    text.write("tillagt " * 9)
        else:
            struck.append(True)
            os.killpg(group, getattr(signal, fault))
            time.sleep(60)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(strike)


def untraced(function):
    @wraps(function)
    def call(*arguments, **keys):
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            return function(*arguments, **keys)
        finally:
            sys.settrace(tracer)

    return call


def trace(package, scripts):
    """Write a line of JSON for each new call: the caller's place, and the function's."""
    import logging  # Here, since every process would wait for it.

    seen, logger = set(), logging.getLogger("ordrum")

    def is_in(file, *folders):
        # Jinja compiles a template under the template's name.
        return file.startswith(folders) and file.endswith(".py")

    def on_call(frame, event, value):
        # Most calls are a library's, so they leave first. At exit, Python closes unused generators.
        if package not in (code := frame.f_code).co_filename or sys.is_finalizing():
            return
        if not is_in(code.co_filename, package):
            return
        while (frame := frame.f_back) and not is_in(frame.f_code.co_filename, package, scripts):
            pass
        caller = frame and (frame.f_code.co_filename, frame.f_lineno)
        call = caller, (code.co_filename, code.co_firstlineno)
        if call not in seen and logger.handlers:
            seen.add(call)
            # At once, since a forked worker ends without a word.
            with Path(logger.handlers[0].baseFilename).with_suffix(".trace").open("a") as lines:
                lines.write(json.dumps(call) + "\n")

    # What runs during an import only defines things.
    _bootstrap._find_and_load = untraced(_bootstrap._find_and_load)
    # A PDF is slow to trace, and its figure is also drawn as SVG.
    if pdf := sys.modules.get("matplotlib.backends.backend_pdf"):
        pdf.FigureCanvasPdf.print_pdf = untraced(pdf.FigureCanvasPdf.print_pdf)
    threading.settrace(on_call)
    sys.settrace(on_call)


def install_hooks(command, group):
    """Switch on the hooks that the environment asks for. A fault's signal goes to `group`."""
    if "FAULT" in os.environ:
        strike_at(group, *os.environ["FAULT"].split())
    if "TRACE" in os.environ and is_job(command):
        package = next(folder for folder in Path(command[0]).parents if folder.name == "ordrum")
        trace(f"{package}{os.sep}", command[1])


def is_job(command):
    return any(program.endswith("study/launch.py") for program in command[:1])


def is_snakemake(command):
    start = [word.rpartition("/")[2] for word in command[:2]]
    return start in (["-m", "snakemake"], ["-m", "ordrum.cli.start"], ["ordrum", "run"])


def hand_over(command, address):
    """Let the server run this process's command, and end as that does."""
    # The fork is in the same process group, and answers Ctrl-C.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"."], [0, 1, 2])
        request = [command, os.getpgrp(), str(Path.cwd()), dict(os.environ), sys.path]
        server.sendall(json.dumps(request).encode())
        server.shutdown(socket.SHUT_WR)
        status = int(server.recv(16) or 1)
    if status < 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


COMMAND = [word for word in sys.orig_argv[1:] if word != "-P"]
# Forks order their sets alike. A traced study, which other runs go on from, is therefore planned
# by a new process: a stamp that depended on that order would make its jobs due.
MAY_BE_FORKED = is_job(COMMAND) or (is_snakemake(COMMAND) and "TRACE" not in os.environ)
if os.environ.get("WARM_SOCKET") and MAY_BE_FORKED:
    hand_over(COMMAND, os.environ["WARM_SOCKET"])
else:
    install_hooks(COMMAND, group=0)
