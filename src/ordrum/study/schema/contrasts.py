"""The `contrasts` section of a study: a contrast's keys, and those that only a study has."""

from pydantic import Field

from ordrum.contrasts.settings import ContrastSettings
from ordrum.contrasts.tied_settings import SliceModel
from ordrum.settings.fields import Integer, Name


class StudyContrast(ContrastSettings):
    """Which words are used differently between periods or groups. It is run once, with the lowest
    of the study's `seeds`."""

    corpus: Name | None = None
    """The corpus to slice. It can be left out if the study has only one."""
    threads: Integer = Field(1, ge=1)
    """With one thread, the same seed gives the same bytes on one kind of processor."""
    slice_vectors: SliceModel | None = None
    """Also train vectors for each slice, which the tests don't need. `{}` takes the defaults."""

    def shared_keys(self) -> ContrastSettings:
        """Those that a call from Python has too."""
        return ContrastSettings(**self.model_dump(include=set(ContrastSettings.model_fields)))
