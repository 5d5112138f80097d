"""What a visitor does on a study page."""

from playwright.sync_api import expect


def settled(page):
    """Wait until the server has answered for the dials as they stand."""
    expect(page.get_by_test_id("score")).to_be_visible()
    expect(page.locator(".rd-pending, .rd-outdated")).to_have_count(0)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    return page


def score(page):
    return settled(page).get_by_test_id("score").inner_text()


def open_tab(page, name):
    tab = page.get_by_role("tab", name=name, exact=True)
    tab.click()
    expect(tab).to_have_attribute("aria-selected", "true")
    return page.get_by_role("tabpanel", name=name, exact=True)


def type_value(page, indicator, value):
    box = page.get_by_role("textbox", name=f"Value of {indicator}", exact=True)
    box.fill(str(value))
    box.press("Enter")
    return settled(page)
