"""Seconds from process start to a study page with its score and charts: python -m benchmarks.start"""

import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from .peers import OURS, PLAIN, PLAIN_WITHOUT_TORCH, Peer, warm
from .serving import launch_chromium

STARTS = 5


def seconds_to_page(browser: Browser, peer: Peer, home: Path) -> float:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as profile:
        page, began = profile.new_page(), time.perf_counter()
        with peer.serve(home) as server:
            page.goto(f"{server.url}/{peer.path}")
            for selector in (peer.score, '[data-testid="stVegaLiteChart"] svg'):
                page.wait_for_function("(selector) => document.querySelector(selector)", arg=selector, timeout=120_000)
            return time.perf_counter() - began


def main() -> None:
    peers = (OURS, PLAIN, PLAIN_WITHOUT_TORCH)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        warm(home := Path(folder))
        rounds = [[seconds_to_page(browser, peer, home) for peer in peers] for _ in range(STARTS)]
        print("| Page | Warm cache, s | Empty cache, s |\n|---|--:|--:|")
        for place, (peer, times) in enumerate(zip(peers, zip(*rounds, strict=True), strict=True)):
            print(f"| {peer.name} | {median(times):.2f} | {seconds_to_page(browser, peer, home / str(place)):.1f} |")


if __name__ == "__main__":
    main()
