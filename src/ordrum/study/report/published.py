"""The report's section that compares a study's results and setup with a published paper's."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from ordrum.evaluate.ner.settings import BUILT_IN as NER_DATA
from ordrum.evaluate.ner.settings import NerSettings
from ordrum.graphs.settings import PAGES_LANGUAGE, GraphSettings, built_in_graphs
from ordrum.io.files import read_json
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import Estimate, FormattedNumber, ReportCell, ReportTable
from ordrum.study.report.contents import Contents, file_names, grouped, listed
from ordrum.study.report.papers import Figures, ModelOnCorpus, Paper, Rerun, read_paper
from ordrum.study.report.reported import ShownMean

LEFT_OUT = "left out"
_ADDED = "not in the paper", "added"
_LEXICONS = {
    "saol": "the open SAOL 14 file",
    "folkets": "Folkets lexikon",
    "synlex": "Synlex",
    "saldo": "SALDO",
}
_ENGINES = {
    "ordrum": "ordrum’s own engine",
    "fasttext": "the fastText library (fasttext-community)",
    "gensim": "gensim",
}
_ORACLES = {
    "qvec": "WordNet’s supersenses",
    "qvec-saldo": "SALDO and SAOL’s paradigms: the vectors’ 13,000 most frequent forms, with "
    "their senses weighted equally and not by use",
}
# These have rows of their own, or don't change the experiment. Every other key is compared.
_NOT_COMPARED = {
    "corpora": {"wikipedia", "dump_mirror", "files"},
    "models": {"corpora", "threads"},
    "vectors": {"file", "member", "checksum"},
}
_IN_FASTTEXT = {"like_fasttext": True, "lambda0": 0}
"""What the fastText library does, whatever a study says."""


class Difference(NamedTuple):
    """One way in which a study's setup differs from a published paper's."""

    what: str
    where: str
    published: str
    ours: str


@dataclass(frozen=True)
class Published:
    """The tables that compare a study with the published paper that it reruns."""

    paper: Paper
    engines: str
    """The engines that trained the study's models, as words in a sentence."""
    changes: ReportTable
    figures: list[ReportTable]
    always: ReportTable


def published_section(layout: Layout, contents: Contents, means: Sequence[ShownMean]) -> Published:
    assert contents.published
    paper = read_paper(contents.published)
    rerun = Rerun(layout, contents, paper, means)
    figures = [_scores(each, rerun) for each in paper.figures]
    if paper.graph_sizes:
        figures += [_graph_sizes(paper, rerun), _lambdas(paper, rerun)]
    changes = ReportTable(
        "published-differences",
        "How this run differs",
        ["What", "Where", "Published", "This run"],
        differences(paper, rerun),
        "Computed from the study’s settings and from what its jobs recorded. A value is marked as "
        "assumed where it is the preset’s choice, and not taken from the paper.",
    )
    heads = ["What", "Published", "ordrum"]
    always = ReportTable("published-methods", "How every run differs", heads, paper.always)
    used = sorted({rerun.study["models"][model]["engine"] for _, model in rerun.trained})
    engines = listed([_ENGINES.get(name, f"the engine {name}") for name in used])
    return Published(paper, engines, changes, [table for table in figures if table.rows], always)


def differences(paper: Paper, rerun: Rerun) -> list[Difference]:
    """List how a study's setup differs from a paper's. Models that share a change share a row."""
    places = defaultdict(list)
    for part in (_corpora, _graphs, _models, _vectors, _tasks, _taggers):
        for what, where, published, ours in part(paper, rerun):
            places[what, published, ours].append(where)
    models = paper.setup.models.keys()
    return [
        Difference(what, "all models" if set(where) == models else ", ".join(where), *both)
        for (what, *both), where in places.items()
    ]


