"""Principal components against scikit-learn, the site recipes, and their accuracy on real counties."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.analysis.learned_weights import learned_weights
from engine.features.pca import Components, best_threshold, varimax
from engine.studies.site_selection import SiteSettings
from engine.tables.dataset import simulated
from engine.tables.load import load_dataset
from engine.tables.simulate.site_selection import DRIVERS
from engine.tables.stops import stops
from engine.training import train

KEY = "site-selection"
HELPS = ["trucking_firms_2017", "rail_miles", "people_within_80km", "broadband_pct", "land_sq_miles", "road_bridges"]
HURTS = ["property_tax_pct", "weekly_wage_usd", "quake_landslide_usd_per_head", "home_value_usd", "flood_usd_per_head"]


def correlated(seed, rows=80, columns=7):
    rng = np.random.default_rng(seed)
    mixed = rng.normal(size=(rows, 3)) @ rng.normal(size=(3, columns)) + 0.5 * rng.normal(size=(rows, columns))
    return mixed * rng.uniform(0.1, 100, columns) + 50


@pytest.mark.parametrize("variance", [0.5, 0.85, 0.99])
def test_components_match_scikit_learns(variance):
    from sklearn.decomposition import PCA
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    table, new = correlated(1), correlated(2, rows=5)
    ours, oracle = Components.fit(table, variance), make_pipeline(StandardScaler(), PCA(variance)).fit(table)
    assert ours.count == oracle[-1].n_components_
    assert ours.shares[: ours.count] == pytest.approx(oracle[-1].explained_variance_ratio_)
    assert ours.vectors == pytest.approx(oracle[-1].components_.T)
    assert ours.apply(new) == pytest.approx(oracle.transform(new))
    assert ours.loadings == pytest.approx(np.corrcoef(table.T, ours.apply(table).T)[:7, 7:])


def test_varimax_finds_a_simple_structure_that_was_turned_away():
    simple = np.kron(np.diag([0.9, 0.8, 0.7]), np.ones((3, 1)))
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    assert np.abs(varimax(simple @ turn)) == pytest.approx(simple, abs=1e-3)


@given(st.integers(0, 999), st.integers(4, 40), st.lists(st.booleans(), min_size=1, max_size=9), st.floats(0.3, 1))
def test_trimmed_components_carry_the_guarantee_and_silence_no_factor(seed, rows, rising, variance):
    rising = np.array(rising)
    found = Components.fit(correlated(seed, rows, len(rising)), variance, rising)
    assert (found.vectors[rising] >= 0).all()
    assert not found.vectors[np.ix_(rising, ~found.rising)].any()
    assert not found.vectors[np.ix_(~rising, found.rising)].any()
    assert np.abs(found.vectors).max(1).min() > 0


def test_the_threshold_rises_when_a_small_component_is_the_one_that_matters():
    table = correlated(3, rows=400)
    scores = Components.fit(table, 1.0).apply(table)
    noise = np.random.default_rng(0).normal(0, 0.1, 400)
    needed = Components.fit(table, 0.99).count
    assert best_threshold(table, scores[:, 0] + noise) < 0.95
    assert best_threshold(table, scores[:, needed - 1] + noise) == 0.99


def test_the_threshold_sets_the_networks_inputs_and_only_operating_sites_teach():
    model = train(KEY, simulated(KEY), SiteSettings(recipe="published", variance=0.7, steps=50))
    components = model.predictor.stages[-1]
    assert components.shares[: components.count - 1].sum() < 0.7 <= components.shares[: components.count].sum()
    assert model.predictor.network.layers() == [(6, components.count), (1, 6)]
    assert model.profile.rows == 160


def test_the_delta_rule_stops_at_the_error_goal():
    curve = train(KEY, simulated(KEY), SiteSettings(recipe="published", goal=0.01)).record["curve"]
    assert curve[-1, 1] <= 0.01 < curve[-2, 1]


def test_the_planted_drivers_come_out_on_top(trained):
    model = trained(KEY)
    weights = learned_weights(model, model.values(simulated(KEY).frame))["learned"]
    assert {model.spec.columns[place] for place in weights.nlargest(3).index} == set(DRIVERS)


@pytest.mark.parametrize("directed", [0, 2, 6])
def test_accuracy_and_directions_on_held_out_states(real_data, directed):
    table = pd.read_csv(real_data / "tables" / "us_counties.csv").dropna(subset="warehouse_jobs")
    is_test = table["fips"] // 1000 % 3 == 0
    directions = {"increases": HELPS[:directed], "decreases": HURTS[:directed]}
    dataset = load_dataset(KEY, table[~is_test], target="warehouse_jobs", inputs=HELPS + HURTS, **directions)
    model = train(KEY, dataset, SiteSettings())
    values, actual = model.values(table[is_test]), np.log(table.loc[is_test, "warehouse_jobs"])
    fit = 1 - np.mean((np.log(model.predict(values)) - actual) ** 2) / actual.var(ddof=0)
    print(f"log R² with {sum(map(len, directions.values()))} declared directions: {fit:.3f}")
    assert fit >= 0.32
    for position, indicator in enumerate(model.spec.indicators):
        swept = np.repeat(values[:20, None], len(stops(indicator)), axis=1)
        swept[..., position] = stops(indicator)
        steps = np.diff(np.log(model.predict(swept.reshape(-1, 11))).reshape(20, -1))
        assert (indicator.sign * steps).min() >= -1e-9
