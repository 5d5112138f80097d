import json

from playwright.sync_api import expect

from benchmarks.serving import serve

from .actions import open_tab, score, settled, type_value


def save(page, name):
    tab = open_tab(page, "Scenarios")
    tab.get_by_role("textbox", name="A name for the dials").fill(name)
    tab.get_by_role("button", name="Save scenario").click()
    expect(tab.get_by_test_id("scenario").first).to_contain_text(name)
    return tab


def download(page, name):
    with page.expect_download() as started:
        settled(page).get_by_role("button", name=name, exact=True).click()
    return started.value.path()


def test_a_plan_is_saved_outlives_the_server_and_is_taken_away(own_home, browse):
    with serve(own_home) as server:
        page = browse(f"{server.url}/supply-chain")
        base, base_grade = score(page), page.get_by_test_id("grade").inner_text()
        open_tab(page, "Reach a grade").get_by_role("button", name="Apply", exact=True).first.click()
        expect(page.get_by_test_id("grade")).not_to_have_text(base_grade)
        planned = score(page)
        save(page, "The plan")
        page.close()
    with serve(own_home, port=server.port):
        page = browse(f"{server.url}/supply-chain")
        assert score(page) == base != planned
        tab = open_tab(page, "Scenarios")
        expect(tab.get_by_test_id("scenario")).to_contain_text(planned)
        expect(tab.get_by_role("row").filter(has_text="Score")).to_contain_text(f"{base}{planned}")
        tab.get_by_role("button", name="Open", exact=True).click()
        expect(page.get_by_test_id("score")).to_have_text(planned)
        settled(page).get_by_role("button", name="Share a link").click()
        link = page.get_by_test_id("stCode").inner_text().strip()

        # Another host name makes this profile a visitor with a workspace of their own.
        other = browse(link.replace("127.0.0.1", "visitor.localhost"))
        assert score(other) == planned
        expect(open_tab(other, "Scenarios")).to_contain_text("Nothing is saved yet")
        report = download(other, "Download the report").read_text("utf-8")
        assert planned in report and base in report and "<svg" in report


def test_a_scenario_is_deleted_brought_back_and_sent_to_someone_else(server, browse):
    name = "*Slow* <b>border</b> :red[now]"
    page = browse(f"http://sender.localhost:{server.port}/supply-chain")
    slow = score(type_value(settled(page), "Customs clearance", 13))
    tab = save(page, name)
    expect(tab.get_by_role("columnheader").last).to_have_text("*Slow* <b>border</b> :\u2060red[now]")
    settled(page).get_by_role("button", name="More", exact=True).click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(tab.get_by_test_id("scenario")).to_have_count(0)
    tab.get_by_role("button", name="Bring it back").click()
    expect(tab.get_by_test_id("scenario")).to_contain_text(name)
    content = download(page, "Export all").read_bytes()
    assert [entry["name"] for entry in json.loads(content)["scenarios"]] == [name]

    other = browse(f"http://receiver.localhost:{server.port}/supply-chain")
    tab = open_tab(settled(other), "Scenarios")
    tab.get_by_role("button", name="Import", exact=True).click()
    for sent, answer in ((b"{}", "is not a RiskDial scenario file"), (content, "Imported: 1")):
        other.locator("input[type=file]").set_input_files(
            {"name": "a.json", "mimeType": "application/json", "buffer": sent}
        )
        expect(other.get_by_text(answer)).to_be_visible()
    other.keyboard.press("Escape")
    tab.get_by_role("button", name="Open", exact=True).click()
    expect(other.get_by_test_id("score")).to_have_text(slow)
    settled(other).reload()
    assert score(other) == slow
