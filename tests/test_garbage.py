import subprocess
import sys

import pytest


def test_a_process_that_loaded_triton_ends_without_a_word():
    pytest.importorskip("triton")
    script = "from ordrum.system import set_up_process; set_up_process(); import triton"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
