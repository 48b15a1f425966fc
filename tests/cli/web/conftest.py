from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.serving import PATIENCE, served

SAMPLES = Path(__file__).parents[3] / "sample_sessions"
DUEL = """
add Wren DEX=18 SPD=4 STUN=40 BODY=12
weapon Wren bow 1d6 --killing --ranged --ammo 12
add Grusk DEX=11 SPD=4 CON=30 STUN=90 BODY=40 --side raiders
session start Dusk
fight start The ford
phase 1
"""


@pytest.fixture
def duel(hero):
    """Wren is #2.0 and Grusk is #4.0. The next entry is 8."""
    hero.prepare_script(DUEL)


@pytest.fixture
def ambush(hero):
    hero.prepare("run", SAMPLES / "ambush.hero")


@pytest.fixture
def site(duel):
    with served() as site:
        yield site


@pytest.fixture
def opened(browser):
    """No page may raise an error, break its policy, or ask another server for anything."""
    expect.set_options(timeout=1000 * PATIENCE)
    trouble = []
    with ExitStack() as stack:

        def open_page(link, *, own_clock=False, **settings):
            page = stack.enter_context(browser.new_context(reduced_motion="reduce", **settings)).new_page()
            page.on("request", lambda asked: urlsplit(asked.url)[:2] == urlsplit(link)[:2] or trouble.append(asked))
            page.on("console", lambda said: "Content Security Policy" in said.text and trouble.append(said.text))
            for event in ("pageerror", "dialog"):
                page.on(event, lambda what: trouble.append(what))
            if own_clock:
                page.clock.install()
            page.goto(link)
            expect(page.locator("#connection")).to_have_text("Live")
            return page

        yield open_page
    assert trouble == []
