"""From the lexicons to each graph's edges. Each case reads its lexicons anew."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cases.case import RELEASE, Case, Figures, Input, timed
from cases.inputs import Inputs, build_as_released, data

RELEASED = ("definition", "compound", "inflection", "synonym")


def cases(inputs: Inputs) -> Iterator[Case]:
    from ordrum.graphs.settings import built_in_graphs

    english = Input("en-corpus", partial(build_as_released, [inputs.text_in("en")], "en"), RELEASE)
    for language, corpus in (("sv", inputs.corpus), ("en", english)):
        names = [name for name, graph in built_in_graphs().items() if graph.serves(language)]
        for name in names:
            ours, theirs = partial(build, corpus, [name]), partial(graph_as_released, corpus, name)
            others = {RELEASE: theirs} if language == "sv" and name in RELEASED else None
            yield Case(f"graph/{name}-{language}", ours, others)
        yield Case(f"graph/all-{language}", partial(build, corpus, names))


def build(folder: Path, names: list[str]) -> Figures:
    from ordrum import Corpus, Graph

    def build_all() -> None:
        corpus = Corpus.load(folder)
        for name in names:
            Graph.from_lexicons(name).within(corpus).save(f"{name}.tsv")

    return timed(build_all)[1]


def graph_as_released(folder: Path, name: str) -> Figures:
    from ordrum.graphs.build import build_graph
    from ordrum.study.graphs import BUILT_IN
    from ordrum.testsets.pairs import write_test_pairs

    from ordrum.text.policy import TextPolicy

    policy, tests = TextPolicy("sv"), Path("pairs.tsv")
    write_test_pairs(sorted(data().glob("mirror/supersim-*")), policy, tests)
    lexicons = {file.name: file for file in data().glob("mirror/*")}
    files = tests, Path("edges.tsv"), Path("edges.json")
    vocabulary = folder / "vocabulary.tsv"
    return timed(build_graph, BUILT_IN[name], lexicons, vocabulary, policy, *files)[1]
