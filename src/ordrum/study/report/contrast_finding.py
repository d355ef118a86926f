"""What a contrast compared and found, in sentences. Only words with q < .05 are said to differ."""

from collections.abc import Mapping

from ordrum.contrasts.result import Contrast
from ordrum.study.report.finding import Finding
from ordrum.study.report.names import counted, listed

_MAX_WORDS = _MAX_SLICES = 3


def study_finding(contrasts: Mapping[str, Contrast]) -> Finding:
    """That of the first contrast, so that no value decides which one leads."""
    first, *others = contrasts
    found = contrast_finding(contrasts[first])
    support = found.support
    if others:
        support += f" This is the contrast “{first}”. Below it: {listed(_quoted(others))}."
    return Finding(found.sentence, support)


def contrast_finding(result: Contrast) -> Finding:
    table, between = result.table, _between(result)
    tested, different = int(table.p.count()), list(table.word[table.q < 0.05])
    if not tested:
        return Finding(
            f"No word has enough text to be compared {between}.",
            f"It takes {result.settings.min_documents} documents in each of two slices.",
        )
    tally = f"Of {counted(tested, 'word')} tested, {{}} at a false discovery rate of 5%."
    if not different:
        return Finding(
            f"The tests find no word that is used differently {between}.",
            f"{tally.format('none differs')} That doesn’t show that they are used alike: the "
            "intervals say how large a difference could have been missed.",
        )
    support = tally.format(counted(len(different), "differs", "differ"))
    words = listed(_quoted(different[:_MAX_WORDS]))
    if len(different) <= _MAX_WORDS:
        return Finding(f"The use of {words} differs {between}.", support)
    if 2 * len(different) > tested:
        support += " That is most of them, so go by the distance rather than by the test."
    start = "Of the chosen words, the" if result.settings.words else "The"
    return Finding(f"{start} use of {words} differs most {between}.", support)


def compared(result: Contrast, corpus: str) -> str:
    settings = result.settings
    text = f"The corpus {corpus} is sliced by {settings.by}"
    if settings.within:
        text += f", and compared only within each {settings.within}"
    return f"{text}. {result.describe_units()}"


def _between(result: Contrast) -> str:
    names, by = list(result.slices["slice"]), result.settings.by
    if len(names) <= _MAX_SLICES:
        return f"between the {'periods' if result.ordered else 'groups'} {listed(_quoted(names))}"
    if result.ordered:
        return f"between {len(names)} periods, “{names[0]}” to “{names[-1]}”"
    return f"between {len(names)} groups by {by}"


def _quoted(names: list[str]) -> list[str]:
    return [f"“{name}”" for name in names]
