"""The kinds of value that settings share."""

import re
import unicodedata
from collections.abc import Iterable
from numbers import Integral
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

NAME_PATTERN = r"\w[\w.+=-]*"
LONGEST_NAME = 100


class Section(BaseModel):
    """A group of checked keys. A field's docstring is its description in the schema."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    def own_files(self) -> Iterable[tuple[str, str | Path]]:
        """What must exist, by key: a Path is one file, a str a file, folder or glob pattern."""
        return []


def _safe_folder_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    if re.fullmatch(NAME_PATTERN, name) and len(name) <= LONGEST_NAME:
        return name
    nearest = re.sub(r"[^\w.+=-]+", "-", name).strip(".+=-")[:LONGEST_NAME] or "name"
    raise ValueError(
        f"{name!r} is no safe folder name: use at most {LONGEST_NAME} letters, digits and "
        f"_ . + = -, with a letter or digit first. Did you mean {nearest!r}?"
    )


def _digits_as_number(value: Any) -> Any:
    """An int, also of NumPy's, and of the strings that Snakemake makes of `seeds=[1,2]`."""
    is_digits = isinstance(value, str) and value.removeprefix("-").isdecimal()
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    return int(value) if is_digits or is_whole else value


def _no_yes_or_no(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("give a number, not yes or no.")
    return value


def _listed(value: Any) -> Any:
    values = [value] if isinstance(value, str | PathLike) else value
    if isinstance(values, list | tuple):
        return [fspath(each) if isinstance(each, PathLike) else each for each in values]
    return values


def _not_empty(path: str) -> str:
    """Pydantic's own check refuses a file name that is not UTF-8."""
    if not path:
        raise ValueError("give a path, not ''.")
    return path


def _path_or_address(file: str) -> str:
    scheme, is_url, _ = file.partition("://")
    if is_url and scheme.lower() not in ("http", "https"):
        raise ValueError(f"give a path, or an http or https URL, not {scheme}://.")
    return file


FileName = Annotated[str, AfterValidator(_not_empty)]
Patterns = Annotated[
    list[FileName],
    BeforeValidator(_listed, json_schema_input_type=str | list[str]),
]
PathOrUrl = Annotated[FileName, AfterValidator(_path_or_address)]
Name = Annotated[str, AfterValidator(_safe_folder_name)]
Seed = Annotated[int, Field(ge=0, lt=2**31, strict=True), BeforeValidator(_digits_as_number)]
Integer = Annotated[int, BeforeValidator(_no_yes_or_no)]
Number = Annotated[float, BeforeValidator(_no_yes_or_no)]
Count = Annotated[int, Field(ge=1)]
