"""Generates config/README.md from the study's schema: `python -m ordrum.study.manual`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ordrum.analysis.contrasts.settings import SliceModel
from ordrum.study.schema.study import Study
from ordrum.training.checks import ModelSettings

Schema = dict[str, Any]

_INTRODUCTION = """# The study file

A study is one YAML file. Give it as `./run --configfile study.yaml`, or `ordrum run study.yaml`.
[template.yaml](template.yaml) is a commented start, [studies/](studies) has the presets, and
[config.yaml](config.yaml) is the demo. A study inherits nothing from the demo.

A mistake stops the run before any job, with the key, the cause and the nearest valid spelling.
A name is a folder, so it has up to 100 letters, digits and `_ . + = -`.

`python -m ordrum.study.manual > config/README.md` writes this page from the code.
"""


def manual() -> str:
    schema = Study.with_task_sections().model_json_schema()
    return "\n".join([_INTRODUCTION, *_section("", schema, schema["$defs"])])


def _section(path: str, schema: Schema, definitions: dict[str, Schema]) -> Iterator[str]:
    yield f"## `{path}`\n" if path else "## The top level\n"
    yield f"{_one_line(schema['description'])}\n"
    yield "| Key | Default | Meaning |\n| --- | --- | --- |"
    # A model's keys are listed once, under `models`.
    listed = ModelSettings.model_fields if schema["title"] == SliceModel.__name__ else ()
    properties = {key: field for key, field in schema["properties"].items() if key not in listed}
    for key, field in properties.items():
        default = "required" if key in schema.get("required", ()) else _default(field)
        yield f"| `{key}` | {default} | {_one_line(field['description'])} |"
    yield ""
    for key, field in properties.items():
        for name in re.findall(r'"#/\$defs/(\w+)"', json.dumps(field)):
            is_named = field.get("anyOf", [field])[0].get("type") == "object"
            below = f"{path}.{key}".lstrip(".") + (".<name>" if is_named else "")
            yield from _section(below, definitions[name], definitions)


def _default(field: Schema) -> str:
    default = field.get("default")
    if default is None or isinstance(default, dict):
        return ""
    return "`" + json.dumps(default).replace('"', "").replace("1e-", "1.0e-") + "`"


def _one_line(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


if __name__ == "__main__":
    print(manual(), end="")
