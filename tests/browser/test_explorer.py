import json
from urllib.parse import parse_qs, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from engine.display import score_text
from engine.studies import studies
from engine.tables.dataset import simulated

from .actions import open_tab, score, select, settled, type_value

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def expected(trained):
    """The score that the engine gives a row, counted from 1, with some changes."""
    model, frame = trained("supply-chain"), simulated("supply-chain").frame
    return lambda row, **changes: score_text(
        model.spec, model.score(frame[row - 1 : row].assign(**changes))["score"].item()
    )


@pytest.fixture
def page(trained, visit):
    trained("supply-chain")
    return settled(visit("supply-chain?case=1"))


def dial(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def changes_in_url(page):
    return json.loads(parse_qs(urlsplit(page.url).query).get("set", ["{}"])[0])


def test_score_and_grade_follow_the_finger_before_it_lets_go(page, expected):
    assert score(page) == expected(1)
    rail = dial(page, "Political risk").bounding_box()
    page.mouse.move(rail["x"] + rail["width"] / 2, rail["y"] + 10)
    page.mouse.down()
    for x, value in ((rail["x"] + rail["width"], 10), (rail["x"], 1)):
        page.mouse.move(x, rail["y"] + 10, steps=3)
        expect(page.get_by_test_id("score")).to_have_text(expected(1, political_risk=value))
        expect(page.get_by_test_id("grade")).to_have_text("ABCDE"[int(float(expected(1, political_risk=value)) / 0.2)])
    assert changes_in_url(page) == {}
    page.mouse.up()
    assert score(page) == expected(1, political_risk=1)
    assert changes_in_url(page) == {"political_risk": 1}


def test_keyboard_typing_undo_and_reset(page, expected):
    dial(page, "Political risk").press("End")
    dial(page, "Stock cover").press("Home")  # without waiting for the first answer
    assert score(page) == expected(1, political_risk=10, inventory_cover=0)
    type_value(page, "Customs clearance", "55.5")
    assert score(page) == expected(1, political_risk=10, inventory_cover=0, customs_days=55.5)
    expect(page.get_by_test_id("notice")).to_contain_text("Outside the training data")
    page.get_by_role("button", name="Reset").click()
    assert score(page) == expected(1)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("textbox", name="Value of Customs clearance")).to_have_value("55.5")
    box = page.get_by_role("textbox", name="Value of Transit time")
    box.fill("1,25")
    box.press("Enter")
    assert box.evaluate("(box) => box.validationMessage")
    assert "transit_days" not in changes_in_url(page)


def test_a_group_moves_together(page, expected):
    dial(page, "The firm itself: move together").press("Home")
    best = {
        "current_ratio": 4,
        "overdue_receivables": 0,
        "inventory_cover": 120,
        "contingency_planning": 10,
        "hedged_share": 100,
    }
    assert score(page) == expected(1, **best)
    assert changes_in_url(page) == best


def test_search_refresh_back_and_page_changes_agree(page, expected):
    name = simulated("supply-chain").frame["firm"][6]
    select(page.get_by_role("combobox", name="Base case"), name, exact=False)
    expect(page.get_by_test_id("score")).to_have_text(expected(7))
    for days in (9, 15):
        type_value(page, "Customs clearance", days)
    page.go_back()
    expect(page.get_by_test_id("score")).to_have_text(expected(7, customs_days=9))
    page.reload()
    assert score(page) == expected(7, customs_days=9)
    page.get_by_role("link", name="RiskDial").click()
    expect(page.get_by_role("heading", name="Turn the dials")).to_be_visible()
    page.get_by_role("link", name="Supply chain").first.click()
    assert score(page) == expected(7, customs_days=9)
    assert changes_in_url(page) == {"customs_days": 9}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("case=1&model=another&score=0.999", "scored 0.999"),
        ("set=%7Boops", "link is damaged"),
        ("case=9999", "no row 9999"),
        ("table=unknown", "workspace"),
    ],
)
def test_a_link_that_cannot_be_followed_exactly_says_why(trained, visit, query, message):
    trained("supply-chain")
    expect(settled(visit(f"supply-chain?{query}")).get_by_role("alert")).to_contain_text(message)


def test_a_setting_retrains_while_the_dials_stay_live(page, expected):
    open_tab(page, "Training")
    expect(page.get_by_text("Before gradient steps")).to_be_visible()
    type_value(page, "Customs clearance", 9)
    page.get_by_role("slider", name="Inertia").press("ArrowRight")
    expect(page.get_by_role("progressbar")).to_be_visible()
    type_value(page, "Transit time", 50)
    page.wait_for_url("**/*settings=*")
    expect(page.get_by_text("Previous settings")).to_be_visible()
    assert json.loads(parse_qs(urlsplit(page.url).query)["settings"][0])["pso"]["w"] == 0.55
    assert changes_in_url(page) == {"customs_days": 9, "transit_days": 50}


def test_on_a_phone_the_grade_stays_pinned_and_a_tap_moves_a_dial(trained, visit, expected):
    trained("supply-chain")
    page = settled(visit("supply-chain?case=1", **PHONE))
    last = dial(page, "Currency exposure hedged")
    last.evaluate("(slider) => slider.scrollIntoView({block: 'center'})")
    last.tap(position={"x": 3, "y": 12})
    assert score(page) == expected(1, hedged_share=0)
    expect(page.get_by_test_id("grade")).to_be_in_viewport()
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth <= main.clientWidth")


def test_chinese_follows_the_browser_and_survives_a_page_change(trained, visit):
    trained("supply-chain")
    page = visit("", locale="zh-CN")
    page.get_by_role("link", name="跨境供应链").first.click()
    expect(dial(settled(page), "政治风险")).to_be_visible()
    page.get_by_role("radio", name="English").click()
    expect(dial(page, "Political risk")).to_be_visible()
    type_value(page, "Political risk", 9)
    page.reload()
    expect(page.get_by_role("textbox", name="Value of Political risk")).to_have_value("9")
    expect(dial(visit("supply-chain?lang=zh"), "政治风险")).to_be_visible()


@pytest.mark.parametrize(
    ("study", "scheme"),
    list(zip(studies(), ["light", "dark"] * 9, strict=False)),
    ids=lambda part: getattr(part, "key", part),
)
def test_each_study_opens_on_an_accessible_answer(trained, visit, study, scheme):
    model = trained(study.key)
    page = settled(visit(study.key, color_scheme=scheme))
    expect(page.get_by_test_id("grade")).to_be_in_viewport()
    expect(page.get_by_text("Simulated data").first).to_be_visible()
    for indicator in model.spec.indicators:
        expect(dial(page, str(indicator.name))).to_have_count(1)
    found = Axe().run(page, context=".rd-panel")
    assert found.violations_count == 0, found.generate_report()
    expect(open_tab(page, "Trust")).to_contain_text(model.validation.verdict())
