"""`where` on values as people write them."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordrum import Corpus, UserError
from ordrum.corpus.settings import CorpusSettings


@pytest.fixture
def kept(tmp_path):
    def read(values, condition):
        file = tmp_path / "a.csv"
        pd.DataFrame({"text": "ord", "v": values}).to_csv(file, index=False)
        return Corpus.read(file, where={"v": condition}, min_count=1, threads=1).metadata.v.tolist()

    return read


@given(st.lists(st.sampled_from(["2", ".0", "T", " ", "00:00:00", "2010-01-01", "-", "True"])))
def test_a_condition_means_the_same_after_a_study_has_passed_it_on(parts):
    once = CorpusSettings(language="sv", files=["a"], where={"v": "".join(parts)}).where
    assert CorpusSettings(language="sv", files=["a"], where=once).where == once


@pytest.mark.parametrize("value", ["2.0.0", "2.0", "4T", "4"])
def test_a_value_selects_only_itself(kept, value):
    assert kept(["2.0.0", "2.0", "4T", "4"], value) == [value]


def test_a_version_survives_a_study():
    assert CorpusSettings(language="sv", files=["a"], where={"v": "2.0.0"}).where["v"] == ["2.0.0"]


def test_letter_case_leaves_no_document_out(kept):
    assert kept(["S", "s", "M"], "S") == ["S", "s"]


@pytest.mark.parametrize(
    "values", [[200903, 201104], [90301, 110401], [1238544000, 1301616000], [39873, 40634]]
)
@pytest.mark.parametrize("times", [1, 200])
def test_a_year_is_no_bound_for_dates_that_are_written_as_numbers(kept, values, times):
    with pytest.raises(UserError, match="may be a date, and 2010 a year"):
        kept([value + step for value in values for step in range(times)], {"min": 2010})
    assert kept(values, {"min": values[1]}) == [str(values[1])]


def test_a_bound_that_looks_like_a_year_still_serves_a_count(kept):
    assert kept([0, 150, 3000, 40000], {"max": 2000}) == ["0", "150"]
    assert kept([39873, 40634], {"min": 1999.5}) == ["39873", "40634"]


def test_a_missing_date_is_in_no_range(kept):
    assert kept(["2009-01-01", "0000-00-00", "2011-01-01"], {"max": 2010}) == ["2009-01-01"]
    with pytest.raises(UserError, match="-99, which among these years means that it is missing"):
        kept([2009, -99, 2011], {"max": 2010})
    assert kept([2009, -99, 2011], {"min": 1000, "max": 2010}) == ["2009"]
