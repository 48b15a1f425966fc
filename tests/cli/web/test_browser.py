"""Real Chromium, against a real `hero serve` on loopback, while the game is played at the command line."""

from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.serving import PATIENCE, hero_serve

SHOT = "attack Wren Grusk --roll 4,4,5 --damage 5 --location 3,4,4"
expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture
def opened(browser):
    """No page may raise an error, break its policy, or ask another server for anything."""
    trouble = []
    with ExitStack() as stack:

        def open_page(link, **settings):
            page = stack.enter_context(browser.new_context(reduced_motion="reduce", **settings)).new_page()
            page.on("request", lambda asked: urlsplit(asked.url)[:2] == urlsplit(link)[:2] or trouble.append(asked))
            page.on("console", lambda said: "Content Security Policy" in said.text and trouble.append(said.text))
            for event in ("pageerror", "dialog"):
                page.on(event, lambda what: trouble.append(what))
            page.goto(link)
            expect(page.locator("#connection")).to_have_text("Live")
            return page

        yield open_page
    assert trouble == []


@pytest.fixture
def links(duel):
    with hero_serve() as (_, links):
        yield links


def readings(page, name):
    return page.locator(".fighter", has_text=name).locator(".gauge:not([hidden]) .reading")


def test_both_pages_follow_a_fight_with_its_undo_and_corrections(hero, links, opened):
    gm, players = opened(links["gm"]), opened(links["players"], viewport={"width": 390, "height": 800})
    for line, up, numbers, looks in (
        (SHOT, "Grusk", ["75/90", "60/60", "35/40"], "hurt"),
        ("undo", "Wren", ["90/90", "60/60", "40/40"], "unhurt"),
        ("redo", "Grusk", ["75/90", "60/60", "35/40"], "hurt"),
        ("amend 8 --damage 2", "Grusk", ["84/90", "60/60", "38/40"], "hurt"),
        ("dodge Grusk", "Roll the die", ["84/90", "59/60", "38/40"], "hurt"),
    ):
        hero.ok(line)
        expect(readings(gm, "Grusk")).to_have_text(numbers)
        expect(readings(players, "Grusk")).to_have_text([looks])
        for page in (gm, players):
            expect(page.locator(".up dd")).to_have_text(up)
    expect(players.locator("#entry-8 .throws")).to_contain_text("4 4 5 = 13")
    players.get_by_role("link", name="Wren").click()
    expect(players.locator(".shots")).to_have_text("11 left")
    hero.ok("reload Wren bow")
    expect(players.locator(".shots")).to_have_text("12 left")


def test_a_change_keeps_what_is_open_the_focus_and_the_place_in_a_replay(hero, links, opened):
    hero.ok(SHOT)
    page = opened(links["gm"], permissions=["clipboard-read", "clipboard-write"])
    page.locator("#entry-8 .repairs summary").click()
    page.locator("#entry-8 button").last.click()
    hero.ok("note Heron.")
    expect(page.locator("#entry-9")).to_be_visible()
    expect(page.locator("#entry-8 button").last).to_be_focused()
    assert page.evaluate("navigator.clipboard.readText()") == "hero retract 8"
    page.get_by_role("link", name="#8").click()
    expect(page.locator("#fight-1")).to_have_attribute("data-entry", "8")
    hero.ok("note Owl.")
    expect(page.locator(".place")).to_have_text("3 / 5")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".now")).to_contain_text("Heron.")


def test_a_page_catches_up_after_sleep_and_after_a_restart(hero, duel, opened):
    hide = "hidden => { Object.defineProperty(document, 'hidden', {value: hidden, configurable: true}); "
    hide += "document.dispatchEvent(new Event('visibilitychange')) }"
    with hero_serve() as (_, links):
        page, awake = opened(links["players"]), opened(links["gm"])
        page.evaluate(hide, True)
        hero.ok("note Heron.")
        expect(awake.locator(".latest")).to_contain_text("Heron.")
        assert "Heron." not in page.content()
        page.evaluate(hide, False)
        expect(page.locator(".latest")).to_contain_text("Heron.")
    expect(page.locator("#connection")).to_have_text("Reconnecting…")
    hero.ok("note Owl.")
    with hero_serve("--port", urlsplit(links["players"]).port):
        for each in (page, awake):
            expect(each.locator(".latest")).to_contain_text("Owl.")


def test_text_stays_text_and_fits_a_phone(hero, links, opened):
    name = "\"'><img src=x onerror=alert(1)>"
    pages = [opened(link, viewport={"width": 320, "height": 700}) for link in links.values()]
    hero.ok("set Wren", f"name={name}")
    hero.script(f"add {'W' * 100} DEX=30 SPD=6\njoin WWW\nphase 1")
    hero.ok("note", "</script>\u2028data: {{7*7}}")
    for page in pages:
        expect(page.locator(".latest")).to_contain_text("data: {{7*7}}")
        expect(page.locator(".next bdi")).to_have_text(name)
        for link in (page.locator(".fighter a").first, page.get_by_role("link", name="Fights")):
            assert (page.locator("img").count(), page.evaluate("document.documentElement.scrollWidth")) == (0, 320)
            link.click()
            expect(page.locator("#connection")).to_have_text("Live")
    pages[0].get_by_role("searchbox").fill(name)
    pages[0].keyboard.press("Enter")
    expect(pages[0].locator("h1")).to_have_text(f"“{name}”")
