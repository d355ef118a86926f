import pytest

from ordrum.graphs.rated_pairs import joined_pairs, read_rated_pairs, split_of
from ordrum.text.policy import TextPolicy

POLICY = TextPolicy("sv")


@pytest.mark.parametrize(
    ("a", "b", "first_byte"),
    [("hund", "katt", 0xDE), ("citron", "äpple", 0xEF), ("bil", "tåg", 0xFB), ("hav", "sjö", 0x5F)],
)
def test_the_split_follows_the_first_byte_that_sha256sum_prints(a, b, first_byte):
    expected = "test" if first_byte % 2 else "dev"
    assert split_of(a, b) == split_of(b.upper(), a + "-") == expected


def test_test_pairs_are_normalised_sorted_and_listed_once(tmp_path):
    rated = tmp_path / "rated.tsv"
    rated.write_text(
        "word_1\tword_2\ta1\tlabel\näpple\tcitron-\t1\t2\nPengar\tBank\t1\t3\n"
        "bank\tpengar\t1\t4\nha kvar\tge\t0\t0\n",
        encoding="utf-8",
    )
    assert joined_pairs([rated, rated], POLICY) == {("bank", "pengar"), ("citron", "äpple")}


def test_no_test_set_gives_no_pairs():
    assert joined_pairs([], POLICY) == set()


def test_real_supersim_is_read_whole_and_splits_alike_in_both_tasks(data):
    splits = []
    for task in ("similarity", "relatedness"):
        pairs = read_rated_pairs(sorted(data.glob(f"mirror/supersim-*-{task}_*.tsv")), POLICY)
        assert len(pairs) == 1360
        assert sum(pair.words is None for pair in pairs) == 63
        splits.append({(frozenset(pair.words), pair.split) for pair in pairs if pair.words})
    assert splits[0] == splits[1]
    assert len(dict(splits[0])) == len(splits[0])
