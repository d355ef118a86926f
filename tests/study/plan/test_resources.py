import gzip
import json

import numpy as np
import pytest
import yaml

from ordrum.corpus.reading import read_files
from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.wikipedia.dump import Dump, DumpFile, Fetched
from ordrum.study.plan.contrasts import slice_vectors
from ordrum.study.plan.corpora import corpus, store_vectors
from ordrum.study.plan.job import (
    BYTES_PER_TOKEN,
    PYTHON_MB,
    Call,
    Job,
    estimated_size,
    resources_for,
    training_cost,
    unpacked_mb,
)
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.scoring import prepare, score, score_slow
from ordrum.study.plan.training import choose, retrofit, search, train
from ordrum.study.schema.load import load_study
from ordrum.training.settings import Settings
from ordrum.training.spec import Size

SUBWORDS = Settings(architecture="skipgram", subwords=(3, 6), buckets=200_000, epochs=5)
LARGE = Size(200_000_000, 800_000)
# From real runs: tokens, words, settings, peak MB and seconds.
RECORDS = [
    (23_449_363, 140_784, Settings(), 506, 46.5),
    (17_176_972, 69_505, Settings(), 365, 27.2),
    (4_585_713, 53_895, Settings(), 307, 8.8),
    (4_585_713, 53_895, SUBWORDS, 464, 35.1),
]
STUDY = """
name: s
corpora:
  own: {language: sv, files: [text.txt], min_count: 2}
  start: {language: sv, wikipedia: latest, max_tokens: 1_000_000}
  whole: {language: sv, wikipedia: latest}
models:
  plain: {}
  wide: {dim: 300}
  grid: {tune: {grid: {dim: [300, 100]}}}
  search: {tune: {search: {dim: {low: 100, high: 300}}, trials: 10}}
  fitted: {retrofit: {model: wide}, graphs: [synonym]}
vectors:
  remote: {language: sv, file: "http://127.0.0.1:9/cc.vec.gz"}
evaluate: [supersim, ner]
ner: {search: {trials: 4}}
"""


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text("en liten text")
    return Plan(load_study(yaml.safe_load(STUDY)))


def ask(job, attempt=1, threads=1):
    return np.array(resources_for(job, threads, attempt))


def fill(file, megabytes):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as stream:
        stream.truncate(megabytes * 1_000_000)


@pytest.mark.parametrize(("tokens", "words", "settings", "mb", "seconds"), RECORDS)
def test_estimates_lie_near_real_runs(tokens, words, settings, mb, seconds):
    size = estimated_size(tokens * BYTES_PER_TOKEN / 1e6, CorpusSettings(language="sv", files="a"))
    assert words < size.words < 2.5 * words
    cost = training_cost(settings, size)
    assert mb < PYTHON_MB + cost.mb < PYTHON_MB + 1.5 * mb
    assert seconds < cost.seconds < 2 * seconds + 30


@pytest.mark.parametrize(
    "change",
    [
        {"engine": "gensim"},
        {"backend": "torch"},
        {"architecture": "skipgram"},
        {"subwords": (3, 6)},
        {"subsample": 0},
        {"dim": 300},
        {"window": 10},
        {"negatives": 15},
        {"epochs": 30},
    ],
    ids=str,
)
def test_a_costlier_setting_asks_for_more_time_and_no_less_memory(change):
    usual, costlier = (training_cost(s, LARGE) for s in (Settings(), Settings(**change)))
    assert costlier.seconds > 1.3 * usual.seconds
    assert costlier.mb >= usual.mb


def test_threads_save_time_but_not_on_a_gpu():
    def cost():
        return training_cost(Settings(dim=300), LARGE)

    cpu, gpu = (Job(Call("train", {}), "", {}, gpus=gpus, cost=cost) for gpus in (0, 1))
    assert resources_for(cpu, 8).runtime < resources_for(cpu, 1).runtime / 3
    assert resources_for(gpu, 8) == resources_for(gpu, 1)


def training_job(size, **settings):
    cost = training_cost(Settings(**settings), size)
    return Job(Call("train", {}), "", {}, gpus=int(settings["device"] == "cuda"), cost=lambda: cost)


def test_a_gpu_gets_the_time_of_sixteen_threads_and_auto_that_of_its_own():
    cpu, auto, gpu = (
        training_job(LARGE, architecture="skipgram", dim=300, subwords=(3, 6), device=device)
        for device in ("cpu", "auto", "cuda")
    )
    assert ask(gpu)[1] == pytest.approx(ask(cpu, threads=16)[1], abs=2)
    assert ask(auto)[1] == ask(cpu)[1] > 7 * ask(gpu)[1]


