import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.features.histories_cells import days_of, goods_classes
from engine.studies.inspection_log import prepare_log
from engine.tables.dataset import Dataset
from engine.tables.spec import Indicator, Spec, Target

BATCHES, SHARE = "who+code batches", "who+code failure share"
SPEC = Spec(target=Target(column="failed"), indicators=(), time_column="day", histories=(("who", "code"),))


def prepared(rows, **changes):
    frame = pd.DataFrame(rows, columns=["day", "who", "code", "failed"])
    return prepare_log(Dataset(frame, SPEC.but(**changes)), None, "")


LOG = prepared(
    [
        ("2024-03-02 09:00", "Ann", "010121", 0),
        ("2024-03-01 08:00", "Ann", "010121", 1),
        ("2024-03-01 17:00", "Ann", "010121", 1),
        ("2024-03-02 10:00", "Bo", "950300", 0),
        ("2024-03-05 10:00", "Ann", "010121", 0),
    ]
)


def look_up(**cells):
    return LOG.lookup.extend(pd.DataFrame([cells]))[[BATCHES, SHARE]].iloc[0].tolist()


@given(
    st.lists(
        st.tuples(st.integers(1, 6), st.sampled_from("ab"), st.sampled_from("ab"), st.sampled_from([0, 1, np.nan])),
        max_size=30,
    )
)
def test_histories_equal_a_row_by_row_count_of_earlier_days(rows):
    frame = prepared([(1, "a", "b", 0), (3, "a", "b", 1), *rows]).frame
    for _, row in frame.iterrows():
        earlier = frame[(frame["day"] < row["day"]) & frame["failed"].notna()]
        own = earlier[(earlier["who"] == row["who"]) & (earlier["code"] == row["code"])]
        share = own["failed"].mean() if len(own) else earlier["failed"].mean() if len(earlier) else 0
        assert (row[BATCHES], row[SHARE]) == pytest.approx((len(own), 100 * share), abs=0.006)


def test_hours_of_the_same_day_do_not_count_as_earlier():
    assert LOG.frame[BATCHES].tolist() == [2, 0, 0, 0, 3]


@pytest.mark.parametrize(
    ("day", "expected"),
    [("2024-03-02", [2, 100]), (pd.Timestamp("2024-03-04"), [3, 66.67]), (20240306, [4, 50]), (None, [4, 50])],
)
def test_a_scored_row_sees_only_the_days_before_its_own(day, expected):
    assert look_up(day=day, who="Ann", code="010121") == expected


def test_outcomes_in_a_scored_table_are_never_read():
    new = pd.DataFrame({"day": ["2024-04-01", "2024-04-02"], "who": "Ann", "code": "010121", "failed": 1})
    assert LOG.lookup.extend(new)[BATCHES].tolist() == [4, 4]


@pytest.mark.parametrize("code", [10121, 10121.0, " 10121 "])
def test_a_code_is_found_however_a_spreadsheet_saved_it(code):
    assert look_up(who="Ann", code=code) == [4, 50]


def test_zeros_count_where_the_log_tells_codes_apart_by_them():
    rows = [(1, "a", "07", 1), (1, "a", "7", 0), (2, "a", "07", 1), (2, "a", "7", 0)]
    assert prepared(rows).frame[SHARE].tolist()[2:] == [100, 0]


def test_empty_keys_share_no_history():
    assert prepared([(1, None, None, 1), (1, "a", None, 0), (2, None, None, 1), (2, "a", None, 0)]).frame[
        BATCHES
    ].tolist() == [0, 0, 0, 1]


def test_an_unseen_key_gets_the_overall_share_and_a_remark():
    assert look_up(who="Cy", code="1") == [0, 40]
    ((flags, remark),) = LOG.lookup.remarks(pd.DataFrame({"who": ["Cy", "Bo"], "code": "950300"}))
    assert flags.tolist() == [True, False] and "no history" in remark


def test_a_history_that_the_table_states_is_kept():
    assert look_up(who="Ann", code="010121", **{SHARE: 5}) == [4, 5]
    assert look_up(**{BATCHES: 9, SHARE: 5}) == [9, 5]
    with pytest.raises(InputError, match="code"):
        look_up(who="Ann")


def test_the_saved_histories_name_nobody():
    assert "Ann" not in LOG.lookup.model_dump_json()


def test_a_row_with_an_outcome_but_no_date_is_left_out():
    log = prepared([(1, "a", "b", 1), (None, "a", "b", 1), (2, "a", "b", 0), (None, "a", "b", None)])
    assert log.frame[BATCHES].tolist() == [0, 1, 2] and "no date" in log.notes[0].en


def test_an_indicator_that_is_part_of_a_key_is_not_for_plans_to_change():
    log = prepared([(1, "a", 5, 0), (2, "a", 8, 1)], indicators=(Indicator(column="code"),))
    assert [indicator.column for indicator in log.spec.indicators if indicator.changeable] == [SHARE]


def test_a_key_that_never_repeats_offers_nothing_to_learn():
    assert prepared([(1, "a", "b", 1), (2, "c", "b", 0), (3, "d", "b", 0)]).frame[SHARE].nunique() == 1


def test_where_high_is_better_a_no_is_the_failure():
    log = prepared(
        [(1, "a", "b", 0), (2, "a", "b", 1), (3, "a", "b", 1)], target=Target(column="failed", better="high")
    )
    assert log.frame[SHARE].tolist() == [0, 100, 50] and log.spec.indicators[1].direction == "falls"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"time_column": ""}, "needs a date column"),
        ({"histories": (("seller",),)}, "seller"),
        ({"histories": (("who", "failed"),)}, "cannot be part of a history key"),
        ({"time_column": "who"}, "not a date"),
    ],
)
def test_a_history_that_cannot_be_counted_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        prepared([(1, "a", "b", 0), (2, "a", "b", 1)], **changes)


def test_dates_as_people_write_them():
    cells = pd.Series(["2024/3/9", "2024年10月1日", "2024-03-09T23:30:00+09:00", "2024-02", None])
    np.testing.assert_array_equal(days_of(cells), [20240309, 20241001, 20240309, 20240201, np.nan])


def test_tariff_codes_fall_into_chapters():
    cells = pd.Series(["010121", 10121, "8516.71", "Toys", None])
    assert goods_classes(cells).tolist() == ["HS 01", "HS 01", "HS 85", "Toys", ""]
