import io

import numpy as np
import pandas as pd
import pytest
import vl_convert
from sklearn.metrics import r2_score

from engine.analysis.ga_bp import RUNS, ga_against_bp
from engine.analysis.host_ranking import host_evidence, rank_hosts, weigh
from engine.analysis.hosts import Atlas, Hosts
from engine.charts import ga_bp, zones
from engine.charts.hosts import ranking_chart
from engine.errors import InputError
from engine.studies.ofdi import OfdiSettings
from engine.tables.dataset import Dataset, simulated
from engine.tables.load import load_dataset
from engine.tables.simulate.ofdi import FIT, host_names, planted_memberships
from engine.tables.spec import Indicator, Spec, Target
from engine.training import train

QUICK = OfdiSettings(generations=3, steps=40)


def deals(rows=240, hosts=24, effect=1.0, outcome=np.exp):
    """Hosts of three kinds, whose kind adds `effect` to the log amount."""
    rng = np.random.default_rng(0)
    host, size = np.arange(rows) % hosts, rng.normal(size=rows)
    figures = 5 * np.eye(3)[np.arange(hosts) % 3] + rng.normal(size=(hosts, 3))
    frame = pd.DataFrame(figures[host], columns=list("abc")).assign(
        deal=[f"deal {row}" for row in range(rows)],
        region=[f"region {one % 3}" for one in host],
        country=[f"country {one}" for one in host],
        size=size,
        amount=outcome(size + effect * (host % 3 - 1) + rng.normal(0, 0.3, rows)),
    )
    indicators = (*(Indicator(column=name, host=True) for name in "abc"), Indicator(column="size", direction="rises"))
    return Dataset(frame, Spec(target=Target(column="amount"), indicators=indicators, name_columns=("deal",)))


def changed(dataset, **fields):
    indicators = tuple(one.but(**fields) if one.host else one for one in dataset.spec.indicators)
    return Dataset(dataset.frame, dataset.spec.but(indicators=indicators))


def notes(model):
    return " ".join(map(str, model.notes))


@pytest.mark.parametrize("recipe", ["recommended", "published"])
def test_the_network_sees_the_firm_and_the_memberships(trained, recipe):
    model = trained("ofdi", recipe)
    assert model.predictor.link.kind == "log"
    assert model.predictor.network.layers() == [(4, 11 + 5 + 4), (1, 4)]  # five industries, four zones
    accuracy = model.validation.accuracy
    assert accuracy["network"].error < accuracy["search"].error < accuracy["constant"].error


@pytest.mark.parametrize(
    ("dataset", "said"),
    [(changed(deals(), host=False), "No indicator is marked"), (deals(hosts=3), "this table has 3")],
    ids=["no host columns", "three hosts"],
)
def test_without_zones_it_still_learns_and_says_so(dataset, said):
    model = train("ofdi", dataset, QUICK)
    assert Atlas.of(model) is None
    assert said in notes(model)
    assert model.validation.accuracy["network"].fit > 0.85


def test_a_hosts_direction_is_set_aside_openly():
    model = train("ofdi", changed(deals(), direction="falls"), QUICK)
    assert [indicator.sign for indicator in model.spec.indicators] == [0, 0, 0, 1]
    assert "directions were set aside: A, B, C" in notes(model)


def test_hosts_are_named_by_the_column_that_explains_them():
    dataset = deals()
    model = train("ofdi", dataset, QUICK)
    assert sorted(Hosts.of(model, dataset.frame).names) == sorted(set(dataset.frame["country"]))
    unnamed = Hosts.of(model, dataset.frame.drop(columns=["country", "region"]))
    assert (unnamed.total, unnamed.names[0]) == (24, f"Host of row {240 - 24 + 1}")


def test_a_host_is_described_by_its_latest_year(trained):
    frame, model = simulated("ofdi").frame, trained("ofdi")
    hosts = Hosts.of(model, frame)
    latest = frame.sort_values("year").groupby("host")["political_risk"].last()
    assert hosts.values[:, model.spec.position("political_risk")].tolist() == latest[hosts.names].tolist()


def test_hosts_that_do_not_matter_are_all_tied():
    dataset = deals(effect=0)
    model, evidence = train("ofdi", dataset, QUICK), host_evidence(dataset, QUICK)
    ranking = rank_hosts(model, model.profile.typical, Hosts.of(model, dataset.frame), evidence)
    assert "add almost nothing" in evidence.verdict()
    assert set(ranking.places()) == {"1–24"}
    assert ranking.sentence().startswith("All 24 hosts are tied")


def test_evidence_needs_host_columns():
    with pytest.raises(InputError, match="No indicator is marked"):
        host_evidence(changed(deals(), host=False), QUICK)


def test_the_gains_interval_covers_the_truth_although_a_hosts_deals_are_alike():
    rng, host, covered, scatters = np.random.default_rng(0), np.repeat(np.arange(60), 10), 0, []
    for _ in range(300):
        ours = rng.normal(0, 0.5, 60)[host] + rng.normal(size=600)
        without = ours + rng.normal(0, 0.8, 60)[host]
        evidence = weigh(np.array([ours, without, ours, without]), host)
        covered += evidence.gain_low < 1 - np.sqrt(1.25 / 1.89) < evidence.gain_high
        scatters.append(evidence.scatter)
    assert 0.9 <= covered / 300 <= 0.99
    assert np.mean(scatters) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("industry", range(5))
