"""Checks of what a study's sections say about each other, and about the disk."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from ordrum.errors import nearest, nearest_path
from ordrum.evaluate.result import EXTERNAL, is_random_table
from ordrum.io.downloads.sources import SOURCES
from ordrum.io.patterns import matches
from ordrum.settings import Mistake, Section
from ordrum.study.schema.study import Study

MAX_BYTES_OF_NAMES = 200
"""The most bytes in the names that a log's file name joins. File systems allow 255 in all."""


def broken_references(study: Study) -> Iterator[Mistake]:
    yield from _missing_parts(study)
    yield from _repeats(study)
    yield from _clashes(study)
    yield from _long_names(study)
    yield from _unknown_names(study)
    yield from _unknown_baseline(study)
    yield from _derived_models(study)
    yield from _starts(study)
    yield from _contrasts(study)
    yield from _missing_files(study)


def _missing_parts(study: Study) -> Iterator[Mistake]:
    if not study.corpora and not study.vectors:
        yield "corpora", "a study needs a corpus, such as `own: {language: sv, files: [text.txt]}`."


def _repeats(study: Study) -> Iterator[Mistake]:
    keys = "corpora", "graphs", "models", "vectors", "contrasts", "tests", "evaluate", "seeds"
    for key in keys:
        # Names are folders, and some file systems ignore case.
        for name, count in Counter(str(name).lower() for name in getattr(study, key)).items():
            if count > 1:
                yield key, f"{name!r} is there {count} times (case doesn't tell names apart)."


def _clashes(study: Study) -> Iterator[Mistake]:
    models = {name.lower() for name in study.models}
    for name in study.corpora:
        if name.lower() == EXTERNAL:
            yield f"corpora.{name}", "this name is kept for the vectors from elsewhere."
    for key in ("models", "vectors"):
        for name in getattr(study, key):
            if is_random_table(name):
                yield f"{key}.{name}", "this name is kept for the tagger without vectors."
            elif key == "vectors" and name.lower() in models:
                yield f"{key}.{name}", "a model has this name too."


def _long_names(study: Study) -> Iterator[Mistake]:
    kinds = (
        study.corpora,
        [*study.models, *study.vectors, *study.graphs, *study.contrasts],
        study.tests,
    )
    longest = [max(names, key=lambda name: len(name.encode())) for names in kinds if names]
    if (size := len("".join(longest).encode())) > MAX_BYTES_OF_NAMES:
        names = " and ".join(map(repr, longest))
        yield "", f"{names} take {size} bytes together, and the limit is {MAX_BYTES_OF_NAMES}."


def _unknown_baseline(study: Study) -> Iterator[Mistake]:
    names = [*study.models, *study.vectors]
    if study.baseline is not None and study.baseline not in names:
        hint = nearest(study.baseline, names)
        yield "baseline", f"no model or vectors are called {study.baseline!r}. {hint}"


def _unknown_names(study: Study) -> Iterator[Mistake]:
    for source in sorted(study.sources.keys() - SOURCES.keys()):
        yield f"sources.{source}", f"no download has this name. {nearest(source, SOURCES)}"
    for name, model in study.models.items():
        for corpus in model.corpora or []:
            if corpus not in study.corpora:
                cause = f"unknown corpus {corpus!r}. {nearest(corpus, study.corpora)}"
                yield f"models.{name}.corpora", cause
        vectors = study.vectors_of(name)
        owners = {vectors: study.vectors[vectors]} if vectors else study.corpora
        languages = {
            o: owners[o].language for o in ([vectors] if vectors else study.corpora_of(name))
        }
        for graph in model.graphs:
            advice = "List the model's `corpora`, or give a graph with `file`."
            for cause in _unusable_graph(study, graph, languages, advice):
                yield f"models.{name}.graphs", cause


def _unusable_graph(
    study: Study, graph: str, languages: Mapping[str, str], advice: str
) -> Iterator[str]:
    """Explain why a graph is unknown, or can't serve a corpus or vectors in `languages`."""
    if graph not in study.all_graphs:
        yield f"unknown graph {graph!r}. {nearest(graph, study.all_graphs)}"
        return
    for owner, language in languages.items():
        if not study.all_graphs[graph].serves(language):
            yield f"{graph!r} has no lexicon in {language!r}, the language of {owner!r}. {advice}"


