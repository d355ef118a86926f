"""The report's headline sentence, which claims no more than the paired tests support."""

from collections.abc import Sequence
from dataclasses import dataclass

from ordrum.evaluate.comparisons import ONE_RUN
from ordrum.evaluate.result import EXTERNAL, SHUFFLED, held_out, is_random_table
from ordrum.study.report.blocks import Estimate
from ordrum.study.report.contents import Contents, counted, grouped, listed
from ordrum.study.report.reported import ShownComparison, ShownMean, leading


@dataclass(frozen=True)
class Finding:
    """The report's headline sentence, and the paragraph under it that gives the evidence."""

    sentence: str
    support: str = ""


def finding(
    contents: Contents, means: Sequence[ShownMean], comparisons: Sequence[ShownComparison]
) -> Finding:
    if contents.demo:
        return Finding(
            "This is a demo, so it has no finding.",
            "Its Swedish text, lexicons and ratings are made up, and any English text is tiny. The "
            "scores show that every stage runs, and say nothing about a language or a model. For "
            "real results, write a study file and pass it with --configfile.",
        )
    if not means:
        models = len({run[:2] for run in contents.runs})
        return Finding(
            f"This study trains {counted(models, 'model')} and scores none."
            if models
            else "This study scores no vectors.",
            "For scores, list tasks in its languages under “evaluate”, or your own under “tests”.",
        )
    if main := [row for row in leading(comparisons) if not _is_control(row.model)]:
        # The random table is the rival only where there is no baseline.
        rival = _rival(min(main, key=lambda row: is_random_table(row.baseline)))
        return _compared(
            [row for row in held_out(comparisons) if _rival(row) == rival],
            [row for row in main if _rival(row) == rival],
        )
    return _uncompared([mean for mean in leading(means) if not _is_control(mean.model)])


def _is_control(model: str) -> bool:
    return is_random_table(model) or model.endswith(SHUFFLED)


def _compared(rows: Sequence[ShownComparison], main: Sequence[ShownComparison]) -> Finding:
    """Write the headline for a study with paired tests.

    The sentence is picked from the comparisons in `main`. The tally counts all of `rows`.
    """
    judged = [row for row in rows if row.p_holm is not None and not row.note]
    if not judged:
        return _without_verdict(main)
    different = [row for row in rows if row.is_different]
    proven = [row for row in main if row.is_different]
    higher = sum(map(_is_higher, different))
    tally = (
        f"Of {counted(len(judged), 'paired test')}, {higher or 'none'} came out higher than "
        f"{_rival(rows[0])} and {len(different) - higher or 'none'} lower, at the 5% level after "
        "Holm’s correction for all models, tasks and corpora."
    )
    if aside := len(different) - len(proven):
        tally += f" That includes {counted(aside, 'difference')} on a variant or of a control."
    if len(judged) < len(rows):
        tally += f" {counted(len(rows) - len(judged), 'comparison')} gave no verdict."
    if not proven:
        where = " on the main test sets" if aside else ""
        return Finding(
            f"The paired tests can’t tell any model from {_rival(rows[0])}{where}.",
            f"{tally} That doesn’t show that they are equal: the intervals below say how large a "
            "difference could have been missed.",
        )
    by_model = grouped(proven, lambda row: (row.corpus, row.model))
    own = max(by_model.values(), key=_strength)
    seeds = max(own[0].seeds, own[0].baseline_seeds)
    runs = f"means of {seeds} seeds" if seeds > 1 else "the vectors as given"
    support = f"The differences are between {runs}, on the test split where a task has one. {tally}"
    if (models := len({(row.corpus, row.model) for row in main if row.p_holm is not None})) > 1:
        support += (
            f" This is the clearest result among {models:,} models, so its size may be overstated,"
            " and it doesn’t rank them against each other."
        )
    return Finding(_claim(own), support)


def _is_higher(row: ShownComparison) -> bool:
    return (row.difference or 0) > 0


