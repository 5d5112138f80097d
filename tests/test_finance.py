"""The project-finance recipes, their learned weights, ten cases, and accuracy on real projects."""

import numpy as np
import pandas as pd
import pytest

from engine.analysis.learned_weights import learned_weights
from engine.analysis.ten_cases import ten_cases
from engine.errors import InputError
from engine.progress import SILENT
from engine.studies.project_finance import FinanceSettings, draw_cases, fit, published
from engine.tables.dataset import Dataset, simulated
from engine.tables.load import load_dataset
from engine.tables.simulate.project_finance import DRIVERS
from engine.tables.spec import Target
from engine.training import Lessons, prepare, train

KEY = "project-finance"
TABLE = simulated(KEY)
RISKIER = ["inflation_pct", "external_debt_pct_gni", "planned_years"]
SAFER = ["gdp_growth_pct", "political_stability", "government_effectiveness", "gdp_per_capita_usd"]


def test_the_published_network_is_12_5_1_on_memberships_worked_by_hand(trained):
    model = trained(KEY, "published")
    assert model.predictor.network.layers() == [(5, 12), (1, 5)]
    project = {
        "debt_cover": 1.3, "gearing": 80, "loan_tenor": 19, "contracted_share": 99, "price_volatility": 42,
        "fixed_price": 1, "contingency": 9, "buyer_credit": "Strong", "sponsor_strength": "较弱", "operator_years": 0,
        "political_stability": "Fair", "environmental_impact": "Limited",
    }  # fmt: skip
    memberships = np.array([0.25, 0.25, 0.75, 1, 0, 1, 0.5, 0.75, 0.25, 0, 0.5, 0.75])
    weights = model.predictor.weights[0].astype(float)
    hidden = 1 / (1 + np.exp(-weights[:60].reshape(5, 12) @ memberships - weights[60:65]))
    risk = 1 / (1 + np.exp(-weights[65:70] @ hidden - weights[70]))
    assert model.score(pd.DataFrame([project]))["score"][0] == pytest.approx(risk)


def test_training_goes_back_to_where_the_error_on_rows_set_aside_was_lowest():
    settings = FinanceSettings(recipe="published", patience=100)
    noisy = TABLE.frame.head(30).assign(risk=lambda rows: (rows["risk"] + np.resize([0.2, -0.2, 0], 30)).clip(0, 1))
    lessons = Lessons(prepare(KEY, Dataset(noisy, TABLE.spec), settings))
    fitted = fit(lessons.sample(0), settings, SILENT)
    (steps, aside_errors), taught_errors = fitted.record["left_out_curve"].T, fitted.record["taught_curve"][:, 1]
    stopped = fitted.record["stopped"][0]
    assert 0 < stopped == steps[aside_errors.argmin()] == steps[-1] - 100
    assert taught_errors[-1] < taught_errors[aside_errors.argmin()]
    aside = lessons.sample(0).folds(5) == 0
    misses = fitted.predictor.predict(lessons.values[aside]) - lessons.actual[aside]
    assert aside.sum() == 6 and np.mean(misses**2) == pytest.approx(aside_errors.min(), rel=1e-4)


def test_a_category_enters_as_one_crisp_membership_per_level():
    indicators = tuple(
        one.but(kind="category", direction="free") if one.column == "buyer_credit" else one
        for one in TABLE.spec.indicators
    )
    sample = Lessons(
        prepare(KEY, Dataset(TABLE.frame, TABLE.spec.but(indicators=indicators)), FinanceSettings())
    ).sample(0)
    inputs = published(sample, FinanceSettings()).inputs(sample.values)
    assert inputs.shape[1] == 16 and (inputs[:, 7:12] == np.eye(5)[sample.values[:, 7].astype(int)]).all()


def test_risk_is_lowest_on_the_plateau_of_a_middle_shape_and_follows_an_edit(trained):
    edit = {"gearing": {"shape": "middle", "points": [40, 60, 65, 90]}}
    for model, column, values in (
        (trained(KEY), "loan_tenor", [5, 9, 12, 16, 22, 27]),
        (train(KEY, TABLE, FinanceSettings(memberships=edit)), "gearing", [45, 55, 60, 65, 75, 85]),
    ):
        rows = np.tile(model.profile.typical, (6, 1))
        rows[:, model.spec.position(column)] = values
        assert list(np.sign(np.diff(model.predict(rows)).round(12))) == [-1, -1, 0, 1, 1]


def test_a_weighted_sum_gives_back_its_own_weights():
    model = train(KEY, Dataset(TABLE.frame, TABLE.spec.but(target=Target())), FinanceSettings())
    weights = learned_weights(model, model.values(TABLE.frame))
    assert weights["learned"].to_numpy() == pytest.approx([one.weight for one in TABLE.spec.indicators])


@pytest.mark.parametrize("recipe", ["recommended", "published"])
def test_learned_weights_find_the_planted_drivers(trained, recipe):
    model = trained(KEY, recipe)
    weights = learned_weights(model, model.values(TABLE.frame))["learned"]
    assert weights.sum() == pytest.approx(1)
    assert {model.spec.columns[place] for place in weights.nlargest(3).index} == set(DRIVERS)


@pytest.mark.parametrize("recipe", ["recommended", "published"])
def test_ten_cases_train_and_the_model_says_how_little_that_shows(recipe):
    settings = FinanceSettings(recipe=recipe, steps=300)
    for model in (
        train(KEY, TABLE, settings.but(ten_cases=True)),
        train(KEY, Dataset(TABLE.frame.head(10), TABLE.spec), settings),
    ):
        assert model.profile.rows == 10 and "too few to show" in model.validation.verdict()
        assert any("71 weights from only 10 cases" in note.en for note in model.notes)


def test_ten_cases_of_a_rare_outcome_hold_both_answers():
    actual = np.concatenate([np.zeros(500), np.ones(3), np.full(50, np.nan)])
    rows = draw_cases(actual, np.random.default_rng(0))
    assert len(set(rows)) == 10 and 2 <= actual[rows[:8]].sum() <= 3


def test_two_test_cases_scatter_more_than_the_truth_and_the_whole_table_does_better(trained):
    trials = ten_cases(TABLE, FinanceSettings())
    assert trials.claimed.std() > trials.actual.std() and trials.actual.min() > trials.whole_table
    assert np.ptp(trials.scores(trained(KEY).spec, trained(KEY).profile.typical)) > 0.05
    with pytest.raises(InputError, match="at least 40 rows"):
        ten_cases(Dataset(TABLE.frame.head(20), TABLE.spec), FinanceSettings())


@pytest.mark.parametrize("directions", [{}, {"increases": RISKIER, "decreases": SAFER}], ids=["free", "directed"])
def test_accuracy_on_later_projects(real_data, directions):
    from sklearn.metrics import roc_auc_score

    table = pd.read_csv(real_data / "tables" / "adb_projects.csv")
    earlier, later = table[table["year"] < 2010], table[table["year"] >= 2010]
    dataset = load_dataset(KEY, earlier, target="failed", inputs=list(table.columns[4:]), **directions)
    found = roc_auc_score(later["failed"], train(KEY, dataset, FinanceSettings()).score(later)["score"])
    print(f"AUC with {sum(map(len, directions.values()))} declared directions: {found:.3f}")
    assert found >= 0.62
