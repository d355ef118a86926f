"""Pydantic's errors in a user's words."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ordrum.errors import UserError
from ordrum.settings.spelling import nearest

Mistake = tuple[str, str]
"""The key, and the cause."""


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
"""Each with gensim's and fastText's names for it."""
_EXAMPLES = {
    "architecture": "`cbow` or `skipgram`",
    "loss": "`negative-sampling` or `hierarchical-softmax`",
    "subwords": "the shortest and longest n-gram, such as [3, 6]",
}


def checked(section: type[S], values: Mapping[str, Any]) -> S:
    """The keys of a call as `section` reads them, or an error with each mistake."""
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
        case "missing" | "tuple_type" if "subwords" in place:
            return key.rstrip(".01"), f"give {_EXAMPLES['subwords']}, or none."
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
