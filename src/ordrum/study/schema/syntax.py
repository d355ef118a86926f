"""What editors do to a study file that keeps it from being the YAML that it looks like."""

import re
from pathlib import Path

import yaml

from ordrum.errors import UserError
from ordrum.files import open_text

_IN_CURLY_QUOTES = re.compile("[“”„‘’‚].*[“”‘’]")
_ODD_SPACE = re.compile(r"^ *[^\S \t\n]+ *[^\s#]|^[^#'\"]*:[^\S \t\n]")


def check_syntax(file: Path) -> None:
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
