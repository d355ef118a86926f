from dataclasses import replace

import numpy as np
import pytest
from comparison_cases import Pairs, Questions, Sentences, Words, model_of, runs_of
from scipy import stats

from ordrum.evaluate.comparisons import compare_models, read_comparisons, write_comparisons
from ordrum.evaluate.paired import holm
from ordrum.evaluate.result import Result, Score, Variant
from ordrum.evaluate.scores import Label, by_model
from ordrum.evaluate.summary import read_summary, summarise, write_summary


@pytest.fixture
def random():
    return np.random.default_rng(1)


def compared(runs, baseline, **options):
    return compare_models([model_of("a", runs, **options), model_of("b", baseline, **options)], "b")


def rows_of(run, chosen):
    return {
        name: np.array(cells)[chosen] if np.ndim(cells) else cells for name, cells in run.items()
    }


def test_one_seed_is_scipys_paired_bootstrap_on_the_shared_items(random):
    def gain(rating, a, b, axis):
        rating, a, b = (stats.rankdata(values, axis=axis) for values in (rating, a, b))
        return stats.pearsonr(rating, a, axis=axis)[0] - stats.pearsonr(rating, b, axis=axis)[0]

    test = Pairs(random, 400)
    [a], [b] = runs_of(test, 0.7, 1), runs_of(test, 0.5, 1)
    runs = [rows_of(a, np.s_[:350])], [rows_of(b, np.s_[:49:-1])]
    dev, everything = compared(*runs, splits=("dev", "all"))
    shared = [values[50:350] for values in (test.rating, a["cosine"], b["cosine"])]
    peer = stats.bootstrap(shared, gain, paired=True, n_resamples=2000, rng=random)
    assert (dev.covered, everything.covered) == (150, 300)
    assert everything.difference == pytest.approx(gain(*shared, axis=0))
    assert dev.difference == pytest.approx(gain(*(values[::2] for values in shared), axis=0))
    assert (everything.low, everything.high) == pytest.approx(peer.confidence_interval, abs=0.008)
    assert everything.note.startswith("one run")


def test_seeds_that_move_all_items_alike_give_the_paired_t_test(random):
    test, a, b = Words(random), [0.9, 1.3, 1.2], [0.5, 0.6, 0.8]
    [row] = compared(*([test.run(skill, test.shared) for skill in skills] for skills in (a, b)))
    peer = stats.ttest_rel(np.divide(a, 10), np.divide(b, 10))
    assert (row.p, row.low, row.high) == pytest.approx((peer.pvalue, *peer.confidence_interval()))
    assert row.is_different


def test_repeats_vary_like_seeds_and_meet_the_random_table_without_a_baseline(random):
    test = Sentences(random)

    def repeated(skills):
        correct = [test.run(skill, test.shared)["correct"][0] for skill in skills]
        return [test.run(0, test.shared) | {"found": [test.gold] * 3, "correct": correct}]

    steady, shaky, table = repeated([1] * 3), repeated([0.2, 1, 1.8]), repeated([0] * 3)
    names = {"steady": steady, "shaky": shaky, "random-table": table}
    first, second = compare_models([model_of(*named) for named in names.items()], None)
    assert (first.model, second.model, first.baseline) == ("steady", "shaky", "random-table")
    f1 = [np.sum(runs[0]["correct"]) / 3 / test.gold.sum() for runs in (steady, table)]
    assert first.difference == pytest.approx(f1[0] - f1[1])
    assert first.low > 0 > second.low

    model = model_of("shaky", shaky)
    model.scores["task", "all", "f1"] = [Score("task", "all", "f1", 0.78, 0.74, 0.82, 1, 1)]
    assert summarise([model])[0].low < 0.5


def test_asking_a_question_again_adds_no_certainty(random):
    test = Questions(random)
    runs = runs_of(test, 0.7, 1), runs_of(test, 0.5, 1)
    count = len(test.groups)
    twice = (
        [rows_of(run, np.tile(np.arange(count), 2)) | {"id": range(2 * count)}] for [run] in runs
    )
    assert compared(*twice)[0].low == pytest.approx(compared(*runs)[0].low)


@pytest.mark.parametrize(
    ("kind", "chosen", "note"),
    [
        (Pairs, np.s_[:19], "both cover 19 pairs, and a comparison needs 20"),
        (Words, np.s_[:0], "both cover 0 words, and a comparison needs 20"),
        (Words, np.s_[1:], "they cover different words"),
        (Questions, Questions.groups.max(axis=1) < 9, "both cover 9 word pairs"),
        (Questions, np.s_[:28], "most of the questions that both cover share a word pair"),
    ],
)
def test_too_little_in_common_gives_a_note_and_no_number(random, kind, chosen, note):
    test = kind(random)
    [row] = compared([rows_of(runs_of(test, 1, 1)[0], chosen)], runs_of(test, 0, 1))
    assert row.note.startswith(note)
    assert {row.difference, row.low, row.high, row.p, row.p_holm} == {None}


