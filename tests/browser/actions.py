"""What a visitor does on a study page."""

from playwright.sync_api import TimeoutError, expect


def settled(page):
    """Wait until the server has answered for the dials as they stand."""
    expect(page.get_by_test_id("score")).to_be_visible()
    expect(page.locator(".rd-pending, .rd-outdated")).to_have_count(0)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    return page


def score(page):
    return settled(page).get_by_test_id("score").inner_text()


def open_tab(page, name):
    """Wait for its contents too. Until they come, the last tab's are still there, and about to be removed."""
    tab, panel = (page.get_by_role(role, name=name, exact=True) for role in ("tab", "tabpanel"))
    tab.click()
    expect(tab).to_have_attribute("aria-selected", "true")
    expect(panel).not_to_be_empty()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    return panel


def type_value(page, indicator, value):
    box = page.get_by_role("textbox", name=f"Value of {indicator}", exact=True)
    box.fill(str(value))
    box.press("Enter")
    return settled(page)


def at_rest(page):
    """Wait until nothing slides or fades. Spinners never end, and do not count."""
    page.wait_for_function(
        "() => document.getAnimations().every((a) => a.playState != 'running' || a.effect.getTiming().iterations > 1)"
    )


def select(box, option, exact=True):
    """Search a list and pick from it. Scrolling or a late redraw closes the list, so open it again, as a person would."""
    for tries_left in range(20, -1, -1):
        expect(box).to_be_visible()
        # An expander scrolls its contents as it opens, and a list that closes in mid-click picks nothing.
        at_rest(box.page)
        box.click()
        box.fill(option)
        try:
            return box.page.get_by_role("option", name=option, exact=exact).click(timeout=5_000)
        except TimeoutError:
            if not tries_left:
                raise
    return None
