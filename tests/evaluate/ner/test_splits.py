from pathlib import Path

import pytest
from ner_cases import sentence

from ordrum.errors import UserError
from ordrum.evaluate.ner.splits import check_splits, split_sentences

POOL = [sentence(f"Bo/B-PER har {number} får") for number in range(4000)]


def shares(splits):
    return [len(part) / len(POOL) for part in splits.by_name.values()]


def test_one_file_is_split_70_15_15():
    assert shares(split_sentences({"train": POOL})) == pytest.approx([0.7, 0.15, 0.15], abs=0.02)


def test_the_split_follows_the_text_and_is_never_redrawn():
    first, second = (split_sentences({"train": pool}) for pool in (POOL, POOL[::-1] + POOL))
    for ours, theirs in zip(first.by_name.values(), second.by_name.values(), strict=True):
        assert set(ours) == set(theirs)
    assert second.dropped == {"dev": 0, "test": 0}


def test_a_given_test_set_stays_unless_the_files_are_pooled():
    given = {"train": POOL[:3000], "test": POOL[3000:]}
    splits = split_sentences(given)
    assert splits.test == POOL[3000:]
    assert set(splits.train) | set(splits.dev) == set(POOL[:3000])
    assert split_sentences(given, resplit=True) == split_sentences({"train": POOL})


def test_sentences_of_an_earlier_split_are_dropped_and_counted():
    a, b, c = POOL[:3]
    shouted = sentence("BO HAR 0 FÅR")
    splits = split_sentences({"train": [a], "dev": [a, b], "test": [shouted, b, c]})
    assert (splits.dev, splits.test, splits.dropped) == ([b], [c], {"dev": 1, "test": 2})


@pytest.mark.parametrize(
    ("test", "message"),
    [(POOL[:9], "9 more also occur"), ([sentence("Bo/B-PERSON sover")], "types PERSON")],
)
def test_a_useless_test_set_is_refused(test, message):
    with pytest.raises(UserError, match=f"own.txt: .*{message}"):
        check_splits(split_sentences({"train": POOL, "test": test}), [Path("own.txt")])
