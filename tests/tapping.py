"""A GM at the console, in a real browser, whose taps are counted."""

import math
import time

from playwright.sync_api import expect

_DOUBLE_TAP_SECONDS, _DOUBLE_TAP_PIXELS = 0.47, 25
_DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


class Tapper:
    def __init__(self, page):
        self.page, self.taps = page, 0
        self.pane, self.said = page.locator("#pane"), page.locator("#said")
        self._last = (math.inf, math.inf), 0.0

    def settle(self):
        self.page.wait_for_selector("#content:not([aria-busy=true])")

    def press(self, target, *, repeats=False):
        """It waits rather than make a double tap, unless the button is one that `repeats`."""
        box = target.bounding_box() or target.bounding_box()  # news may replace it as it is measured
        place, (was, then) = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), self._last
        if math.dist(place, was) < _DOUBLE_TAP_PIXELS and not repeats:
            time.sleep(max(0.0, then + _DOUBLE_TAP_SECONDS - time.monotonic()))
        target.click()
        self._last, self.taps = (place, time.monotonic()), self.taps + 1
        self.settle()

    def button(self, label, within="#screen"):
        """The one whose own words are these, whatever its small print."""
        return self.page.locator(within).locator(f'xpath=.//button[normalize-space(text()[1])="{label}"]')

    def tap(self, *labels, within="#screen"):
        for label in labels:
            self.press(self.button(label, within))

    def tile(self, name):
        return self.page.locator(f'.tile[data-name="{name}"]')

    def choose(self, *names):
        for name in names:
            self.press(self.tile(name))

    def chip(self, label):
        self.press(self.pane.get_by_label(label, exact=True))

    def keys(self, text):
        for key in text:
            self.press(self.pane.locator(f'[data-key="{key}"]'), repeats=True)

    def answer(self, *texts):
        for text in texts:
            self.keys(text)
            self.tap("Enter")

    def die(self, face):
        self.press(self.page.locator("#head").get_by_label(f"The phase die shows {face}"))

    def monsters(self, name, count):
        for _ in range(count):
            self.press(self.pane.locator('[data-step="1"]', has_text=name), repeats=True)

    def drop(self, *paths):
        self.page.evaluate(_DROP, [(path.name, list(path.read_bytes())) for path in paths])
        self.page.wait_for_function("() => document.querySelector('[type=file]')?.files.length")

    def type(self, line):
        self.page.locator("#typed").fill(line)
        self.page.keyboard.press("Enter")
        self.settle()

    def saved(self, line):
        """Check the line that the page says it saved, and give the taps since the last."""
        expect(self.said.locator(".saved code").first).to_have_text(f"hero {line}")
        taps, self.taps = self.taps, 0
        return taps
