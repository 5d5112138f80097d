import re

from playwright.sync_api import expect

from .actions import open_tab, score, settled

KEY = "project-finance"


def test_an_edited_shape_retrains_travels_in_the_link_and_can_be_undone(trained, visit, browse):
    trained(KEY)
    page = settled(visit(KEY))
    before, tab = score(page), open_tab(page, "Method")
    tab.locator("svg text", has_text="Loan tenor").click(force=True)
    expect(tab).to_contain_text("Fully best between")
    tab.get_by_role("radio", name="Smaller").click()
    expect(page).to_have_url(re.compile("loan_tenor.*smaller"))
    expect(tab).to_contain_text("Slopes between")
    settled(page)
    tab.get_by_role("slider").first.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"5\.0%2C28"))
    edited = score(page)
    assert edited != before and score(browse(page.url)) == edited
    tab.get_by_role("button", name="Undo all edits").click()
    expect(page.get_by_test_id("score")).to_have_text(before)


def test_each_step_shows_and_ten_cases_go_on_the_dials(trained, visit):
    trained(KEY)
    page = settled(visit(KEY))
    tab = open_tab(page, "Method")
    for step, words in (
        ("Early stopping", "The weights that were kept"),
        ("Weight matrices", "A 12-5-1 network with 71 weights"),
        ("Indicator weights", "Share of the total weight"),
        ("Ten cases", "depending on the ten"),
    ):
        tab.get_by_role("radio", name=step).click()
        expect(tab).to_contain_text(words)
    tab.get_by_text("Put a model of only ten cases on the dials").click()
    expect(page).to_have_url(re.compile("ten_cases"))
    expect(open_tab(settled(page), "Trust")).to_contain_text("10 held-out rows are too few")