def _corpora(paper: Paper, rerun: Rerun) -> Iterator[Difference]:
    yield from _present("Corpus", paper.texts, rerun.study["corpora"])
    for name in filter(rerun.study["corpora"].__contains__, paper.texts):
        text, statistics = paper.texts[name], read_json(rerun.layout.corpus_statistics.at(name))
        if dump := statistics.get("dump"):
            source = f"{dump['wiki']}, the dump of {dump['date']}"
        else:
            source = f"the files {file_names(*rerun.study['corpora'][name]['files'])}"
        yield Difference("Text", name, text.source, source)
        if statistics["tokens"] != text.tokens:
            yield Difference("Tokens", name, _shown(text.tokens), _shown(statistics["tokens"]))
        yield from _settings("corpora", name, paper, rerun)


def _graphs(paper: Paper, rerun: Rerun) -> Iterator[Difference]:
    built = {graph for _, graph in rerun.contents.graphs}
    for name in sorted(built & {g for model in paper.setup.models.values() for g in model.graphs}):
        graph = rerun.graph(name)
        yield Difference("Graph’s source", name, paper.lexicon, _lexicons(graph))
        yield from _changed(
            "Graph’s ", name, _graph_settings(built_in_graphs()[name]), _graph_settings(graph)
        )
    left_out: dict[str, dict[str, int]] = defaultdict(dict)
    for corpus, name in rerun.contents.graphs if paper.lexicon else []:
        statistics = read_json(rerun.layout.graph_statistics.at(corpus, name))
        if count := statistics["left_out"]["test_pairs"]:
            left_out[corpus][name] = count
    for corpus, counts in left_out.items():
        yield Difference("Test pairs left out of graphs", corpus, "none", _shown(counts))


def _lexicons(graph: GraphSettings) -> str:
    sources = [_LEXICONS.get(lexicon, lexicon) for lexicon in graph.chosen_lexicons(PAGES_LANGUAGE)]
    if graph.file:
        sources.append(f"the edges in {file_names(graph.file)}")
    sources += (f"the lexicon in {file_names(file)}" for file in graph.own_lexicons.values())
    if graph.saol_html:
        sources.append(f"the SAOL pages saved in {file_names(graph.saol_html)}")
    if graph.saol_scrape:
        sources.append(f"SAOL entries fetched from {graph.saol_scrape.url}")
    return " and ".join(sources)


def _graph_settings(graph: GraphSettings) -> dict[str, Any]:
    sources = {"file", "lexicons", "saol_html", "saol_scrape", *graph.own_lexicons}
    return graph.model_dump(mode="json", exclude=sources) | {"ties": list(graph.chosen_ties)}


def _models(paper: Paper, rerun: Rerun) -> Iterator[Difference]:
    yield from _present("Model", paper.setup.models, rerun.study["models"])
    for name in filter(rerun.study["models"].__contains__, paper.setup.models):
        yield from _settings("models", name, paper, rerun)
        for corpus in filter(rerun.study["corpora"].__contains__, paper.texts):
            if (corpus, name) not in rerun.trained:
                yield Difference(f"Model on {corpus}", name, "included", LEFT_OUT)
            elif (used := rerun.adapted_subsample(corpus, name)) is not None:
                theirs = _shown(paper.setup.models[name].subsample)
                yield Difference(
                    f"subsample on {corpus}", name, theirs, f"{used:.3g}, for its size"
                )
    if (seeds := len(rerun.study["seeds"])) > 1:
        yield Difference("Seeds", "all models", "1", f"the mean of {seeds}")


def _vectors(paper: Paper, rerun: Rerun) -> Iterator[Difference]:
    yield from _present("Pretrained vectors", paper.setup.vectors, rerun.study["vectors"])
    for name in filter(rerun.study["vectors"].__contains__, paper.setup.vectors):
        record = read_json(rerun.layout.store_record.at(name))
        theirs = paper.setup.vectors[name].file, *paper.vector_sizes[name]
        ours = record["member"] or record["file"], record["words"], record["dim"]
        if theirs[0] not in ours[0] or theirs[1:] != ours[1:]:
            both = ("{}: {:,} words of {} dimensions".format(*file) for file in (theirs, ours))
            yield Difference("Pretrained file", name, *both)
        yield from _settings("vectors", name, paper, rerun)