def test_the_ranking_follows_the_planted_fit_of_industry_to_zone(trained, industry):
    model, dataset = trained("ofdi"), simulated("ofdi")
    hosts, firm = Hosts.of(model, dataset.frame), model.profile.typical.copy()
    firm[model.spec.position("industry")] = industry
    ranking = rank_hosts(model, firm, hosts, host_evidence(dataset, OfdiSettings()))
    truth = planted_memberships()[[host_names().index(name) for name in ranking.names]] @ FIT[industry]
    # Hosts of equal planted effect share all the places from the first of them to the last.
    first, last = 1 + (truth[:, None] < truth).sum(1), (truth[:, None] <= truth).sum(1)
    assert ((ranking.best <= last) & (first <= ranking.worst)).all()
    assert (ranking.best[truth == truth.max()] == 1).mean() > 0.9
    assert (ranking.best[truth == truth.min()] > 1).mean() > 0.9


def test_the_contest_adds_up(trained):
    contest = ga_against_bp(simulated("ofdi"), OfdiSettings(steps=200))
    *by_zone, everything = contest.held_out_rows
    assert contest.mse.shape == (3, RUNS, 5)
    assert sum(by_zone) == everything == pytest.approx(600, rel=0.1)
    np.testing.assert_allclose(contest.mse[..., :-1] @ by_zone / everything, contest.mse[..., -1])
    assert (contest.mae**2 < contest.mse).all()
    assert contest.curves[0, :, 0].max() < contest.curves[1, :, 0].min()  # the GA's head start
    assert contest.steps[-1] == 200 + 1_200 // 3
    assert (contest.lowest[2] <= contest.lowest[1]).all()
    assert (contest.reached(0.1).max(), contest.reached(100).min()) == (0, 1)
    assert "It beats BP (" in contest.verdict()
    assert "It loses to BP (" in contest.but(mse=contest.mse[[1, 0, 2]]).verdict()
    assert "not clearly different from BP (" in contest.but(p_values=np.array([0.3, 0.3])).verdict()


AWKWARD = {
    "eight rows": deals(rows=8),
    "a row a host": deals(rows=16),
    "yes or no": deals(outcome=lambda sums: (sums > 0).astype(int)),
    "only a host's figure": Dataset(deals().frame, deals().spec.but(indicators=deals().spec.indicators[:1])),
    "a category and gaps": Dataset(
        deals().frame.assign(a=lambda frame: frame["a"].mask(frame.index % 7 == 0)),
        deals().spec.but(indicators=(*deals().spec.indicators, Indicator(column="region", kind="category", host=True))),
    ),
}


@pytest.mark.parametrize("dataset", AWKWARD.values(), ids=AWKWARD)
def test_every_view_of_an_awkward_table_draws(dataset):
    model, contest = train("ofdi", dataset, QUICK), ga_against_bp(dataset, QUICK)
    hosts, atlas, firm = Hosts.of(model, dataset.frame), Atlas.of(model), model.profile.typical
    ranking = rank_hosts(model, firm, hosts, host_evidence(dataset, QUICK))
    assert (ranking.best <= ranking.worst).all()
    figures = [
        ranking_chart(model, hosts, ranking, model.predict(firm)[0]),
        ga_bp.runs_chart(contest),
        ga_bp.descent_chart(contest, 1.5),
    ]
    if atlas:
        shares = zones.memberships_chart(atlas, hosts.names, atlas.memberships(hosts.values))
        figures += [zones.relief_chart(model, hosts, firm), zones.centres_chart(atlas), shares]
    for figure in figures:
        assert "NaN" not in vl_convert.vegalite_to_svg(figure.standalone())


@pytest.fixture(scope="module")
def china(real_data):
    frame = pd.read_csv(real_data / "tables" / "china_finance.csv")
    return frame, list(frame.columns[4:]), list(frame.columns[8:])


def test_held_out_accuracy_on_real_commitments(china, command, tmp_path):
    frame, inputs, host = china
    past, later, model = tmp_path / "past.csv", tmp_path / "later.csv", tmp_path / "model.json"
    frame[frame["year"] < 2018].to_csv(past, index=False)
    frame[frame["year"] >= 2018].drop(columns="amount_musd").to_csv(later, index=False)
    table = ["--data", past, "--target", "amount_musd", "--inputs", ",".join(inputs)]
    assert command("train", "ofdi", *table, "--host", ",".join(host), "--out", model)[0] == 0
    scores = pd.read_csv(io.StringIO(command("score", model, later)[1]))["score"]
    fit = r2_score(np.log(frame.loc[frame["year"] >= 2018, "amount_musd"]), np.log(scores))
    print(f"log R² {fit:.4f}")
    assert fit >= 0.68


def test_real_hosts_add_almost_nothing_and_are_not_ranked(china):
    frame, inputs, host = china
    dataset = load_dataset("ofdi", frame, target="amount_musd", inputs=inputs, host=host, date="year")
    model, evidence = train("ofdi", dataset, OfdiSettings()), host_evidence(dataset, OfdiSettings())
    hosts = Hosts.of(model, dataset.frame)
    assert set(hosts.names) == set(frame["country"])
    assert Atlas.of(model).zones.fuzzifier < 2  # the usual one merges the centres
    assert "add almost nothing" in evidence.verdict()
    assert (rank_hosts(model, model.profile.typical, hosts, evidence).best == 1).all()
