"""How the NER taggers learn: F1 on `dev`, and the tags of one sentence, by epoch."""

from typing import Any

from ordrum.evaluate.result import Result
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import Block, Folded, Heading
from ordrum.study.report.contents import MAX_SHOWN, Contents
from ordrum.study.report.curves import curve_plot
from ordrum.study.report.grouping import grouped
from ordrum.study.report.names import first_of, language_title, run_labels, setting
from ordrum.study.report.tables import Cell, Marked, ReportTable

_MAX_EPOCHS = 10
_TAGS_LEFT_OPEN = 1

Details = dict[str, Any]


class Taggers:
    """Only the first seed's results are read, and those of as many models as the page shows."""

    def __init__(self, layout: Layout, contents: Contents) -> None:
        self._data: dict[str, dict[str, Details]] = {}
        self._counts: dict[str, int] = {}
        by_data = grouped(contents.taggers, lambda job: (job[3], contents.language(*job[:2])))
        for (task, language), jobs in by_data.items():
            title = f"{contents.titles[task]} in {language_title(language)}"
            models = grouped(jobs, lambda job: job[:2])
            labels = run_labels(models)
            self._counts[title], self._data[title] = len(models), {}
            for corpus, model, _, _, file in map(min, list(models.values())[:MAX_SHOWN]):
                self._data[title][labels[corpus, model]] = Result.load(layout.folder / file).details

    @property
    def searches(self) -> dict[str, Any]:
        firsts = {title: next(iter(models.values())) for title, models in self._data.items()}
        return {title: details["search"] for title, details in firsts.items() if details["search"]}

    def section(self) -> list[Block]:
        blocks: list[Block] = []
        for title, models in self._data.items():
            curves = {
                label: {"F1 on dev": [repeat["dev_f1"] for repeat in details["repeats"]]}
                for label, details in models.items()
            }
            note = "A line for each repeat of the first seed."
            note += first_of(len(models), self._counts[title])
            caption = f"{title}: F1 on dev by epoch"
            blocks += [Heading(title)] if len(self._data) > 1 else []
            blocks += curve_plot(curves, same_scale=True, name=title, caption=caption, note=note)
            tags: list[Block] = [_tags(title, *model) for model in models.items()]
            blocks += tags[:_TAGS_LEFT_OPEN]
            if tags[_TAGS_LEFT_OPEN:]:
                blocks.append(Folded("The other models’ tags", tags[_TAGS_LEFT_OPEN:]))
            blocks.append(Folded("Data and settings", _setup(title, next(iter(models.values())))))
        return blocks


def _tags(title: str, model: str, details: Details) -> ReportTable:
    example, kept = details["example"], details["repeats"][0]["best_epoch"]
    count = len(example["tags_by_epoch"])
    steps = min(count, _MAX_EPOCHS)
    spread = {1 + step * (count - 1) // max(steps - 1, 1) for step in range(steps)}
    epochs = sorted(spread | {kept})
    rows: list[list[Cell]] = []
    for place, (token, gold) in enumerate(zip(example["tokens"], example["gold"], strict=True)):
        tags = (example["tags_by_epoch"][epoch - 1][place] for epoch in epochs)
        rows.append([token, gold, *(tag if tag == gold else Marked(tag) for tag in tags)])
    return ReportTable(
        f"{title}-tags-{model}",
        f"Tags by epoch with {model}",
        ["Token", "Right tag", *(f"Epoch {epoch}" for epoch in epochs)],
        rows,
        f"A sentence of dev, in the first repeat. Wrong tags are marked. Epoch {kept} was kept.",
    )


def _setup(title: str, details: Details) -> list[Block]:
    counts = ("sentences", "tokens", "entities", "dropped")
    sizes = [[split, *map(size.get, counts)] for split, size in details["splits"].items()]
    heads = ["Split", "Sentences", "Tokens", "Entities", "Sentences left out"]
    settings = [[key, setting(value)] for key, value in details["settings"].items()]
    return [
        ReportTable(f"{title}-data", f"The data of {title}", heads, sizes),
        ReportTable(f"{title}-settings", f"The tagger of {title}", ["Setting", "Value"], settings),
    ]
