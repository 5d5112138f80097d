import csv
import json
import re

import pyarrow
import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from ..as_saved import FACTS, assert_known_cell
from .actions import open_tab, score, select, settled, type_value

PASTED = "firm\tdebt\tcover\n" + "".join(f"F{n}\t{n}\t{'about 5' if n == 3 else n * 7 % 11}\n" for n in range(21))


def upload(place, name, text):
    place.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def press(page, name):
    settled(page).get_by_role("button", name=name).click()


def own_table(page):
    open_tab(settled(page), "Data").get_by_text("Add your own").click()
    expect(page.get_by_role("button", name="Read the pasted cells")).to_be_visible()
    return settled(page)


def test_a_pasted_table_without_outcomes_becomes_a_weighted_score(visit):
    page = own_table(visit("supply-chain"))
    page.get_by_role("textbox", name="Or paste cells").fill(PASTED)
    press(page, "Read the pasted cells")
    stray = page.get_by_text("Row 4 (line 5 of the file), column “cover”")
    expect(stray.first).to_be_visible()
    press(page, "Empty such cells")
    expect(stray).to_have_count(0)
    select(settled(page).get_by_role("combobox", name="Outcome to learn"), "None: score by weights", exact=False)
    press(page, "Weights from a Delphi round")
    upload(page.get_by_test_id("stPopoverBody"), "panel.csv", "indicator,A,B,C\nDebt,6,6,6\nCover,2,2,2\n")
    expect(page.get_by_text("The weights are the mean ratings")).to_be_visible()
    page.keyboard.press("Escape")
    open_tab(settled(page), "Trust")  # the draft outlives a visit to another tab
    open_tab(settled(page), "Data")
    press(page, "Build the weighted score")
    expect(page.get_by_role("slider", name="Debt", exact=True)).to_be_visible()
    expect(page.get_by_text("Unvalidated", exact=True).first).to_be_visible()

    page.reload()
    panel = open_tab(settled(page), "Data")
    panel.get_by_text("Score a file").click()
    expect(page.get_by_role("button", name="Read the pasted cells")).to_be_visible()
    upload(panel, "new.csv", "code,DEBT,Cover\n007,20,0\n")
    with page.expect_download() as download:
        press(page, "Scores as CSV")
    (row,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert row["code"] == "007" and float(row["score"]) == pytest.approx(0.75, abs=1e-6)

    panel.get_by_text("Add your own").click()
    expect(page.get_by_role("button", name="Read the pasted cells")).to_be_visible()
    upload(panel, "broken.csv", 'a,b\n1,"2\n3,4\n')
    expect(page.get_by_text("opens a quote that is never closed")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_role("slider", name="Debt", exact=True)).to_be_visible()

    panel.get_by_text("This table", exact=True).click()
    press(page, "Delete")
    page.get_by_role("button", name="Delete the table").click()
    expect(page.get_by_text("Simulated data", exact=True).first).to_be_visible()


def test_a_guest_is_held_to_the_limits_and_the_person_at_the_machine_is_not(server, browse, visit):
    long_table = "x,y\n" + "".join(f"{n % 97},{n % 89}\n" for n in range(20_001))
    guest = own_table(browse(f"http://uploader.localhost:{server.port}/supply-chain"))
    upload(guest, "heavy.csv", "x,y\n" + "1,2\n" * 3_000_000)
    expect(guest.get_by_text(re.compile(r"must be 10(\.0)?MB or smaller"))).to_be_visible()
    upload(guest, "long.csv", long_table)
    expect(guest.get_by_text("A guest's table may have 20,000 rows.")).to_be_visible()
    expect(settled(guest).get_by_role("button", name="Train", exact=True)).to_have_count(0)
    host = own_table(visit("supply-chain"))
    upload(host, "long.csv", long_table)
    expect(host.get_by_text("20,001 rows, 2 columns")).to_be_visible()


def grids_sent_to(page):
    """A list that fills with the tables that the page is given to show. It draws them on a canvas, which has no text."""
    grids = []

    def receive(payload):
        grid = ForwardMsg.FromString(payload).delta.new_element.dataframe
        if ":cells:" in grid.id:
            headings = {place: column.get("label") for place, column in json.loads(grid.columns).items()}
            grids.append(pyarrow.ipc.open_stream(grid.arrow_data.data).read_pandas().rename(columns=headings))

    page.on("websocket", lambda socket: socket.on("framereceived", receive))
    return grids


def test_files_as_their_publishers_saved_them(visit, real_data):
    page = settled(visit("supply-chain"))
    grids = grids_sent_to(page)
    page.reload()
    own_table(page)
    for name, (rows, *_) in FACTS.items():
        page.locator("input[type=file]").set_input_files(real_data / "as_saved" / name)
        expect(page.get_by_text(f"{rows:,} rows, ")).to_be_visible()
        settled(page)
        assert_known_cell(name, grids[-1])
        expect(page.get_by_role("button", name="Train", exact=True)).to_be_enabled()
        press(page, "Cancel")
        expect(page.get_by_role("button", name="Read the pasted cells")).to_be_visible()
        settled(page)


def test_counties_go_from_upload_to_a_ranked_map(visit, real_data):
    page = own_table(visit("site-selection"))
    page.locator("input[type=file]").set_input_files(real_data / "tables" / "us_counties.csv")
    expect(page.get_by_text("3,072 rows")).to_be_visible()
    settled(page).get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_role("slider", name="Weekly wage", exact=True)).to_be_visible()
    panel = open_tab(settled(page), "Ranking")
    expect(panel.get_by_text(re.compile("2,205 candidates")).first).to_be_visible()
    expect(panel.get_by_text("Natural Earth")).to_be_visible()


def test_the_logistics_table_goes_from_upload_to_live_dials(visit, real_data):
    page = own_table(visit("supply-chain"))
    page.locator("input[type=file]").set_input_files(real_data / "tables" / "logistics.csv")
    expect(page.get_by_text("908 rows")).to_be_visible()
    settled(page).get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_role("slider", name="Track record", exact=True)).to_be_visible()
    expect(page.get_by_text("Simulated data")).to_have_count(0)
    assert float(score(type_value(page, "Track record", 4))) < float(score(type_value(page, "Track record", 2)))
    expect(open_tab(page, "Trust")).to_contain_text("beats")
