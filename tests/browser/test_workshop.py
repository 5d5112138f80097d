import sys

import pandas as pd
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from benchmarks.serving import serve

from .actions import score, select, settled, type_value

REHEARSAL = [sys.executable, "-m", "engine", "workshop", "--rehearse", "--no-browser", "--port={port}"]
PHONE = {"viewport": {"width": 390, "height": 844}}
INDICATORS = ["Political risk", "Average tariff", "Customs clearance"]


def idle(page):
    app = page.get_by_test_id("stApp")
    expect(app).to_have_attribute("data-test-connection-state", "CONNECTED")
    expect(app).to_have_attribute("data-test-script-state", "notRunning")
    return page


def press(page, name):
    idle(page).get_by_role("button", name=name).first.click()


def go_to(page, part):
    choice = idle(page).get_by_role("radio", name=part, exact=True)
    choice.click()
    expect(choice).to_be_checked()


def rate(guest, ratings):
    for row, rating in enumerate(ratings):
        guest.get_by_test_id("stForm").get_by_role("radiogroup").nth(row).get_by_role("radio").nth(rating - 1).click()


def vote(guest, number, ratings):
    expect(guest.get_by_role("heading", name=f"Round {number}")).to_be_visible()
    rate(idle(guest), ratings)
    press(guest, "Send my ratings")
    expect(guest.get_by_text("Your ratings are in")).to_be_visible()


def ballots(presenter):
    return presenter.get_by_test_id("stMetricValue").first


def exported(presenter, number):
    with presenter.expect_download() as started:
        press(presenter, "Export votes")
    assert started.value.suggested_filename == f"delphi-round-{number}.csv"
    return sorted(pd.read_csv(started.value.path(), index_col=0).T.to_numpy().tolist())


def test_a_vote_counts_although_its_press_is_lost_and_an_older_tab_does_not_undo_it(own_home, browse):
    def without_presses(browser):
        """As when a newer request cuts the vote's run short."""
        server = browser.connect_to_server()

        def forward(message):
            request = BackMsg.FromString(message)
            for widget in request.rerun_script.widget_states.widgets:
                if widget.id.endswith("send-vote"):
                    widget.trigger_value = False
            server.send(request.SerializeToString())

        browser.on_message(forward)

    with serve(own_home, command=REHEARSAL) as server:
        presenter = browse(f"{server.url}/workshop")
        press(presenter, "Open the room")
        guest = browse(presenter.get_by_test_id("stCode").inner_text().strip(), **PHONE)
        go_to(presenter, "Delphi")
        press(presenter, "Open round 1")
        guest.route_web_socket("**/stream", without_presses)
        older = guest.context.new_page()
        older.goto(guest.url)
        rate(older, [1])
        press(older, "Send my ratings")
        expect(older.get_by_text("Your ratings of 1 of the 23")).to_be_visible()
        guest.reload()
        form = guest.get_by_test_id("stForm")
        for ratings in ([5], [2, 3], [5, 3], [2, 3], [4, 1, 1]):
            before = form.get_by_test_id("stElementContainer").first.get_attribute("class")
            for row, rating in enumerate(ratings):
                form.get_by_role("radiogroup").nth(row).get_by_role("radio").nth(rating - 1).set_checked(True)
            press(guest, "my ratings")
            expect(form.get_by_test_id("stElementContainer").first).not_to_have_class(before)  # it names the saved vote
            idle(guest)
        go_to(older, "简体中文")
        expect(older.get_by_role("button", name="my ratings")).to_have_count(0)
        expect(idle(older).get_by_test_id("stForm").get_by_role("radio", checked=True)).to_have_text(["4", "1", "1"])


