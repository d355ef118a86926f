"""The `report` section of a study."""

from typing import Annotated

from pydantic import Field, StringConstraints

from ordrum.settings.fields import Section

MAX_QUERIES = 20

Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
AnalogyQuery = Annotated[list[Word], Field(min_length=3, max_length=3)]


class ReportSettings(Section):
    """The words that the report looks up. A change here trains and scores nothing again."""

    words: Annotated[list[Word], Field(max_length=MAX_QUERIES)] | None = None
    """Up to 20 words whose neighbours are shown. Left out, six everyday words for Swedish and
    English, and otherwise six words of falling frequency. `[]` shows none."""
    analogies: Annotated[list[AnalogyQuery], Field(max_length=MAX_QUERIES)] | None = None
    """Up to 20 questions `[a, b, c]`: a is to b as c is to what? Left out, three for Swedish and
    English. `[]` shows none."""
