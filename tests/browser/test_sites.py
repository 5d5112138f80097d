import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from engine.analysis.ranking import rank_sites
from engine.tables.dataset import simulated

from .actions import open_tab, score, settled, type_value

KEY = "site-selection"


@pytest.fixture
def names(trained):
    return list(rank_sites(trained(KEY), simulated(KEY).frame)["name"])


def test_the_ranking_follows_the_dials_and_the_runner_ups_plan_wins(names, visit):
    page = settled(visit(KEY))
    expect(page.get_by_text(f"{names[0]} leads 8 candidates")).to_be_in_viewport()
    expect(page.get_by_text(f"What {names[1]} needs to come first")).to_be_in_viewport()
    page.get_by_role("button", name="Put this plan on the dials").click()
    expect(page.get_by_text(f"{names[1]} leads 8 candidates")).to_be_visible()
    type_value(page, "Distance to a freight hub", 100)
    expect(page.get_by_text(f"{names[0]} leads 8 candidates")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the ranking").click()
    saved = pd.read_csv(download.value.path())
    assert list(saved["name"]).index(names[1]) > 1 and saved["chance_of_rank_1"].sum() == pytest.approx(1)
    page.locator("svg text", has_text=names[-1]).click(force=True)
    expect(page.get_by_text(f"What {names[-1]} needs to come first")).to_be_visible()


def test_each_step_shows_and_the_threshold_retrains(names, visit):
    page = settled(visit(KEY))
    before, tab = score(page), open_tab(page, "Method")
    for step, words in (
        ("Evaluation matrix", "Candidates, best first"),
        ("Learning", "160 operating sites"),
        ("Weight matrices", "Out of hidden node"),
        ("Components", "Rotated component"),
    ):
        tab.get_by_role("radio", name=step).click()
        expect(tab).to_contain_text(words)
    tab.get_by_role("slider", name="Variance threshold").press("Home")
    expect(tab).to_contain_text("Components kept: 1 of 11")
    expect(page).to_have_url(re.compile("variance"))
    assert score(page) != before


def test_real_counties_go_from_upload_to_a_ranked_map(real_data, visit):
    page = settled(visit(KEY))
    tab = open_tab(page, "Data")
    tab.get_by_role("radio", name="Add your own").click()
    tab.locator("input[type=file]").first.set_input_files(real_data / "tables" / "us_counties.csv")
    tab.get_by_role("button", name="Train", exact=True).click()
    expect(page).to_have_url(re.compile("table="))
    tab = open_tab(settled(page), "Ranking")
    expect(tab).to_contain_text("leads 2,205 candidates")
    expect(tab.get_by_text("Widen the map to the 25 candidates")).to_be_attached()
    expect(tab.locator("svg .mark-symbol.role-mark path").nth(3_000)).to_be_attached()
    type_value(page, "Trucking firms 2017", 0)
    expect(tab).to_contain_text(re.compile(r"Trucking firms 2017: 0 →"))
