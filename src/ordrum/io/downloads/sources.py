"""The third-party files that ordrum knows: address, checksum, licence and credit."""

import csv
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ordrum.errors import UserError

Algorithm = Literal["sha256", "sha1", "md5"]
HEX_DIGITS = {"sha256": 64, "sha1": 40, "md5": 32}

TABLE = Path(__file__).with_name("sources.tsv")


@dataclass(frozen=True)
class Checksum:
    algorithm: Algorithm
    digest: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "digest", self.digest.lower())
        digits = HEX_DIGITS.get(self.algorithm)
        if digits is None or not re.fullmatch(f"[0-9a-f]{{{digits}}}", self.digest):
            raise UserError(f"{self} is no sha256, sha1 or md5 checksum.")

    def __str__(self) -> str:
        return f"{self.algorithm} {self.digest}"


def digests(path: Path, checksum: Checksum | None) -> dict[str, str]:
    """Compute a file's sha256 and its digest in the algorithm of `checksum`, in one pass."""
    algorithms = ["sha256", checksum.algorithm] if checksum else ["sha256"]
    hashes = {name: hashlib.new(name, usedforsecurity=False) for name in algorithms}
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            for running in hashes.values():
                running.update(block)
    return {name: running.hexdigest() for name, running in hashes.items()}


@dataclass(frozen=True)
class Source:
    """A file to download. Unless it is `immutable`, `sha256` is only that of the version tested.

    It is empty if no version that the address serves has been tested.
    """

    file: str
    url: str
    immutable: bool
    sha256: str
    licence: str
    credit: str
    fallbacks: tuple[str, ...] = ()
    """Addresses to try in turn if `url` fails. They may have another version."""

    def register(self) -> None:
        """Add an extension's download to the table."""
        if SOURCES.setdefault(self.file, self) != self:
            raise UserError(f"There is already another download called {self.file!r}.")


def _read_table() -> dict[str, Source]:
    with TABLE.open(encoding="utf-8", newline="") as stream:
        return {
            row["file"]: Source(
                file=row["file"],
                url=row["url"],
                immutable={"yes": True, "no": False}[row["immutable"]],
                sha256=row["sha256"],
                licence=row["licence"],
                credit=row["credit"],
                fallbacks=tuple(row["fallbacks"].split()),
            )
            for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        }


SOURCES: dict[str, Source] = _read_table()
