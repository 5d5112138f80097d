import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import linear_model, metrics

from engine.analysis.interval import Band, fit_logistic
from engine.analysis.profile import Profile
from engine.analysis.splits import held_out_splits
from engine.analysis.summary import result_sentence, unfamiliar_notice
from engine.analysis.validation import Validation, auc
from engine.display import number, score_text
from engine.grades import Grades, default_cuts
from engine.i18n import Text
from engine.predictor import Link
from engine.studies import study
from engine.tables.dataset import Dataset, simulated
from engine.tables.settle import settle
from engine.tables.spec import Indicator, Spec, Target
from engine.tables.stops import stops
from engine.training import train

SPEC = Spec(target=Target(column="y", kind="amount"), indicators=(Indicator(column="a"), Indicator(column="b")))


def test_measures_match_scikit_learn_and_scipy():
    rng = np.random.default_rng(0)
    actual = rng.normal(size=200)
    predicted = {"network": actual + rng.normal(0, 0.3, 200), "linear": actual + rng.normal(0, 0.5, 200)}
    linear = Validation.measure_all(Text(), Link(), actual, predicted).accuracy["linear"]
    assert linear.error == pytest.approx(metrics.mean_absolute_error(actual, predicted["linear"]))
    assert linear.fit == pytest.approx(metrics.r2_score(actual, predicted["linear"]))
    paired = stats.ttest_rel(abs(predicted["linear"] - actual), abs(predicted["network"] - actual))
    assert (linear.lead - linear.margin, linear.lead + linear.margin) == pytest.approx(paired.confidence_interval())
    tied = predicted["linear"].round(1)
    assert auc(actual > 0, tied) == pytest.approx(metrics.roc_auc_score(actual > 0, tied))


@pytest.mark.parametrize(
    ("rows", "ours", "theirs", "verdict"),
    [
        (300, 0.1, 0.4, "beats every baseline"),
        (300, 0.4, 0.1, "loses to a linear model"),
        (300, 0.3, 0.3, "not clearly different"),
        (10, 0.1, 0.4, "too few"),
    ],
)
def test_the_verdict_says_who_won(rows, ours, theirs, verdict):
    rng = np.random.default_rng(1)
    actual, noise = rng.normal(size=(2, rows))
    predicted = {
        "network": actual + ours * noise,
        "linear": actual + theirs * noise[::-1],
        "boosting": actual + noise,
        "constant": 0 * actual,
    }
    assert verdict in Validation.measure_all(Text(), Link(), actual, predicted).verdict()


def test_pure_noise_is_not_learned_in_the_reported_accuracy():
    """Anything fitted or chosen on the held-out rows would show here as skill."""
    frame = pd.DataFrame(np.random.default_rng(2).normal(size=(60, 31)), columns=["y", *(f"x{n}" for n in range(30))])
    spec = SPEC.but(indicators=tuple(Indicator(column=name) for name in frame.columns[1:]))
    validation = train("supply-chain", Dataset(frame, spec), study("supply-chain").settings(iterations=20)).validation
    assert validation.accuracy["network"].fit < 0.05
    assert "beats" not in validation.verdict()


@pytest.mark.parametrize("rows", [40, 2_500])
def test_splits_respect_time_and_groups(rows):
    rng = np.random.default_rng(3)
    frame = pd.DataFrame({"year": rng.integers(2000, 2012, rows), "firm": rng.integers(12, size=rows)})
    for taught, held_out in held_out_splits(SPEC.but(time_column="year"), frame, np.zeros(rows))[0]:
        assert frame["year"][taught].max() < frame["year"][held_out].min()
    for taught, held_out in held_out_splits(SPEC.but(group_column="firm"), frame, np.zeros(rows))[0]:
        assert len(held_out) and not set(frame["firm"][taught]) & set(frame["firm"][held_out])


@pytest.mark.parametrize("link", [Link(), Link(kind="log", low=0)])
def test_an_interval_covers_nine_in_ten_new_outcomes(link):
    rng = np.random.default_rng(4)
    centre = rng.normal(size=6_000)
    scores, actual = link.score(centre), link.score(centre + 0.3 * rng.standard_t(4, 6_000))
    low, high = Band.fit(link, actual[:1_000], scores[:1_000]).around(scores, link)
    assert np.mean((low <= actual) & (actual <= high)) == pytest.approx(0.9, abs=0.025)


