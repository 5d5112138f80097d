import numpy as np
import pandas as pd
import pytest
from skfuzzy.cluster import cmeans_predict
from sklearn.metrics import adjusted_rand_score, silhouette_score

from engine.analysis.hosts import SEPARATE, Atlas, Hosts, two_largest
from engine.analysis.map_sweep import MapSweep, MapTrial, sweep_maps
from engine.features.som import find_basins
from engine.features.zones import Partition, Zones
from engine.studies.ofdi import OfdiSettings
from engine.studies.ofdi_zoning import ZoneSettings, find_zones
from engine.studies.study import Sample
from engine.tables.dataset import simulated
from engine.tables.simulate.ofdi import host_names, planted_memberships
from engine.tables.spec import Indicator, Spec, Target


def planted(count, hosts=240, features=10, seed=0):
    """Clouds around the corners of a simplex, turned so that every feature mixes them."""
    rng = np.random.default_rng(seed)
    labels = np.arange(hosts) % count
    turn = np.linalg.qr(rng.normal(size=(features, features)))[0]
    return 8 * turn[labels] + rng.normal(size=(hosts, features)), labels


def zoned(hosts, method="robust", **settings):
    indicators = tuple(Indicator(column=f"h{at}", host=True) for at in range(hosts.shape[1]))
    spec = Spec(target=Target(column="y", kind="amount"), indicators=indicators)
    return find_zones(Sample.of(spec, hosts, np.arange(len(hosts), dtype=float), 0), ZoneSettings(**settings), method)


def main_zones(zoning, hosts):
    return zoning.zones.memberships(zoning.scaling.apply(hosts)).argmax(1)


@pytest.mark.parametrize("method", ["robust", "min_max"])
@pytest.mark.parametrize("count", [2, 3, 4, 5, 6])
def test_planted_clusters_are_counted_and_recovered(count, method):
    hosts, labels = planted(count)
    zoning = zoned(hosts, method)
    assert len(zoning.zones.centres) == count
    assert adjusted_rand_score(labels, main_zones(zoning, hosts)) > 0.95


def test_a_host_counts_once_however_many_rows_it_has():
    hosts, labels = planted(3, hosts=60)
    zoning = zoned(np.vstack([hosts, np.repeat(hosts[:1], 2_000, axis=0)]))
    assert zoning.record["hits"].sum() == 60
    assert adjusted_rand_score(labels, main_zones(zoning, hosts)) == 1


def test_fewer_zones_than_suggested_join_whole_clusters():
    hosts, labels = planted(4)
    found = main_zones(zoned(hosts, count=2), hosts)
    assert set(found) == {0, 1}
    assert (pd.crosstab(labels, found).max(axis=1) >= 54).all()


def test_basins_need_depth_and_hosts():
    relief, hits = np.ones((7, 7)), np.ones((7, 7), int)
    relief[:, :2], relief[:, 5:] = 0.2, 0.3
    basins = find_basins(relief, hits)
    assert (set(basins[:, :2].ravel()), set(basins[:, 5:].ravel())) == ({0}, {1})
    assert find_basins(relief, hits * (np.arange(7) < 2)).max() == 0
    relief[:, 5:] = 0.98
    assert find_basins(relief, hits).max() == 0


@pytest.mark.parametrize("fuzzifier", [1.05, 1.3, 2, 4])
def test_memberships_match_scikit_fuzzy(fuzzifier):
    rng = np.random.default_rng(1)
    centres = rng.normal(size=(4, 3))
    hosts = np.vstack([3 * rng.normal(size=(50, 3)), centres[:1]])
    theirs = cmeans_predict(hosts.T, centres, fuzzifier, 1e-9, 2, init=np.full((4, 51), 0.25))[0].T
    np.testing.assert_allclose(Zones(centres=centres, fuzzifier=fuzzifier).memberships(hosts), theirs, atol=1e-7)


def test_collapsed_clusters_never_pass_as_zones():
    cloud = np.random.default_rng(0).normal(size=(300, 20))
    merged = Partition.fit(cloud, np.arange(300) % 4, 2.0)
    assert merged.coefficient == pytest.approx(1 / 4, abs=0.005)
    assert not merged.distinct

    forced = zoned(cloud, count=4, fuzzifier=2.0)
    assert forced.zones is None
    assert "collapse" in str(forced.notes[0])

    chosen = zoned(cloud, count=4)
    assert chosen.zones.fuzzifier < 2
    assert len(set(main_zones(chosen, cloud))) == len(chosen.zones.centres)


def test_a_large_fuzzifier_blurs_real_zones_without_collapsing_them():
    hosts, labels = planted(3)
    zoning = zoned(hosts, fuzzifier=3.0)
    assert adjusted_rand_score(labels, main_zones(zoning, hosts)) > 0.95


def test_more_zones_than_stay_distinct_are_cut_back():
    hosts, labels = planted(2)
    zoning = zoned(hosts, "min_max", count=5, fuzzifier=2.0)
    assert str(zoning.notes[0]) == "5 zones would not stay distinct, so there are 2."
    assert adjusted_rand_score(labels, main_zones(zoning, hosts)) == 1


def test_the_simulated_zones_are_found_and_named(trained):
    model = trained("ofdi")
    atlas, hosts = Atlas.of(model), Hosts.of(model, simulated("ofdi").frame)
    truth = planted_memberships()[[host_names().index(name) for name in hosts.names]]
    first, _, both = two_largest(atlas.memberships(hosts.values))
    pure = truth.max(1) == 1
    assert adjusted_rand_score(truth.argmax(1)[pure], first[pure]) == 1
    assert both[~pure].mean() >= 0.5 > 0.05 > both[pure].mean()

    rich = first[truth[:, 1] == 1][0]
    assert atlas.traits(rich)[0] == "Resource rents high"
    assert atlas.centres_in_units()[rich, atlas.attributes().index("Resource rents")] == pytest.approx(32, rel=0.15)
    inputs = atlas.scaling.apply(hosts.values)[:, -len(atlas.ramps) :]
    assert SEPARATE < atlas.silhouette(hosts.values) == pytest.approx(silhouette_score(inputs, first))


def test_the_sweep_settles_on_the_planted_count():
    sweep = sweep_maps(simulated("ofdi"), OfdiSettings())
    assert all(len(trial.counts) == 10 for trial in sweep.trials)
    assert all(round(np.mean(trial.counts)) == 4 for trial in sweep.trials if trial.size >= 8)
    errors = [trial.quantisation_error for trial in sweep.trials]
    assert errors == sorted(errors, reverse=True)
    assert sweep.verdict().endswith("a count of 4.")


def test_an_unsteady_sweep_says_so():
    trial = MapTrial(size=10, counts=(3, 4) * 5, quantisation_error=1, topographic_error=0)
    assert "a choice rather than a finding" in MapSweep(trials=(trial,)).verdict()
