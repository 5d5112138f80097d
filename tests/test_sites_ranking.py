"""The ranking, its chances, what the runner-up needs, and the map."""

import io
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

from engine.analysis import ranking as ranking_module
from engine.analysis.interval import Band
from engine.analysis.overtake import challenge
from engine.analysis.ranking import DRAWS, Draws, Ranking, caveat, headline, rank_sites
from engine.cases import Cases
from engine.charts.land import Frame, project
from engine.charts.site_map import SiteMap, spread_out
from engine.studies.site_selection import SiteSettings
from engine.tables.dataset import Dataset, simulated
from engine.tables.spec import Indicator, Membership, Spec, Target
from engine.training import train

KEY = "site-selection"
FRAME = simulated(KEY).frame


def ranking_of(model, frame=FRAME):
    return Ranking.of(Cases.of(model, frame), frame)


def linear_model(better="high"):
    """The score is x / 100."""
    shape = Membership(shape="larger" if better == "high" else "smaller", points=(0, 100))
    spec = Spec(
        target=Target(better=better), indicators=(Indicator(column="x", low=0, high=100, step=1, membership=shape),)
    )
    return train(KEY, Dataset(pd.DataFrame({"x": np.linspace(30, 70, 99)}), spec), SiteSettings())


def test_candidates_are_the_rows_with_no_teacher_value_best_first(trained):
    model = trained(KEY)
    table = rank_sites(model, FRAME)
    expected = model.score(FRAME[FRAME["suitability"].isna()]).sort_values("score", ascending=False)
    assert list(table["name"]) == list(expected["site"]) and list(table["rank"]) == list(range(1, 9))
    chances = table.filter(like="chance").to_numpy()
    assert chances.sum(0) == pytest.approx(1) and chances.sum(1) == pytest.approx(1)
    assert len(rank_sites(model, FRAME.drop(columns="suitability"))) == len(FRAME)


@pytest.mark.parametrize(("better", "first"), [("high", 2), ("low", 1)])
@pytest.mark.parametrize(("miss", "input_error"), [(0.05, 0), (0, 0.4), (0.05, 0.4)])
def test_chances_match_the_normal_formula(better, first, miss, input_error):
    model = linear_model(better).but(band=Band(half_width=miss * NormalDist().inv_cdf(0.95)))
    table = rank_sites(model, pd.DataFrame({"x": [47, 53]}), input_error)
    spread = np.hypot(miss, input_error * np.linspace(0.3, 0.7, 99).std())
    assert table["row"][0] == first
    assert table["chance_of_rank_1"][0] == pytest.approx(NormalDist().cdf(0.06 / spread / np.sqrt(2)), abs=0.035)


def test_equal_sites_share_a_rank_and_its_chance():
    frame = pd.DataFrame({"x": [40, 60, 60]})
    table = rank_sites(linear_model(), frame, 0)
    assert list(table["rank"]) == [1, 1, 3]
    assert table["chance_of_rank_1"].to_numpy() == pytest.approx([0.5, 0.5, 0], abs=0.05)
    standing = ranking_of(linear_model(), frame).with_case(2, np.array([60.0]))
    assert "shares first place" in headline(standing, 0.5)
    assert challenge(standing).plan.changes == {"x": 61}


def test_doubt_about_the_weights_matters_only_where_sites_trade_off():
    indicators = tuple(Indicator(column=name, membership=Membership(shape="larger", points=(0, 10))) for name in "ab")
    frame = pd.DataFrame({"a": [9, 1, 0.5], "b": [2, 8, 7]})
    model = train(KEY, Dataset(frame, Spec(target=Target(better="high"), indicators=indicators)), SiteSettings())
    first, second, dominated = rank_sites(model, frame, 0)["chance_of_rank_1"]
    assert 0.6 < first < 0.95 and second > 0.05 and dominated == 0
    assert "no outcomes" in caveat(model)


def test_an_order_learned_from_noise_comes_with_a_warning(trained):
    shuffled = FRAME.assign(suitability=np.random.default_rng(0).permutation(FRAME["suitability"]))
    assert "may mean little" in caveat(train(KEY, Dataset(shuffled, simulated(KEY).spec), SiteSettings()))
    assert not caveat(trained(KEY))


def test_a_dial_move_gives_the_places_of_drawing_everything_again(trained):
    model = trained(KEY)
    ranking = ranking_of(model)
    row = int(ranking.rows[4])
    moved = FRAME.copy()
    moved.loc[row, ["hub_distance", "land_price"]] = 2, 300
    standing = ranking.with_case(row, model.values(moved)[row])
    assert standing.place < 5 and standing.rows[standing.place - 1] == row
    afresh = Draws(Ranking(Cases.of(model, moved), ranking.rows), model_error=False)
    everyone = np.arange(8)
    expected = afresh.places(ranking.with_case(None, standing.values), everyone)
    found = Draws(ranking, model_error=False).places(standing, everyone)
    assert (found[np.argsort(standing.rows)] == expected[np.argsort(ranking.rows)]).all()


