import io
import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.analysis.attribution import bare_value
from engine.analysis.goal import Goal, Limit, next_goal
from engine.analysis.moves import TOUCH, effort, move_costs, oddness_costs
from engine.analysis.seek import seek
from engine.errors import InputError
from engine.grades import LETTERS
from engine.predictor import Link
from engine.studies import study_keys
from engine.tables.dataset import simulated
from engine.tables.spec import Indicator
from engine.tables.stops import stops

from .toy_models import bumpy, linear, numbers

AS_TYPED = str.maketrans({",": "", "−": "-", "M": "e6", "B": "e9", "T": "e12"})


@st.composite
def limits_for(draw, spec):
    limits = {}
    for indicator in draw(st.lists(st.sampled_from(spec.indicators), max_size=8)):
        fields = {"locked": draw(st.sampled_from([None, True, False])), "effort": draw(st.none() | st.floats(0.1, 9))}
        if indicator.kind != "category":
            values = stops(indicator)
            low, high = sorted(draw(st.floats(values[0], values[-1])) for _ in range(2))
            fields |= {"way": draw(st.sampled_from(["both", "up", "down"]))}
            fields |= draw(st.sampled_from([{}, {"low": low}, {"high": high}, {"low": low, "high": high}]))
        limits[indicator.column] = Limit(**fields)
    return limits


def check_a_random_question(data, model, values):
    spec, start = model.spec, values[data.draw(st.integers(0, len(values) - 1))]
    limits, whole = data.draw(limits_for(spec)), data.draw(st.booleans())
    bound = float(model.predict(values[data.draw(st.integers(0, len(values) - 1))])[0])
    asked = data.draw(
        st.sampled_from([*({"grade": letter} for letter in LETTERS), {"at_most": bound}, {"at_least": bound}])
    )
    goal = Goal.of(model, **asked).but(whole_interval=whole)

    def passes(score):
        if "grade" not in asked:
            return asked.get("at_least", -np.inf) <= score <= asked.get("at_most", np.inf)
        letter = model.grades.letter(score)
        return letter == asked["grade"] if spec.target.better == "neither" else letter <= asked["grade"]

    answer = seek(model, start, goal, limits)
    assert answer == seek(model, start, goal, limits)
    assert 1 <= len(answer.plans) <= (3 if answer.reachable else 1)
    assert [plan.cost for plan in answer.plans] == sorted(plan.cost for plan in answer.plans)
    assert len({frozenset(plan.changes) for plan in answer.plans}) == len(answer.plans)
    for plan in answer.plans:
        after = start.copy()
        for column, value in plan.changes.items():
            position, limit = spec.position(column), limits.get(column, Limit())
            indicator = spec.indicators[position]
            assert limit.locked is False or (limit.locked is None and indicator.changeable)
            assert (limit.low is None or limit.low <= value) and (limit.high is None or value <= limit.high)
            assert {"both": value != start[position], "up": value > start[position], "down": value < start[position]}[
                limit.way
            ]
            assert value in stops(indicator)
            if indicator.kind == "number":  # what is scored again is what the screen shows
                value = float(bare_value(indicator, value).translate(AS_TYPED))
            after[position] = value
        score = model.predict(after)
        assert score[0] == plan.score
        assert all(passes(end[0]) for end in (model.interval(score) if whole else [score])) == answer.reachable


@pytest.mark.parametrize("key", study_keys())
@given(data=st.data())
def test_no_plan_breaks_a_limit_or_misses_its_goal(trained, key, data):
    check_a_random_question(data, trained(key), trained(key).values(simulated(key).frame.head(200)))


@settings(max_examples=150)
@given(
    st.data(),
    st.integers(0, 5),
    st.sampled_from(["low", "high", "neither"]),
    st.sampled_from([Link(), Link(kind="log"), Link(kind="logit", low=0, high=1), Link(low=-0.5, high=0.5)]),
)
def test_nor_on_bumpy_models_with_every_kind_of_indicator(data, seed, better, link):
    check_a_random_question(data, *bumpy(seed, better, link=link))


