import itertools
import json
from math import comb

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import api
from engine.analysis.attribution import contributions, reasons
from engine.analysis.importance import importance
from engine.analysis.neighbours import Neighbours
from engine.analysis.swings import grade_map, swings
from engine.cases import Cases
from engine.charts.drivers import importance_chart, tornado
from engine.charts.effects import shown_steps
from engine.charts.grade_map import grade_map_chart
from engine.charts.waterfall import MOST_BARS, waterfall
from engine.errors import InputError
from engine.folders import DATA
from engine.studies import study_keys
from engine.tables.dataset import simulated
from engine.tables.simulate import generator
from engine.tables.spec import Spec, Target

from .toy_models import MIXED, bumpy, linear, numbers


def test_contributions_are_the_mean_step_over_every_order():
    model, values = bumpy()
    start, end = values[0], values[1]
    orders = np.array(list(itertools.permutations(range(len(start)))))
    walks = np.where(orders[:, None, :] < np.arange(len(start) + 1)[:, None], end, start)
    steps = np.diff(model.predict(walks.reshape(-1, len(start))).reshape(len(orders), -1))
    expected = np.take_along_axis(steps, orders, axis=1).mean(0)
    np.testing.assert_allclose(contributions(model, start, end), expected, atol=1e-12)


@pytest.mark.parametrize("count", [12, 15])
def test_sampled_contributions_are_close_to_enumeration(count):
    model, (start, end, *_) = bumpy(indicators=numbers(count))
    taken = np.array(list(itertools.product([False, True], repeat=count)))
    scores = model.predict(np.where(taken, end, start))
    weights = [1 / (count * comb(count - 1, others)) for others in range(count)]
    exact = np.array([np.take(weights, taken[~has].sum(1)) @ (scores[has] - scores[~has]) for has in taken.T])
    assert np.abs(contributions(model, start, end) - exact).max() < 0.05 * np.abs(exact).max()


@pytest.mark.parametrize("count", [1, 11, 12, 40, 200])
def test_a_linear_model_gives_slope_times_change_and_nothing_to_an_idle_indicator(count):
    slopes = np.resize([1.5, -2.0, 0.0], count)
    model, (start, end, *_) = linear(slopes)
    shares = contributions(model, start, end)
    np.testing.assert_allclose(shares, slopes * (end - start), atol=1e-4)
    assert np.abs(shares[slopes == 0]).max(initial=0) < 1e-12


@pytest.mark.parametrize("key", study_keys())
def test_contributions_add_up_and_obey_declared_directions(trained, key):
    model = trained(key)
    signs, typical = np.array([indicator.sign for indicator in model.spec.indicators]), model.profile.typical
    for case in model.values(simulated(key).frame)[:25]:
        shares = contributions(model, typical, case)
        assert shares.sum() == pytest.approx((model.predict(case) - model.predict(typical))[0], abs=1e-11)
        assert (shares[case == typical] == 0).all()
        assert (shares * signs * np.sign(case - typical) >= -1e-11).all()


