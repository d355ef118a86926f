"""Pairs of words whose vectors a prior pulls together."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, Self

from ordrum.errors import UserError, nearest
from ordrum.graphs.edge_list import EdgeList, Sides, graph_statistics, select_edges
from ordrum.graphs.lexicons.lexicon import Entries, Entry, load_entries
from ordrum.graphs.own_files import listed_links, own_entries, paired_links, write_links
from ordrum.graphs.rated_pairs import joined_pairs, rated_pair_downloads
from ordrum.graphs.relations.relation import Link, Relation, Spell, Tie
from ordrum.graphs.settings import GraphSettings, built_in_graphs
from ordrum.io.downloads.locations import fetched_source, user_downloads
from ordrum.io.files import as_path
from ordrum.io.tables.columns import TableFile
from ordrum.registry import LEXICONS, RELATIONS
from ordrum.settings import checked
from ordrum.system import collector_paused
from ordrum.text.languages import UNDETERMINED
from ordrum.text.policy import TextPolicy

logger = logging.getLogger(__name__)

GraphFile = str | PathLike[str]
TIED_SIDES: dict[Tie, Sides] = {
    "word-word": ("word", "word"),
    "word-context": ("word", "context"),
    "context-context": ("context", "context"),
}


class HasVocabulary(Protocol):
    """An object with word counts and a text policy: a `Corpus` or `Vectors`."""

    @property
    def vocabulary(self) -> Mapping[str, int]: ...

    @property
    def policy(self) -> TextPolicy: ...


@dataclass(frozen=True, repr=False)
class Graph:
    """A source of related words for any corpus: your own pairs, or a relation in lexicons.

    Attributes:
        name: What messages and a model's `strengths` call it.

    Example:
        >>> from ordrum import Corpus
        >>> graph = Graph.from_pairs([("Hund", "vovve"), ("bil", "vagn", 0.5)])
        >>> graph.within(Corpus.from_texts(["en hund och en vovve"], min_count=1))
        <EdgeList of 1 edges>
    """

    name: str
    settings: GraphSettings
    links: Sequence[Link] = ()
    """The word pairs that the user gave. A graph from lexicons has none."""
    files: Mapping[str, Path] = field(default_factory=dict)
    """The paths of downloads that are at hand, by name. Any other is fetched to the cache."""
    scraped: Path | None = None
    """The archive of entries that a study fetched from SAOL's site, if `saol_scrape` is set."""
    parsed: Mapping[str, Path] = field(default_factory=dict)
    """Files of parsed entries, by lexicon. Any other lexicon is read from its download."""

    @classmethod
    def from_pairs(cls, pairs: Iterable[Sequence[Any]], name: str = "pairs", **keys: Any) -> Self:
        """Make a graph of rows with two words and an optional weight.

        Args:
            pairs: The rows, or a DataFrame with those columns.
            name: What messages and `strengths` call it.
            **keys: `relation`, `strength` and `ties`, as in a study's graph. The preset `best`
                weighs a list by its `relation`, such as `synonym` or `antonym`.
        """
        settings, links = checked(GraphSettings, {**keys, "file": name}), list(paired_links(pairs))
        if not links:
            raise UserError("There are no pairs. A generator is empty once it has been read.")
        return cls(name, settings, links)

    @classmethod
    def read(cls, file: GraphFile, name: str | None = None, **keys: Any) -> Self:
        """Read a table or spreadsheet with two words and an optional weight a row.

        Args:
            file: Its path.
            name: What messages and `strengths` call it. Left out, the file's name up to the dot.
            **keys: `relation`, `columns`, `header`, `format`, `strength` and `ties`, as in a
                study's graph.

        Example:
            >>> _ = Path("edges.csv").write_text("a;b;weight\\nhund;vovve;0,5\\n")
            >>> Graph.read("edges.csv")
            <Graph 'edges' of 1 pairs>
        """
        path = as_path(file)
        settings = checked(GraphSettings, {**keys, "file": path})
        return cls(name or path.name.partition(".")[0], settings, listed_links(settings))

    @classmethod
    def from_lexicons(cls, relation: str, name: str | None = None, **keys: Any) -> Self:
        """Make a graph of a relation. The lexicons are fetched and read when it is first used.

        Args:
            relation: Such as `synonym`, `inflection` or `hypernym`. docs/graphs.md lists them.
            name: What messages and `strengths` call it. Left out, the relation's.
            **keys: The keys of a study's graph, such as `lexicons`, `strength` and `ties`.
                `mythes` or `unimorph` is the path of your own lexicon, in any language.

        Example:
            >>> Graph.from_lexicons("synonym", lexicons=["synlex"], strength=10)
            <Graph 'synonym' of the relation synonym>
        """
        settings = checked(GraphSettings, {**keys, "relation": relation})
        if settings.saol_scrape:
            raise UserError("`saol_scrape` works in a study only. Give its archive as `saol_html`.")
        return cls(name or relation, settings)

    def save(self, path: GraphFile) -> None:
        """Write your own pairs as a table that `read` takes, without the graph's keys."""
        if self.settings.lexicon_relation:
            raise UserError("A relation's edges depend on the words. Save `graph.within(corpus)`.")
        write_links(self.links, Path(path).expanduser())

    @collector_paused()
    def within(
        self,
        words: HasVocabulary,
        tests: GraphFile | Iterable[GraphFile | TableFile] | None = None,
        may_be_empty: bool = False,
    ) -> EdgeList:
        """Select the edges between the words of a corpus or of vectors.

        Args:
            words: The `Corpus` or `Vectors`.
            tests: Files of rated pairs, which no edge may join. A graph from lexicons never joins
                a pair of a built-in test set either.
            may_be_empty: Otherwise it is an error if no edge is left.
        """
        if not hasattr(words, "policy"):
            raise UserError(f"Give a Corpus or Vectors, not a {type(words).__name__}.")
        policy, counts = words.policy, words.vocabulary
        listed = [tests] if isinstance(tests, str | PathLike) else tests or ()
        rated = [f if isinstance(f, TableFile) else Path(f).expanduser() for f in listed]
        if self.settings.lexicon_relation:
            relation = self._relation(self.settings.lexicon_relation, policy, counts)
            links = relation.links(self._entries(policy.language))
            spell: Spell = str if relation.is_spelled else relation.spell
            lexicons = self.settings.fields_read(relation.fields, policy.language)
            rated += map(self._file, rated_pair_downloads(policy.language))
        else:
            links, spell, lexicons = self.links, cache(policy.word), []
            if self.settings.ties:
                links = [link._replace(vectors=None) for link in links]
        edges, left_out = select_edges(
            links, spell, self._ties, counts, joined_pairs(rated, policy)
        )
        origin = next((file for _, file in self.settings.own_files()), f"The graph {self.name}")
        if not edges.a and not may_be_empty:
            cause = left_out.causes() or "the source gives no pair"
            raise UserError(f"{origin}: no edge lies inside the vocabulary ({cause}).")
        scaled = {w: _scaled(w, self.settings.strength, origin) for w in set(edges.weight)}
        edges = replace(edges, weight=[scaled[weight] for weight in edges.weight])
        statistics = graph_statistics(edges, left_out) | {"lexicons": lexicons}
        if self.links:
            used = f"{origin}: {statistics['pairs']:,} of its {len(self.links):,} pairs are used."
            if causes := left_out.causes():
                logger.warning(f"{used} Left out: {causes}.")
            else:
                logger.info(used)
        return replace(edges, statistics=statistics)

    def __repr__(self) -> str:
        relation = self.settings.lexicon_relation
        content = f"the relation {relation}" if relation else f"{len(self.links):,} pairs"
        return f"<Graph {self.name!r} of {content}>"

    def _relation(self, name: str, policy: TextPolicy, counts: Mapping[str, int]) -> Relation:
        # Also with a user's lexicon, since the language tells which test pairs to leave out.
        if policy.language == UNDETERMINED:
            raise UserError(f"The graph {self.name} needs the `language` of the words.")
        if not self.settings.serves(policy.language):
            raise UserError(
                f"The graph {self.name} has no lexicon in the language {policy.language!r}. "
                "Give that language's edges in a file, or its lexicon as `mythes` or `unimorph`."
            )
        return RELATIONS[name](self.settings, policy, counts)

    def _entries(self, language: str) -> Iterator[Entry]:
        for name in self.settings.chosen_lexicons(language):
            if name in self.parsed:
                yield from load_entries(self.parsed[name])
            elif file := self.files.get(LEXICONS[name].file):
                yield from LEXICONS[name].read(file)
            else:
                yield from built_in_entries(name)
        yield from own_entries(self.settings)
        for pages in filter(None, (self.settings.saol_html, self.scraped)):
            from ordrum.graphs.lexicons.pages.parsing import read_saol_pages

            yield from read_saol_pages(pages.expanduser())

    def _file(self, name: str) -> Path:
        return self.files.get(name) or fetched_source(name)

    @property
    def _ties(self) -> list[Sides]:
        relation, chosen = self.settings.relation, self.settings.chosen_ties
        sides = [TIED_SIDES[tie] for tie in chosen]
        if "word-context" in chosen and not (relation and RELATIONS[relation].is_directed):
            sides.append(("context", "word"))
        return sides