def test_plans_are_nearly_as_cheap_and_reach_as_far_as_trying_everything():
    ratios = []
    for seed in range(6):
        model, values = bumpy(seed)
        indicators = model.spec.indicators
        for start in values[:2].round():
            options = [
                np.union1d(stops(one) if one.changeable else [], [now])
                for one, now in zip(indicators, start, strict=True)
            ]
            rows = np.stack(np.meshgrid(*options, indexing="ij"), axis=-1).reshape(-1, len(start))
            scores = model.predict(rows)
            costs = sum(one.effort * move_costs(model, at, start[at], rows[:, at]) for at, one in enumerate(indicators))
            costs += oddness_costs(model, start, rows)
            for bound in np.quantile(scores, [0.001, 0.03, 0.2]):
                answer = seek(model, start, Goal(high=bound))
                assert answer.reachable
                ratios.append((answer.best.cost + 1e-9) / (costs[scores <= bound].min() + 1e-9))
            beyond = seek(model, start, Goal(high=scores.min() - 1))
            assert not beyond.reachable
            assert beyond.best.score == pytest.approx(scores.min(), abs=0.01 * np.ptp(scores))
    assert min(ratios) > 1 - 1e-6
    assert np.mean(ratios) < 1.02
    assert max(ratios) < 1.35


def test_a_linear_case_worked_by_hand():
    model, _ = linear([4, 2, 1.5, 0])
    start, goal = np.zeros(4), Goal(high=-3.9)
    answer = seek(model, start, goal)
    assert [plan.changes for plan in answer.plans] == [{"x0": -1}, {"x1": -2}, {"x2": -2.75}]
    assert answer.best.cost == pytest.approx(TOUCH + 1 / 2, rel=0.04)
    assert answer.best.cost == pytest.approx(effort(model, start, answer.best.values(model)))
    for limit in (Limit(locked=True), Limit(way="up"), Limit(effort=5), Limit(low=0.5)):
        assert seek(model, start, goal, {"x0": limit}).best.changes == {"x1": -2}


def test_a_plan_on_a_narrow_dial_is_shown_in_full():
    longitude = Indicator(column="longitude", low=116.4, high=116.41, step=0.0001, unit="°E")
    model, _ = linear([1], (longitude,), np.linspace(116.4, 116.41, 50)[:, None])
    (step,) = seek(model, np.array([116.41]), Goal(high=116.40375)).best.steps(model)
    assert step.detail == "116.41 → 116.4037 °E"


def test_the_whole_interval_clears_the_goal():
    model, _ = linear([1], half_width=1.5)
    assert seek(model, np.zeros(1), Goal(high=-2, whole_interval=True)).best.changes == {"x0": -3.5}


def test_a_goal_out_of_reach_gives_the_best_without_idle_moves():
    model, _ = linear([1, -1, 0, 2])
    limits = {"x1": Limit(high=3), "x3": Limit(locked=True)}
    (plan,) = seek(model, np.zeros(4), Goal(high=-50), limits).plans
    assert (plan.reaches, plan.unusual, plan.score, plan.changes) == (False, True, -13, {"x0": -10, "x1": 3})
    assert seek(model, np.zeros(4), Goal(high=plan.score), limits).reachable


def test_a_narrow_band_is_not_jumped():
    model, _ = linear([10, 7, 0.1])
    answer = seek(model, np.zeros(3), Goal(low=3.04, high=3.06))
    assert answer.reachable
    assert 3.04 <= answer.best.score <= 3.06


def test_nothing_moves_when_the_goal_is_met_or_everything_is_locked():
    model, _ = linear([1, 1])
    met = seek(model, np.zeros(2), Goal(high=0))
    stuck = seek(model, np.zeros(2), Goal(high=-1), dict.fromkeys(["x0", "x1"], Limit(locked=True)))
    assert (met.reachable, met.best.changes, stuck.reachable, stuck.best.changes) == (True, {}, False, {})
    assert "already met" in met.verdict(model)


def test_plans_prefer_combinations_like_the_data():
    shared, own = np.random.default_rng(0).normal(size=(2, 4_000))
    model, _ = linear([1, 0.9], values=2 * np.column_stack([shared, shared + 0.1 * own]))
    plan = seek(model, np.zeros(2), Goal(high=-3)).best
    assert set(plan.changes) == {"x0", "x1"}  # one move would be shorter, but no row has the two so far apart


