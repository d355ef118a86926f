"""What all settings share: their kinds of value, and their errors in a user's words."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from ordrum.errors import UserError, nearest

NAME_PATTERN = r"\w[\w.+=-]*"
LONGEST_NAME = 100
Count = Annotated[int, Field(ge=1)]

Mistake = tuple[str, str]
"""A mistake in a setting: its key, and the cause."""

S = TypeVar("S", bound=BaseModel)

OUR_NAMES = {
    "dim": ("vector_size", "size"),
    "architecture": ("sg", "model"),
    "threads": ("workers", "thread"),
    "epochs": ("iter", "epoch"),
    "negatives": ("negative", "neg"),
    "subsample": ("sample", "t"),
    "learning_rate": ("alpha", "lr"),
    "window": ("ws",),
    "loss": ("hs",),
    "noise_exponent": ("ns_exponent",),
    "subwords": ("min_n", "max_n", "minn", "maxn"),
    "buckets": ("bucket",),
    "min_count": ("minCount",),
    "start": ("pretrainedVectors",),
}
"""Our keys, each with the names that gensim and fastText have for it."""
_EXAMPLES = {
    "architecture": "`cbow` or `skipgram`",
    "loss": "`negative-sampling` or `hierarchical-softmax`",
    "subwords": "the shortest and longest n-gram, such as [3, 6]",
}


class Section(BaseModel):
    """A group of checked keys. A field's docstring is its description in the schema."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    def own_files(self) -> Iterable[tuple[str, str | Path]]:
        """List the files that must exist, by key. A Path is one file, and a str may be a
        pattern."""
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
    """Convert to int NumPy's integers, and the strings that Snakemake makes of `seeds=[1,2]`."""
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
    """Refuse an empty path. Pydantic's own check also refuses a file name that is not UTF-8."""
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


def checked(section: type[S], values: Mapping[str, Any]) -> S:
    """Validate a call's keys as `section`, or raise a UserError that lists each mistake."""
    try:
        return section.model_validate(values)
    except ValidationError as error:
        mistakes = (explain(details, section) for details in error.errors())
        lines = dict.fromkeys(f"{key}: {cause}" if key else cause for key, cause in mistakes)
        raise UserError("\n".join(lines)) from None


def unknown_key(key: object, valid: Collection[str]) -> str:
    for ours, theirs in OUR_NAMES.items():
        if key in theirs and ours in valid:
            values = f", which takes {_EXAMPLES[ours]}" if ours in _EXAMPLES else ""
            return f"this is gensim's or fastText's name. ordrum's is `{ours}`{values}."
    return f"unknown key. {nearest(key, valid)}"


def explain(error: ErrorDetails, section: type[BaseModel]) -> Mistake:
    # Pydantic also names the branch of a union that it tried, such as `list[any]`.
    place = [part for part in error["loc"] if "[" not in str(part)]
    key, given = ".".join(map(str, place)), error["input"]
    match error["type"]:
        case "extra_forbidden":
            return key, unknown_key(place[-1], _keys_at(section, place[:-1]))
        case "missing":
            return key, "this is required."
        case "literal_error":
            valid = error["ctx"]["expected"].split("'")[1::2]
            return key, f"unknown value {given!r}. {nearest(given, valid)}"
        case "value_error":
            return key, str(error["ctx"]["error"])
        case "model_type" | "dict_type":
            return key, f"give keys and values, or {{}} for none, not {given!r}."
        case "string_type" if isinstance(given, int | float):
            reader = "YAML reads this" if isinstance(given, bool) else "this is read"
            return key, f"{reader} as {given!r}. Put it in quotes."
        case "too_short":
            return key, f"give at least {error['ctx']['min_length']}, not {given!r}."
    return key, f"{error['msg'].replace('Input should', 'this should')}, not {given!r}."


def _keys_at(kind: Any, place: Sequence[str | int]) -> list[str]:
    for part in place:
        if get_origin(kind) is not None:
            kind = get_args(kind)[-1]
        elif part in kind.model_fields:
            kind = kind.model_fields[part].annotation
        if get_origin(kind) not in (dict, list):
            kind = next(filter(_is_section, get_args(kind)), kind)
    return list(kind.model_fields) if _is_section(kind) else []


def _is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)
