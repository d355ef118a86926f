"""Pydantic's errors in a user's words."""

from collections.abc import Sequence
from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from ordrum.settings.spelling import nearest

Mistake = tuple[str, str]
"""The key, and the cause."""


def explain(error: ErrorDetails, section: type[BaseModel]) -> Mistake:
    # Pydantic also names the branch of a union that it tried, such as `list[any]`.
    place = [part for part in error["loc"] if "[" not in str(part)]
    key, given = ".".join(map(str, place)), error["input"]
    match error["type"]:
        case "extra_forbidden":
            return key, f"unknown key. {nearest(place[-1], _keys_at(section, place[:-1]))}"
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
            return key, f"YAML reads this as {given!r}. Put it in quotes."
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
