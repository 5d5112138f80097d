"""One battery of checks for every study and recipe."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from engine.analysis.curves import group_dials, sweep, sweep_indicators
from engine.errors import InputError
from engine.folders import DATA
from engine.model import load_model, parse_model
from engine.progress import SILENT
from engine.scenario import shocked
from engine.studies import study, study_keys
from engine.tables.dataset import Dataset, simulated
from engine.tables.simulate import generate
from engine.tables.spec import Indicator, Spec, Target
from engine.tables.stops import span
from engine.training import Lessons, prepare, train

every_study = pytest.mark.parametrize("key", study_keys())
every_recipe = pytest.mark.parametrize("recipe", ["recommended", "published"])


def rows_of(key, count=40):
    return simulated(key).frame.iloc[-count:].reset_index(drop=True)


@every_study
def test_the_shipped_table_is_what_its_generator_makes(key):
    made = pd.read_csv(io.StringIO(generate(key).to_csv(index=False)))
    pd.testing.assert_frame_equal(pd.read_csv(DATA / f"{key}.csv"), made, rtol=1e-3)
    assert simulated(key).spec.source.simulated


@every_study
@every_recipe
def test_scores_are_graded_inside_their_intervals_and_marked_simulated(trained, key, recipe):
    model = trained(key, recipe)
    scored = model.score(rows_of(key))
    assert np.isfinite(scored[["score", "low", "high"]]).all(axis=None)
    assert ((scored["low"] <= scored["score"]) & (scored["score"] <= scored["high"])).all()
    assert (scored["low"] < scored["high"]).all()
    bands = pd.cut(scored["score"], [-np.inf, *model.spec.cuts, np.inf], right=False, labels=False)
    order = "EDCBA" if model.spec.target.better == "high" else "ABCDE"
    assert list(scored["grade"]) == [order[band] for band in bands]
    assert scored["note"].str.contains("simulated").all()


@every_study
@every_recipe
def test_a_score_depends_on_its_own_rows_indicators_alone(trained, key, recipe):
    model, frame = trained(key, recipe), rows_of(key)
    expected = model.score(frame)["score"].to_numpy()
    shuffled = frame.iloc[::-1, ::-1].drop(columns=model.spec.target.column).assign(extra="text")
    assert model.score(shuffled)["score"].to_numpy()[::-1] == pytest.approx(expected, rel=1e-9)
    assert [model.score(frame[row : row + 1])["score"].item() for row in range(3)] == pytest.approx(
        expected[:3], rel=1e-9
    )


@every_study
@every_recipe
def test_a_saved_model_is_plain_json_and_scores_the_same(trained, key, recipe, tmp_path):
    model = trained(key, recipe)
    model.save(tmp_path / "model")
    assert json.loads((tmp_path / "model").read_bytes())["version"] == 1
    again = load_model(tmp_path / "model")
    assert again.id == model.id
    pd.testing.assert_frame_equal(again.score(rows_of(key)), model.score(rows_of(key)), check_exact=True)


@every_study
def test_no_dial_moves_the_score_the_wrong_way(trained, key):
    model = trained(key)
    low, high = np.array([span(indicator) for indicator in model.spec.indicators]).T
    anywhere = np.random.default_rng(0).uniform(low, high, (15, len(low)))
    anywhere = np.where([indicator.kind == "number" for indicator in model.spec.indicators], anywhere, anywhere.round())
    moved = 0.0
    for values in [*model.values(rows_of(key, 15)), *anywhere]:
        for indicator, found in zip(model.spec.indicators, sweep_indicators(model, values, values), strict=True):
            steps = indicator.sign * np.diff(found.scores)
            assert (steps >= -1e-9 * np.abs(found.scores).max()).all(), indicator.column
            moved += steps.sum()
    assert moved > 0


@every_study
def test_curves_are_the_models_own_scores(trained, key):
    model = trained(key)
    base = model.values(rows_of(key))[0]
    groups = group_dials(model, base)
    assert all((group.settings[len(group.settings) // 2] == base[group.members]).all() for group in groups)
    for found in sweep_indicators(model, base, base) + sweep(
        model, base, [(group.members, group.settings) for group in groups]
    ):
        row = base.copy()
        row[found.members] = found.settings[-1]
        assert found.scores[-1] == pytest.approx(model.predict(row)[0], rel=1e-9)


@every_study
def test_the_default_recipe_beats_a_constant_guess_on_held_out_rows(trained, key):
    accuracy = trained(key).validation.accuracy
    assert accuracy["network"].error < accuracy["constant"].error


@every_study
def test_gaps_and_strange_values_are_named_in_the_note(trained, key):
    model, frame = trained(key), rows_of(key, 2)
    number = next(
        indicator for indicator in model.spec.indicators if indicator.kind == "number" and indicator.column in frame
    )
    frame[number.column] = [np.nan, 1e15]
    scored = model.score(frame)
    assert np.isfinite(scored["score"]).all()
    assert f"filled with a typical value: {number.name}" in scored["note"][0]
    assert f"Outside the training range: {number.name}" in scored["note"][1]
    with pytest.raises(InputError, match=number.column):
        model.score(frame.drop(columns=number.column))


@every_study
def test_shocks_and_stories_name_real_indicators_and_move_the_score(trained, key):
    model = trained(key)
    assert model.spec.shocks and model.spec.story
    for shock in (*model.spec.shocks, *model.spec.story):
        assert {*shock.to, *shock.add, *shock.times} <= set(model.spec.columns)
    values = model.values(rows_of(key))
    assert all(
        (model.predict(shocked(model.spec, values, shock)) != model.predict(values)).any()
        for shock in model.spec.shocks
    )


@every_study
@every_recipe
def test_a_seed_gives_one_result_whatever_the_global_generators_do(key, recipe):
    settings = study(key).settings(recipe=recipe)
    lessons = Lessons(prepare(key, simulated(key), settings))

    def weights(seed):
        np.random.seed(None)  # noqa: NPY002
        return (
            study(key).fit(lessons.sample(seed, slice(-150, None)), settings.but(seed=seed), SILENT).predictor.weights
        )

    first = weights(1)
    assert np.array_equal(first, weights(1))
    assert not np.array_equal(first, weights(2))


@every_study
def test_any_study_takes_a_small_table_of_mixed_kinds(key):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "size.m[2]": rng.normal(size=60),
            "insured": rng.integers(2, size=60),
            "kind": rng.choice(list("xyz"), 60),
            "same": 1.0,
        }
    )
    frame["loss"] = 3 * frame["size.m[2]"] + (frame["kind"] == "z") + rng.normal(0, 0.2, 60)
    indicators = (
        Indicator(column="size.m[2]", direction="rises"),
        Indicator(column="insured", kind="yes_no"),
        Indicator(column="kind", kind="category"),
        Indicator(column="same"),
    )
    model = train(key, Dataset(frame, Spec(target=Target(column="loss"), indicators=indicators)), study(key).settings())
    assert "same" not in model.spec.columns
    assert any("Same" in str(note) for note in model.notes)
    assert model.validation.accuracy["network"].fit > 0.5


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda fields: b"\x80\x04\x95 not json", "not a RiskDial model"),
        (lambda fields: b"[1, 2]", "not a RiskDial model"),
        (lambda fields: fields | {"version": 2}, "newer RiskDial"),
        (lambda fields: fields | {"predictor": fields["predictor"] | {"weights": [[1.0]]}}, "damaged"),
        (
            lambda fields: fields | {"predictor": fields["predictor"] | {"stages": [{"kind": "os.system"}]}},
            "unknown kind",
        ),
        (
            lambda fields: fields | {"spec": fields["spec"] | {"indicators": fields["spec"]["indicators"][1:]}},
            "damaged",
        ),
        (lambda fields: fields | {"spec": fields["spec"] | {"cuts": None}}, "damaged"),
        (lambda fields: fields | {"profile": fields["profile"] | {"least": []}}, "damaged"),
        (lambda fields: fields | {"validation": fields["validation"] | {"accuracy": {}}}, "incomplete"),
        (lambda fields: fields | {"validation": fields["validation"] | {"actual": []}}, "incomplete"),
    ],
)
def test_a_damaged_or_foreign_model_is_refused_by_name(trained, damage, cause):
    with pytest.raises(InputError, match=f"mine.json.*{cause}"):
        parse_model(damage(json.loads(trained("supply-chain").model_dump_json())), "mine.json")
