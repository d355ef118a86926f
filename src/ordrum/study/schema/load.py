"""From a study file to a checked study, or to every mistake in it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from ordrum.errors import UserError, nearest
from ordrum.io.downloads.address import public
from ordrum.io.files import open_text
from ordrum.registry import load_plugin
from ordrum.settings import Mistake, explain
from ordrum.study.schema.grids import expand_grids
from ordrum.study.schema.references import broken_references
from ordrum.study.schema.study import Study

_IN_CURLY_QUOTES = re.compile("[“”„‘’‚].*[“”‘’]")
_ODD_SPACE = re.compile(r"^ *[^\S \t\n]+ *[^\s#]|^[^#'\"]*:[^\S \t\n]")
_ADDRESS = re.compile(r"\b(\w+):/+([^\s']+)")


def check_syntax(file: Path) -> None:
    """Raise an error that names the line, if a study file is not the YAML that it seems to be."""
    with open_text(file) as stream:
        text = stream.read()
    if "\0" in text:
        raise UserError(f"{file}: the text is not UTF-8 (byte 0x00). Save it as UTF-8.")
    for number, line in enumerate(text.split("\n"), 1):
        if _ODD_SPACE.search(line):
            raise UserError(f"{file}, line {number}: it has a no-break space. Type a plain one.")
    try:
        events = list(yaml.parse(text, yaml.SafeLoader))
        study = yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        raise UserError(_explained(file, error)) from None
    except yaml.YAMLError as error:
        raise UserError(f"{file}: this is not YAML: {error}") from None
    except ValueError as error:
        raise UserError(f"{file}: a date in it is no real date: {error}.") from None
    if not isinstance(study, dict):
        raise UserError(f"{file}: it has no keys. A study starts with one such as `name: mine`.")
    for event in events:
        is_plain = isinstance(event, yaml.ScalarEvent) and not event.style
        if is_plain and _IN_CURLY_QUOTES.fullmatch(event.value):
            raise UserError(
                f"{file}, line {event.start_mark.line + 1}: {event.value} stands in curly quotes, "
                "which YAML reads as letters. Type \" or ' instead."
            )


def _explained(file: Path, error: yaml.MarkedYAMLError) -> str:
    assert error.problem_mark
    place = f"{file}, line {error.problem_mark.line + 1}"
    if r"'\t'" in str(error.problem):
        return f"{place}: it has a tab, and YAML takes only spaces."
    if "alias" in f"{error.context} {error.problem}" or "'?'" in str(error.problem):
        return f"{place}: {error.problem}. Put a value in quotes if it starts with * or has a ?."
    return f"{place}: this is not YAML: {error.problem}.\n{error.problem_mark.get_snippet()}"


def load_study(config: Mapping[str, Any], files: Sequence[Path] = ()) -> Study:
    """Check the `config` that Snakemake read from `files`, and return it as a study."""
    mistakes = [mistake for file in files for mistake in _repeated_keys(_nodes(file))]
    plugins = config.get("plugins")
    for plugin in plugins if isinstance(plugins, list) else ():
        load_plugin(Path(str(plugin)))
    schema = Study.with_task_sections()
    try:
        study, in_grids = expand_grids(schema.model_validate(config))
        mistakes += in_grids or broken_references(study)
        mistakes += _misplaced_text(study)
    except ValidationError as error:
        mistakes += (explain(details, schema) for details in error.errors())
    refuse(mistakes, files)
    return _with_own_text(study)


def refuse(mistakes: Iterable[Mistake], files: Sequence[Path]) -> None:
    """Raise an error that lists the mistakes, if there are any."""
    lines = dict.fromkeys(f"\n  {key or 'the file'}: {cause}".rstrip() for key, cause in mistakes)
    if lines:
        named = ", ".join(map(str, files)) or "The study"
        # The message goes to Snakemake's log, and quotes what the study gave.
        listed = _ADDRESS.sub(lambda url: public(f"{url[1]}://{url[2]}"), "".join(lines))
        raise UserError(f"{named} has mistakes:{listed}")


def _misplaced_text(study: Study) -> Iterator[Mistake]:
    if study.text is None:
        return
    languages = sorted({corpus.language for corpus in study.corpora.values() if corpus.wikipedia})
    if not languages:
        yield "text", "it replaces a dump, and no corpus has `wikipedia`. Use a corpus's `files`."
    elif isinstance(study.text, dict):
        for language in sorted(study.text.keys() - set(languages)):
            hint = nearest(language, languages)
            yield f"text.{language}", f"no corpus is a Wikipedia in this language. {hint}"
    elif len(languages) > 1:
        example = ", ".join(f"{language}: FILES" for language in languages)
        yield "text", f"the corpora are in several languages. Give it as '{{{example}}}'."


def _with_own_text(study: Study) -> Study:
    corpora = dict(study.corpora)
    for name, corpus in study.corpora.items():
        files = study.text.get(corpus.language) if isinstance(study.text, dict) else study.text
        if files and corpus.wikipedia:
            corpora[name] = corpus.reading(files)
    return study.model_copy(update={"corpora": corpora})


def _nodes(file: Path) -> yaml.Node | None:
    check_syntax(file)
    with open_text(file) as stream:
        return yaml.compose(stream, yaml.SafeLoader)


def _repeated_keys(node: yaml.Node | None, above: str = "") -> Iterator[Mistake]:
    """Find the keys that a YAML file gives twice, since YAML silently keeps only the last."""
    if isinstance(node, yaml.MappingNode):
        lines: dict[str, int] = {}
        for key, value in node.value:
            name, line = f"{above}{key.value}", key.start_mark.line + 1
            if name in lines:
                yield name, f"the key is given twice, on lines {lines[name]} and {line}."
            lines[name] = line
            yield from _repeated_keys(value, f"{name}.")