def _derived_models(study: Study) -> Iterator[Mistake]:
    trained = [name for name, model in study.models.items() if not model.retrofit]
    for name, model in study.models.items():
        if model.tune and (corpus := model.tune.corpus):
            key = f"models.{name}.tune.corpus"
            if corpus not in study.corpora:
                yield key, f"unknown corpus {corpus!r}. {nearest(corpus, study.corpora)}"
            elif {study.corpora[c].language for c in study.corpora_of(name)} - {
                study.corpora[corpus].language
            }:
                yield key, f"{corpus!r} is in another language than a corpus of the model."
        if model.retrofit:
            key, base = f"models.{name}.retrofit.model", model.retrofit.model
            if base in study.vectors:
                if model.corpora:
                    yield f"models.{name}.corpora", f"{base!r} has no corpus. Remove this key."
            elif base not in trained:
                hint = nearest(base, [*trained, *study.vectors])
                yield key, f"no trained model or vectors are called {base!r}. {hint}"
            elif lacking := sorted(set(study.corpora_of(name)) - set(study.corpora_of(base))):
                yield (
                    key,
                    f"{base!r} is not trained on {lacking[0]!r}. Give both the same `corpora`.",
                )


def _starts(study: Study) -> Iterator[Mistake]:
    names = [*study.models, *study.vectors]
    for name in (name for name, model in study.models.items() if model.start):
        key, tuning = f"models.{name}.start", study.models[name].tune
        tuned_on = [tuning.corpus] if tuning and tuning.corpus in study.corpora else []
        for corpus in [*study.corpora_of(name), *tuned_on]:
            origin, base = study.start_of(name, corpus) or ("", "")
            corpora = (study.corpora_of(base) if base in study.models else []) or [EXTERNAL]
            if base not in names:
                yield key, f"no model or vectors are called {base!r}. {nearest(base, names)}"
            elif origin not in corpora:
                yield key, f"give one of {', '.join(f'{each}/{base}' for each in corpora)}."
            elif name in _ancestors(study, name):
                yield key, "a model can't start from itself, not even by way of others."


def _ancestors(study: Study, name: str) -> list[str]:
    found: list[str] = []
    while name in study.models and len(found) <= len(study.models):
        model = study.models[name]
        name = model.retrofit.model if model.retrofit else (model.start or "").rpartition("/")[2]
        found.append(name)
    return found


def _contrasts(study: Study) -> Iterator[Mistake]:
    for name, contrast in study.contrasts.items():
        key, corpus = f"contrasts.{name}", contrast.corpus
        if name.lower().endswith((".tsv", ".outdated")):
            yield key, "the table of a contrast gets this ending, so no name can have it."
        if corpus and corpus not in study.corpora:
            yield f"{key}.corpus", f"unknown corpus {corpus!r}. {nearest(corpus, study.corpora)}"
        elif not corpus and len(study.corpora) != 1:
            choices = " or ".join(map(repr, study.corpora)) or "one under `corpora` first"
            yield f"{key}.corpus", f"say which corpus to slice. Give {choices}."
        elif contrast.slice_vectors:
            corpus = study.corpus_of(name)
            languages = {corpus: study.corpora[corpus].language}
            for graph in contrast.slice_vectors.graphs:
                for cause in _unusable_graph(study, graph, languages, "Give a graph with `file`."):
                    yield f"{key}.slice_vectors.graphs", cause


def _missing_files(study: Study) -> Iterator[Mistake]:
    sources = [(f"sources.{name}", path) for name, path in study.sources.items()]
    for key, path in [*sources, *own_files(study)]:
        found = matches(path, study.generated)
        if isinstance(path, Path) and found != [path.expanduser()]:
            yield key, f"there is no file {str(path)!r}. {nearest_path(path)}"
        elif not found:
            yield key, f"no file matches {path!r}. {nearest_path(Path(path))}"
    if study.mirror and "://" not in study.mirror and not Path(study.mirror).expanduser().is_dir():
        yield "mirror", f"there is no folder {study.mirror!r}. {nearest_path(Path(study.mirror))}"


def own_files(value: object, above: str = "") -> Iterator[tuple[str, str | Path]]:
    """Yield each file or pattern that a study's section names, at any depth, with its key."""
    if isinstance(value, Section):
        yield from ((f"{above}{key}", path) for key, path in value.own_files())
        value = dict(value)
    if isinstance(value, dict):
        for key, part in value.items():
            yield from own_files(part, f"{above}{key}.")