def built_in_entries(lexicon: str) -> Entries:
    """Read a built-in lexicon. Its download and its parsed entries stay in the user's cache."""
    file = fetched_source(LEXICONS[lexicon].file)
    return LEXICONS[lexicon].read(file, user_downloads().with_name("lexicons"))


def named_graphs(graphs: "str | Graph | Iterable[str | Graph]") -> dict[str, Graph]:
    """Turn a `graphs` argument into graphs by name. A string is a built-in one, a Path a file."""
    named: dict[str, Graph] = {}
    if isinstance(graphs, str) or not isinstance(graphs, Iterable):
        graphs = [graphs]
    for graph in graphs:
        if isinstance(graph, PathLike):
            graph = Graph.read(graph)
        elif isinstance(graph, str):
            built_in = built_in_graphs()
            if graph not in built_in:
                hint = f"For a file, give Graph.read({graph!r}). {nearest(graph, built_in)}"
                raise UserError(f"graphs: no built-in graph is called {graph!r}. {hint}")
            graph = Graph(graph, built_in[graph])
        elif not isinstance(graph, Graph):
            raise UserError(f"graphs: {graph!r} is no graph. Give pairs to Graph.from_pairs.")
        name, number = graph.name, 1
        while name in named:
            number += 1
            name = f"{graph.name}-{number}"
        named[name] = replace(graph, name=name)
    return named


def _scaled(weight: float, strength: float, origin: object) -> float:
    scaled = float(f"{weight * strength:.12g}")
    if not isfinite(scaled) or not scaled:
        cause = "is not finite" if scaled else "rounds to 0"
        raise UserError(f"{origin}: weight {weight:g} times strength {strength:g} {cause}.")
    return scaled
