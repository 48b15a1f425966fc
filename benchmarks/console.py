"""The console's rows of `make bench`: from a tap to the updated screen, in Chromium, against a real `hero open`."""

import os
import shutil
import statistics
import time
from collections import defaultdict
from typing import TYPE_CHECKING

from playwright.sync_api import Page, sync_playwright

from benchmarks.live import load, serving

if TYPE_CHECKING:
    from benchmarks.speed import Bench

MOST_DELAY = 0.15
_REST_SECONDS = 0.5  # or the next tap would be taken for half of a double tap
_TAPS = {
    "a target": ".tile.target:not(.out) >> nth=0",
    "an attack": "text=Roll it all for me",
    "Undo": "#head .undo",
}
_STOPWATCH = """() => addEventListener("click", ({ timeStamp }) => {
  window.delay = new Promise((resolve) => {
    const painted = () => setTimeout(() => resolve(performance.now() - timeStamp));
    const watch = new MutationObserver(() => (watch.disconnect(), requestAnimationFrame(painted)));
    watch.observe(document.getElementById("screen"), { childList: true }); // the pane is replaced, with all the rest
  });
}, true)"""


def _delays(bench: "Bench", page: Page, where: str) -> None:
    """Each is from the browser's own stamp on the click, to the end of the first frame with the new screen."""
    delays: dict[str, list[float]] = defaultdict(list)
    for _ in range(bench.pairs):
        for what, selector in _TAPS.items():
            time.sleep(_REST_SECONDS)
            page.click(selector)
            delays[what].append(page.evaluate("delay") / 1000)
    for what, times in delays.items():
        median = statistics.median(times)
        measured, most, worst = (f"{1000 * each:.0f} ms" for each in (median, MOST_DELAY, max(times)))
        bench.row(f"tap to screen: {what}, {where}", measured, most, median <= MOST_DELAY, f"at worst {worst}")


def measure(bench: "Bench", hero: str) -> None:
    chromium = shutil.which(os.environ.get("HERO_CHROMIUM") or "chromium")
    if chromium is None:
        raise SystemExit("The console is measured in Chromium: install it, or set HERO_CHROMIUM to one.")
    path = bench.folder / "console.db"
    shutil.copy(bench.file(bench.large), path)
    for line in ("remove --side foes", "spawn Orc:30", "phase 1"):
        bench.seconds(path, line)
    with serving(hero, path, "open") as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.gm)
        page.evaluate(_STOPWATCH)
        _delays(bench, page, "just after the start")
        load(server.players)  # which waits for the caches
        _delays(bench, page, "with the caches built")
    path.unlink()
