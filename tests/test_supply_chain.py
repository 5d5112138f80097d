import numpy as np
import pandas as pd
import pytest

from engine import api
from engine.analysis.curves import sweep_indicators
from engine.networks.cnn import Cnn
from engine.networks.shortcut import ShortcutCnn
from engine.studies.supply_chain import SupplyChainSettings
from engine.studies.supply_chain_experiment import experiment, rival_names, summary
from engine.tables.dataset import Dataset, simulated


def test_the_table_has_the_papers_indicator_system():
    spec = simulated("supply-chain").spec
    assert len(spec.indicators) == 23
    assert len({indicator.group for indicator in spec.indicators}) == 12
    assert len(set(map(spec.top_group, spec.indicators))) == 3


def test_the_published_recipe_is_one_network_of_159_weights(trained):
    assert trained("supply-chain", "published").predictor.weights.shape == (1, 159)


@pytest.mark.parametrize("inputs", [1, 4, 6, 23])
def test_the_shortcut_adds_a_weighted_sum_of_every_input(inputs):
    rng = np.random.default_rng(inputs)
    network = ShortcutCnn(inputs=inputs)
    weights, x = rng.normal(size=(2, network.size)), rng.normal(size=(9, inputs))
    padded = x[:, np.arange(4 * network.windows + 3) % inputs]
    plain = Cnn(inputs=padded.shape[1], activation="tanh", output="linear")
    by_window = padded[:, :-3].reshape(9, -1, 4).transpose(0, 2, 1).reshape(9, -1)
    expected = (
        plain.score(weights[:, : plain.size], padded) + weights[:, plain.size : -1] @ by_window.T + weights[:, -1:]
    )
    assert network.score(weights, x) == pytest.approx(expected)


def test_swarm_settings_change_what_the_swarm_alone_reaches(trained):
    usual = trained("supply-chain")
    frozen = api.train("supply-chain", settings={"pso.w": 0, "pso.c1": 0, "pso.c2": 0, "iterations": 2})
    assert frozen.validation.accuracy["search"].error > 1.2 * usual.validation.accuracy["search"].error
    assert (np.diff(usual.record["curve"][:, 1]) <= 0).all()


def test_the_experiment_tests_on_the_rest_of_77_rows(trained):
    trials = experiment(simulated("supply-chain"), SupplyChainSettings(iterations=20), 1)
    assert [(trial.size, len(trial.actual)) for trial in trials] == [(45, 32), (63, 14)]
    errors = summary(trials, trained("supply-chain").grades).groupby("rival")["error"].mean()
    assert set(errors.index) == set(rival_names().values())
    assert errors.max() < np.abs(trials[0].actual - np.median(trials[0].actual)).mean()


def test_the_experiment_refuses_a_short_table():
    whole = simulated("supply-chain")
    with pytest.raises(api.InputError, match="77 rows"):
        experiment(Dataset(whole.frame[:50], whole.spec), SupplyChainSettings(), 1)


def test_on_real_logistics_the_error_interval_and_directions_hold(real_data):
    table = pd.read_csv(real_data / "tables" / "logistics.csv")
    past, held_out = table[table["year"] < 2023], table[table["year"] == 2023]
    inputs = [column for column in table if column not in ("iso3", "year", "risk")]
    worse = ["inflation_pct", "depreciation_pct", "resource_rents_pct_gdp"]
    better = [column for column in inputs if column not in worse]
    model = api.train("supply-chain", past, target="risk", inputs=inputs, increases=worse, decreases=better)
    scored, truth = api.score(model, held_out.drop(columns="risk")), held_out["risk"].to_numpy()
    assert (scored["score"] - truth).abs().mean() <= 1.05 * 0.039
    assert 0.83 <= ((scored["low"] <= truth) & (truth <= scored["high"])).mean() <= 0.97
    for values in model.values(held_out):
        for indicator, sweep in zip(model.spec.indicators, sweep_indicators(model, values, values), strict=True):
            assert (indicator.sign * np.diff(sweep.scores) >= -1e-12).all()
