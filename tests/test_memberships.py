"""Membership shapes against scikit-fuzzy, and the weighted score of a table with no outcome."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.features.memberships import default_membership, degree
from engine.model import parse_model
from engine.studies import study, study_keys
from engine.tables.dataset import Dataset, simulated
from engine.tables.spec import Indicator, Membership, Spec, Target
from engine.training import parse_settings, train

GRID = np.arange(-12, 12.1, 0.25)


@given(st.lists(st.integers(-10, 10), min_size=4, max_size=4).map(sorted))
def test_the_three_shapes_are_scikit_fuzzys_trapezoids(points):
    from skfuzzy import trapmf

    a, _, _, d = points
    assume(a < d)
    for shape, given_points, corners in (
        ("middle", points, points),
        ("larger", (a, d), [a, d, 99, 99]),
        ("smaller", (a, d), [-99, -99, a, d]),
    ):
        assert degree(Membership(shape=shape, points=given_points), GRID) == pytest.approx(trapmf(GRID, corners))


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e6), st.sampled_from(["larger", "smaller", "middle"]))
def test_default_break_points_suit_any_scale_and_ignore_an_outlier(centre, spread, shape):
    column = np.append(centre + spread * np.linspace(-1, 1, 500), 1e15)
    found = degree(default_membership(Indicator(column="x"), column, shape), column[:-1])
    assert found.min() < 0.02 and found.max() > 0.98 and 0.3 < found.mean() < 0.7


def weighted(*indicators, better="low", key="project-finance", **settings):
    frame = pd.DataFrame({"a": [0, 5, 10, 2.5], "b": [1, 3, 5, np.nan], "kind": ["x", "y", "x", "y"]})
    spec = Spec(target=Target(better=better), indicators=indicators)
    return train(key, Dataset(frame, spec), parse_settings(key, settings)), frame


A = Indicator(column="a", membership=Membership(shape="larger", points=(0, 10)), weight=3)
B = Indicator(column="b", membership=Membership(shape="middle", points=(1, 3, 3, 7)), weight=1)
BY_HAND = np.array([0.0, 0.75 * 0.5 + 0.25, 0.75 + 0.25 * 0.5, 0.75 * 0.25 + 0.25])  # the gap gets the median, 3


def test_a_weighted_score_is_the_sum_worked_by_hand():
    merit, frame = weighted(A, B, better="high")
    risk, _ = weighted(A, B)
    assert merit.score(frame)["score"].to_numpy() == pytest.approx(BY_HAND)
    assert risk.score(frame)["score"].to_numpy() == pytest.approx(1 - BY_HAND)
    assert list(merit.score(frame)["grade"]) == list(risk.score(frame)["grade"]) == ["E", "B", "A", "C"]


def test_a_weighted_score_is_marked_unvalidated_and_survives_saving():
    model, frame = weighted(A, B)
    scored = parse_model(model.model_dump_json().encode(), "saved").score(frame)
    assert scored["score"].to_numpy() == pytest.approx(1 - BY_HAND)
    assert scored["low"].isna().all() and scored["note"].str.contains("Unvalidated").all()


def test_edited_weights_and_shapes_replace_the_specs():
    edit = {"a": {"shape": "smaller", "points": [0, 5]}}
    model, frame = weighted(A, B, better="high", memberships=edit, weights={"b": 0})
    assert model.score(frame)["score"].to_numpy() == pytest.approx([1, 0, 0, 0.5])
    assert model.spec.indicators[0].direction == "falls"


def test_editing_one_implied_weight_leaves_the_others_as_they_were():
    model, _ = weighted(A.but(weight=None), B.but(weight=None), weights={"a": 4})
    assert model.predictor.weights[0, :2] == pytest.approx([0.8, 0.2])


def test_every_assumption_is_named():
    model, _ = weighted(
        Indicator(column="a"), Indicator(column="b", direction="falls"), Indicator(column="kind", kind="category")
    )
    notes = " ".join(note.en for note in model.notes)
    for words in ("no best value: Kind", "taken to rise with: A.", "counts the same", "typical values: 1, in B"):
        assert words in notes
    assert [indicator.direction for indicator in model.spec.indicators] == ["rises", "falls"]


def test_a_declared_direction_overrules_a_membership_that_goes_against_it():
    model, _ = weighted(A.but(direction="rises"))
    assert np.all(np.diff(model.predict(np.array([[1.0], [5], [9]]))) > 0)
    assert any("were not used: A" in note.en for note in model.notes)


@pytest.mark.parametrize(
    ("indicators", "settings", "cause"),
    [
        ((A.but(weight=0), B.but(weight=0)), {}, "weight above zero"),
        ((Indicator(column="kind", kind="category"),), {}, "no best value"),
        ((A,), {"weights": {"a": -1}}, "weights.a"),
        ((A,), {"weights": {"c": 1}}, "“c” is not an indicator"),
        ((A,), {"memberships": {"a": {"shape": "middle", "points": [3, 1]}}}, "4 break points"),
    ],
)
def test_unusable_weights_and_shapes_are_refused_by_cause(indicators, settings, cause):
    with pytest.raises(InputError, match=cause):
        weighted(*indicators, **settings)


@pytest.mark.parametrize("key", study_keys())
def test_any_study_scores_a_table_with_no_outcome(key):
    table = simulated("project-finance")
    blind = Dataset(table.frame.drop(columns="risk"), table.spec.but(target=Target()))
    scores = train(key, blind, study(key).settings()).score(blind.frame)["score"]
    assert scores.corr(table.frame["risk"]) > 0.85