def test_a_gpu_job_never_asks_for_more_than_a_day():
    english = Size(3_000_000_000, 4_000_000)
    cpu, gpu = (
        training_job(english, architecture="skipgram", dim=300, device=device)
        for device in ("cpu", "cuda")
    )
    first, second, third, fourth = (ask(gpu, attempt) for attempt in (1, 2, 3, 4))
    assert 4 * first[1] == 2 * second[1] == third[1] < fourth[1] == 1440 < ask(cpu)[1]
    assert fourth[0] == 8 * first[0]


def test_slice_vectors_have_no_checkpoint_so_they_get_all_their_time(tmp_path, monkeypatch):
    monkeypatch.setattr("ordrum.study.plan.contrasts.corpus_size", lambda *_: LARGE)
    (tmp_path / "text.csv").write_text("year,text\n2000,hund\n")
    corpora = {"c": {"language": "sv", "files": [str(tmp_path / "text.csv")]}}
    model = {"architecture": "skipgram", "dim": 300, "epochs": 50}
    contrasts = {
        device: {"by": "year", "slice_vectors": model | {"device": device}}
        for device in ("cpu", "cuda")
    }
    plan = Plan(load_study({"name": "s", "corpora": corpora, "contrasts": contrasts}))
    cpu, gpu = (slice_vectors(plan, name) for name in contrasts)
    assert (cpu.gpus, gpu.gpus) == (0, 1)
    first, second, third = (ask(gpu, attempt)[1] for attempt in (1, 2, 3))
    assert 4 * first == 2 * second == third > 1440


def test_a_built_corpus_is_measured(plan, tmp_path):
    (tmp_path / "text.txt").write_text("ett två tre " * 1000)
    folder, job = tmp_path / "results/s/corpora/whole", train(plan, "whole", "plain", 1)
    before = ask(job)
    read_files([tmp_path / "text.txt"], plan.study.corpora["own"], folder, 1)
    assert job.cost() == training_cost(Settings(subsample=200 / 3000), Size(3000, 3))
    assert (ask(job) < before).all()

    (folder / "statistics.json").write_text(json.dumps({"format": 0})[:5])
    assert (ask(job) == before).all()


def test_a_corpus_is_sized_by_its_files_its_limit_or_its_download(plan):
    own, start, whole = (corpus(plan, name) for name in plan.study.corpora)
    assert (ask(own) <= ask(start)).all() and (ask(start) < ask(whole)).all()
    assert (own.threads, whole.threads) == (1, 8)

    file = DumpFile(name="a.bz2", algorithm="sha1", digest="0")
    dump = Dump(wiki="svwiki", date="2026-09-01", layout="legacy", files=[file])
    record = plan.layout.dump_files.at("whole")
    Fetched(dump=dump, whole=[], beginning="a.bz2").write(record)
    fill(record.with_name("a.bz2"), 1)
    assert corpus(Plan(plan.study), "whole").threads == 2


def test_each_retry_asks_for_twice_as_much(plan):
    first, second, third = (ask(train(plan, "whole", "plain", 1), n) for n in (1, 2, 3))
    assert (second == 2 * first).all() and (third == 4 * first).all()


def test_a_tuned_model_has_room_for_its_costliest_choice(plan):
    plain, wide, grid, sought = (
        ask(train(plan, "whole", model, 1)).tolist()
        for model in ("plain", "wide", "grid", "search")
    )
    assert grid == sought == wide
    trials = choose(plan, "whole", "grid").producers
    assert sorted(ask(trial).tolist() for trial in trials) == [plain, wide]
    assert ask(search(plan, "whole", "search")) == pytest.approx([wide[0], 10 * wide[1]], rel=0.01)


def test_scoring_follows_the_vectors(plan):
    for model, megabytes in {"plain": 100, "wide": 300, "fitted": 300}.items():
        fill(plan.layout.matrices.at("whole", model, 1), megabytes)
    plain, wide, fitted = (ask(score(plan, "whole", m, 1))[0] for m in ("plain", "wide", "fitted"))
    assert plain < wide == fitted <= ask(retrofit(plan, "whole", "fitted", 1))[0]
    assert ask(score_slow(plan, "ner", "whole", "wide", 1))[0] > wide
    assert (ask(prepare(plan, "sv", "ner")) > 0).all()

    storing = store_vectors(plan, "remote")
    [download] = storing.inputs
    fill(download, 1000)
    large = ask(storing)[0]
    download.write_bytes(gzip.compress(b"1 1\na 1\n"))
    assert ask(storing)[0] < 1000 < large


def test_a_folder_counts_its_files_and_a_missing_file_nothing(tmp_path):
    (tmp_path / "pages/a").mkdir(parents=True)
    (tmp_path / "pages/a/1.html").write_bytes(bytes(100))
    (tmp_path / "pages/2.html.GZ").write_bytes(bytes(100))
    assert unpacked_mb([tmp_path / "pages", tmp_path / "missing"]) == 350e-6
