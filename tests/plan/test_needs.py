import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
import yaml

from ordrum.corpus.build import build_corpus
from ordrum.study.plan import effort
from ordrum.study.plan.needs import Needs, asked
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.sizes import estimated_text, measured_text, unpacked_bytes
from ordrum.study.schema.load import load_study
from ordrum.training.sampling import keep_probabilities
from ordrum.training.settings import Settings
from ordrum.wikipedia.dump import Dump, DumpFile, Fetched

SUBWORDS = Settings(architecture="skipgram", subwords=(3, 6), buckets=200_000, epochs=5)
# From real runs: tokens, words, kept tokens, settings, peak MB and seconds.
RECORDS = [
    (23_449_363, 140_784, 7_441_065, Settings(), 506, 46.5),
    (17_176_972, 69_505, 4_733_698, Settings(), 365, 27.2),
    (4_585_713, 53_895, 1_390_349, Settings(), 307, 8.8),
    (4_585_713, 53_895, 1_390_349, SUBWORDS, 464, 35.1),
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


def ask(estimate, attempt=1, threads=1, **wildcards):
    wildcards = {"corpus": "whole", "seed": "1"} | wildcards
    return np.array([each(wildcards, [], threads, attempt) for each in asked(estimate).values()])


@pytest.mark.parametrize(("tokens", "words", "kept", "settings", "mb", "seconds"), RECORDS)
def test_estimates_lie_near_real_runs(tokens, words, kept, settings, mb, seconds):
    text = estimated_text(tokens, min_count=5)
    assert words < text.words < 2.5 * words
    assert text.kept_tokens(settings.subsample) == pytest.approx(kept, rel=0.5)
    needed = effort.training(settings, text, threads=1)
    assert mb < needed.mb < 2.5 * mb
    assert seconds < needed.seconds < 2 * seconds + effort.START_SECONDS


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
    text = estimated_text(2e8, min_count=5)
    usual, costlier = (effort.training(s, text, 1) for s in (Settings(), Settings(**change)))
    assert costlier.seconds > 1.3 * usual.seconds
    assert costlier.mb >= usual.mb


def test_threads_save_time_but_not_on_a_gpu():
    text, gpu = estimated_text(2e8, min_count=5), replace(Settings(), device="cuda")
    assert (
        effort.training(Settings(), text, 8).seconds < effort.training(Settings(), text, 1)[1] / 3
    )
    assert effort.training(gpu, text, 8) == effort.training(gpu, text, 1)


def test_a_built_corpus_is_measured(plan, tmp_path):
    names = ["".join(chr(97 + int(digit)) for digit in str(n)) for n in range(20_000)]
    weights = 1 / np.arange(1, len(names) + 1)
    drawn = np.random.default_rng(1).choice(names, (2000, 100), p=weights / weights.sum())
    (tmp_path / "text.txt").write_text("\n".join(map(" ".join, drawn)))
    folder = tmp_path / "results/s/corpora/whole"
    before = ask(Needs(plan).training, model="plain")
    build_corpus([tmp_path / "text.txt"], plan.study.corpora["own"], folder, 1)

    rows = (folder / "vocabulary.tsv").read_text().splitlines()
    counts = np.array([int(row.split("\t")[1]) for row in rows])
    text = measured_text(folder / "statistics.json")
    assert (text.tokens, text.words) == (200_000, len(counts))
    for subsample in (1e-5, 1e-3):
        kept = counts @ keep_probabilities(counts, subsample)
        assert text.kept_tokens(subsample) == pytest.approx(kept, rel=0.1)
    assert (ask(Needs(plan).training, model="plain") < before).all()

    (folder / "statistics.json").write_text(json.dumps({"format": 0})[:5])
    assert measured_text(folder / "statistics.json") is None


def test_a_corpus_is_sized_by_its_files_its_limit_or_its_download(plan, tmp_path):
    needs = Needs(plan)
    own, start, whole = (ask(needs.corpus, corpus=name) for name in plan.study.corpora)
    assert (own <= start).all() and (start < whole).all()
    assert [needs.corpus_threads({"corpus": name}) for name in ("own", "whole")] == [1, 8]

    file = DumpFile(name="a.bz2", algorithm="sha1", digest="0")
    dump = Dump(wiki="svwiki", date="2026-09-01", layout="legacy", files=[file])
    record = tmp_path / plan.corpora.dump_files.format(corpus="whole")
    Fetched(dump=dump, whole=[], beginning="a.bz2").write(record)
    record.with_name("a.bz2").write_bytes(bytes(1_000_000))
    assert needs.corpus_threads({"corpus": "whole"}) == 2


def test_each_retry_asks_for_twice_as_much(plan):
    first, second, third = (ask(Needs(plan).training, n, model="plain") for n in (1, 2, 3))
    assert (second == 2 * first).all() and (third == 4 * first).all()


def test_a_tuned_model_has_room_for_its_costliest_choice(plan):
    needs = Needs(plan)
    plain, wide = (ask(needs.training, model=model).tolist() for model in ("plain", "wide"))
    assert ask(needs.training, model="grid").tolist() == wide
    assert ask(needs.training, model="search").tolist() == wide
    trials = (ask(needs.trial, model="grid", trial=name) for name in plan.tunings.grid("grid"))
    assert sorted(trial.tolist() for trial in trials) == [plain, wide]
    assert ask(needs.search, model="search") == pytest.approx([wide[0], 10 * wide[1]], rel=0.01)


def test_scoring_follows_the_vectors(plan, tmp_path):
    needs = Needs(plan)
    plain, wide, fitted = (ask(needs.scoring, model=m)[0] for m in ("plain", "wide", "fitted"))
    assert plain < wide == fitted < ask(needs.retrofit, model="fitted")[0]
    assert ask(needs.ner, model="wide", task="ner")[0] > wide
    assert (ask(needs.ner_search, data="swedish-ner") > 0).all()

    unfetched = ask(needs.storing, model="remote")[0]
    file = tmp_path / plan.subjects.file("remote")
    file.parent.mkdir(parents=True)
    file.write_bytes(gzip.compress(b"1 1\na 1\n"))
    assert ask(needs.storing, model="remote")[0] < 1000 < unfetched


def test_a_folder_counts_its_files_and_a_missing_file_nothing(tmp_path):
    (tmp_path / "pages/a").mkdir(parents=True)
    (tmp_path / "pages/a/1.html").write_bytes(bytes(100))
    (tmp_path / "pages/2.html.GZ").write_bytes(bytes(100))
    assert unpacked_bytes([tmp_path / "pages", tmp_path / "missing"]) == 350