@pytest.mark.parametrize("key", study_keys())
def test_the_planted_drivers_come_out_on_top(trained, key):
    model, planted = trained(key), set(generator(key).DRIVERS)
    values = model.values(simulated(key).frame)
    shapley = np.abs([contributions(model, model.profile.typical, case) for case in values[:: len(values) // 100]])
    for sizes in (shapley.mean(0), importance(model, values).size):
        assert {model.spec.columns[position] for position in np.argsort(-sizes)[: len(planted)]} == planted


def test_a_group_is_the_sum_of_its_indicators():
    model, _ = linear([1, 10, 100, 1000, 0, 0, 5], MIXED, bumpy()[1])
    start, end = np.array([1, 0, 2, 0, 0, 0, 5.0]), np.array([4, 0.5, 3, 1, 2, 0, 5.0])
    found = {reason.name: reason.amount for reason in reasons(model, start, end, by_group=True)}
    assert found == pytest.approx({"Insured": 1000, "firm": 105, "road": 3})
    assert [reason.detail for reason in reasons(model, start, end)] == [
        "No → Yes",
        "2 → 3",
        "0 → 0.5",
        "1 → 4",
        "air → sea",
    ]


@given(
    st.sampled_from(["risk", "probability", "amount"]),
    st.floats(0, 1),
    st.lists(st.floats(-0.02, 0.02), min_size=1, max_size=12),
)
def test_the_printed_steps_add_up(kind, start, amounts):
    spec = Spec(target=Target(column="y", kind=kind), indicators=numbers(1), cuts=(0.2, 0.4, 0.6, 0.8))
    first, steps, last = shown_steps(spec, start, np.array(amounts))
    first, last, *steps = (float(text.replace("−", "-").rstrip("%")) for text in (first, last, *steps))
    assert first + sum(steps) == pytest.approx(last, abs=1e-9)
    scale = 100 if kind == "probability" else 1
    assert np.abs(np.array(steps) / scale - amounts).max() <= 0.02


def test_the_waterfall_ends_at_the_score_however_many_bars_are_merged():
    model, (start, end, *_) = bumpy(indicators=numbers(15))
    steps = waterfall(model, reasons(model, start, end), model.predict(start)[0], "From", "To").data["steps"]
    assert len(steps) == MOST_BARS + 2
    assert steps["name"].iloc[-2] == "7 others"
    assert steps["after"].iloc[-1] == pytest.approx(model.predict(end)[0])
    assert steps["before"].iloc[1:].tolist() == steps["after"].iloc[:-1].tolist()


def test_importance_of_a_linear_model_is_its_slope_times_the_mean_gap():
    model, values = linear([3, -1, 0])
    found, expected = importance(model, values), np.array([3, 1, 0]) * 2 * 2 / np.sqrt(np.pi)
    np.testing.assert_allclose(found.size, expected, rtol=0.1)
    assert ((found.high - found.low)[:2] / expected[:2]) == pytest.approx(2 * 1.645 * 0.755 / 20, rel=0.3)
    assert importance_chart(model, found).data["sizes"]["name"].tolist() == ["X0", "X1", "X2"]


def test_importance_is_less_sure_where_the_networks_disagree():
    model, values = linear([1, 1])
    split = model.but(predictor=model.predictor.but(weights=np.array([[1, 0.0, 0], [1, 1, 0], [1, 2, 0]])))
    found = importance(split, values)
    assert found.high[1] - found.low[1] > 4 * (found.high[0] - found.low[0])


def test_the_tornado_spans_the_middle_nine_tenths():
    model, _ = linear([1, -3])
    widest, other = swings(model, np.zeros(2))
    assert (widest.indicator.column, other.indicator.column) == ("x1", "x0")
    assert (widest.highest, widest.highest_at) == pytest.approx((3 * 2 * 1.69, -2 * 1.69), rel=0.06)
    assert tornado(model, [widest, other], 0.0).data["bars"]["end"].min() == widest.lowest


@pytest.mark.parametrize(("across", "up"), [("delay", "sales"), ("route", "margin"), ("insured", "credit")])
def test_the_grade_map_shows_the_models_grade_at_every_point(across, up):
    model, values = bumpy()
    found = grade_map(model, values[3], across, up)
    strips = grade_map_chart(model, found, found.case).data["strips"]
    for x, y in [found.case, *zip(found.xs[1:-1:5], found.ys[1:-1:3], strict=False)]:
        moved = values[3].copy()
        moved[[model.spec.position(across), model.spec.position(up)]] = x, y
        covering = strips[(strips.x <= x) & (x < strips.x2) & (strips.y <= y) & (y < strips.y2)]
        assert covering["grade"].tolist() == [model.grades.letter(model.predict(moved)[0])]
    with pytest.raises(InputError, match="two different"):
        grade_map(model, values[3], up, up)


def test_neighbours_are_nearest_in_standard_deviations_whatever_the_units():
    values = np.random.default_rng(0).normal(0, [1, 1000], (500, 2))
    model, _ = linear([1, 0.001], values=values)
    neighbours, case = Neighbours.among(Cases(model, [""] * 500, values)), np.array([1.0, 300])
    order = np.argsort((((values - case) / model.profile.quantiles.std(0)) ** 2).sum(1))
    assert neighbours.nearest(case, 5).tolist() == order[:5].tolist()
    in_a = order[model.grades.of(model.predict(values[order])) == 0]
    assert neighbours.nearest(case, 3, better_than=1).tolist() == in_a[:3].tolist()
    assert not neighbours.nearest(case, 3, better_than=0).size


def test_all_other_categories_are_equally_far():
    model, values = bumpy()
    rows = np.tile(values[0], (3, 1))
    rows[:, 4], rows[1, 0] = (0, 1, 2), values[0, 0] + 1
    assert Neighbours.among(Cases(model, [""] * 3, rows)).nearest(rows[0], 3).tolist() == [0, 2, 1]


@pytest.mark.parametrize("key", ["supply-chain", "inspection"])
def test_explain_agrees_with_score(trained, command, tmp_path, key):
    model, table = trained(key), DATA / f"{key}.csv"
    model.save(tmp_path / "model")
    code, out, _ = command("explain", tmp_path / "model", table, "--row", 7, "--json")
    result = json.loads(out)
    assert (code, list(result), list(result["contributions"])) == (
        0,
        ["score", "baseline", "contributions"],
        model.spec.columns,
    )
    assert result["baseline"] + sum(result["contributions"].values()) == pytest.approx(result["score"], abs=1e-12)
    command("score", tmp_path / "model", table, "--out", tmp_path / "scored.csv")
    assert result["score"] == pytest.approx(pd.read_csv(tmp_path / "scored.csv")["score"][6], rel=1e-5)
    code, out, said = command("explain", tmp_path / "model", table, "--row", 7)
    assert "Typical case" in out.splitlines()[0]
    assert "simulated" in said
    assert "not what causes what" in said
    code, out, said = command("explain", tmp_path / "model", table, "--row", 0)
    assert (code, out) == (2, "")
    assert "no row 0" in said
    with pytest.raises(api.InputError, match=r"no row 1\.5"):
        api.explain(api.load(tmp_path / "model"), table, 1.5)
