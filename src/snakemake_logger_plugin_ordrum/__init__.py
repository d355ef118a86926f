"""`snakemake --logger ordrum`. Snakemake finds a plug-in by the name of its package."""

from ordrum.study.terminal import QuietTerminal as LogHandler

__all__ = ["LogHandler"]
