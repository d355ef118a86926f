"""The chosen words' neighbours and the chosen analogies' answers, model beside model."""

from collections.abc import Mapping, Sequence
from typing import Any

from ordrum.evaluate.controls import EXTERNAL
from ordrum.files import read_json
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import Block, Heading, folded_if
from ordrum.study.report.contents import Contents
from ordrum.study.report.grouping import grouped
from ordrum.study.report.names import language_title, listed, run_labels
from ordrum.study.report.tables import ReportTable
from ordrum.study.report.word_map import word_maps

_MODELS_IN_COLUMNS, _ROWS_LEFT_OPEN = 4, 12
_UNKNOWN = "(not in the vocabulary)"

AnswersByModel = Mapping[str, Mapping[str, Sequence[tuple[str, float]]]]
"""By model, then by what was asked: words with their cosines."""


def neighbour_section(layout: Layout, contents: Contents) -> list[Block]:
    everyone = [
        *{run[:2] for run in contents.runs},
        *((EXTERNAL, name) for name in contents.study.get("vectors", {})),
    ]
    totals = grouped(everyone, lambda run: contents.language(*run))
    languages = grouped(contents.neighbour_runs, lambda run: contents.language(*run[:2]))
    stored = read_json(layout.neighbours)["answers"] if contents.neighbour_runs else []
    answers = dict(zip(contents.neighbour_runs, stored, strict=True))
    blocks: list[Block] = []
    for language, runs in languages.items():
        labels = run_labels(run[:2] for run in runs)
        records = {labels[run[:2]]: answers[run] for run in runs}
        blocks += [Heading(language_title(language).capitalize())] if len(languages) > 1 else []
        if len(runs) < len(totals[language]):
            blocks.append(f"{len(runs)} of the {len(totals[language]):,} models are shown.")
        blocks += _language(contents, language, records)
    return blocks


def _language(contents: Contents, language: str, records: Mapping[str, Any]) -> list[Block]:
    near = {model: record["neighbours"] for model, record in records.items()}
    answers = {
        model: {_question(*each["question"]): each["answers"] for each in record["analogies"]}
        for model, record in records.items()
    }
    title = language_title(language)
    blocks = _tables(near, f"neighbours-{language}", f"Nearest words in {title}", "Word")
    blocks += word_maps({model: record["map"] for model, record in records.items()}, language)
    blocks += _tables(
        answers, f"analogies-{language}", f"Answers to analogies in {title}", "Question"
    )
    found = {query for each in (*near.values(), *answers.values()) for query in each if each[query]}
    chosen = contents.study.get("report", {})
    wanted = [*(chosen.get("words") or []), *(_question(*q) for q in chosen.get("analogies") or [])]
    if unknown := [f"“{query}”" for query in dict.fromkeys(wanted) if query not in found]:
        blocks.append(f"No vectors in {title} cover {listed(unknown)}.")
    return blocks


def _question(a: str, b: str, c: str) -> str:
    return f"{a} : {b} = {c} : ?"


def _tables(answers: AnswersByModel, name: str, caption: str, kind: str) -> list[Block]:
    """A few models stand side by side. Many stand under each other, in a table for each word."""
    queries = list(dict.fromkeys(key for own in answers.values() for key in own if own[key]))

    def cell(model: str, key: str) -> str:
        return ", ".join(word for word, _ in answers[model][key]) or _UNKNOWN

    note = "By cosine, the nearest first. Each model’s first seed."
    if not queries:
        return []
    if len(answers) <= _MODELS_IN_COLUMNS:
        rows = [[key, *(cell(model, key) for model in answers)] for key in queries]
        return [ReportTable(name, caption, [kind, *answers], rows, note)]
    blocks: list[Block] = []
    for key in queries:
        rows = [[model, cell(model, key)] for model in answers]
        table = ReportTable(f"{name}-{key}", f"{caption}: {key}", ["Model", "Words"], rows, note)
        blocks += folded_if(bool(blocks) or len(rows) > _ROWS_LEFT_OPEN, table.caption, [table])
    return blocks