@pytest.mark.parametrize("rows", [200, 20_000])
def test_a_probabilitys_interval_holds_the_true_rate_and_is_about_as_wide_as_a_binomials(rows):
    rng, link, score = np.random.default_rng(5), Link(kind="logit"), np.array([0.3])

    def interval(true_over_scored):
        chances = rng.beta(2, 5, rows)
        return np.ravel(
            Band.fit(link, 1.0 * (rng.random(rows) < true_over_scored * chances), chances).around(score, link)
        )

    widths = [np.ptp(interval(1.0)) for _ in range(20)]
    assert 1 < np.mean(widths) / (2 * 1.645 * np.sqrt(0.3 * 0.7 / rows)) < 2
    assert np.mean([interval(0.8)[0] <= 0.24 for _ in range(40)]) >= 0.8


def test_the_logistic_fit_matches_scikit_learn():
    rng = np.random.default_rng(6)
    x = rng.normal(size=3_000)
    yes = 1.0 * (rng.logistic(size=3_000) < 1.5 * x - 1)
    oracle = linear_model.LogisticRegression(C=np.inf).fit(x[:, None], yes)
    assert fit_logistic(x, yes, np.ones((1, 3_000)))[0] == pytest.approx(
        [oracle.intercept_[0], oracle.coef_[0, 0]], abs=0.005
    )


def test_a_skewed_positive_outcome_is_learned_in_logs():
    normal = np.random.default_rng(7).normal(size=500)
    assert Link.choose(SPEC.target, np.exp(1.5 * normal)).kind == "log"
    assert Link.choose(SPEC.target, 10 + normal).kind == "linear"


def test_a_case_can_be_unfamiliar_in_its_combination_alone():
    rows = np.random.default_rng(8).multivariate_normal([0, 0], [[1, 0.95], [0.95, 1]], 2_000)
    profile, cases = Profile.fit(SPEC, rows[:1_000]), np.array([[1.5, 1.5], [1.5, -1.5], [9, 0]])
    assert profile.outside(cases).any(1).tolist() == [False, False, True]
    assert profile.odd_combination(cases[:2]).tolist() == [False, True]
    assert profile.odd_combination(rows[1_000:]).mean() < 0.03


def test_the_sentence_and_notice_name_the_cause(trained):
    model = trained("supply-chain")
    base = model.profile.typical
    values = base.copy()
    values[model.spec.position("customs_days")] = 60
    assert "above the base case" in result_sentence(model, base, values)
    assert "Customs clearance" in result_sentence(model, base, values)
    assert "Customs clearance" in unfamiliar_notice(model, values)
    assert unfamiliar_notice(model, base) == ""


def test_cuts_follow_the_kind_of_outcome():
    assert default_cuts(Target(kind="probability"), np.array([1.0] + [0] * 9)) == (0.05, 0.08, 0.125, 0.2)
    assert default_cuts(Target(kind="amount"), np.arange(101.0)) == (20, 40, 60, 80)
    for kind, actual in (("amount", [0.0] * 90 + [1, 5]), ("probability", [1.0] * 9 + [0])):
        assert (np.diff(default_cuts(Target(kind=kind), np.array(actual))) > 0).all()


def test_moving_the_cuts_regrades_without_retraining(trained):
    moved = train("supply-chain", simulated("supply-chain"), study("supply-chain").settings(cuts=(0.1, 0.2, 0.3, 0.35)))
    assert moved.grades.letter(0.39) == "E"
    assert np.array_equal(moved.predictor.weights, trained("supply-chain").predictor.weights)


@given(st.sampled_from(["risk", "amount"]), st.sampled_from([0.2, 0.4, 0.6, 0.8]), st.floats(-0.002, 0.002))
def test_a_shown_score_has_the_true_scores_grade(kind, cut, offset):
    spec = SPEC.but(target=Target(column="y", kind=kind), cuts=(0.2, 0.4, 0.6, 0.8))
    shown = float(score_text(spec, cut + offset))
    assert Grades.from_spec(spec).of(shown) == Grades.from_spec(spec).of(cut + offset)
    assert shown == pytest.approx(cut + offset, abs=0.0011)


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.booleans())
def test_a_dial_has_a_modest_number_of_rising_stops(low, width, by_ratio):
    found = stops(Indicator(column="a", low=low, high=low + width, log_dial=by_ratio and low >= 0))
    assert (found[0], found[-1]) == (low, low + width)
    assert (np.diff(found) > 0).all() and len(found) <= 123


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0"), (-1234.56, "−1,235"), (0.000123456, "0.0001235"), (3.02e9, "3.02B"), (1200, "1,200")]
)
def test_numbers_are_rounded_for_reading(value, text):
    assert number(value) == text


@pytest.mark.parametrize(("top", "kind"), [(0.03, "amount"), (0.7, "risk")])
def test_shares_are_a_risk_only_if_its_bands_tell_them_apart(top, kind):
    frame = pd.DataFrame({"a": range(20), "b": range(20), "y": np.linspace(0.001, top, 20)})
    assert settle(Dataset(frame, SPEC.but(target=Target(column="y")))).spec.target.kind == kind
