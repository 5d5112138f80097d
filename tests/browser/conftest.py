import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import find_chromium, launch_chromium, serve

PATIENCE_MS = 120_000  # a first visit trains a model, perhaps on a busy machine
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        if not find_chromium(playwright):
            pytest.skip("Chromium is not installed")
        browser = launch_chromium(playwright)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server(home, chromium):
    with serve(home) as running:
        yield running


@pytest.fixture
def browse(chromium):
    """browse(url, **options) opens a page in a new profile. A script error or an outside request fails the test."""
    contexts, faults = [], []

    def open_page(url, **options):
        context = chromium.new_context(**{"viewport": {"width": 1366, "height": 768}, "locale": "en-GB"} | options)
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        page = context.new_page()
        origin = "/".join(url.split("/")[:3])
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("request", lambda sent: sent.url.startswith((origin, "data:", "blob:")) or faults.append(sent.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        faults += [f"exception on {page.url}" for page in context.pages if page.get_by_test_id("stException").count()]
        context.close()
    assert not faults


@pytest.fixture
def visit(server, browse):
    """visit(path, **options) opens a page of the shared server."""
    return lambda path="", **options: browse(f"{server.url}/{path}", **options)
