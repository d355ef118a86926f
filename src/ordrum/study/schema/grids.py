"""Expanding each model with a `grid` into named models, and checking what `tune` would try."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ordrum.errors import nearest
from ordrum.evaluate.effects import Factor
from ordrum.settings import Mistake, Name, explain
from ordrum.study.schema.models import SearchRange, StudyModel, combinations, spelled
from ordrum.study.schema.study import Study
from ordrum.training.search import OptunaSpace
from ordrum.training.spec import BY_GRAPH

_NOT_IN_A_GRID = ("grid", "grid_name")
TUNABLE = (
    "architecture", "batch_size", "dim", "encoder_weight", "epochs", "export", "join", "lambda0",
    "lambda1", "learning_rate", "loss", "mix_ngrams", "negatives", "noise_exponent", "remove_top",
    "subsample", "tie_contexts", "window",
)  # fmt: skip
"""The keys that `tune` can vary, besides graphs' weights. The others choose a job's files."""


def expand_grids(study: Study) -> tuple[Study, list[Mistake]]:
    """Replace each model that has a `grid` by the grid's models, and list their mistakes."""
    models: dict[str, StudyModel] = {}
    mistakes: list[Mistake] = []
    from_grids = []
    for name, model in study.models.items():
        part = "grid"
        try:
            for full_name, expanded in _expanded(name, model):
                if full_name in models:
                    raise ValueError(f"two models would be called {full_name!r}.")
                models[full_name] = expanded
                if model.grid:
                    from_grids.append(full_name)
                part = "tune"
                _check_tuning(expanded)
                part = "grid"
        except ValidationError as error:
            for details in error.errors():
                key, cause = explain(details, StudyModel)
                mistakes.append((f"models.{name}.{part}.{key}".rstrip("."), cause))
        except ValueError as error:
            mistakes.append((f"models.{name}.{part}", str(error)))
    study = study.model_copy(update={"models": models})
    study._from_grids = from_grids
    return study, mistakes


def grid_factors(study: Study) -> list[Factor]:
    """List the settings in which models from grids differ alone, each value against the first.

    The two models of a pair can come from two grids. A key that one leaves out is its first value.
    """
    stated = {name: _flat(study.models[name]) for name in study._from_grids}
    pairs: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for key in sorted({key for values in stated.values() for key in values}):
        twins: dict[str, dict[str, str]] = defaultdict(dict)
        # A model without subwords can't state `buckets`.
        own = {key, "buckets"} if key == "subwords" else {key}
        for name, values in stated.items():
            others = json.dumps({k: v for k, v in values.items() if k not in own}, sort_keys=True)
            twins[others][f"{key}={spelled(values[key])}" if key in values else f"no {key}"] = name
        for by_level in twins.values():
            (reference, first), *levels = sorted(by_level.items(), key=lambda at: "=" in at[0])
            for level, name in levels:
                pairs[level, reference].append((name, first))
    return [Factor(*levels, models) for levels, models in pairs.items()]


def _flat(model: StudyModel) -> dict[str, Any]:
    """Return the keys that shape a model, with a section's own as in a grid: `mix.synonym`."""
    flat: dict[str, Any] = {}
    stated = model.model_dump(mode="json", exclude_unset=True, exclude={"corpora", "threads"})
    for key, value in stated.items():
        inner = {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else None
        flat |= {key: value} if inner is None else inner
    return flat


def _expanded(name: str, model: StudyModel) -> Iterator[tuple[str, StudyModel]]:
    if not model.grid:
        yield name, model
        return
    _refuse_fixed(model, model.grid)
    options = {
        key: list(values.items())
        if isinstance(values, dict)
        else [(spelled(value), value) for value in values]
        for key, values in model.grid.items()
    }
    for chosen in combinations(options):
        full_name = model.grid_name or name
        for key, (label, _) in chosen.items():
            if model.grid_name:
                full_name = full_name.replace(f"{{{key}}}", label)
            else:
                full_name += f".{label}" if isinstance(model.grid[key], dict) else f".{key}={label}"
        values = {key: value for key, (_, value) in chosen.items()}
        yield TypeAdapter(Name).validate_python(full_name), varied(model, values)


def _check_tuning(model: StudyModel) -> None:
    if not model.tune:
        return
    options: dict[str, Any] = model.tune.grid or model.tune.search
    _refuse_fixed(model, options)
    known = [*TUNABLE, *(f"{key}.{g}" for key in BY_GRAPH for g in model.graphs_in(None))]
    for key in sorted(options.keys() - set(known)):
        raise ValueError(f"{key!r} can't be tuned. {nearest(key, known)}")
    ends = {k: [v.low, v.high] if isinstance(v, SearchRange) else v for k, v in options.items()}
    if model.tune.grid:
        tried = combinations(ends)
    else:
        # Every pair of values, since no rule about a model involves more than two tunable ones.
        singles = [{key: value} for key, values in ends.items() for value in values]
        tried = [one | other for one in singles for other in singles]
    for values in tried:
        varied(model, values)


def _refuse_fixed(model: StudyModel, options: dict[str, Any]) -> None:
    stated = model.model_dump(exclude_unset=True)
    for key in options:
        section, _, inner = key.partition(".")
        if section in _NOT_IN_A_GRID:
            raise ValueError(f"`{key}` can't be varied.")
        if inner in (stated.get(section) or ()) if inner else key in stated:
            raise ValueError(f"`{key}` has a value of its own too. Remove one of the two.")


def varied(model: StudyModel, values: dict[str, Any]) -> StudyModel:
    """Copy a model with some keys changed, and check it. `strengths.synonym` sets one graph's."""
    stated = model.model_dump(exclude_unset=True, exclude=set(_NOT_IN_A_GRID))
    for key, value in values.items():
        section, _, inner = key.partition(".")
        above = stated.get(section)
        stated[section] = (
            {**(above if isinstance(above, dict) else {}), inner: value} if inner else value
        )
    return StudyModel.model_validate(stated)


def grid_points(model: StudyModel) -> dict[str, dict[str, Any]]:
    """List the values of each trial in a tuning grid, by a name that outlasts edits to the grid."""
    assert model.tune
    points = sorted(json.dumps(_checked(model, v)) for v in combinations(model.tune.grid))
    return {hashlib.sha256(point.encode()).hexdigest()[:12]: json.loads(point) for point in points}


def search_space(model: StudyModel) -> OptunaSpace:
    assert model.tune
    space: dict[str, Any] = {}
    for key, values in extreme_values(model).items():
        options = model.tune.search[key]
        is_range = isinstance(options, SearchRange)
        space[key] = dict(options) | {"integer": isinstance(values[0], int)} if is_range else values
    return OptunaSpace(space, model.tune.trials)


def extreme_values(model: StudyModel) -> dict[str, list[Any]]:
    """List each tuned setting's values, or the two ends of its range."""
    options: dict[str, Any] = (model.tune.grid or model.tune.search) if model.tune else {}
    ends = {
        k: [v.low, v.high] if isinstance(v, SearchRange) else v for k, v in sorted(options.items())
    }
    first = {key: values[0] for key, values in ends.items()}
    return {k: [_checked(model, first | {k: v})[k] for v in values] for k, values in ends.items()}


def _checked(model: StudyModel, values: dict[str, Any]) -> dict[str, Any]:
    """Convert tuned values as the model's fields read them: 1 and "1e0" both become 1.0."""
    settings = varied(model, values)
    graphs = {f"{k}.{g}": value for k in BY_GRAPH for g, value in getattr(settings, k).items()}
    known = dict(settings) | graphs
    return {key: known[key] for key in values}
