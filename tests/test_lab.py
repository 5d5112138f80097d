import json
import warnings
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from scipy import optimize as reference
from scipy import stats

from engine.charts.lab import curves_chart, ends_chart
from engine.charts.lab_sweep import sweep_chart
from engine.errors import InputError
from engine.i18n import speaking
from engine.lab.carry import study_settings
from engine.lab.compare import compare, setting_of
from engine.lab.comparison import Comparison, Setting
from engine.lab.diagnosis import diagnose
from engine.lab.exchange import as_json, open_comparison
from engine.lab.flight import STEPS, flight
from engine.lab.knobs import KNOBS
from engine.lab.landscapes import FUNCTIONS, Landscape
from engine.lab.methods import PRESETS, TITLES, active_settings, changed, parse_method, settings_of, spell
from engine.lab.plan import USUAL, Plan, plan_from_query
from engine.lab.preparation import choose_rows, prepare_course
from engine.lab.statistics import fewest_seeds, holm, signed_rank
from engine.lab.sweep import Sweep, axis_choices
from engine.lab.trial import Trial, run_trial
from engine.lab.tuning import tune
from engine.optimizers.pso import Pso
from engine.optimizers.run import optimize
from engine.studies import study_keys
from engine.tables.dataset import Dataset, simulated
from engine.training import parse_settings


@pytest.fixture(scope="module")
def course():
    return prepare_course("supply-chain", simulated("supply-chain"), 45)


def ended_at(train, test):
    """A comparison whose runs ended at these errors, each given as (contenders, seeds)."""
    trials = [
        [
            Trial(evaluations=[9], train=[a], test=[b], current=[a], diversity=[None], at_limits=0)
            for a, b in zip(*own, strict=True)
        ]
        for own in zip(train, test, strict=True)
    ]
    plan = Plan(on="ofdi", methods=(Pso(),) * len(trials), seeds=len(trials[0]), evaluations=9)
    return Comparison(plan, Setting(error="error", weights=2, rows=9, held_out=9), trials, list("XYZ")[: len(trials)])


@pytest.mark.parametrize(("count", "rounded"), [(6, False), (20, False), (45, False), (9, True), (300, True)])
def test_the_signed_rank_test_equals_scipys(count, rounded):
    differences = np.random.default_rng(count).normal(0.2, 1, count)
    differences = (2 * differences).round() if rounded else differences  # ties and zeros
    p, effect = signed_rank(differences)
    assert p == pytest.approx(stats.wilcoxon(differences).pvalue)
    kept = differences[differences != 0]
    ranks = stats.rankdata(abs(kept))
    assert effect == pytest.approx(ranks @ np.sign(kept) / ranks.sum())