def _tasks(paper: Paper, rerun: Rerun) -> Iterator[Difference]:
    tasks = [*rerun.study["evaluate"], *rerun.study["tests"]]
    if "ner" not in tasks and rerun.ner_sets:
        tasks.append("ner")
    if paper.oracle:
        qvec = rerun.task("qvec", "sv")
        if qvec in tasks:
            source = _ORACLES.get(qvec, f"SALDO, as the test {qvec}")
            yield Difference("QVEC oracle", "qvec", paper.oracle, f"built from {source}")
        tasks = ["qvec" if task == qvec else task for task in tasks]
    yield from _present("Task", paper.setup.evaluate, tasks)
    for source, file in rerun.contents.replaced_sources.items():
        yield Difference("Download replaced", source, "the published file", file_names(file))


def _taggers(paper: Paper, rerun: Rerun) -> Iterator[Difference]:
    if not rerun.ner_sets:
        return
    theirs, ours = paper.setup.ner, NerSettings.model_validate(rerun.study["ner"])
    for language, published in paper.ner_data.items():
        data = rerun.ner_set(language)
        if not data or not (tagger := rerun.tagger(data)):
            yield Difference("NER data", language, published.name, LEFT_OUT)
            continue
        if data.name not in NER_DATA or data.format != published.format:
            sentences = sum(split["sentences"] for split in tagger["splits"].values())
            described = f"{data.name}, {sentences:,} sentences"
            yield Difference("NER data", language, published.name, described)
        wanted = {"repeats": theirs.repeat_count, "resplit": theirs.pools_splits}
        done = {"repeats": len(tagger["repeats"]), "resplit": ours.pools_splits}
        wanted |= asdict(theirs.tagger(language))
        yield from _changed("Tagger’s ", language, wanted, done | tagger["settings"])
    if paper.ner_data:
        compared = {rerun.ner_set(language) for language in paper.ner_data}
        yield from _present("NER data", [], [d.name for d in rerun.ner_sets if d not in compared])
        yield from _present("Shuffled control", [], ours.shuffled)
        if ours.search:
            repeated = f"repeated, with {ours.search.trials} trials"
            yield Difference("Tagger’s search", "ner", "45 trials", repeated)


def _present(what: str, theirs: Collection[str], ours: Collection[str]) -> Iterator[Difference]:
    yield from (Difference(what, name, "included", LEFT_OUT) for name in theirs if name not in ours)
    yield from (Difference(what, name, *_ADDED) for name in ours if name not in theirs)


def _settings(section: str, name: str, paper: Paper, rerun: Rerun) -> Iterator[Difference]:
    published = getattr(paper.setup, section)[name]
    theirs, ours = (
        _with_tuning({key: settings[key] for key in settings if key not in _NOT_COMPARED[section]})
        for settings in (published.model_dump(mode="json"), rerun.study[section][name])
    )
    if ours.get("engine") == "fasttext":
        ours |= _IN_FASTTEXT
    tuned = published.tune.grid if section == "models" and published.tune else ()
    stated = {*published.model_fields_set, *tuned} - {*paper.assumed}
    yield from _changed("", name, theirs, ours, assumed=theirs.keys() - stated)


def _with_tuning(settings: dict[str, Any]) -> dict[str, Any]:
    """Replace each tuned setting's value with a description of the candidates that were tried."""
    if "graphs" in settings:
        settings["graphs"] = sorted(settings["graphs"])
    if tune := settings.pop("tune", None):
        for key, values in tune["grid"].items():
            settings[key] = f"chosen from {_shown(sorted(values, key=_numbers_first))}"
        for key, values in tune["search"].items():
            settings[key] = f"searched in {tune['trials']} trials: {_shown(values)}"
        settings |= {"tune.corpus": tune["corpus"] or "each", "tune.seeds": tune["seeds"]}
    return settings


