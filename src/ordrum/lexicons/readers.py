"""Each lexicon's reader, by the name that a study uses."""

from collections.abc import Callable, Iterator
from pathlib import Path

from ordrum.lexicons.entry import Entry
from ordrum.lexicons.folkets import read_folkets
from ordrum.lexicons.saol import read_saol_open
from ordrum.lexicons.synlex import read_synlex

READERS: dict[str, Callable[[Path], Iterator[Entry]]] = {
    "saol": read_saol_open,
    "folkets": read_folkets,
    "synlex": read_synlex,
}
