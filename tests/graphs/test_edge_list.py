"""Edge lists and entries on their way between jobs."""

import gc
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from ordrum import Corpus, Entry, Graph, UserError
from ordrum.graphs.edge_list import EdgeList, union
from ordrum.graphs.lexicons.lexicon import load_entries, save_entries
from ordrum.text.policy import RECIPES, TextPolicy

SIDES = ("word", "context")


def random_graph(random, size):
    edges = list(product("abcdåx", SIDES, "abcdåx", SIDES))
    chosen = random.choice(len(edges), size, replace=False)
    return [(*edges[place], random.integers(1, 99) / 8) for place in chosen]


@pytest.mark.parametrize("size", [0, 1, 40])
def test_a_saved_list_loads_as_it_was(tmp_path, size):
    edges = random_graph(np.random.default_rng(1), size)
    replace(EdgeList.of(edges), statistics={"edges": size}).save(tmp_path / "g.tsv")
    loaded = EdgeList.load(tmp_path / "g.tsv")
    assert (list(zip(*loaded.columns, strict=True)), loaded.statistics) == (edges, {"edges": size})
    assert list(loaded.pairs) == [(a, b) for a, _, b, *_ in edges]


@pytest.mark.parametrize("rows", ["a\tword\tb\n", "a\tword\tb\tword\tx\n", "a", "\n", ""])
def test_a_damaged_list_is_named(tmp_path, rows):
    (tmp_path / "g.tsv").write_text(rows and f"a\ta_vector\tb\tb_vector\tweight\n{rows}")
    with pytest.raises(UserError, match=r"g\.tsv: the file is damaged"):
        EdgeList.load(tmp_path / "g.tsv")


def test_a_union_has_each_edge_between_known_words_at_its_greatest_weight():
    random, rows = np.random.default_rng(1), {word: row for row, word in enumerate("ådcba")}
    graphs = {"one": random_graph(random, 60), "two": random_graph(random, 60), "empty": []}
    expected = np.zeros((10, 10))
    for name, graph in graphs.items():
        for *edge, weight in graph:
            if "x" not in edge:
                ends = (rows[word] + 5 * SIDES.index(side) for word, side in (edge[:2], edge[2:]))
                cell = tuple(sorted(ends))
                expected[cell] = max(expected[cell], weight * (3 if name == "two" else 1))
    lists = {name: EdgeList.of(graph) for name, graph in graphs.items()}
    edges = union(lists, rows, 5, {"two": 3})
    np.testing.assert_array_equal([edges.a, edges.b], np.nonzero(expected))
    np.testing.assert_array_equal(edges.weight, expected[expected > 0])


def test_saved_entries_load_as_they_were_or_are_named(tmp_path):
    entries = (
        Entry("ö"),
        Entry('a"\t\n', "noun", ("as",), synonyms=(("b", 3.1),), senses=(("b", 2),)),
    )
    save_entries(entries, file := tmp_path / "lexicon.json")
    assert load_entries(file) == entries
    file.write_bytes(file.read_bytes()[:-3])
    with pytest.raises(UserError, match=r"lexicon\.json: the file is damaged"):
        load_entries(file)


@pytest.mark.filterwarnings("error")
def test_a_plugins_wrong_entry_is_not_called_damage(tmp_path):
    save_entries((Entry("a", forms=["as"]), Entry("b", None)), file := tmp_path / "toy.json")
    with pytest.raises(UserError, match=r"toy\.json: the lexicon's entry 2 has None in `word_cl"):
        load_entries(file)


def test_a_graph_that_fails_leaves_the_garbage_collector_on():
    corpus = Corpus.from_texts(["en hund"], min_count=1, threads=1)
    with pytest.raises(UserError, match="no edge"):
        Graph.from_pairs([("bil", "vagn")]).within(corpus)
    assert gc.isenabled()


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_lexicons_word_is_spelled_as_in_a_text(recipe):
    for language, keep_case, code in product(("sv", "tr"), (False, True), range(0x21, 0x100)):
        policy, word = TextPolicy(language, recipe, keep_case), f"I{chr(code)}"
        tokens = policy.tokens(f"{word} ")  # The space avoids the shortcut for a lone word.
        assert policy.tokens(word) == tokens
        assert policy.word(word) == (tokens[0] if len(tokens) == 1 else None)


def test_a_save_that_fails_never_leaves_old_edges_beside_new_statistics(tmp_path, monkeypatch):
    path, real = tmp_path / "g.tsv", Path.replace
    old, new = (EdgeList(["a"], ["word"], [b], ["word"], [1.0], {"b": b}) for b in "bc")
    old.save(path)

    def failing(file, target):
        if target == path:
            raise OSError("Input/output error")
        return real(file, target)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="Input"):
        patch.setattr(Path, "replace", failing)
        new.save(path)
    found = EdgeList.load(path)
    assert list(found.pairs) == [("a", found.statistics["b"])]