def test_an_operating_site_is_placed_but_not_ranked(trained):
    ranking = ranking_of(trained(KEY))
    best = int(ranking.cases.scores[8:].argmax()) + 8
    standing = ranking.with_case(best, ranking.cases.values[best])
    assert standing.row is None and standing.place == 1 and best not in standing.rows


def test_a_candidate_from_beyond_the_draws_can_still_win(monkeypatch):
    monkeypatch.setattr(ranking_module, "MOST_CONTENDERS", 20)
    ranking = ranking_of(linear_model(), pd.DataFrame({"x": np.arange(30.0, 70)}))
    standing = ranking.with_case(0, np.array([99.0]))
    chances = Draws(ranking).chances(standing, standing.shown)
    assert list(chances) == ["1", "2", "3", "4", "5", "6–10", "11–25", "26+"]
    assert chances["1"].tolist() == [1] + [0] * 9
    assert Draws(ranking).places(standing, standing.shown).shape == (10, DRAWS)


def test_every_way_offered_to_the_runner_up_wins_and_no_smaller_single_move_does(trained):
    model = trained(KEY)
    ranking = ranking_of(model)
    standing = ranking.with_case(int(ranking.rows[0]), ranking.cases.values[ranking.rows[0]])
    found, row = challenge(standing), int(ranking.rows[1])
    assert found.position == 1 and found.alone
    assert ranking.with_case(row, found.plan.values(model)).place == 1
    for column, value in found.alone.items():
        position, values = model.spec.position(column), ranking.cases.values[row].copy()
        indicator = model.spec.indicators[position]
        values[position] = value
        assert indicator.changeable and ranking.with_case(row, values).place == 1
        values[position] -= indicator.sign * indicator.step
        assert ranking.with_case(row, values).place == 2


def test_a_gap_that_cannot_be_closed_is_said_so():
    model = linear_model()
    standing = ranking_of(model, pd.DataFrame({"x": [100, 40]})).with_case(1, np.array([40.0]))
    assert "nothing that can be changed" in challenge(standing).verdict(model.spec)
    assert challenge(ranking_of(model, pd.DataFrame({"x": [40]})).with_case(0, np.array([40.0]))) is None


def test_the_rank_command(command, trained, tmp_path):
    trained(KEY).save(tmp_path / "model.json")
    FRAME.to_csv(tmp_path / "sites.csv", index=False)
    code, out, err = command("rank", tmp_path / "model.json", tmp_path / "sites.csv")
    assert code == 0 and "simulated" in err
    assert list(pd.read_csv(io.StringIO(out))["name"]) == list(rank_sites(trained(KEY), FRAME)["name"])
    code, _, err = command("rank", tmp_path / "model.json", tmp_path / "sites.csv", "--input-error", 3)
    assert code == 2 and "from 0 to 1" in err


def on_land(outline, point):
    """By the number of edges that a ray to the east crosses."""
    crossings = 0
    for ring in map(np.array, outline["geometry"]["coordinates"]):
        (x1, y1), (x2, y2) = (ring[:-1] - point).T, (ring[1:] - point).T
        crossings += (((y1 > 0) != (y2 > 0)) & ((x1 * y2 - x2 * y1) * (y2 - y1) > 0)).sum()
    return bool(crossings % 2)


@pytest.mark.parametrize(
    ("land", "sea"),
    [((116.4, 39.9), (123.5, 35.5)), ((-98, 38), (-90, 25)), ((178, -17.8), (182, -20)), ((-175, 67), (-178, 61))],
    ids=["Beijing", "Kansas", "Fiji", "Chukotka"],
)
def test_the_outline_tells_land_from_sea(land, sea):
    points = project(np.array([land, sea], float))
    outline = Frame.around(points, 1.4).land()
    assert [on_land(outline, point) for point in points] == [True, False]


def test_the_map_holds_every_simulated_site_on_land_and_counts_bad_coordinates(trained):
    ranking = ranking_of(trained(KEY))
    site_map = SiteMap.of(ranking, FRAME)
    outline = site_map.frame.land()
    assert (len(site_map.candidates), len(site_map.operating)) == (8, 160)
    assert all(on_land(outline, point) for point in site_map.points)
    broken = FRAME.astype({"latitude": object})
    broken.loc[:2, "latitude"] = ["north", 123, None]
    assert SiteMap.of(ranking, broken).unplaced == 3
    assert SiteMap.of(ranking, FRAME.drop(columns="latitude")) is None


def test_sites_on_both_sides_of_the_date_line_share_a_small_frame(trained):
    frame = FRAME.assign(latitude=-17.0, longitude=np.resize([179.0, -179.0], len(FRAME)))
    found = SiteMap.of(ranking_of(trained(KEY)), frame).frame
    assert found.high[0] - found.low[0] < 10


def test_markers_on_one_spot_are_spread_out_and_the_leader_stays():
    placed = spread_out(np.zeros((11, 2)), 1.0)
    gaps = np.linalg.norm(placed[:, None] - placed, axis=2) + np.eye(11)
    assert gaps.min() >= 1 and not placed[0].any()
