"""Starts Snakemake on this installation's workflow: `python -m ordrum.cli.start ARGUMENTS`."""

import getpass
import os
import sys
import threading
from argparse import ArgumentError, Namespace
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path
from snakemake.cli import get_argument_parser, main
from snakemake.exceptions import CliException, WorkflowError

from ordrum.cli.home import HOME
from ordrum.errors import UserError
from ordrum.study.plan.rules import Workflow
from ordrum.study.schema.load import check_syntax
from ordrum.system import QUIET, missing, require, set_up_process, usable_cores

_STUDY_SUFFIXES = (".yaml", ".yml")
_SLURM_PLUGIN = "snakemake_executor_plugin_slurm"
_ASK_FOR_OUTPUT = (
    *("dryrun", "verbose", "quiet", "printshellcmds", "debug_dag", "logger", "lint", "report"),
    *("unlock", "touch", "dag", "rulegraph", "filegraph", "d3dag", "summary", "detailed_summary"),
    *("list_rules", "list_target_rules", "list_changes", "list_untracked", "list_conda_envs"),
    *("conda_create_envs_only", "delete_all_output", "delete_temp_output", "cleanup_metadata"),
)
"""The options with which the terminal shows Snakemake's own output in place of ours."""


def start(arguments: list[str], usual_study: str | None = None) -> None:
    """Run Snakemake and exit. `usual_study` is run if it exists and no other study is named."""
    _complete_environment()
    try:
        arguments = completed(arguments, usual_study)
    except (UserError, CliException, WorkflowError, ValueError) as error:
        sys.exit(str(error))
    given, default = _parsed(arguments)[0], get_argument_parser().get_default
    if any(vars(given).get(option) != default(option) for option in _ASK_FOR_OUTPUT):
        return main(arguments)
    # The terminal reads the jobs' logs, so they keep their lines and bars to themselves.
    os.environ[QUIET] = "1"
    try:
        return main(["--logger", "ordrum", *arguments])
    except SystemExit as end:
        if not end.code and Workflow.latest:
            targets = given.targets or ["all"]
            is_partial = "all" not in targets or bool(given.until or given.omit_from)
            print(*Workflow.latest.closing_lines(is_partial), sep="\n")
        raise
    finally:
        # Otherwise the process waits a second for the timers of Snakemake's scheduler.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()


def _complete_environment() -> None:
    """Give Snakemake a user name, a home and a writable cache, where a container has none."""
    try:
        getpass.getuser()
    except (KeyError, OSError):
        os.environ["USER"] = "unknown"
    try:
        Path.home()
    except RuntimeError:
        os.environ["HOME"] = str(Path(".snakemake/home").resolve())
    with suppress(OSError, RuntimeError):
        if os.access(user_cache_path("snakemake", ensure_exists=True), os.W_OK):
            return
    os.environ["XDG_CACHE_HOME"] = str(Path(".snakemake/cache").resolve())


def completed(arguments: list[str], usual_study: str | None = None) -> list[str]:
    """Add the study, the cores and the Snakefile to a user's arguments.

    Ours come first, so that the user's win and a target isn't read as a study.
    """
    given, others = _parsed(arguments)
    if given.profile not in (None, ["none"]) and missing([_SLURM_PLUGIN]):
        _parsed(arguments, given.profile)
    ours, studies = [], given.configfile
    if not studies:
        # Snakemake would take a study file for a target, and find nothing to do.
        named = [a for a in (*given.targets, *others) if a.lower().endswith(_STUDY_SUFFIXES)]
        arguments = [a for a in arguments if a not in named]
        studies = named or ([usual_study] if usual_study and Path(usual_study).is_file() else [])
        ours = ["--configfile", *studies] if studies else []
    if not studies and not given.config:
        print("No study file was given, so this is the demo.", file=sys.stderr)
    # Snakemake reads these before the Snakefile can, and then names neither file nor line.
    for study in studies:
        check_syntax(Path(study))
    # This machine's cores must not limit the threads of a job on a cluster.
    if not (given.cores or given.jobs or given.profile or given.executor):
        ours += ["--cores", str(usable_cores())]
    return [*ours, "--snakefile", str(HOME / "Snakefile"), *arguments]


def _parsed(arguments: list[str], profiles: list[str] | None = None) -> tuple[Namespace, list[str]]:
    """Parse arguments as Snakemake will, but name the remedy if they ask for Slurm in vain."""
    parser = get_argument_parser(profiles)
    parser.exit_on_error = False
    try:
        return parser.parse_known_args(arguments)
    except ArgumentError as error:
        if "--executor" in str(error) and "'slurm'" in str(error):
            require("A run on Slurm", _SLURM_PLUGIN)
        return parser.error(str(error))


if __name__ == "__main__":
    set_up_process()
    start(sys.argv[1:])