def test_holms_correction_worked_by_hand():
    np.testing.assert_allclose(holm([0.04, 0.01, 0.03, 0.6]), [0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize("contenders", [2, 3])
def test_the_fewest_seeds_are_just_enough_for_a_clean_sweep(contenders):
    def swept(seeds):
        errors = np.arange(1, contenders + 1)[:, None] * np.linspace(1, 2, seeds)
        return ended_at(errors, errors)

    assert swept(fewest_seeds(contenders)).verdict().startswith("X beats")
    too_few = swept(fewest_seeds(contenders) - 1)
    assert "so few seeds" in too_few.verdict() and not any(duel.is_clear for duel in too_few.duels())


def test_equal_methods_are_rarely_told_apart():
    rng = np.random.default_rng(0)
    claims = [any(duel.is_clear for duel in ended_at(*rng.random((2, 3, 12))).duels()) for _ in range(300)]
    assert np.mean(claims) <= 0.06


def test_the_verdict_says_what_the_runs_show_in_any_order():
    low, also_low, high = np.linspace(1, 2, 10), np.linspace(2, 1, 10), np.linspace(3, 4, 10)
    assert ended_at([high, low], [high, low]).verdict() == (
        "Y beats X in training error (median 1.5 against 3.5, p = 0.002), and on held-out rows too."
    )
    overfitted = ended_at([high, low], [low, high])
    assert overfitted.verdict().endswith("not confirmed on held-out rows.")
    by_held_out = Comparison(overfitted.plan.but(judge="test"), overfitted.setting, overfitted.trials, ["X", "Y"])
    assert by_held_out.verdict().startswith("X beats Y in held-out error")
    for order in permutations(range(3)):
        errors = np.array([low, also_low, high])[list(order)]
        verdict = ended_at(errors, errors).verdict()
        assert "no clear difference" in verdict and verdict.endswith(f"each of them beats {'XYZ'[order.index(2)]}.")
    with speaking("zh"):
        assert "无明显差异" in ended_at([low, low], [low, low]).verdict()


def test_the_share_that_reaches_a_goal():
    runs = ended_at([[1, 2, 3, 4], [3, 4, 5, 6]], np.ones((2, 4)))
    assert runs.goal == 3.5
    aimed = Comparison(runs.plan.but(goal=4), runs.setting, runs.trials, runs.names)
    assert [standing.reached for standing in aimed.standings()] == [1, 0.5]


@pytest.mark.parametrize("key", study_keys())
def test_every_method_runs_on_every_study(key):
    comparison = compare(key, list(TITLES), rows=40, seeds=1, evaluations=300, jobs=1)
    assert comparison.setting.rows == 40 and comparison.setting.simulated
    for (trial,) in comparison.trials:
        assert trial.evaluations[-1] <= 300 and trial.train[-1] <= trial.train[0] and np.isfinite(trial.test).all()


def test_a_trial_reports_the_errors_of_the_weights_it_found(course):
    trial, best = run_trial(course, Pso(), 3, 1_000), optimize(Pso(), course.problem(), 3, 1_000).best[None]
    for error, inputs, targets in (
        (trial.train[-1], course.inputs, course.targets),
        (trial.test[-1], course.held_inputs, course.held_targets),
    ):
        assert error == pytest.approx(abs(course.network.score(best, inputs.astype(float)) - targets).mean(), rel=1e-5)
    assert trial.evaluations[-1] == 1_000
    assert trial.diversity[0] == pytest.approx(1, abs=0.05)


def test_bands_end_at_the_quartiles_of_the_final_errors():
    comparison = compare("rosenbrock", ["pso", "lm"], seeds=5, evaluations=400, jobs=1)
    for contender, ends in enumerate(comparison.ends("train")):
        np.testing.assert_allclose(
            comparison.bands(contender, "train").iloc[-1], [400, *np.percentile(ends, [25, 50, 75])]
        )
    assert comparison.bands(1, "diversity").empty


@given(some.lists(some.integers(0, 30), min_size=8, max_size=80), some.none() | some.integers(0, 80))
def test_held_out_blocks_come_after_all_training_blocks(blocks, rows):
    blocks = np.array(blocks)
    try:
        taught, held, most = choose_rows(blocks, rows)
    except InputError:
        assert not 4 <= (4 if rows is None else rows) <= (blocks < blocks.max()).sum()
        return
    assert blocks[taught].max() < blocks[held].min()
    assert len(set(taught)) == (rows or len(taught)) <= most


def test_validation_rows_come_from_the_training_rows_and_small_samples_share_their_held_out_rows():
    blocks = np.random.default_rng(0).permutation(400)
    taught, held, _ = choose_rows(blocks, 100)
    inner, validation, _ = choose_rows(blocks, 100, validation=True)
    assert sorted([*inner, *validation]) == sorted(taught) and len(validation) == 25
    np.testing.assert_array_equal(held, choose_rows(blocks, 45)[1])
    assert len(choose_rows(blocks[:77], 63)[1]) == 14  # the supply-chain paper's second experiment


def test_held_out_rows_do_not_shape_the_training_inputs(course):
    table = simulated("supply-chain")
    held = choose_rows(np.random.default_rng(0).permutation(len(table.frame)), 45)[1]
    frame = table.frame.copy()
    frame.loc[held] = frame.loc[[held[0]] * len(held)].set_axis(held)
    altered = prepare_course("supply-chain", Dataset(frame, table.spec), 45)
    np.testing.assert_array_equal(altered.inputs, course.inputs)
    assert not np.array_equal(altered.held_inputs, course.held_inputs)


def test_test_functions_equal_their_usual_definitions():
    points = np.random.default_rng(0).uniform(-2, 2, (9, 2))
    errors, gradients = Landscape(name="rosenbrock").gradients(points)
    np.testing.assert_allclose(errors, reference.rosen(points.T))
    np.testing.assert_allclose(gradients, [reference.rosen_der(point) for point in points])
    rastrigin = 20 + (points**2 - 10 * np.cos(2 * np.pi * points)).sum(1)
    np.testing.assert_allclose(Landscape(name="rastrigin").errors(points), rastrigin)
    for name, function in FUNCTIONS.items():
        assert Landscape(name=name).errors(np.array(function.minima, float)).max() < 1e-9


def test_a_flight_records_every_step():
    frames = flight(Landscape(name="sphere"), Pso(population=10), 0)
    assert [frame.evaluations for frame in frames] == list(range(10, 10 * STEPS + 11, 10))
    assert frames[-1].best == (0.5, 0.5) != frames[0].best


@pytest.mark.parametrize("kind", TITLES)
def test_every_setting_has_a_knob_whose_stops_are_valid_and_survive_a_link(kind):
    method = parse_method(kind)
    for name in settings_of(method):
        assert KNOBS[name].help.zh != KNOBS[name].help.en
        for value in KNOBS[name].values:
            turned = changed(method, **{name: value})
            assert settings_of(turned)[name] == value and parse_method(spell(turned)) == turned


def test_a_plan_survives_its_link():
    plan = Plan(on="ofdi", methods=tuple(map(parse_method, PRESETS)), seeds=3, goal=1e-3, judge="test", first_seed=4)
    assert plan_from_query(plan.query()) == plan
    assert plan_from_query({"lang": "zh"}) == USUAL
    with pytest.raises(InputError, match="seeds"):
        plan_from_query({"seeds": "many"})


@pytest.mark.parametrize(
    ("text", "explanation"),
    [
        ("pso:w=10,c1=20,c2=20,population=4", "velocities never die down"),
        ("pso:w=10,schedule=linear,w_end=0,population=4", None),
        ("pso:c1=3,c2=3", "below 4.00, and here it is 6"),
        ("pso:w=0,c1=0,c2=0.9", "collapsed"),
        ("ga:mutation_rate=1,mutation_size=100,selection=roulette", "mutation scatters"),
        ("bp:rate=1e6,momentum=0.99", "overshoot"),
        ("pso-bp:rate=1000", "overshoot"),
    ],
)
def test_extreme_settings_end_with_finite_numbers_and_an_explanation(text, explanation):
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        comparison = compare("supply-chain", [text, "random"], rows=45, seeds=2, evaluations=1_000, jobs=1)
    json.dumps(json.loads(as_json(comparison)), allow_nan=False)
    assert not explanation or explanation in diagnose(comparison.plan.methods[0], comparison.trials[0])


def test_sound_settings_raise_no_alarm(course):
    for method in map(parse_method, ("pso", "ga", "bp", "pso-bp", "ga-bp:share=0.95", "pso:topology=ring")):
        assert diagnose(method, [run_trial(course, method, seed, 900) for seed in range(3)]) is None


@pytest.mark.parametrize(("across", "up"), list(permutations(["w", "c1", "c2"], 2)))
def test_the_heat_maps_boundary_follows_polis_formula(across, up):
    sweep = Sweep(Pso(), across, up)
    (line,) = sweep.boundary()
    inside = line[(line >= 0).all(1) & (line <= 8).all(1)]
    assert len(inside) > 20
    at = settings_of(Pso()) | {
        name: np.interp(places, range(len(axis)), axis)
        for name, places, axis in zip((across, up), inside.T, sweep.axes, strict=True)
    }
    np.testing.assert_allclose(at["c1"] + at["c2"], 24 * (1 - at["w"] ** 2) / (7 - 5 * at["w"]), atol=0.01)


def test_a_heat_map_fills_cell_by_cell_and_skips_what_the_budget_cannot_start():
    sweep, plan = Sweep(Pso(), "population", "topology"), USUAL.but(evaluations=50)
    calls = sweep.calls(Landscape(name="sphere"), plan)
    assert max(method.population for _, method, _, _ in calls.values()) == 40
    assert not sweep.boundary()
    finished = {cell: run_trial(*call) for cell, call in calls.items() if cell[:2] == (2, 1)}
    medians = sweep.medians(finished, "train")
    ends = [
        optimize(Pso(population=20, topology="ring"), Landscape(name="sphere"), seed, 50).error for seed in range(3)
    ]
    assert medians[2, 1] == np.median(ends) and np.isfinite(medians).sum() == 1
    cells = sweep_chart(sweep, medians, "Error").data["cells"]
    assert cells[cells["best"]][["across", "up"]].to_numpy().tolist() == [["20", "Ring"]]
    assert sorted(axis_choices(Pso())) == sorted(active_settings(Pso()))


def test_tuning_rescues_bad_settings_on_validation_rows_and_confirms_on_fresh_seeds(course):
    validation = prepare_course("supply-chain", simulated("supply-chain"), 45, True)
    poor, plan, rounds = parse_method("pso:w=1.2,c1=4,c2=4"), USUAL.but(evaluations=1_600), []

    def fetch(_, calls):
        rounds.append(calls)
        return [run_trial(*call) for call in calls]

    tuned = tune(plan, poor, validation, course, setting_of(course, None), fetch)
    *searched, confirmed = rounds
    assert all(call[0] is validation for calls in searched for call in calls)
    assert all(call[0] is course for call in confirmed)
    used = {call[2] for calls in searched for call in calls} | set(plan.seed_range)
    assert used.isdisjoint(call[2] for call in confirmed)
    assert tuned.confirmation.verdict().startswith("Tuned settings beats Present settings in held-out error")
    assert tune(plan, poor, validation, course, setting_of(course, None), lambda *_: None) is None


def test_a_contender_carries_to_its_study():
    carried = parse_settings(
        "supply-chain", study_settings("supply-chain", parse_method("pso:w=0.7,population=20"), 3_000)
    )
    assert (carried.pso, carried.iterations) == (Pso(w=0.7, population=20), 150)
    carried = parse_settings("ofdi", study_settings("ofdi", parse_method("ga-bp:elites=4,rate=0.2"), 2_400))
    assert (carried.ga.elites, carried.generations, carried.rate, carried.steps) == (4, 30, 0.2, 400)
    assert study_settings("supply-chain", parse_method("ga"), 3_000) == {}
    for key in study_keys():
        offers = [study_settings(key, parse_method(text), 10**6) for text in (*TITLES, "bp:rate=100", "lm:damping=100")]
        assert any(offers), key
        for offer in offers:
            parse_settings(key, offer)


def test_a_saved_comparison_opens_as_it_was_and_a_damaged_one_is_refused():
    comparison = compare("supply-chain", ["pso", "random"], rows=45, seeds=6, evaluations=400, jobs=1)
    saved = as_json(comparison)
    opened = open_comparison(saved.encode("utf-16"))
    assert (opened.plan, opened.trials, opened.setting) == (comparison.plan, comparison.trials, comparison.setting)
    assert set(curves_chart(opened, "test").data["bands"]["name"]) == {"PSO (A)", "Random search (B)"}
    assert len(ends_chart(opened).data["ends"]) == 12
    short, uneven = json.loads(saved), json.loads(saved)
    short["curves"][1].pop()
    uneven["curves"][0][0]["train"].pop()
    for damaged in (saved[:-9], "[]", json.dumps(short), json.dumps(uneven)):
        with pytest.raises(InputError, match="not a saved comparison"):
            open_comparison(damaged.encode())
