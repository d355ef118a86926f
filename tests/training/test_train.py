"""`ordrum.train`, and the one function behind all three callers."""

import _thread
import itertools
import signal
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
import yaml
from gensim.models import KeyedVectors
from training_cases import STEMS, stem_sentences

import ordrum
from ordrum.graphs.edge_list import EdgeList, union
from ordrum.io.files import read_json, sha256
from ordrum.training.engines import fasttext
from ordrum.training.native.cpu.backend import NumbaBackend

SENTENCES = stem_sentences(600)
TINY = {"dim": 8, "epochs": 2, "threads": 1}
HEADER = "a\ta_vector\tb\tb_vector\tweight\n"


@pytest.fixture
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("\n\n".join(map(" ".join, SENTENCES)), "utf-8")
    return "text.txt"


def test_files_strings_tokens_and_a_corpus_give_the_same_vectors(text):
    strings = map(" ".join, SENTENCES)
    corpus = ordrum.Corpus.read(text)
    sources = [text, Path(text), "*.txt", ".", [Path(text)], strings, iter(SENTENCES), corpus]
    first, *others = (ordrum.train(source, **TINY) for source in sources)
    for vectors in others:
        assert vectors.words == first.words
        np.testing.assert_array_equal(vectors.matrix, first.matrix)
    assert not np.array_equal(ordrum.train(corpus, seed=2, **TINY).matrix, first.matrix)


@pytest.mark.parametrize("preset", ["general", "thesis"])
def test_the_defaults_find_planted_topics(preset):
    vectors = ordrum.train(stem_sentences(), preset=preset, threads=1)
    for stem in STEMS:
        assert all(word.startswith(stem) for word, _ in vectors.neighbours(stem, 5))


def test_python_the_command_and_the_workflow_give_the_same_bytes(text):
    Path("edges.tsv").write_text("hund\tfisk\t2\nvägg\tblomma\nhund\tokänd\n", "utf-8")
    keys = {"preset": "general", "dim": 12, "epochs": 2, "lambda1": 20}
    study = {
        "name": "s",
        "corpora": {"c": {"language": "sv", "files": [text], "recipe": "words"}},
        "graphs": {"edges": {"file": "edges.tsv"}},
        "models": {"m": {**keys, "graphs": ["edges"]}},
        "evaluate": [],
        "seeds": [3],
    }
    Path("study.yaml").write_text(yaml.safe_dump(study))
    command = Path(sys.executable).with_name("ordrum")
    run = Path("results/s/vectors/c/m/seed3.vec")
    subprocess.run([command, "run", run], check=True)
    options = [f"--{key}={value}" for key, value in keys.items()]
    options += ["--language", "sv", "--graphs", "edges.tsv", "--seed", "3", "--threads", "1"]
    subprocess.run([command, "train", text, "--output", "command.vec", *options], check=True)
    graphs = [ordrum.Graph.read("edges.tsv")]
    vectors = ordrum.train(text, "sv", graphs=graphs, seed=3, threads=1, **keys)
    vectors.save("python.vec")
    vectors.save("python.bin")

    assert run.read_bytes() == Path("command.vec").read_bytes() == Path("python.vec").read_bytes()
    assert run.with_suffix(".bin").read_bytes() == Path("python.bin").read_bytes()
    record = read_json(run.with_suffix(".json"))
    assert record["inputs"]["graphs/edges.tsv"] == sha256(Path("results/s/graphs/c/edges.tsv"))


@pytest.mark.parametrize("export", ["word", "sum"])
def test_it_gives_the_chosen_export_both_sides_and_a_record(tmp_path, export):
    vectors = ordrum.train(SENTENCES, preset="thesis", export=export, subsample=0, **TINY)
    vectors.save(tmp_path / "v.vec")
    vectors.save(tmp_path / "v.npz")

    written, saved = (
        KeyedVectors.load_word2vec_format(tmp_path / "v.vec"),
        np.load(tmp_path / "v.npz"),
    )
    expected = saved["word"] + (export == "sum") * saved["context"]
    np.testing.assert_allclose(written.vectors, expected, atol=1e-5)
    assert vectors.record["settings"]["export"] == export
    assert [epoch["tokens_kept"] for epoch in vectors.record["epochs"]] == [6000, 6000]


@pytest.mark.parametrize(("asked", "ran"), [(None, "numba"), ("torch", "torch")])
def test_the_record_says_what_really_ran(monkeypatch, asked, ran):
    monkeypatch.setattr("torch.cuda.init", Mock(side_effect=AssertionError("no CUDA")))
    keys = {"device": "auto", "backend": asked, "batch_size": asked and 500}
    record = ordrum.train(SENTENCES, preset="thesis", **keys, **TINY).record
    assert (record["settings"]["backend"], record["settings"]["device"]) == (ran, "cpu")
    assert ran in record["versions"]


@pytest.mark.parametrize("engine", ["gensim", "fasttext"])
def test_a_baseline_records_no_prior_and_draws_no_bar_without_a_terminal(capsys, engine):
    record = ordrum.train(SENTENCES, engine=engine, **TINY).record
    assert not {"lambda0", "lambda1", "backend"} & set(record["settings"])
    assert "Training" not in capsys.readouterr().err