def test_a_presenter_and_three_guests(own_home, browse):
    with serve(own_home, command=REHEARSAL) as server:
        presenter = browse(f"{server.url}/workshop")
        press(presenter, "Open the room")
        link = presenter.get_by_test_id("stCode").inner_text().strip()
        site = link.partition("/join/")[0]
        stranger = browse(f"{site}/workshop")
        expect(stranger.locator("body")).to_contain_text("This is a private workshop")
        assert not stranger.locator("script").count()
        guests = first, second, third = [browse(link, **PHONE) for _ in range(3)]
        expect(presenter.get_by_text("Room open, 3 connected")).to_be_visible()

        # The presenter's address gives a guest the guests' page and nothing else.
        third.goto(f"{site}/workshop?part=delphi")
        expect(third.get_by_text("You are following the presenter")).to_be_visible()
        expect(third.get_by_role("radio", name="Delphi")).to_have_count(0)
        expect(third.get_by_role("link", name="Optimizer lab")).to_have_count(0)
        third.goto(site)

        # Guests follow the story until they move a dial, which moves nobody else's.
        go_to(presenter, "Present")
        base = score(presenter)
        press(presenter, "Start the story")
        expect(presenter.get_by_role("heading", name="1 / 4")).to_be_visible()
        settled(presenter).get_by_role("slider").first.press("PageDown")  # a clicker, while a dial has the focus
        expect(presenter.get_by_role("heading", name="2 / 4")).to_be_visible()
        expect(presenter.get_by_test_id("score")).not_to_have_text(base)
        shocked = score(presenter)
        expect(first.get_by_test_id("score")).to_have_text(shocked)
        own = score(type_value(settled(first), "Customs clearance", 2))
        press(first, "Send to the wall")
        go_to(presenter, "Wall")
        expect(presenter.get_by_test_id("scenario")).to_contain_text(own)
        expect(second.get_by_test_id("score")).to_have_text(shocked)
        assert own != shocked

        go_to(presenter, "Delphi")
        presenter.get_by_role("button", name="Clear all").click()
        for name in INDICATORS:
            select(presenter.get_by_role("combobox", name="Indicators to rate"), name)
        presenter.keyboard.press("Escape")
        press(presenter, "Open round 1")
        vote(first, 1, [5, 1, 4])
        vote(second, 1, [4, 5, 3])
        expect(ballots(presenter)).to_have_text("2")
        for name in INDICATORS:  # Vega hides a crowded label by making it transparent
            expect(presenter.locator(".role-axis-label text", has_text=name)).to_have_attribute("opacity", "1")

    expect(third.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    with serve(own_home, command=REHEARSAL, port=server.port):
        vote(third, 1, [5, 2, 4])  # nobody reloads or scans again
        expect(ballots(presenter)).to_have_text("3")
        expect(presenter.get_by_text("Room open, 3 connected")).to_be_visible()
        rate(idle(second), [5])
        press(second, "Revise my ratings")
        expect(presenter.get_by_text("W = 0.576")).to_be_visible()  # 12 × 9.5 / (9 × 24 − 3 × 6)
        assert exported(presenter, 1) == [[5, 1, 4], [5, 2, 4], [5, 5, 3]]

        press(presenter, "Next round")
        press(presenter, "Open round 2")
        expect(first.get_by_text("Round 1: the group gave 3.7 ± 0.6, CV 0.16. You gave 4.")).to_be_visible()
        for guest, ratings in zip(guests, ([5, 4], [5, 3], [4, 4]), strict=True):
            vote(guest, 2, ratings)
        press(presenter, "Enter paper ballots")
        presenter.get_by_role("dialog").get_by_role("textbox").fill("4 3")
        press(presenter, "Save the paper ballots")
        expect(ballots(presenter)).to_have_text("4")
        assert exported(presenter, 2) == [[4, 3], [4, 4], [5, 3], [5, 4]]

        go_to(first, "Dials")
        expect(first.get_by_test_id("score")).to_have_text(shocked)  # the story kept its place too
        press(presenter, "Apply the kept indicators")
        expect(first.get_by_role("slider")).to_have_count(2)

        go_to(first, "Wall")
        go_to(first, "简体中文")
        expect(first.get_by_text("情景墙还是空的")).to_be_visible()
        go_to(first, "English")
        expect(first.get_by_text("Nothing is on the wall")).to_be_visible()

        go_to(presenter, "Room")
        press(presenter, "Close the room")
        press(presenter, "Close it now")
        expect(first.get_by_text("This room is closed")).to_be_visible()
