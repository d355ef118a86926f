"""The records of a dump: what it consists of, and what was fetched of it for a corpus."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from ordrum.errors import UserError
from ordrum.io.files import read_json, write_json

FILE_NAME = r"\w[\w.-]*\.bz2"
DumpLayout = Literal["legacy", "export"]
DumpFileName = Annotated[str, Field(pattern=f"^{FILE_NAME}$")]


class _Record(BaseModel):
    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate(read_json(path))
        except ValidationError:
            raise UserError(f"{path}: the file is damaged. Delete it.") from None

    def write(self, path: Path) -> None:
        write_json(path, self.model_dump())


class DumpFile(BaseModel):
    name: DumpFileName
    algorithm: Literal["sha256", "sha1"]
    digest: str
    size: int | None = None


class Dump(_Record):
    """A finished dump. Its files are in the order of their pages."""

    wiki: str
    date: str
    layout: DumpLayout
    files: list[DumpFile] = Field(min_length=1)

    def described(self, read: Iterable[Path]) -> dict[str, Any]:
        """Describe the dump for a corpus's statistics, with only the files that were read."""
        names = {path.name for path in read}
        files = [file.model_dump() for file in self.files if file.name in names]
        return {**self.model_dump(), "files": files}


class Fetched(_Record):
    """The record of what was fetched of a dump: whole files, and the `beginning` of the next."""

    dump: Dump
    whole: list[DumpFileName]
    beginning: DumpFileName | None = None

    def paths(self, downloads: Path, folder: Path) -> list[Path]:
        paths = [downloads / name for name in self.whole]
        paths += [folder / self.beginning] if self.beginning else []
        for path in paths:
            if not path.is_file():
                raise UserError(
                    f"{path}: the download is gone. Fetch it with `--forcerun wikipedia_fetch`."
                )
        return paths
