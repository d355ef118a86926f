import os
import sys

import pytest

from ordrum import UserError, system
from ordrum.cli.start import completed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="cgroups are Linux's")

V1 = "4:cpu,cpuacct:/docker/1f\n3:cpuset:/\n0::/\n"
QUOTA, PERIOD = "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"


@pytest.mark.parametrize(
    ("own", "files", "cores"),
    [
        ("0::/\n", {"cpu.max": "200000 100000\n"}, 2),
        ("0::/\n", {"cpu.max": "250000 100000\n"}, 3),
        ("0::/\n", {"cpu.max": "10000 100000\n"}, 1),
        ("0::/\n", {"cpu.max": "9900000 100000\n"}, 64),
        ("0::/\n", {"cpu.max": "max 100000\n"}, 64),
        ("0::/a/b:c\n", {"a/cpu.max": "40000 10000\n", "a/b:c/cpu.max": "max 100000\n"}, 4),
        ("0::/a\n", {"other/cpu.max": "100000 100000\n"}, 64),
        (V1, {QUOTA: "150000\n", PERIOD: "50000\n"}, 3),
        (V1, {QUOTA: "-1\n", PERIOD: "100000\n"}, 64),
        (None, {}, 64),
    ],
)
def test_the_default_threads_keep_within_a_cpu_quota(own, files, cores, tmp_path, monkeypatch):
    for name, content in (files | ({"own": own} if own else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(system, "OWN_CGROUPS", tmp_path / "own", raising=False)
    monkeypatch.setattr(system, "CGROUP_ROOT", tmp_path, raising=False)
    assert system.thread_count(None) == cores
    assert completed([])[:2] == ["--cores", str(cores)]


@pytest.mark.parametrize("threads", [0, 1.5, "2", 1025])
def test_threads_that_a_model_would_refuse_are_refused_at_once(threads):
    with pytest.raises(UserError, match="threads: give a whole number"):
        system.thread_count(threads)
