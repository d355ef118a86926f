import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors

from ordrum.corpus.build import build_corpus
from ordrum.corpus.settings import CorpusSettings
from ordrum.files import read_json, sha256
from ordrum.study.plan import code
from ordrum.training.edge_files import read_edges
from ordrum.training.engines import modules_of
from ordrum.training.job import Job, run_training
from ordrum.training.settings import Settings

HEADER = "a\ta_vector\tb\tb_vector\tweight\n"


@pytest.fixture
def job(tmp_path):
    text = tmp_path / "text.txt"
    text.write_text("en katt och en hund såg en fågel\n" * 300, encoding="utf-8")
    build_corpus([text], CorpusSettings(language="sv", files=["-"]), tmp_path / "corpus", 1)
    (tmp_path / "pets.tsv").write_text(HEADER + "hund\tword\tkatt\tword\t1\n")
    settings = Settings(dim=8, subsample=0, epochs=2)
    vectors = tmp_path / "out/seed1.vec"
    return Job(tmp_path / "corpus", [tmp_path / "pets.tsv"], settings, vectors, tmp_path / "w", "c")


@pytest.mark.parametrize("export", ["word", "sum"])
def test_writes_the_chosen_export_both_matrices_and_a_record(job, export):
    run_training(replace(job, settings=replace(job.settings, export=export)), threads=1)

    vectors, saved = KeyedVectors.load_word2vec_format(job.vectors), np.load(job.outputs[1])
    expected = saved["word"] + (export == "sum") * saved["context"]
    assert vectors.index_to_key[0] == "en"
    np.testing.assert_allclose(vectors.vectors, expected, atol=1e-6)
    record = read_json(job.outputs[2])
    assert record["settings"]["export"] == export
    assert record["inputs"]["graphs/pets.tsv"] == sha256(job.graphs[0])
    assert [epoch["tokens_kept"] for epoch in record["epochs"]] == [2400, 2400]


def record_of(job, **changes):
    run_training(replace(job, settings=replace(job.settings, **changes)), threads=1)
    return read_json(job.outputs[2])


@pytest.mark.parametrize(("asked", "ran"), [(None, "numba"), ("torch", "torch")])
def test_the_record_says_what_really_ran(job, monkeypatch, asked, ran):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    record = record_of(job, device="auto", backend=asked, batch_size=asked and 500)
    assert (record["settings"]["backend"], record["settings"]["device"]) == (ran, "cpu")
    assert ran in record["versions"]


@pytest.mark.parametrize("engine", ["gensim", "fasttext"])
def test_a_baseline_records_no_prior_and_draws_no_bar_without_a_terminal(job, capsys, engine):
    record = record_of(job, engine=engine)
    assert not {"lambda0", "lambda1", "backend"} & set(record["settings"])
    assert capsys.readouterr().err == ""


def test_a_numba_model_does_not_import_torch(job):
    script = (
        "import pickle, sys; from ordrum.training.job import run_training;"
        "run_training(pickle.load(sys.stdin.buffer), 1); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], input=pickle.dumps(job), check=True)


@pytest.mark.parametrize(
    ("settings", "folders"),
    [
        (Settings(), {"cpu"}),
        (Settings(device="cuda"), {"gpu"}),
        (Settings(device="auto"), {"cpu", "gpu"}),
        (Settings(engine="gensim"), {"peers"}),
    ],
)
def test_a_models_code_digest_covers_only_what_can_train_it(monkeypatch, settings, folders):
    read = set()
    monkeypatch.setattr(code, "_digest", lambda file: read.add(file.parent.name) or b"")
    code.code_digest(Path(__file__).parents[2] / "workflow/scripts/train.py", *modules_of(settings))
    assert read & {"cpu", "gpu", "peers"} == folders


def rerun_trains(job, capsys):
    for output in job.outputs:
        output.unlink()
    capsys.readouterr()
    run_training(job, threads=1)
    assert all(output.exists() for output in job.outputs)
    return "epoch 1/2" in capsys.readouterr().out


def test_trains_again_only_if_something_changed(job, capsys):
    run_training(job, threads=1)
    assert not rerun_trains(job, capsys)
    job.graphs[0].write_text(HEADER + "hund\tword\tkatt\tword\t2\n")
    assert rerun_trains(job, capsys)
    job.vectors.write_text("edited in place")
    assert rerun_trains(job, capsys)
    assert rerun_trains(replace(job, code="other"), capsys)


def test_an_edge_in_two_graphs_counts_once_at_its_greatest_weight(tmp_path):
    (tmp_path / "1").write_text(HEADER + "a\tword\tb\tcontext\t3\na\tword\tb\tword\t1\n")
    (tmp_path / "2").write_text(HEADER + "b\tcontext\ta\tword\t2\n")
    edges = read_edges([tmp_path / "1", tmp_path / "2"], ["a", "b"])
    assert sorted(zip(edges.a, edges.b, edges.weight, strict=True)) == [(0, 1, 1), (0, 3, 3)]