def test_more_dimensions_do_not_win_qvec(random):
    test = Words(random, 4000)
    models = [model_of(name, runs_of(test, 1, 1)) for name in ("100", "same", "300")]
    for model, chance in zip(models, (0.145, 0.146, 0.264), strict=True):
        score = Score("task", "all", "cca-chance", chance, None, None, 0, 0)
        model.scores["task", "all", "cca-chance"] = [score]
    same, wider = compare_models(models, "100")
    assert same.p and wider.difference is None
    assert "chance levels differ (0.264 and 0.145)" in wider.note


def test_identical_vectors_do_not_differ(random):
    runs = runs_of(Pairs(random), 1, 2)
    [row] = compared(runs, runs)
    assert (row.difference, row.low, row.high, row.p) == (0, 0, 0, 1)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]


def test_who_is_compared_with_whom(random):
    test = Words(random)

    def model(name, corpus, language="sv", **fields):
        seeds = [""] if corpus == "external" else ["1", "2"]
        return model_of(
            name, runs_of(test, 1, len(seeds)), "qvec", corpus, language, seeds, **fields
        )

    models = [
        model("base", "wiki"),
        model("pelp", "wiki", subwords=True),
        model("pelp", "news"),
        model("cc", "external"),
        model("glove", "external", "en"),
    ]
    pelp, cc, *apart = compare_models(models, "base")
    assert [(row.corpus, row.model, row.seeds, row.note) for row in (pelp, cc)] == [
        ("wiki", "pelp", 2, ""),
        ("wiki", "cc", 1, ""),
    ]
    assert [pelp.p_holm, cc.p_holm] == holm([pelp.p, cc.p])
    assert [(row.corpus, row.model, row.p) for row in apart] == [
        ("news", "pelp", None),
        ("external", "glove", None),
    ]
    *_, news = (row for row in compare_models(models, "cc") if row.p)
    assert (news.corpus, news.baseline_seeds) == ("news", 1)


def test_the_held_out_tests_of_all_models_tasks_and_corpora_are_one_family(random):
    models = []
    for corpus in ("wiki", "news"):
        pairs, words = Pairs(random), Words(random)
        for name, skill in (("base", 0.5), ("a", 0.7), ("b", 0.6)):
            splits = "dev", "test", "all"
            model = model_of(name, runs_of(pairs, skill, 3), "rated", corpus, splits=splits)
            other = model_of(name, runs_of(words, skill, 3), "qvec", corpus)
            for part in ("scores", "items", "variants"):
                getattr(model, part).update(getattr(other, part))
            models.append(model)
    rows = compare_models(models, "base")
    family = [row for row in rows if row.split == "test" or row.task == "qvec"]
    assert len(family) == 8
    assert [row.p_holm for row in family] == holm([row.p for row in family])
    for split in ("dev", "all"):
        others = [row for row in rows if row.split == split and row not in family]
        assert len(others) == 4
        assert [row.p_holm for row in others] == holm([row.p for row in others])


def test_the_tables_read_back(tmp_path, random):
    test, results = Words(random), []
    for name, values in {"a": [0.4, 0.6], "b": [0.3, None]}.items():
        for seed, value in enumerate(values):
            run = runs_of(test, 1, 1)[0]
            ends = (value - 0.1, value + 0.1) if value else (None, None)
            scores = [Score("qvec", "all", "cca", value, *ends, 100 - seed, 120)]
            path = tmp_path / f"{name}{seed}.json"
            items = run | {"influence": run["influence"].tolist()}
            Result().add(Variant("qvec", "qvec", "QVEC-CCA"), scores, items).save(path)
            results.append((Label("wiki", name, str(seed), "sv"), Result.load(path)))
    [row] = compare_models(by_model(results), "b")
    write_comparisons([row], tmp_path / "comparisons.tsv")
    assert (tmp_path / "comparisons.tsv").read_text().splitlines()[0] == (
        "corpus model baseline task split metric difference low high p p_holm covered seeds "
        "baseline_seeds note"
    ).replace(" ", "\t")
    numbers = ("difference", "low", "high", "p", "p_holm")
    rounded = {name: pytest.approx(getattr(row, name), abs=1e-4) for name in numbers}
    assert read_comparisons(tmp_path / "comparisons.tsv") == [replace(row, **rounded)]

    write_summary(summarise(by_model(results)), tmp_path / "summary.tsv")
    a, b = read_summary(tmp_path / "summary.tsv")
    assert (a.model, a.value, a.seeds, a.covered, a.total) == ("a", 0.5, 2, 99, 120)
    assert a.low < 0.3 and a.high > 0.7
    assert (b.value, b.low, b.high) == (None, None, None)