def test_a_terminal_gets_bars(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    ordrum.train(SENTENCES, **TINY)
    shown = capsys.readouterr().err
    assert "Reading" in shown and "Training" in shown


def test_importing_loads_nothing_and_training_needs_no_torch_gensim_or_pandas():
    script = """
import sys, ordrum
assert not {"numpy", "pydantic"} & set(sys.modules)
ordrum.train(["en hund och en katt"] * 50, dim=8)
assert not {"torch", "gensim", "pandas", "snakemake", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_memory_does_not_grow_with_the_tokens_of_a_generator(monkeypatch):
    """What Python and numpy allocate. The ids are mapped from a file."""
    monkeypatch.setattr("ordrum.corpus.formats.format.BLOCK_CHARACTERS", 50_000)
    monkeypatch.setattr("ordrum.corpus.build.BLOCK_BYTES", 50_000)
    monkeypatch.setattr("ordrum.corpus.encoder.SMALL_TEXT_SECONDS", np.inf)
    monkeypatch.setattr("ordrum.training.native.cpu.backend.PIECES_IN_A_BATCH", 4)
    monkeypatch.setattr("ordrum.training.native.cpu.backend.PIECES_IN_A_BATCH", 4)

    def peak(repeats):
        tracemalloc.start()
        sentences = (sentence for _ in range(repeats) for sentence in SENTENCES)
        vectors = ordrum.train(sentences, preset="thesis", dim=8, epochs=1, threads=1)
        assert vectors.counts.sum() == 6000 * repeats
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)  # Imports and compiles.
    # 540,000 more tokens would take 2 MB as ids, and their sentences' starts 430 kB.
    assert peak(100) < peak(10) + 100_000


@pytest.fixture
def interruptible():
    """A shell's background job starts with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_within_a_batch_a_thread(monkeypatch, interruptible, threads):
    learn, batches = NumbaBackend._learn, itertools.count(1)

    def interrupted(self, *arguments):
        if next(batches) == 20:
            _thread.interrupt_main()
        return learn(self, *arguments)

    monkeypatch.setattr(NumbaBackend, "_learn", interrupted)
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        ordrum.train(stem_sentences(), epochs=10_000, threads=threads)
    assert next(batches) <= 21 + 2 * threads
    assert set(threading.enumerate()) <= before


def test_ctrl_c_stops_fasttexts_own_threads(monkeypatch, interruptible):
    before, interrupts = set(threading.enumerate()), iter([_thread.interrupt_main])
    monkeypatch.setattr(fasttext, "_read_positions", lambda _: next(interrupts, dict)() or {})
    with pytest.raises(KeyboardInterrupt):
        ordrum.train(stem_sentences(), engine="fasttext", epochs=10_000, window=50, threads=2)
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"vector_size": 50}, "vector_size: .* ordrum's is `dim`"),
        ({"sg": 1}, "sg: .*`architecture`, which takes `cbow` or `skipgram`"),
        ({"workers": 2, "epoch": 1}, "(?s)`threads`.*`epochs`"),
        ({"sample": 1e-3}, "`subsample`"),
        ({"minCount": 1}, "`min_count`"),
        ({"windw": 3}, "Did you mean 'window'"),
        ({"dim": 0}, "dim: .*greater than or equal to 1"),
        ({"threads": 0}, "threads"),
        ({"seed": -1}, "seed"),
        ({"preset": "bset"}, "Did you mean 'best'"),
        ({"engine": "gensin"}, "Did you mean 'gensim'"),
        ({"graphs": ["synonyms"]}, "Did you mean 'synonym'"),
        ({"graphs": [("hund", "fisk")]}, "Graph.from_pairs"),
        ({"graphs": ["synonym"]}, "needs the `language`"),
        ({"graphs": ["synonym"], "language": "fi"}, "no lexicon in the language 'fi'"),
        ({"graphs": ["synonym"], "engine": "gensim"}, "gensim has no prior"),
        ({"preset": "best", "engine": "gensim"}, "has graphs, and gensim has no prior"),
        ({"min_count": 10**6}, "no word is seen"),
        ({"learning_rate": 90}, "diverged"),
        ({"start": "nothing.vec"}, "no such file"),
    ],
)
def test_a_mistake_is_a_user_error_that_names_the_cause(keys, cause):
    with pytest.raises(ordrum.UserError, match=cause):
        ordrum.train(SENTENCES, **keys)


def test_a_corpus_takes_no_keys_for_reading():
    corpus = ordrum.Corpus.from_texts(SENTENCES, "sv")
    with pytest.raises(ordrum.UserError, match="min_count, language: the corpus is already read"):
        ordrum.train(corpus, "en", min_count=1)


def test_an_edge_in_two_graphs_counts_once_at_its_greatest_weight(tmp_path):
    (tmp_path / "1").write_text(HEADER + "a\tword\tb\tcontext\t3\na\tword\tb\tword\t1\n")
    (tmp_path / "2").write_text(HEADER + "b\tcontext\ta\tword\t2\n")
    graphs = {name: EdgeList.load(tmp_path / name) for name in "12"}
    for strengths, weight in ({}, 3), ({"2": 10}, 20):
        edges = union(graphs, {"a": 0, "b": 1}, 2, strengths)
        assert list(zip(edges.a, edges.b, edges.weight, strict=True)) == [(0, 1, 1), (0, 3, weight)]
