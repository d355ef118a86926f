import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys
from ordrum.jit import Kernel

@Kernel
def double(number):
    return 2 * number

print(double(21), double(0.25), "numba.np.linalg" in sys.modules)
"""


def test_only_the_first_run_loads_the_compiler_and_says_so_once(tmp_path):
    """The second run is of a copy, as after a new installation."""
    scripts = [tmp_path / folder / "script.py" for folder in ("first", "copy")]
    for date, script in enumerate(scripts):
        script.parent.mkdir()
        script.write_text(SCRIPT, encoding="utf-8")
        os.utime(script, (date, date))
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    runs = [
        subprocess.run([sys.executable, script], env=variables, capture_output=True, text=True)
        for script in scripts
    ]
    assert [run.stdout for run in runs] == ["42 0.5 True\n", "42 0.5 False\n"]
    assert [run.stderr.count("Compiling") for run in runs] == [1, 0]


NO_HOME = """
import os, pwd
del os.environ["HOME"]
pwd.getpwuid = {}.__getitem__
"""
OVER_QUOTA = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
"""


@pytest.mark.parametrize(
    ("home", "prelude"), [("script.py", ""), (".", NO_HOME), (".", OVER_QUOTA)], ids=range(3)
)
def test_kernels_run_where_the_home_cannot_keep_them(tmp_path, home, prelude):
    """A file stands in for a read-only folder, in which root could write."""
    script = tmp_path / "script.py"
    script.write_text(prelude + SCRIPT, encoding="utf-8")
    variables = {k: v for k, v in os.environ.items() if "CACHE" not in k}
    variables["HOME"] = str(tmp_path / home)
    run = subprocess.run([sys.executable, script], env=variables, capture_output=True, text=True)
    assert run.stdout == "42 0.5 True\n", run.stderr
    assert run.stderr.count("Set XDG_CACHE_HOME") == 1
    assert not list(tmp_path.rglob("*.nb[ic]"))
