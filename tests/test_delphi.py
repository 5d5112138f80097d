import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import friedmanchisquare

from engine.analysis.delphi import kendall_w, ratings_from, read_ratings, summarise
from engine.analysis.inspection_inputs import input_columns
from engine.errors import InputError
from engine.studies import study
from engine.tables.dataset import simulated
from engine.tables.simulate.inspection import delphi_rounds
from engine.training import prepare

GAP = np.nan


@pytest.mark.parametrize(
    ("file", "w", "chi2", "df", "p"),
    [("anxiety.csv", 0.5396569, 30.76, 19, 0.04288), ("siegel_castellan.csv", 0.6560847, 13.778, 7, 0.05528)],
)
def test_published_values_of_w_in_both_layouts(real_data, command, tmp_path, file, w, chi2, df, p):
    path, turned = real_data / "delphi" / file, tmp_path / "turned.csv"
    pd.read_csv(path, index_col=0).T.to_csv(turned, index_label="rater")
    found = json.loads(command("delphi", path, "--json")[1])
    assert found["w"] == pytest.approx(w, abs=1e-7)
    assert (found["chi2"], found["df"], found["p"]) == pytest.approx((chi2, df, p), rel=1e-4)
    assert json.loads(command("delphi", turned, "--experts-in-rows", "--json")[1]) == found


@given(st.integers(3, 9), st.integers(2, 12), st.integers(0, 999))
def test_the_test_of_w_is_friedmans_with_ties(items, raters, seed):
    ratings = np.random.default_rng(seed).integers(1, 6, (items, raters)).astype(float)
    ratings[:2, 0] = 1, 5
    found, oracle = kendall_w(ratings), friedmanchisquare(*ratings)
    assert (found.chi2, found.p) == pytest.approx((oracle.statistic, oracle.pvalue), abs=1e-9)


def test_a_cv_on_the_threshold_drops_its_indicator():
    ratings = np.array([[3, 4, 5], [4, 5, 5], [0.3, 0.4, 0.5]])
    found = summarise("abc", ratings)
    assert (found.mean[0], found.sd[0], found.cv[0]) == (4, 1, 0.25)
    assert found.kept_names == ["b"]
    assert summarise("abc", ratings, 0.26).weights == pytest.approx(ratings.mean(1) / ratings.mean(1).sum())


def test_gaps_count_for_the_means_but_w_uses_complete_raters():
    ratings = np.array([[5, 5, 1], [3, 4, GAP], [1, 2, 5], [GAP, GAP, GAP]])
    found = summarise("abcd", ratings)
    assert found.mean[1] == 3.5 and not found.kept[3]
    assert (found.concordance.w, found.concordance.raters) == (1, 2)
    assert "the 2 raters who rated every" in found.verdict()


@pytest.mark.parametrize("ratings", [np.empty((2, 0)), np.array([[4.0], [5]]), np.full((2, 3), 4.0)])
def test_w_is_left_undefined_rather_than_made_up(ratings):
    found = summarise("ab", ratings)
    assert json.loads(json.dumps(found.as_json(), allow_nan=False))["w"] is None
    assert "needs two raters" in found.verdict()


@pytest.mark.parametrize(
    ("first", "names"), [([1, 2, 3], ("a", "b")), ([104, 7, 33], ("a", "b")), ([4, 4, 5], ("x", "a", "b"))]
)
def test_a_first_column_of_numbers_may_be_names_or_ratings(first, names):
    assert ratings_from(pd.DataFrame({"x": first, "a": [3, 4, 5], "b": [5, 5, 2]}), experts_in_rows=True).names == names


def test_a_chinese_spreadsheet_is_read_without_its_column_of_means():
    content = "指标,专家甲,专家乙,均值\n企业诚信,5,4,4.5\n商品安全等级,4,4,4\n单位重量,3,,3\n".encode("gb18030")
    ratings = read_ratings(content, "第一轮.csv")
    assert ratings.names == ("企业诚信", "商品安全等级", "单位重量")
    np.testing.assert_array_equal(ratings.values, [[5, 4], [4, 4], [3, GAP]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("item,r1,r2\na,4,high\nb,3,2\n", "high"),
        ("item,r1,r2\na,4,5\na,3,2\n", "twice"),
        ("item,r1,r2\na,4,-5\nb,3,2\n", "negative"),
        ("item,r1,r2\na,4,inf\nb,3,2\n", "inf"),
        ("item\na\nb\n", "column of ratings"),
    ],
)
def test_the_command_names_what_is_wrong(command, tmp_path, text, cause):
    (tmp_path / "round.csv").write_text(text)
    code, out, err = command("delphi", tmp_path / "round.csv", "--json")
    assert (code, out) == (2, "") and cause in err


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("item,a,b,Remarks\nx,4,5,fine\ny,3,2,\n", ("x", "y")),
        ("item,a,b,Remarks\n1,4,5,fine\n2,3,2,vague\n", ("1", "2")),
        ("a,b,item\n4,5,x\n3,2,y\n", ("x", "y")),
        ("item,a,b\n,4,5\n,3,2\n", ("1", "2")),
    ],
)
def test_the_ratings_are_found_among_names_and_remarks(text, names):
    ratings = read_ratings(text.encode(), "round.csv")
    assert (ratings.names, ratings.values.tolist()) == (names, [[4, 5], [3, 2]])


def test_names_stay_as_typed_and_find_their_indicators():
    assert read_ratings(b"item,a,b\n1.1,4,5\n1.10,3,2\n", "round.csv").names == ("1.1", "1.10")
    names = ["单位重量偏差", "declarant", "ccc  Certificate", "Smell"]
    wanted = ("declarant batches", "declarant failure share", "certificate", "weight_gap")
    assert input_columns(names, simulated("inspection").spec) == wanted


def test_the_threshold_must_be_positive():
    with pytest.raises(InputError, match="threshold"):
        summarise("a", np.ones((1, 2)), float("nan"))


def test_the_simulated_panel_keeps_the_default_inputs():
    first, second = (summarise(list(ratings), np.array(list(ratings.values()))) for ratings in delphi_rounds())
    assert [len(found.kept_names) for found in (first, second)] == [7, 6]
    columns = prepare("inspection", simulated("inspection"), study("inspection").settings()).spec.columns
    assert second.kept_names == [column for column in columns if not column.endswith("failure share")]
