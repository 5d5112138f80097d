import re

from playwright.sync_api import expect

from engine.report import html_report
from engine.scenario import scenario_of
from engine.tables.dataset import simulated

from .actions import open_tab, score, select, settled


def choose(page, label, option):
    select(settled(page).get_by_role("combobox", name=re.compile(label)), option)


def test_zones_can_be_followed_and_changed(visit):
    page = settled(visit("ofdi"))
    tab = open_tab(page, "Zones")
    expect(tab).to_contain_text("Basins on this 10 × 10 map: 4")
    tab.get_by_text("1 · Map size").click()
    expect(tab).to_contain_text("runs give a count of 4")
    tab.get_by_text("4 · Memberships").click()
    expect(tab).to_contain_text(re.compile(r"Hosts in two zones: \d+ of 72"))
    tab.get_by_text("3 · Zones").click()
    names = tab.get_by_role("table").filter(has_text="Named by")
    expect(names).to_contain_text("Zone 4")
    choose(page, "Number of zones", "3")
    expect(names).not_to_contain_text("Zone 4")
    expect(page).to_have_url(re.compile("settings="))


def test_a_ranked_host_goes_on_the_dials_and_the_contest_runs(visit):
    page = settled(visit("ofdi"))
    before, tab = score(page), open_tab(page, "Hosts")
    expect(tab).to_contain_text("tie for first place")
    expect(tab).to_contain_text("The host matters")
    choose(page, "Put a host on the dials", min(simulated("ofdi").frame["host"]))
    expect(page.get_by_test_id("score")).not_to_have_text(before)
    tab = open_tab(settled(page), "GA-BP")
    expect(tab.get_by_role("row").filter(has_text="BP, equal budget")).to_have_count(5)


def test_the_report_fits_a_phone_and_prints_on_a_few_pages(browse, trained, tmp_path):
    model, report = trained("ofdi"), tmp_path / "report.html"
    report.write_text(html_report(model, scenario_of(model, simulated("ofdi").frame, 1)), "utf-8")
    page = browse(report.as_uri(), viewport={"width": 390, "height": 844})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert min(chart.bounding_box()["height"] for chart in page.locator("svg").all()) > 80
    assert 2 <= len(re.findall(rb"/Type\s*/Page\b", page.pdf(prefer_css_page_size=True))) <= 4