def _strength(rows: Sequence[ShownComparison]) -> tuple[int, int, float]:
    """Rank a model for the headline: by most wins, or else most losses, and then smallest p."""
    wins = sum(map(_is_higher, rows))
    return wins, -len(rows) if wins else len(rows), -min(row.p or 0 for row in rows)


def _claim(rows: Sequence[ShownComparison]) -> str:
    """Write one sentence that names a model's significant wins and losses."""
    sides = grouped(sorted(rows, key=_is_higher, reverse=True), _is_higher)
    parts = [
        f"{'higher' if is_higher else 'lower'}{'' if place else ' than ' + _rival(rows[0])} on "
        + listed([f"{_task(row)} ({_size(row, len(rows))})" for row in side])
        for place, (is_higher, side) in enumerate(sides.items())
    ]
    return f"{_who(rows[0])} scores {', but '.join(parts)}."


def _size(row: ShownComparison, claims: int) -> str:
    """Format a difference for the headline, with its interval only if it is the sole claim."""
    estimate = Estimate(row.difference, row.low, row.high, signed=True)
    return f"{estimate.text}, 95% interval {estimate.interval}" if claims == 1 else estimate.text


def _without_verdict(rows: Sequence[ShownComparison]) -> Finding:
    single = [row for row in rows if row.note == ONE_RUN]
    if not single:
        causes = list(dict.fromkeys(row.note for row in rows))
        return Finding(
            f"No model could be compared with {_rival(rows[0])}.",
            f"The reason: {'; '.join(causes[:3])}.",
        )
    row = min(single, key=lambda row: row.p or 0)
    return Finding(
        f"With one seed, no model can be called better or worse than {_rival(row)}.",
        f"In these runs alone, the clearest difference is that of {row.model}{_where(row)}, on "
        f"{_task(row)}: {_difference(row)}. Another seed could change it, and the 95% interval "
        "doesn’t allow for that. For a verdict, set “seeds: [1, 2, 3]”.",
    )


def _uncompared(means: Sequence[ShownMean]) -> Finding:
    models = grouped(means, lambda mean: (mean.corpus, mean.model))
    if len(models) > 1:
        return Finding(
            f"This study scores {len(models):,} sets of vectors, and tests none against another.",
            "A higher score below is no evidence of a better model. For paired tests, name a "
            "“baseline” that shares a language with the others, and use three seeds or more.",
        )
    scored = [mean for mean in means if mean.value is not None and not mean.is_circular]
    if not scored:
        return Finding("No task gave a score that counts.", "The tables below say why.")
    first = scored[0]
    scores = listed([f"{Estimate(mean.value).text} on {_task(mean)}" for mean in scored])
    seeds = f"These are means of {first.seeds} seeds. " if first.seeds > 1 else ""
    alone = ", with one seed" if first.seeds == 1 and first.corpus != EXTERNAL else ""
    return Finding(
        f"{_who(first)} scores {scores}{alone}.",
        f"{seeds}Word pairs and NER are scored on their test split. The intervals and the coverage "
        "stand below. No other model is compared with it.",
    )


def _who(row: ShownComparison | ShownMean) -> str:
    return row.model if row.corpus == EXTERNAL else f"On the corpus {row.corpus}, {row.model}"


def _where(row: ShownComparison) -> str:
    return "" if row.corpus == EXTERNAL else f" (corpus {row.corpus})"


def _rival(row: ShownComparison) -> str:
    return "a tagger without pretrained vectors" if is_random_table(row.baseline) else row.baseline


def _task(row: ShownComparison | ShownMean) -> str:
    return row.variant.title.replace("Analogies", "analogies").replace(",", "")


def _difference(row: ShownComparison) -> str:
    estimate = Estimate(row.difference, row.low, row.high, signed=True)
    split = " on the test split" if row.split == "test" else ""
    return f"{estimate.text} {estimate.interval}{split}"
