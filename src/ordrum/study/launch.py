"""Starts a job: `python -P launch.py SCRIPTS THREADS`, with its description on standard input.

A conda environment has the dependencies but not ordrum. So the package is loaded from here,
without the site-packages that it may lie in.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if __name__ == "__main__":
    spec = spec_from_file_location("ordrum", Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules["ordrum"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["ordrum"])

    from ordrum.system import set_up_process

    set_up_process()
    from ordrum.study.job import run

    run(Path(sys.argv[1]), int(sys.argv[2]), sys.stdin.read())
