"""The time and memory that the report gives for a job."""

import subprocess
import sys

from ordrum.study.report.costs import _read_benchmark

HOLD = "import time; held = b'x' * 100_000_000; time.sleep(2)"
SNAKEFILE = f"""
held = b"x" * 400_000_000

rule children:
    benchmark: "children.tsv"
    shell: '''for child in 1 2; do {sys.executable} -c "{HOLD}" & done; wait'''
"""


def test_children_that_run_together_count_together_and_snakemake_does_not(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    subprocess.run([sys.executable, "-m", "snakemake", "-c1"], cwd=tmp_path, check=True)
    cost = _read_benchmark(tmp_path / "children.tsv")
    assert 200 < cost["peak_memory_mb"] < 320
    assert cost["seconds"] > 2


def test_the_memory_of_the_process_that_starts_a_training_does_not_count():
    held = b"x" * 200_000_000
    measure = "from ordrum.system import peak_memory_mb; print(peak_memory_mb())"
    assert float(subprocess.check_output([sys.executable, "-c", measure])) < len(held) / 2e6
