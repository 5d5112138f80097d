import io

import numpy as np
import pandas as pd
import pytest

from engine.analysis.inspection_plan import Policy, pick_list, try_policy
from engine.analysis.inspection_sweeps import leader, size_sweep, transfer_table
from engine.errors import InputError
from engine.features.mamdani import RuleBase
from engine.model import parse_model
from engine.studies.inspection import InspectionSettings
from engine.studies.inspection_log import goods_on_offer
from engine.tables.dataset import Dataset, simulated
from engine.tables.spec import Indicator, Spec, Target
from engine.training import prepare, train

LOG = simulated("inspection")
SHORT = Dataset(LOG.frame[:2_000], LOG.spec)


def plain_table(inputs, outcome):
    frame = pd.DataFrame(inputs).add_prefix("x")
    spec = Spec(target=Target(column="y"), indicators=tuple(Indicator(column=name) for name in frame))
    return Dataset(frame.assign(y=outcome), spec)


@pytest.mark.parametrize("recipe", ["recommended", "published"])
def test_the_network_is_6_11_2_and_learns(trained, recipe):
    model = trained("inspection", recipe)
    assert model.predictor.network.layers() == [(11, 6), (2, 11)]
    assert model.validation.accuracy["network"].fit > 0.72


def test_a_saved_model_scores_the_raw_log_as_it_was_trained(trained):
    model = parse_model(trained("inspection").model_dump_json().encode(), "model")
    table = prepare("inspection", LOG, InspectionSettings()).frame
    raw = model.values(LOG.frame.drop(columns="failed"))
    np.testing.assert_array_equal(raw, model.values(table.drop(columns=["declarant", "hs_code"])))


def test_a_new_declarant_scores_between_a_clean_and_a_bad_one(trained):
    last = LOG.frame.iloc[[-1]]
    record = LOG.frame.groupby("declarant")["failed"].agg(["mean", "count"]).query("count > 30")["mean"]
    scored = trained("inspection").score(
        pd.concat([last.assign(declarant=name) for name in (record.idxmin(), "Newcomer", record.idxmax())])
    )
    assert scored["score"].diff().min() > 0
    assert ["Declarant: no history" in note for note in scored["note"]] == [False, True, False]


def test_the_direction_holds_through_rules_that_are_out_of_order():
    model = train("inspection", SHORT, InspectionSettings(fuzzy=RuleBase(rules=("CAEBD", "AEBCD", "BDACE"))))
    for case in model.values(LOG.frame[::200]):
        moved = np.tile(case, (201, 1))
        moved[:, model.spec.position("declarant failure share")] = np.linspace(0, 100, 201)
        scores = model.predict(moved)
        assert np.diff(scores).min() > -1e-12 and scores[-1] > scores[0]


@pytest.mark.parametrize("recipe", ["recommended", "published"])
def test_a_gap_in_the_rules_stops_training(recipe):
    with pytest.raises(InputError, match="no rule for batches “Some” with failure share “Medium”"):
        train("inspection", SHORT, InspectionSettings(recipe=recipe, fuzzy=RuleBase(rules=("BBBCD", "AB-DE", "ABCDE"))))


def test_the_kept_indicators_become_the_inputs():
    kept = ("hs_code batches", "hs_code failure share", "transshipped")
    model = train("inspection", SHORT, InspectionSettings(inputs=kept))
    assert model.spec.columns == list(kept) and model.predictor.network.inputs == 2
    assert len(model.score(LOG.frame[["hs_code", "transshipped"]][:5])) == 5


def test_a_class_of_goods_gets_its_own_model_with_histories_from_the_whole_log():
    settings = InspectionSettings(goods="Toys")
    toys, whole = prepare("inspection", LOG, settings).frame, prepare("inspection", LOG, InspectionSettings()).frame
    assert toys["declarant batches"].tolist() == whole.query("goods == 'Toys'")["declarant batches"].tolist()
    model = train("inspection", LOG, settings)
    assert model.profile.rows == goods_on_offer(LOG)["Toys"][1]
    scored = model.score(LOG.frame[-50:])
    assert (scored["note"].str.contains("class of goods") == (scored["goods"] != "Toys")).all()
    with pytest.raises(InputError, match=r"Choose from: .*Toys"):
        prepare("inspection", LOG, InspectionSettings(goods="Cheese"))


