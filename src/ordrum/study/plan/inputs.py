"""The files that come from outside the workflow: the user's own, and downloads."""

from collections.abc import Iterable
from pathlib import Path

from snakemake.io import ancient

from ordrum.study.plan.contents import content_digest
from ordrum.study.plan.layout import Layout
from ordrum.study.schema.paths import DEMO_INPUTS
from ordrum.study.schema.study import Study


class Inputs:
    """A user's file is judged by its content alone: `declared` hides its date from Snakemake,
    and a rule that reads it takes `digest` as a param."""

    def __init__(self, study: Study, layout: Layout) -> None:
        self._study, self._layout = study, layout

    def sources(self, names: Iterable[str]) -> list[Path]:
        return [
            Path(
                self._study.sources.get(name) or self._layout.source.format(source=name)
            ).expanduser()
            for name in names
        ]

    def declared(self, files: Iterable[Path]) -> list[str]:
        return [ancient(_no_option(file)) if self._is_own(file) else str(file) for file in files]

    def digest(self, files: Iterable[Path]) -> str:
        return content_digest(filter(self._is_own, files), self._layout.digest_notes)

    def _is_own(self, file: Path) -> bool:
        downloaded = file.parent == Path(self._layout.source).parent
        return not downloaded and not (self._study.demo and file in DEMO_INPUTS)


def _no_option(file: Path) -> str:
    """A name that starts with a hyphen must not read as an option."""
    return str(file.absolute() if str(file).startswith("-") else file)
