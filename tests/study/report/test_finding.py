import pytest
from report_cases import VARIANTS, comparison

from ordrum.evaluate.comparisons import ONE_RUN, corrected
from ordrum.study.report.contents import Contents
from ordrum.study.report.finding import finding
from ordrum.study.report.reported import ShownComparison, ShownMean

CONTENTS = Contents(
    name="s", demo=False, corpora=[], graphs=[], runs=[], sources=[], replaced_sources={}
)
LOSS = {"difference": -0.04, "low": -0.06, "high": -0.02}
NOISE = {"p": 0.4}
CANT_TELL = "The paired tests can’t tell any model from base."


def mean(model="pelp", split="test", value=0.5, seeds=3):
    row = "sv", model, "wordsim", split, "spearman", value, 0.4, 0.6, seeds, 170, 180
    return ShownMean(*row, variant=VARIANTS["wordsim"])


def said(*rows, demo=False):
    shown = [ShownComparison(**vars(row), variant=VARIANTS[row.task]) for row in corrected(rows)]
    return finding(CONTENTS.model_copy(update={"demo": demo}), [mean()], shown)


def test_a_win_stands_with_its_evidence_and_with_the_same_models_losses():
    found = said(comparison(), comparison(task="analogy", split="all", **LOSS))
    assert found.sentence == (
        "On the corpus sv, pelp scores higher than base on SuperSim similarity (+0.050), "
        "but lower on analogies (−0.040)."
    )
    assert "on the test split" in found.support
    assert "3 seeds" in found.support


def test_a_loss_alone_is_a_finding_too():
    assert said(comparison(**LOSS)).sentence.endswith(
        "scores lower than base on SuperSim similarity (−0.040, 95% interval [−0.060, −0.020])."
    )


@pytest.mark.parametrize(
    "other",
    [
        {"split": "dev"},
        {"split": "all"},
        {"model": "other", "note": ONE_RUN},
        {"baseline": "random-table", "task": "ner"},
    ],
)
def test_no_claim_comes_from_dev_one_seed_or_another_rival(other):
    assert said(comparison(**NOISE), comparison(**other)).sentence == CANT_TELL


@pytest.mark.parametrize(
    "other",
    [
        {"task": "supersim-similarity-untouched"},
        {"task": "supersim-similarity-subwords"},
        {"model": "pelp+shuffled"},
    ],
)
def test_no_claim_comes_from_a_variant_or_a_control_but_the_tally_counts_it(other):
    found = said(comparison(**NOISE), comparison(**other))
    assert found.sentence == CANT_TELL.replace(".", " on the main test sets.")
    assert "Of 2 paired tests, 1 came out higher" in found.support
    assert "includes 1 difference on a variant or of a control" in found.support


@pytest.mark.parametrize(("tasks", "is_claimed"), [(1, True), (2, True), (3, False)])
def test_the_claim_is_corrected_for_the_tasks_that_it_was_picked_from(tasks, is_claimed):
    others = [comparison(task=task, **NOISE) for task in ("wordsim", "ner")[: tasks - 1]]
    assert (said(comparison(p=0.02), *others).sentence != CANT_TELL) == is_claimed


def test_the_model_with_most_wins_leads_and_the_choice_is_owned_up_to():
    rows = comparison("one", p=1e-9), comparison("two"), comparison("two", "qvec", "all")
    found = said(*rows)
    assert found.sentence.startswith("On the corpus sv, two scores higher")
    assert "among 2 models" in found.support


def test_one_seed_gives_no_verdict():
    found = said(comparison(note=ONE_RUN, seeds=1, baseline_seeds=1))
    assert found.sentence == "With one seed, no model can be called better or worse than base."


def test_the_demo_claims_nothing():
    assert said(comparison(), demo=True).sentence == "This is a demo, so it has no finding."


def test_without_a_baseline_ner_is_set_against_the_random_table():
    found = said(comparison(task="ner", baseline="random-table"))
    assert "higher than a tagger without pretrained vectors on NER" in found.sentence


def test_models_that_were_not_tested_are_not_ranked():
    found = finding(CONTENTS, [mean(), mean("other", value=0.9)], [])
    assert found.sentence == "This study scores 2 sets of vectors, and tests none against another."


def test_a_lone_model_gets_its_test_score():
    means = [mean(split="dev", value=0.9, seeds=1), mean(seeds=1)]
    sentence = "On the corpus sv, pelp scores 0.500 on WordSim-353, with one seed."
    assert finding(CONTENTS, means, []).sentence == sentence
