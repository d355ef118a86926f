"""A contrast's folder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from pydantic import TypeAdapter

from ordrum.contrasts.records import Evidence, Step
from ordrum.contrasts.settings import ContrastSettings
from ordrum.errors import UserError
from ordrum.files import new_stem, read_json, replacing, write_json
from ordrum.tables.formulas import as_text

if TYPE_CHECKING:
    from ordrum.plots.figures import Plot

RECORD = "contrast.json"
"""Has all that the other files show, unrounded, and their names."""
_TABLES = {"table": "words", "slices": "slices", "cosines": "cosines", "axes": "axes"}
_NUMBERS = ("distance", "cosine", "low", "high", "p", "q")
_SHOWN = TypeAdapter(dict[str, Evidence])


def check_folder(folder: Path, names: Iterable[str] = ("words.tsv", "slices.tsv")) -> None:
    """The default names are those of any contrast."""
    if folder.is_file():
        raise UserError(f"{folder}: this is a file. Give a folder.")
    refuse_overwriting(folder, {RECORD, *names} - set(_saved_files(folder)))


def refuse_overwriting(folder: Path, names: Iterable[str]) -> None:
    """A file that no record of ours lists is the user's own."""
    for name in sorted(names):
        if (folder / name).exists():
            raise UserError(f"{folder}: its {name} would be lost. Give another folder.")


def _saved_files(folder: Path) -> list[str]:
    with suppress(UserError, KeyError):
        return [RECORD, *read_json(folder / RECORD)["files"]]
    return []


def save(folder: Path, content: Mapping[str, Any], plots: Sequence["Plot"]) -> None:
    """`content` has the fields of a `Contrast`. What an earlier one wrote here is removed."""
    shown = content["shown"].values()
    tables = {stem: content[key] for key, stem in _TABLES.items()}
    tables |= {"evidence": evidence_table(shown), "paths": path_table(shown)}
    files = {f"{s}.tsv": tsv(t).encode() for s, t in tables.items() if len(t) or s == "words"}
    stems: set[str] = set()
    for plot in plots:
        stem = new_stem(plot.name, stems)
        files |= {f"{stem}.svg": plot.svg.encode(), f"{stem}.pdf": plot.pdf}
    check_folder(folder, files)
    for name in _saved_files(folder):
        (folder / Path(name).name).unlink(missing_ok=True)
    record = {
        **content,
        **{key: _plain(content[key]) for key in _TABLES},
        "settings": content["settings"].model_dump(mode="json"),
        "shown": _SHOWN.dump_python(content["shown"], mode="json"),
    }
    write_json(folder / RECORD, {"files": list(files), **record})
    for name, written in files.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(written)


def load(folder: Path) -> dict[str, Any]:
    if not (folder / RECORD).is_file():
        raise UserError(f"{folder}: this is no saved contrast, since it lacks {RECORD}.")
    record = read_json(folder / RECORD)
    try:
        tables = {key: pd.DataFrame(record[key]) for key in _TABLES}
        return {
            **{k: t.astype({c: float for c in _NUMBERS if c in t}) for k, t in tables.items()},
            **{key: record[key] for key in ("ordered", "record")},
            "settings": ContrastSettings.model_validate(record["settings"]),
            "shown": _SHOWN.validate_python(record["shown"]),
        }
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(
            f"{folder / RECORD}: the file is damaged. Run the contrast again."
        ) from error


def tsv(table: pd.DataFrame) -> str:
    """For a spreadsheet, which must not take a word or a sentence for a formula."""
    safe = table.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
    return str(safe.to_csv(sep="\t", index=False, float_format="%.6g", lineterminator="\n"))


def evidence_table(shown: Sequence[Evidence]) -> pd.DataFrame:
    def lines() -> Iterator[tuple[Any, ...]]:
        for word, each in ((e.word, each) for e in shown for each in e.slices):
            yield from ((word, each.slice, "neighbour", w, None, "", "") for w in each.neighbours)
            yield from ((word, each.slice, "context", w, z, "", "") for w, z in each.contexts)
            for s in each.sentences:
                kind = "sentence" if s.is_verbatim else "tokens"
                yield word, each.slice, kind, s.text, None, s.document, s.source

    columns = ["word", "slice", "kind", "text", "z", "document", "source"]
    return pd.DataFrame(lines(), columns=columns)


def path_table(shown: Sequence[Evidence]) -> pd.DataFrame:
    lines = [{"word": each.word, **asdict(step)} for each in shown for step in each.path]
    return pd.DataFrame(lines, columns=["word", *(field.name for field in fields(Step))])


def _plain(table: pd.DataFrame) -> dict[str, list[Any]]:
    """JSON has no NaN."""
    return dict(table.astype(object).where(table.notna(), None).to_dict("list"))