@pytest.mark.parametrize("recipe", ["recommended", "published"])
def test_an_amount_is_learned_from_histories_alone(recipe):
    rng = np.random.default_rng(0)
    who = rng.integers(0, 20, 2_000)
    frame = pd.DataFrame({"day": np.arange(2_000) // 10, "who": who, "duty": 50 + who + rng.normal(0, 5, 2_000)})
    spec = Spec(target=Target(column="duty"), indicators=(), time_column="day", histories=(("who",),))
    model = train("inspection", Dataset(frame, spec), InspectionSettings(recipe=recipe, iterations=10))
    assert model.validation.accuracy["network"].fit > 0.45


def test_a_wide_table_takes_gradient_steps_and_says_so():
    inputs = np.random.default_rng(0).normal(size=(2_000, 50))
    model = train("inspection", plain_table(inputs, inputs[:, 0] > 0.5), InspectionSettings())
    assert model.validation.accuracy["network"].fit > 0.95
    assert any("too many weights" in note.en for note in model.notes)


def test_the_sweeps_find_that_a_curved_rule_needs_curved_nodes():
    inputs = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    table, settings = plain_table(inputs, inputs.prod(1) > 0), InspectionSettings(iterations=12, hidden=6)
    sizes, pairings = size_sweep(table, settings), transfer_table(table, settings)
    assert [tried.hidden for tried in sizes] == list(range(1, 16)) and len(pairings) == 9
    assert leader(sizes).checking < sizes[0].checking / 2
    assert leader(pairings).checking < min(tried.checking for tried in pairings if tried.activation == "linear") / 2


def test_chances_by_hand_with_a_tie_at_the_cut():
    chances = Policy(budget=0.5, random_share=1 / 3).chances(np.array([0.9, 0.5, 0.5, 0.2, 0.1, 0.1]))
    assert chances.tolist() == [1, 0.625, 0.625, 0.25, 0.25, 0.25]


def test_a_plan_beats_flat_inspection_until_it_is_all_random(trained):
    model = trained("inspection")
    aimed, mixed, flat = (try_policy(model, Policy(budget=0.1, random_share=share)) for share in (0, 0.5, 1))
    assert aimed.caught > mixed.caught > 1.5 * flat.caught
    assert flat.caught == pytest.approx(flat.caught_flat) and flat.rates == pytest.approx(0.1, abs=1e-3)
    assert mixed.rates @ mixed.declarations == pytest.approx(mixed.inspections)
    assert np.diff(mixed.rates).min() > -1e-12 and mixed.curve[[0, -1], 1].tolist() == [0, 1]


def test_the_pick_list_spends_the_budget_on_the_riskiest_and_a_seeded_draw(trained, command, tmp_path):
    model, awaiting, policy = trained("inspection"), LOG.frame[-200:], Policy(budget=0.2, random_share=0.25)
    picked = pick_list(model, awaiting, policy)
    assert picked["picked_by"].value_counts().to_dict() == {"risk": 30, "random": 10} and picked.index.is_unique
    assert set(picked.index[:30]) == set(model.score(awaiting).nlargest(30, "score").index)
    assert set(pick_list(model, awaiting, policy, seed=1).index) != set(picked.index)
    assert pick_list(model, awaiting, Policy(budget=0)).empty

    model.save(tmp_path / "model")
    awaiting.to_csv(tmp_path / "new.csv", index=False)
    words = ("plan", tmp_path / "model", tmp_path / "new.csv", "--random-share", 0.25, "--budget")
    assert pd.read_csv(io.StringIO(command(*words, 0.2)[1]))["declaration"].tolist() == picked["declaration"].tolist()
    assert command(*words, 20)[0] == 2


def test_precision_on_the_customs_table(real_data, command, tmp_path):
    train_rows, valid, test = (
        pd.read_csv(real_data / "sources" / f"customs_{part}.csv", dtype=str) for part in ("train", "valid", "test")
    )
    pd.concat([train_rows, valid]).to_csv(tmp_path / "log.csv", index=False)
    test.drop(columns=["Fraud", "Critical Fraud"]).to_csv(tmp_path / "new.csv", index=False)
    table = (
        "--data",
        tmp_path / "log.csv",
        "--target",
        "Fraud",
        "--date",
        "Date",
        "--inputs",
        "Tax Rate,Net Mass,Item Price",
    )
    histories = ("--history", "HS6 Code+Country of Origin+Tax Rate", "HS6 Code", "Declarant ID")
    assert command("train", "inspection", *table, *histories, "--out", tmp_path / "model")[0] == 0
    scores = pd.read_csv(io.StringIO(command("score", tmp_path / "model", tmp_path / "new.csv")[1]))["score"]
    fraud = test["Fraud"].astype(int)
    assert fraud[scores.nlargest(len(test) // 20).index].mean() >= 0.89
    assert fraud[scores.nlargest(len(test) // 10).index].mean() >= 0.78
