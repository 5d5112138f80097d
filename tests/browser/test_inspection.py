import re

import pandas as pd
from playwright.sync_api import expect

from engine.tables.dataset import simulated

from .actions import open_tab, select, settled, type_value


def open_step(page, step):
    tab = open_tab(settled(page), "Method")
    tab.get_by_text(step, exact=True).click()
    return tab


def dial(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def edit_cell(editor, x, y, key):
    """The grid is a canvas, so a cell is found by its place."""
    editor.locator(".dvn-scroller").click(position={"x": x, "y": y})
    expect(editor.locator("[role=gridcell][aria-selected=true]")).to_be_focused()
    editor.page.keyboard.press(key)


def test_an_uploaded_round_chooses_the_inputs(visit):
    page = visit("inspection")
    tab = open_step(page, "1 Delphi")
    expect(tab).to_contain_text("Simulated ratings")
    expect(tab).to_contain_text("The 6 kept indicators are the network's inputs.")
    ratings = "expert,Declarant,经第三地转运,CCC certificate,Smell\nAn,5,4,1,3\nBo,5,4,5,3\nCy,4,3,2,3\n"
    tab.get_by_role("button", name="Upload a round").click()
    page.get_by_text("An expert", exact=True).click()
    page.locator("input[type=file]").set_input_files(
        {"name": "round.csv", "mimeType": "text/csv", "buffer": ratings.encode()}
    )
    expect(page.get_by_role("button", name="Remove round.csv")).to_be_visible()
    page.get_by_role("button", name="Add as a new round").click()
    expect(tab).to_contain_text("cannot use them: Smell")
    page.keyboard.press("Escape")
    tab.get_by_role("button", name="Train on the 2 kept indicators").click()
    expect(dial(page, "Transshipped")).to_be_visible()
    expect(dial(page, "CCC certificate")).to_have_count(0)
    expect(tab).to_contain_text("The 2 kept indicators are the network's inputs.")


def test_the_rules_follow_the_dials_and_a_gap_is_named(visit):
    page = visit("inspection")
    tab = open_step(page, "3 Fuzzy rules")
    expect(tab).to_contain_text("Control surface")
    type_value(page, "Pathway: past batches", 40)
    type_value(page, "Pathway: failure share", 13)
    expect(tab).to_contain_text(re.compile(r"Past batches: 40, of which 13% failed\. The rules give a risk of 0\.2"))
    tab.get_by_text("Edit the rules").click()
    edit_cell(tab.get_by_test_id("stDataFrame").first, 320, 77, "Delete")
    expect(tab).to_contain_text("There is no rule for batches “Many” with failure share “Low”.")
    expect(tab).to_contain_text("No rule fires.")
    expect(tab.get_by_role("button", name="Train with these rules")).to_be_disabled()
    tab.get_by_role("button", name="Use the defaults").click()
    expect(tab).to_contain_text("The rules give a risk of")


def test_a_new_history_and_a_class_of_goods_retrain_the_model(visit):
    page = visit("inspection")
    tab = open_step(page, "2 Histories")
    select(tab.get_by_role("combobox", name="Add a history by"), "Origin")
    page.keyboard.press("Escape")
    tab.get_by_role("button", name="Apply").click()
    expect(dial(page, "Origin: failure share")).to_be_attached()
    select(settled(page).get_by_role("combobox", name="Class of goods"), "Toys", exact=False)
    expect(page).to_have_url(re.compile("Toys"))
    open_step(page, "4 Network")
    expect(tab).to_contain_text("A 7-11-2 network")
    expect(tab).to_contain_text("does best on the rows set aside")
    expect(tab.get_by_role("row")).to_have_count(10)


def test_the_planner_spends_the_budget_on_uploaded_declarations(visit):
    page = visit("inspection")
    tab = open_tab(settled(page), "Planner")
    expect(tab).to_contain_text("16 by risk and 4 at random.")
    tab.get_by_role("slider", name="Share of random checks").press("ArrowRight")
    expect(tab).to_contain_text("15 by risk and 5 at random.")
    new = simulated("inspection").frame[:80].drop(columns="failed").assign(date="2026-01-05")
    tab.get_by_role("button", name="New declarations").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "new.csv", "mimeType": "text/csv", "buffer": new.to_csv(index=False).encode()}
    )
    expect(tab).to_contain_text("6 by risk and 2 at random. From the 80 declarations")
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        tab.get_by_test_id("stDownloadButton").get_by_role("button").click()
    picked = pd.read_csv(download.value.path())
    assert picked["picked_by"].tolist() == ["risk"] * 6 + ["random"] * 2
    assert set(picked["declaration"]) < set(new["declaration"])
