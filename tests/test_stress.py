from statistics import NormalDist

import numpy as np
import pytest

from engine.analysis.migration import as_shock, migration
from engine.analysis.stress import Stress, usual_uncertainty
from engine.cases import Cases
from engine.charts.stress import chances_chart, migration_chart
from engine.errors import InputError
from engine.scenario import shocked
from engine.studies import study_keys
from engine.tables.dataset import simulated
from engine.tables.spec import Shock

from .toy_models import bumpy, linear

NINE_IN_TEN = NormalDist().inv_cdf(0.95)
CASE = np.array([10, 0, 8, 1, 2, 1, 20.0])


def normal_chances(model, mean, deviation):
    return np.diff([0, *map(NormalDist(mean, deviation).cdf, model.grades.cuts), 1])


@pytest.mark.parametrize("correlation", [-0.8, 0.0, 0.8])
def test_chances_match_the_normal_curve_with_the_tables_correlation(correlation):
    values = np.random.default_rng(0).multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], 5_000)
    model, _ = linear([1, 1], values=values)
    outlook = Stress.of(model, {"x0": NINE_IN_TEN, "x1": NINE_IN_TEN}).outlook(np.array([0.3, 0]))
    deviation = np.sqrt(2 + 2 * correlation)
    np.testing.assert_allclose(outlook.chances, normal_chances(model, 0.3, deviation), atol=0.03)
    assert outlook.high - outlook.low == pytest.approx(2 * NINE_IN_TEN * deviation, rel=0.08)


def test_the_models_own_error_adds_to_the_spread():
    model, _ = linear([1], half_width=2 * NINE_IN_TEN)
    outlook = Stress.of(model, {"x0": NINE_IN_TEN}, model_error=True).outlook(np.ones(1))
    np.testing.assert_allclose(outlook.chances, normal_chances(model, 1, np.sqrt(5)), atol=0.03)


def test_no_uncertainty_leaves_one_grade():
    model, _ = bumpy()
    outlook = Stress.of(model, usual_uncertainty(model, 0)).outlook(CASE)
    assert outlook.chances[model.grades.of(model.predict(CASE))] == 1
    assert chances_chart(model, [("Case", outlook)]).data["parts"]["end"].tolist() == [1]


def test_every_scenario_meets_the_same_draws():
    model, _ = linear([1, 1])
    first = Stress.of(model, {"x0": 1}).draws(np.zeros(2))
    second = Stress.of(model, {"x0": 1, "x1": 2}).draws(np.array([2.0, 1]))
    np.testing.assert_allclose(second[:, 0] - first[:, 0], 2)


def test_each_kind_of_indicator_varies_as_stated_and_stays_on_its_dial():
    model, _ = bumpy()
    sizes = {"delay": 3, "margin": 50, "sales": 100, "insured": 20, "route": 30, "credit": 1}
    delay, margin, sales, insured, route, credit, age = Stress.of(model, sizes).draws(CASE).T
    assert np.mean(np.abs(delay - 10) <= 3) == pytest.approx(0.9, abs=0.02)
    assert (margin.min(), margin.max()) == (-1, 1)
    assert np.quantile(sales, [0.05, 0.95]) == pytest.approx([4, 16], rel=0.06)
    assert np.bincount(insured.astype(int)) / len(age) == pytest.approx([0.2, 0.8], abs=0.02)
    assert np.bincount(route.astype(int)) / len(age) == pytest.approx([0.15, 0.15, 0.7], abs=0.025)
    assert set(credit) <= {0, 1, 2, 3}
    assert set(age) == {20}


def test_the_usual_uncertainty_is_a_share_of_the_tables_spread():
    assert usual_uncertainty(linear([1])[0], 0.25)["x0"] == pytest.approx(0.25 * 2 * NINE_IN_TEN, rel=0.05)


@pytest.mark.parametrize("sizes", [{"delay": -1}, {"delay": np.nan}, {"route": 120}, {"speed": 1}])
def test_senseless_uncertainties_are_refused(sizes):
    with pytest.raises(InputError, match=f"(?i){next(iter(sizes))}"):
        Stress.of(bumpy()[0], sizes)


@pytest.mark.parametrize("key", study_keys())
def test_each_named_shock_moves_scores_in_its_study(trained, key):
    model = trained(key)
    values = model.values(simulated(key).frame.head(300))
    assert model.spec.shocks
    for shock in model.spec.shocks:
        assert (model.predict(shocked(model.spec, values, shock)) != model.predict(values)).mean() > 0.3, shock.label
    assert Stress.of(model, usual_uncertainty(model, 0.5), True).outlook(values[0]).chances.sum() == pytest.approx(1)


def test_a_scenario_carries_over_to_other_rows():
    spec, scenario, other = bumpy()[0].spec, np.array([13, 0, 16, 1, 0, 2, 20.0]), np.array([19, 0.5, 3, 0, 1, 0, 5.0])
    assert shocked(spec, other, as_shock(spec, CASE, scenario)).tolist() == [20, 0.5, 6, 0, 0, 1, 5]
    assert shocked(spec, other, as_shock(spec, CASE, scenario, same_value=True)).tolist() == [13, 0.5, 16, 0, 0, 2, 5]


def test_who_changes_grade():
    model, _ = linear([1])
    model = model.but(spec=model.spec.but(cuts=(1, 2, 3, 4)))
    cases = Cases(model, ["stays", "one down", "at the end", "two down"], np.array([[-3], [1.2], [9.5], [1.9]]))
    found = migration(cases, Shock(label="Rise", add={"x0": 1.5}))
    listed = found.table(found.movers)
    assert listed[["row", "case", "grade_before", "grade_after"]].to_numpy().tolist() == [
        [2, "one down", "B", "C"],
        [4, "two down", "B", "D"],
    ]
    assert found.summary() == "Of 4 cases, 2 get a worse grade and 0 a better one."
    cells = migration_chart(found).data["cells"].query("count != ''")
    assert (cells["before"] + cells["grade"]).tolist() == ["AA", "BC", "BD", "EE"]