def test_two_hundred_indicators():
    model, values = bumpy(indicators=numbers(200))
    start = values[model.predict(values).argmax()]
    answer = seek(model, start, Goal.of(model, "A"))
    assert len(answer.plans) == 3
    assert all(model.grades.letter(plan.score) == "A" for plan in answer.plans)
    for first, second in itertools.combinations(answer.plans, 2):
        assert set(first.changes) - set(second.changes)


def test_the_next_goal_follows_which_way_is_better():
    for better, cuts_passed in (("low", 1), ("high", 2)):
        model, _ = bumpy(better=better)
        goal = next_goal(model, model.grades.cuts[1])
        assert goal.grade == 1
        assert goal.met(model, np.array(model.grades.cuts)).sum() == cuts_passed
    assert next_goal(bumpy(better="neither")[0], 0.0) is None


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ({"speed": Limit()}, "not an indicator"),
        ({"route": Limit(way="up")}, "category"),
        ({"delay": Limit(low=9, high=2)}, "above the highest"),
    ],
)
def test_senseless_limits_are_refused(limits, cause):
    model, values = bumpy()
    with pytest.raises(InputError, match=cause):
        seek(model, values[0], Goal(), limits)


@pytest.fixture(scope="module")
def shipments(tmp_path_factory):
    """A user's table in which the words matter most, and its model."""
    from engine.cli import main

    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("shipments")
    route, insured, delay = rng.integers(3, size=150), rng.integers(2, size=150), rng.uniform(0, 10, 150).round(1)
    table = pd.DataFrame(
        {"route": np.array(["海运", "air", "rail"])[route], "insured": np.array(["否", "是"])[insured], "delay": delay}
    )
    table["loss"] = 50 + 10 * route - 15 * insured + delay + rng.normal(0, 0.5, 150)
    table.loc[0] = ["rail", "否", 9.0, 79.0]
    table.to_csv(folder / "table.csv", index=False)
    assert (
        main(
            [
                "train",
                "supply-chain",
                "--data",
                str(folder / "table.csv"),
                "--target",
                "loss",
                "--out",
                str(folder / "model"),
            ]
        )
        == 0
    )
    return table, folder / "model", folder / "table.csv"


def test_writing_the_changes_into_the_row_reaches_the_goal(shipments, command, tmp_path):
    table, model, file = shipments
    code, out, _ = command("seek", model, file, "--row", 1, "--at-most", 41, "--json")
    result = json.loads(out)
    assert (code, list(result), result["reachable"]) == (0, ["reachable", "score", "changes"], True)
    assert result["changes"]["route"] == "海运"
    changed = table.astype(object)
    changed.loc[0, list(result["changes"])] = list(result["changes"].values())
    changed.to_csv(tmp_path / "changed.csv", index=False)
    scored = pd.read_csv(io.StringIO(command("score", model, tmp_path / "changed.csv")[1]))
    assert scored["score"][0] == pytest.approx(result["score"], rel=1e-5)
    assert result["score"] <= 41


def test_the_command_keeps_to_its_limits_and_exits_well_when_out_of_reach(shipments, command):
    asked = ("seek", *shipments[1:], "--row", 1, "--grade", "a", "--lock", "route,insured")
    code, out, _ = command(*asked, "--range", "delay=4:", "--json")
    assert (code, json.loads(out)["reachable"], json.loads(out)["changes"]) == (0, False, {"delay": 4})
    assert json.loads(command(*asked, "--only-up", "delay", "--json")[1])["changes"] == {}
    assert "Best attempt" in command(*asked)[1]
    assert "最接近的方案" in command(*asked, "--language", "zh")[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--grade F", "not a grade"),
        ("--at-most nan", "finite"),
        ("--grade A --lock speed", "“speed” is not an indicator"),
        ("--grade A --range delay=3", "delay=2:8"),
        ("--grade A --effort delay=0", "delay=2.5"),
    ],
)
def test_the_command_names_what_is_wrong(shipments, command, words, cause):
    code, out, said = command("seek", *shipments[1:], "--row", 1, *words.split())
    assert (code, out) == (2, "")
    assert cause in said
