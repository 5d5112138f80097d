import re

import pandas as pd
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from .actions import at_rest, open_tab, score, select, settled, type_value


def pick(page, panel, label, option):
    select(panel.get_by_role("combobox", name=re.compile(label)), option)
    page.keyboard.press("Escape")
    settled(page)


def test_the_waterfall_follows_the_dials_and_every_view_draws(visit):
    page = settled(visit("supply-chain"))
    why = open_tab(page, "Why")
    expect(why.get_by_text(f"{score(page)} · ")).to_be_visible()
    before = score(page)
    type_value(page, "Customs clearance", 14.5)
    expect(why.get_by_text("→ 14.5 days")).to_be_visible()
    for end in (before, score(page)):
        expect(why.get_by_text(f"{end} · ")).to_be_visible()
    why.get_by_text("By group").click()
    expect(why.get_by_text("Supply chain operations")).to_be_visible()
    for view, words in {
        "Tornado": "Pulls down",
        "Grade map": "Base case",
        "Importance": "Supply chain risk: mean change",
    }.items():
        why.get_by_text(view, exact=True).click()
        expect(why.locator("svg").get_by_text(words).last).to_be_visible()
    why.get_by_text("Similar cases", exact=True).click()
    expect(why.get_by_text("The nearest with a better grade")).to_be_visible()
    shown = re.search(r"0\.\d{3}", why.get_by_test_id("stHtml").first.inner_text())[0]
    why.get_by_role("button", name="Open this case").first.click()
    expect(page.get_by_test_id("score")).to_have_text(shown)


def test_a_plan_respects_a_lock_and_one_click_reaches_the_grade(visit):
    page = settled(visit("supply-chain"))
    goal = chr(ord(page.get_by_test_id("grade").inner_text()) - 1)
    reach = open_tab(page, "Reach a grade")
    expect(reach.get_by_text(f"The goal (grade {goal} or better) is within reach.")).to_be_visible()
    cards = [reach.locator(f".st-key-plan-{number}") for number in (1, 2)]
    lever = cards[0].locator("div:has(> br + b)").first.inner_text().splitlines()[0]
    reach.get_by_text("Limits and effort").click()
    pick(page, reach, "Locked", lever)
    for card in cards:
        expect(card).not_to_contain_text(lever)
    for card in cards:  # the second replaces the first
        promised = re.search(r"0\.\d{3}", card.inner_text())[0]
        card.get_by_role("button", name="Apply").click()
        expect(card.get_by_role("button", name="Applied")).to_be_disabled()
        expect(page.get_by_test_id("score")).to_have_text(promised)
        expect(settled(page).get_by_test_id("grade")).to_have_text(goal)
    open_tab(page, "Why")
    expect(open_tab(page, "Reach a grade").get_by_text("Locked indicators: 9 of 23")).to_be_visible()
    reach.get_by_text("At most", exact=True).click()
    reach.get_by_role("spinbutton", name="Score").fill("-1")
    page.keyboard.press("Enter")
    expect(reach.get_by_text("Best attempt")).to_be_visible()


def test_a_shock_goes_on_the_dials_and_on_every_row(visit):
    page = settled(visit("supply-chain"))
    before, stress = score(page), open_tab(page, "Stress")
    stress.get_by_text("None", exact=True).click()
    expect(stress.get_by_text(re.compile(r"staying in grade . is >99%"))).to_be_visible()
    shocked = re.search(r"0\.\d{3}", stress.locator("svg text", has_text="+ Port closure").text_content())[0]
    stress.get_by_role("button", name="Port closure", exact=True).click()
    expect(page.get_by_test_id("score")).to_have_text(shocked)
    assert shocked > before
    stress.get_by_text("Every row", exact=True).click()
    worse = re.search(r"cases, (\d+) get", stress.get_by_text("Of 400 cases").inner_text())[1]
    with page.expect_download() as download:
        stress.get_by_role("button", name="Download every row as CSV").click()
    rows = pd.read_csv(download.value.path())
    assert (len(rows), (rows["grade_after"] > rows["grade_before"]).sum()) == (400, int(worse))


def test_a_late_answer_does_not_undo_a_newer_choice(visit):
    page, queued, is_slow = visit("supply-chain"), [], False

    def relay(browser):
        server = browser.connect_to_server()
        server.on_message(lambda message: queued.append((browser, message)) if is_slow else browser.send(message))

    def deliver(count):
        for browser, message in queued[:count]:
            browser.send(message)
        del queued[:count]

    def unlock(name):
        """Gives how many messages are waiting, once the server has answered."""
        reach.get_by_role("button", name=f"Remove {name}").click()
        answered = len(queued)
        while not any(ForwardMsg.FromString(message).HasField("script_finished") for _, message in queued[answered:]):
            page.wait_for_timeout(20)
        return len(queued)

    page.route_web_socket("**/stream", relay)
    page.reload()
    reach = open_tab(settled(page), "Reach a grade")
    reach.get_by_text("Limits and effort").click()
    expect(reach.get_by_text("Locked indicators: 8 of 23")).to_be_visible()
    at_rest(settled(page))
    is_slow = True
    first_answer = unlock("Political risk")
    unlock("Average tariff")
    deliver(first_answer)
    expect(reach.get_by_text("Locked indicators: 7 of 23")).to_be_visible()
    unlock("Trade disputes")
    is_slow = False
    deliver(len(queued))
    expect(reach.get_by_text("Locked indicators: 5 of 23")).to_be_visible()