def _numbers_first(value: Any) -> tuple[bool, Any]:
    return (False, value) if isinstance(value, int | float) else (True, str(value))


def _changed(
    prefix: str,
    where: str,
    theirs: Mapping[str, Any],
    ours: Mapping[str, Any],
    assumed: Collection[str] = (),
) -> Iterator[Difference]:
    for key, value in ours.items():
        if theirs.get(key) != value:
            published = _shown(theirs.get(key)) + (" (assumed)" if key in assumed else "")
            yield Difference(prefix + key, where, published, _shown(value))


def _shown(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.12g}"
        case list():
            return ", ".join(map(_shown, value)) or "none"
        case dict():
            return ", ".join(f"{key} {_shown(part)}" for key, part in value.items()) or "none"
    return "not set" if value is None else str(value)


def _scores(figures: Figures, rerun: Rerun) -> ReportTable:
    """Tabulate each scored model's result beside the paper's figure for it, if there is one."""
    task = rerun.task(figures.task, figures.language)
    heads = ["Corpus", "Model", "Published", *(f"Ours, {split}" for split in figures.splits)]
    keys = [(split, figures.metric) for split in figures.splits]
    if figures.chance:
        heads.append("Our chance level")
        keys.append(("all", figures.chance))
    theirs = {(c, model): v for c, values in figures.values.items() for model, v in values.items()}
    ours = rerun.scores(figures.language, task)
    rows = []
    for run in _in_order(theirs, ours):
        value = theirs.get(run)
        row: list[ReportCell] = [*run, Estimate(*value) if isinstance(value, tuple) else value]
        rows.append(row + [mean.cell if mean else None for mean in map(ours[run].get, keys)])
    data = rerun.ner_set(figures.language) if figures.task == "ner" else None
    caption = f"{figures.caption}: published, and ours" + (f" on {data.name}" if data else "")
    note = f"{figures.note} Under our interval stand the items that are covered, out of all."
    return ReportTable(f"published-{figures.name}", caption, heads, rows, note.lstrip())


def _in_order(
    theirs: Collection[ModelOnCorpus], ours: Collection[ModelOnCorpus]
) -> list[ModelOnCorpus]:
    """Sort the study's models by corpus, with the paper's models before any added ones."""
    runs = dict.fromkeys([*(run for run in theirs if run in ours), *ours])
    return [run for members in grouped(runs, lambda run: run[0]).values() for run in members]


def _graph_sizes(paper: Paper, rerun: Rerun) -> ReportTable:
    theirs = {(c, model): v for c, sizes in paper.graph_sizes.items() for model, v in sizes.items()}
    with_graphs = [run for run in rerun.trained if rerun.study["models"][run[1]]["graphs"]]
    rows: list[list[ReportCell]] = []
    for run in _in_order(theirs, with_graphs):
        published, ours = theirs.get(run, (None, None)), rerun.graph_size(*run)
        rows.append([*run, published[0], ours[0], published[1], ours[1]])
    heads = ["Corpus", "Model", "Published vertices", "Our vertices"]
    heads += ["Published edges", "Our edges"]
    note = "A vertex is a word vector or a context vector. Several graphs count as their union."
    return ReportTable("published-graphs", "Graph sizes: published, and ours", heads, rows, note)


def _lambdas(paper: Paper, rerun: Rerun) -> ReportTable:
    theirs = {(c, model): v for c in paper.texts for model, v in paper.lambdas.items()}
    ours = {run: values for run in rerun.trained if (values := rerun.lambdas(*run))}
    rows: list[list[ReportCell]] = []
    for run in _in_order(theirs, ours):
        both = (*theirs.get(run, (None, None)), *ours[run])
        rows.append([*run, *(None if v is None else FormattedNumber(v, f"{v:g}") for v in both)])
    heads = ["Corpus", "Model", "Published lambda0", "Published lambda1"]
    heads += ["Our lambda0", "Our lambda1"]
    return ReportTable("published-lambdas", "The lambdas: published, and ours", heads, rows)
