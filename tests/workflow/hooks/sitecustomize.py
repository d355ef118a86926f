"""Every Python process of a test's run loads this. Variables in the environment switch it on.

FAULT="KIND EVENT PATH" strikes when the audit event EVENT names PATH.
TRACE makes each job list, beside its log, the files of ordrum whose functions it ran.
"""

import atexit
import logging
import os
import resource
import signal
import sys
import threading
import time
from pathlib import Path


def strike_at(fault, moment, path):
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
            os.killpg(0, getattr(signal, fault))
            time.sleep(60)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(strike)


def trace(package):
    ran = set()

    def on_call(frame, *_):
        file = frame.f_code.co_filename
        if file.startswith(package) and file not in ran:
            while frame and "importlib._bootstrap" not in frame.f_code.co_filename:
                frame = frame.f_back
            # What runs during an import only defines things.
            if not frame:
                ran.add(file)

    @atexit.register
    def write():
        log = Path(logging.getLogger("ordrum").handlers[0].baseFilename)
        names = {os.path.relpath(file, package) for file in ran} - {"__init__.py"}
        log.with_suffix(".trace").write_text("\n".join(names - {"study/launch.py"}))

    threading.settrace(on_call)
    sys.settrace(on_call)


if "FAULT" in os.environ:
    strike_at(*os.environ["FAULT"].split())
if "TRACE" in os.environ and (launcher := "".join(sys.orig_argv[2:3])).endswith("launch.py"):
    trace(str(Path(launcher).parents[1]) + os.sep)
