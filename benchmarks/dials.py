"""How soon the grade and the charts are painted after a dial moves, beside the plain page: python -m benchmarks.dials"""

import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from .peers import OURS, PLAIN, PLAIN_WITHOUT_TORCH, Peer, warm
from .serving import launch_chromium

DRAGS = 24
WARM_UP = 4

# A change counts as painted once the frame after it has been drawn.
STOPWATCH = """(score) => {
  const watch = (window.stopwatch = { marks: {} });
  const painted = (name) => {
    const marks = watch.marks;
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => (marks[name] ??= []).push(performance.now());
      channel.port2.postMessage(0);
    });
  };
  addEventListener("pointermove", (event) => event.buttons && (watch.marks.moved = event.timeStamp), true);
  addEventListener("pointerup", (event) => (watch.marks.released = event.timeStamp), true);
  new MutationObserver((changes) => {
    const places = changes.map(({ target }) => (target.nodeType === 1 ? target : target.parentElement)).filter(Boolean);
    if (places.some((place) => place.closest(score))) painted("score");
    if (places.some((place) => place.closest('[data-testid="stVegaLiteChart"] svg'))) painted("charts");
  }).observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["d", "transform"] });
}"""


def drag(page: Page, peer: Peer, share: float) -> tuple[float, float, bool]:
    """Milliseconds until the grade and until the last chart, and whether the grade came before the release."""
    if peer is OURS:
        rail = page.get_by_role("slider", name="Political risk", exact=True).bounding_box()
        assert rail
        along = page.get_by_role("slider", name="Political risk", exact=True).evaluate(
            "(slider) => slider.value / slider.max"
        )
        start = rail["x"] + 9 + along * (rail["width"] - 18), rail["y"] + rail["height"] / 2
    else:
        rail, thumb = (page.get_by_test_id(name).first.bounding_box() for name in ("stSlider", "stSliderThumbValue"))
        assert rail and thumb
        start = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] + 6
    page.mouse.move(*start)
    page.mouse.down()
    page.wait_for_timeout(100)
    page.evaluate("stopwatch.marks = {}")
    page.mouse.move(rail["x"] + share * rail["width"], start[1])
    page.wait_for_timeout(100)
    page.mouse.up()
    page.wait_for_function("stopwatch.marks.score && stopwatch.marks.charts")
    page.wait_for_timeout(900)
    marks = page.evaluate("stopwatch.marks")
    in_drag = marks["score"][0] < marks["released"]
    # The plain page is not charged for the time that the finger rests before it lets go.
    return (
        marks["score"][0] - marks["moved" if in_drag else "released"],
        marks["charts"][-1] - marks["released"],
        in_drag,
    )


def measure(page: Page, peer: Peer, url: str, tab: str) -> tuple[float, float, int]:
    page.goto(f"{url}/{peer.path}" + ("" if peer is OURS else f"?tab={tab}"))
    if peer is OURS:
        page.get_by_role("tab", name=tab, exact=True).click()
    page.wait_for_selector('[data-testid="stVegaLiteChart"] svg')
    page.wait_for_timeout(1_500)
    page.evaluate(STOPWATCH, peer.score)
    shares = [(0.1 if number % 2 else 0.6) + 0.011 * number for number in range(WARM_UP + DRAGS)]
    grades, charts, in_drag = zip(*[drag(page, peer, share) for share in shares][WARM_UP:], strict=True)
    return median(grades), median(charts), sum(in_drag)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        warm(home := Path(folder))
        page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
        found: dict[tuple[str, Peer], tuple[float, float, int]] = {}
        for peer in (OURS, PLAIN, PLAIN_WITHOUT_TORCH):
            with peer.serve(home) as server:
                found |= {(tab, peer): measure(page, peer, server.url, tab) for tab in ("Overview", "Why")}
    print(
        "| Tab | Page | Grade, ms | Ratio | Charts, ms | Ratio | Grade during the drag |\n|---|---|--:|--:|--:|--:|--:|"
    )
    for (tab, peer), (grade, charts, in_drag) in sorted(found.items(), key=lambda item: item[0][0]):
        our_grade, our_charts, _ = found[tab, OURS]
        print(
            f"| {tab} | {peer.name} | {grade:.1f} | {grade / our_grade:.1f} | {charts:.0f} | {charts / our_charts:.1f} | {in_drag} of {DRAGS} |"
        )


if __name__ == "__main__":
    main()
