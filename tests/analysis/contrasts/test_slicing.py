"""From a metadata column to slices."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from ordrum import Corpus, UserError
from ordrum.analysis.contrasts.design import Design
from ordrum.analysis.contrasts.fit import shortage
from ordrum.analysis.contrasts.settings import MAX_DOCUMENTS, ContrastSettings
from ordrum.analysis.contrasts.slices import slices_of
from ordrum.settings import checked


def sliced(values, texts=None, others=None, **keys):
    texts = texts or [[f"w{n}"] for n in range(len(values))]
    metadata = {"when": values, **(others or {})}
    corpus = Corpus.from_texts(texts, metadata=metadata, min_count=1, threads=1)
    slices = slices_of(corpus, checked(ContrastSettings, {"by": "when", **keys}))
    return slices.names, slices.of_document.tolist(), slices.ordered


@pytest.mark.parametrize(
    "values",
    [
        [2009, 2010, None],
        ["2009", " 2010", ""],
        [2009.0, "2010.0", "NA"],
        ["2009-12-31", "2010-01-01T08:00:00", np.nan],
        [date(2009, 12, 31), date(2010, 1, 1), None],
        pd.to_datetime(["2009-12-31", "2010-01-01", None]),
    ],
)
@pytest.mark.parametrize("cut", [2010, "2010", date(2010, 1, 1)])
def test_a_cut_starts_a_period_however_it_is_written(values, cut):
    assert sliced(values, cuts=cut)[1:] == ([0, 1, -1], True)


def test_each_value_is_a_slice_and_only_numbers_and_dates_are_in_order():
    assert sliced([10, "9", 10.0]) == (["9", "10"], [1, 0, 1], True)
    assert sliced(["2010-10", "2010-9"]) == (["2010-9", "2010-10"], [1, 0], True)
    assert sliced(["S", "M", "S"]) == (["M", "S"], [1, 0, 1], False)


def test_a_stray_value_among_years_is_named(caplog):
    assert not sliced(["S", "M", 2009])[2] and not caplog.text
    assert not sliced([2009, 2010, "unknown"])[2]
    assert "'unknown' is no year or date" in caplog.text


def test_groups_keep_their_order_and_may_be_called_na():
    assert sliced(["EU", "NA", "AS"], groups=["NA", "EU"]) == (["NA", "EU"], [1, 0, -1], False)
    assert sliced(["1", "2"], groups=np.array([2.0, 1.0])) == (["2", "1"], [1, 0], False)


def test_a_repeat_counts_once_and_only_after_a_document_that_is_used():
    texts = [["a", "b"], ["a", "b"], ["a", "b"], ["b", "a"]]
    assert sliced([None, 1, 1, 2], texts)[1] in ([-1, 0, -1, 1], [-1, -1, 0, 1])


def test_a_text_in_two_slices_goes_to_each_by_its_share_of_the_copies():
    texts = [[f"w{n}"] for n in range(400)] * 4
    labels = np.repeat(["a", "b", "b", "b"], 400)
    kept = np.array(sliced(labels, texts)[1])
    assert (kept.reshape(4, -1) >= 0).sum(axis=0).tolist() == [1] * 400
    assert 75 < (kept == 0).sum() < 125


@pytest.mark.parametrize(
    "missing", ["0000-00-00", "0000-00-00 00:00:00", 0, "0.0", -99, -1.0, 9999, "9999-12-31"]
)
@pytest.mark.parametrize("keys", [{}, {"cuts": 2010}])
def test_a_code_for_a_missing_date_is_in_no_period(missing, keys, caplog):
    assert sliced([2009, 2010, missing], **keys)[1:] == ([0, 1, -1], True)
    assert "documents that have no 'when' (1)" in caplog.text


@pytest.mark.parametrize(
    ("values", "cut"),
    [([2009, 201, 2011], 2010), ([2009.5, 950, 2011.25], 2010), ([200903, 200904, 201104], 201001)],
)
def test_codes_are_missing_also_beside_odd_years_and_compact_dates(values, cut):
    assert sliced([*values, 0, -99], cuts=cut)[1] == [0, 0, 1, -1, -1]


def test_zero_is_a_value_among_other_numbers_than_years():
    assert sliced([0, 1000, 2000])[0] == ["0", "1000", "2000"]
    assert sliced([0, 12, 40, 99], cuts=30)[1] == [0, 0, 1, 1]
    assert sliced([-99, 0, 400, 1500], cuts=1000)[1] == [0, 0, 0, 1]


def test_a_date_without_its_month_lies_in_its_year():
    assert sliced(["2009-00-00", "2010-00-00"], cuts="2010-01-01")[1] == [0, 1]


def test_letter_case_makes_no_group_of_its_own():
    assert sliced(["S", "s", "m", "V"], groups=["S", "M"])[:2] == (["S", "M"], [0, 0, 1, -1])
    assert sliced(["s", "M", "S"])[:2] == (["M", "S"], [1, 0, 1])
    assert sliced(["a", "A"], groups=["A", "a"])[1] == [1, 0]


def test_a_column_may_be_named_by_an_integer():
    assert sliced([1, 1], others={0: ["a", "b"]}, by="0")[0] == ["a", "b"]
    corpus = Corpus.from_texts(["a", "b"], min_count=1, threads=1)
    corpus.metadata[0] = [1, 2]
    with pytest.raises(UserError, match="no document has 'year'"):
        slices_of(corpus, ContrastSettings(by="year"))


def test_a_document_without_its_cluster_is_left_out_with_a_warning(caplog):
    assert sliced([1, 1, 2], others={"who": ["a", None, "b"]}, cluster="who")[1] == [0, -1, 1]
    assert "documents that have no 'who' (1)" in caplog.text


@pytest.mark.parametrize(
    ("values", "keys", "message"),
    [
        (["01/02/2010", "03/04/2011"], {"cuts": 2011}, "not both numbers or dates"),
        ([20091231, 20100101], {"cuts": 2010}, "may be a date"),
        ([2009, 200903, 201104], {"cuts": 2010}, "may be a date"),
        ([175003, 179004], {"cuts": 1780}, "may be a date"),
        ([0, 200903, 201104], {"cuts": 2010}, "may be a date"),
        ([0, 1238544000, 1301616000], {"cuts": 2010}, "may be a date"),
        ([2009, 2010], {"cuts": "2010-06-01"}, "2010 lies on both sides"),
        ([2009, 2010], {"cuts": [2010, 2005]}, "rising order"),
        ([2009, 2010], {"cuts": 2020}, "'from 2020' has no document"),
        ([["S", "M"], ["V"]], {}, "one value"),
        (["Social", "M"], {"groups": ["Socal", "M"]}, "Did you mean 'Social'"),
        ([1, 2], {"within": "wen"}, "within: no document has 'wen'. Did you mean 'when'"),
        ([1, 1], {}, "every document's"),
        (list(range(101)), {}, "limit is 100 slices"),
        ([1, 2], {"cluster": ""}, "name of a column"),
        ([1, 2], {"cluster": "when"}, "single observation"),
        ([1, 2], {"groups": [1, 2], "cuts": 2}, "not both"),
    ],
)
def test_what_is_unclear_is_refused(values, keys, message):
    with pytest.raises(UserError, match=message):
        sliced(values, **keys)


def test_only_slices_that_share_strata_are_compared():
    slices = np.repeat([0, 1, 1, 2, 3, 4, 0], [3, 3, 2, 2, 2, 2, 2])
    strata = np.repeat([0, 0, 1, 1, 2, 2, 3], [3, 3, 2, 2, 2, 2, 2])
    documents = np.arange(len(slices))
    assert Design(slices, strata, documents, documents).comparable(documents).tolist() == [
        *range(10)
    ]


def test_only_a_crowded_slice_is_thinned():
    slices = np.repeat([0, 1], [10, MAX_DOCUMENTS + 5])
    documents = np.arange(len(slices))
    kept = Design(slices, 0 * slices, documents, -documents).capped(documents)
    assert set(documents) - set(kept) == set(range(10, 15))


def test_documents_count_only_where_they_have_others_to_be_compared_with():
    slices, documents = np.repeat([0, 1, 0, 1], [30, 2, 3, 30]), np.arange(65)
    assert not shortage(Design(slices, 0 * slices, documents, documents), documents, 20)
    within = Design(slices, np.repeat([0, 1], [32, 33]), documents, documents)
    assert "too few documents: 5 to compare" in shortage(within, documents, 20)
