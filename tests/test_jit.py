import os
import subprocess
import sys

SCRIPT = """
import sys
from ordrum.jit import Kernel

@Kernel
def double(number):
    return 2 * number

print(double(21), double(0.25), "numba.np.linalg" in sys.modules)
"""


def test_only_the_first_run_loads_the_compiler_and_says_so_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT, encoding="utf-8")
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    runs = [
        subprocess.run([sys.executable, script], env=variables, capture_output=True, text=True)
        for _ in range(2)
    ]
    assert [run.stdout for run in runs] == ["42 0.5 True\n", "42 0.5 False\n"]
    assert [run.stderr.count("Compiling") for run in runs] == [1, 0]
