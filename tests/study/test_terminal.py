"""The quiet terminal, given Snakemake's events one by one."""

import logging
import os

import pytest
from snakemake_interface_logger_plugins.common import LogEvent

from ordrum.study.terminal import QuietTerminal


@pytest.mark.parametrize(("age", "shown"), [(60, ""), (-1, "[job] Words were dropped.\n")])
def test_a_local_jobs_log_is_shown_only_if_this_run_wrote_it(tmp_path, capsys, age, shown):
    log = tmp_path / "job.log"
    log.write_text("Note: Words were dropped.\n")
    fields = {"event": LogEvent.JOB_INFO, "jobid": 1, "log": [str(log)], "local": True}
    started = logging.makeLogRecord(fields)
    os.utime(log, (started.created - age,) * 2)

    terminal = QuietTerminal(None, None)
    terminal.handle(started)
    terminal.handle(logging.makeLogRecord({"event": LogEvent.JOB_FINISHED, "job_id": 1}))
    terminal.close()
    assert capsys.readouterr().err == shown
