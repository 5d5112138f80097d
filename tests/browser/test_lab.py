import json
import re
import time
from urllib.parse import parse_qs, urlparse

import pandas as pd
import psutil
from playwright.sync_api import expect

QUICK = "optimizer-lab?on=supply-chain&rows=45&seeds=6&evaluations=1600&methods="


def verdict(page):
    return page.locator(".st-key-lab-verdict")


def standing(page, name):
    return page.get_by_test_id("stTable").first.get_by_role("row").filter(has_text=name)


def methods_in_url(page):
    return parse_qs(urlparse(page.url).query)["methods"][0]


def expect_idle_workers(server):
    """Work that was not cancelled would keep them busy for many minutes."""
    deadline, quiet = time.monotonic() + 90, 0
    while quiet < 10:
        assert time.monotonic() < deadline
        busy = any(worker.status() == psutil.STATUS_RUNNING for worker in psutil.Process(server.process.pid).children())
        quiet = 0 if busy else quiet + 1
        time.sleep(0.02)


def test_a_moved_setting_reaches_the_verdict_the_link_the_exports_and_the_study(visit, tmp_path):
    page = visit(QUICK + "pso;pso")
    expect(verdict(page)).to_contain_text("no clear difference")
    expect(page.get_by_text("Simulated data", exact=True)).to_be_visible()
    page.get_by_role("slider", name="Inertia w").press("End")
    expect(page.get_by_text("The swarm diverges: with an inertia of 1.2")).to_be_visible()
    expect(verdict(page)).to_contain_text("PSO (B) beats PSO (A)")
    assert methods_in_url(page) == "pso:w=1.2;pso"
    said = verdict(page).inner_text()

    for label, name in (("Runs as CSV", "runs.csv"), ("Everything as JSON", "all.json")):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        download.value.save_as(tmp_path / name)
    assert len(pd.read_csv(tmp_path / "runs.csv")) == 12
    assert json.loads((tmp_path / "all.json").read_text("utf-8"))["verdict"] == said

    page.goto(page.get_by_test_id("stCode").inner_text())
    expect(verdict(page)).to_have_text(said)
    page.get_by_role("button", name="Use in the study").click()
    expect(page.get_by_test_id("score")).to_be_visible()
    expect(page).to_have_url(re.compile(r"/supply-chain\?.*1\.2"))


def test_endless_work_shows_its_first_curve_and_is_cancelled_when_it_goes_stale(visit, server):
    page = visit("optimizer-lab?on=supply-chain&seeds=100&evaluations=1000000&methods=pso:population=4")
    expect(page.locator(".mark-line path").first).to_have_attribute("d", re.compile("L"))
    expect(verdict(page)).to_contain_text("0 of 100 runs finished")
    page.get_by_role("spinbutton", name="Evaluations").fill("8")
    page.keyboard.press("Enter")
    expect(verdict(page)).to_contain_text("ends at a median")
    expect_idle_workers(server)


def test_a_heat_map_cell_and_a_tuned_winner_become_contenders_and_a_flight_plays(visit):
    page = visit("optimizer-lab?on=rastrigin&seeds=1&evaluations=400&methods=pso:w=1.2")
    page.get_by_role("tab", name="Heat map").click()
    expect(page.get_by_text("Click a cell to make it a contender.")).to_be_visible()
    expect(page.get_by_text("stability boundary")).to_be_visible()
    page.locator(".mark-rect.role-mark").last.locator("path").nth(2 * 9 + 4).click()
    expect(page).to_have_url(re.compile("w%3D0.3"))
    assert methods_in_url(page) == "pso:w=1.2;pso:w=0.3,c2=2"

    expect(page.get_by_role("radio", name="B", exact=True)).to_be_checked()
    page.get_by_role("radio", name="A", exact=True).click()
    page.get_by_role("tab", name="Tune for me").click()
    expect(page.get_by_text("settings of PSO (A)")).to_be_visible()
    page.get_by_role("button", name="Start tuning").click()
    expect(verdict(page)).to_contain_text("Tuned settings")
    page.get_by_role("button", name="Add as a contender").click()
    expect(standing(page, "PSO (C)")).to_contain_text("1/1")

    page.get_by_role("tab", name="Watch").click()
    captions = page.locator("figcaption")
    expect(captions).to_have_text([re.compile("^Step 0 ")] * 2)
    page.get_by_role("button", name="Next step").click()
    expect(captions).to_have_text([re.compile("^Step 1 ")] * 2)
    page.get_by_role("button", name="Play").click()
    expect(captions.first).not_to_have_text(re.compile("^Step [012] "))
    page.get_by_role("button", name="Restart").click()
    expect(captions.first).to_have_text(re.compile("^Step 0 "))
    # Within one script, so that the flight cannot end between the two clicks.
    labels = page.get_by_role("button", name="Play").evaluate("b => [1, 2].map(() => (b.click(), b.textContent))")
    assert labels == ["Pause", "Play"]

    page.get_by_role("radio", name="简体中文").click()
    expect(page.get_by_role("tab", name="观看过程")).to_have_attribute("aria-selected", "true")
    expect(page.get_by_role("button", name="播放")).to_be_visible()


def test_the_lab_opens_what_compare_wrote_and_refuses_damage(visit, command, tmp_path):
    words = ("--rows", 45, "--method", "pso", "--method", "random", "--seeds", 6, "--evaluations", 1_600, "--json")
    (tmp_path / "good.json").write_text(command("compare", "supply-chain", *words)[1], "utf-8")
    (tmp_path / "bad.json").write_text("{}")
    page = visit("optimizer-lab?methods=annealing", locale="zh-CN")
    expect(page.get_by_text("没有名为“annealing”的算法")).to_be_visible()
    for name, text in (("bad.json", "此文件不是保存的比较结果"), ("good.json", "这是已保存的比较结果")):
        page.get_by_role("button", name="打开比较结果").click()
        page.locator("input[type=file]").set_input_files(tmp_path / name)
        expect(page.get_by_text(text)).to_be_visible()
        expect(page.locator("input[type=file]")).to_have_count(0)
    expect(verdict(page)).to_have_count(1)  # the live comparison's stays until the run has ended
    expect(verdict(page)).to_contain_text("粒子群 (A) 的训练误差低于 随机搜索 (B)")
    page.get_by_role("button", name="继续调整这些方案").click()
    expect(page).to_have_url(re.compile("evaluations=1600"))
    assert methods_in_url(page) == "pso;random"


def test_dials_on_another_page_answer_while_a_sweep_holds_every_worker(visit, server, trained):
    trained("supply-chain")
    lab = visit("optimizer-lab?on=supply-chain&evaluations=200000&methods=pso")
    lab.get_by_role("tab", name="Heat map").click()
    running = lab.get_by_text(re.compile("of 243 runs finished"))
    expect(running).to_be_visible()
    study = visit("supply-chain")
    expect(study.get_by_test_id("score")).to_be_visible()
    study.get_by_role("slider").last.press("End")
    expect(study).to_have_url(re.compile("set="))  # only the server writes this
    expect(running).to_be_visible()
    lab.close()
    expect_idle_workers(server)
