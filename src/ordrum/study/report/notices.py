"""Warnings about a study's results, shown under the report's headline and in the terminal."""

from collections.abc import Sequence

from ordrum.evaluate.result import EXTERNAL, UNCHECKED_ENCODER
from ordrum.evaluate.summary import Mean
from ordrum.io.files import read_json
from ordrum.registry import TASKS
from ordrum.study.layout import Layout
from ordrum.study.report.contents import Contents, counted, grouped, listed, run_labels
from ordrum.study.report.reported import ShownMean
from ordrum.study.report.training import Records
from ordrum.text.languages import serves

_MAX_COLLAPSES = _MAX_NAMES = 10


def vector_notices(layout: Layout, contents: Contents, trained: Records) -> list[str]:
    """Return the notices about the vectors themselves, both trained and from elsewhere."""
    names = contents.study.get("vectors", {})
    records = trained | {(EXTERNAL, n): [read_json(layout.store_record.at(n))] for n in names}
    return [*_collapses(records), *_encoders(records)]


def _collapses(records: Records) -> list[str]:
    """Return a notice for each model whose vectors collapsed in training, for any seed."""
    labels, found = run_labels(records), {}
    for model, runs in records.items():
        if collapsed := [run for run in runs if "collapse" in run]:
            seeds = ", ".join(f"seed {run.get('seed')}" for run in collapsed)
            name = labels[model] if len(collapsed) == len(runs) else f"{labels[model]}, {seeds}"
            found[name] = collapsed[0]["collapse"]
    notices = [f"{name}: {sentence}" for name, sentence in found.items()]
    if rest := list(found)[_MAX_COLLAPSES:]:
        notices[_MAX_COLLAPSES:] = [f"The vectors of {listed(rest)} collapsed too."]
    return notices


def _encoders(records: Records) -> list[str]:
    """Return a notice if a pretrained encoder shaped any of the vectors."""
    models = [model for (_, model), runs in records.items() if "encoders" in runs[0]]
    return [f"A pretrained encoder shaped {_who(models)}. {UNCHECKED_ENCODER}"] if models else []


def _who(models: Sequence[str]) -> str:
    models = list(dict.fromkeys(models))
    return listed(models) if len(models) <= _MAX_NAMES else counted(len(models), "model")


def circular_tasks(means: Sequence[ShownMean]) -> list[str]:
    """Return a notice for each test set that is built from a lexicon that a model used."""
    notices, circular = [], (mean for mean in means if mean.is_circular)
    for title, members in grouped(circular, lambda mean: mean.variant.test_title).items():
        models = list(dict.fromkeys(mean.model for mean in members))
        notices.append(
            f"{title} gives no verdict on {_who(models)}, since it is built from a lexicon that "
            f"{'they' if len(models) > 1 else 'this model'} used."
        )
    return notices


def untested_languages(contents: Contents, means: Sequence[Mean]) -> list[str]:
    """Return a notice for each language without a test set, unless the study scores nothing."""
    built_in = {
        code for name in contents.study.get("evaluate", ()) for code in TASKS[name].downloads
    }
    if not built_in:
        return []
    own = {test["language"] for test in contents.study.get("tests", {}).values()}
    scored = {contents.language(mean.corpus, mean.model) for mean in means}
    trained = {corpus for corpus, *_ in contents.runs}
    languages = (
        c for at, c in contents.languages.items() if at in trained or at not in contents.corpora
    )
    offered = listed([f"“{code}”" for code in sorted(built_in)])
    return [
        f"The language “{language}” has no test set, so its vectors are not scored. The tasks in "
        f"“evaluate” have test sets in {offered}. Give your own under “tests”."
        for language in dict.fromkeys(languages)
        if language not in scored and not any(serves(code, language) for code in built_in | own)
    ]
