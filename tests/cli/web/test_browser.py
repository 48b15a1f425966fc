"""Real Chromium, against a real `hero serve` on loopback, while the game is played at the command line."""

import signal
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.serving import hero_serve

SHOT = "attack Wren Grusk --roll 4,4,5 --damage 5 --location 3,4,4"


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


def test_the_arrow_keys_move_the_caret_in_the_search_box(hero, links, opened):
    page = opened(f"{links['gm']}fight/1")
    page.get_by_role("searchbox").fill("ac")
    for key in ("ArrowLeft", "b", "ArrowRight", "d"):
        page.keyboard.press(key)
    expect(page.get_by_role("searchbox")).to_have_value("abcd")
    expect(page.locator("#fight-1")).to_have_attribute("data-entry", "6")


def test_back_from_another_page_returns_to_the_replay_as_it_was(links, opened):
    page = opened(f"{links['gm']}fight/1")
    page.get_by_role("button", name="Next entry").click()
    page.get_by_role("link", name="Log").click()
    page.go_back()
    expect(page.locator("#fight-1")).to_have_attribute("data-entry", "7")
    expect(page.get_by_role("link", name="Log")).to_be_focused()
    expect(page.locator(".blow-by-blow")).not_to_have_attribute("open", "")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGSTOP")
def test_a_page_stops_saying_live_while_the_server_is_frozen(duel, opened):
    with hero_serve() as (process, links):
        page = opened(links["players"], own_clock=True)
        process.send_signal(signal.SIGSTOP)
        page.clock.run_for(40_000)
        assert page.locator("#connection").inner_text() == "Reconnecting…"
        process.send_signal(signal.SIGCONT)
        expect(page.locator("#connection")).to_have_text("Live")


def test_after_new_keys_a_page_says_that_its_link_is_dead_and_stops_asking(duel, opened):
    with hero_serve() as (_, links):
        pages = [opened(link, own_clock=True) for link in (links["gm"], f"{links['players']}nowhere")]
    with hero_serve("--port", urlsplit(links["gm"]).port, "--new-keys"):
        for page, advice in zip(pages, ("Open the one that was printed", "Ask the GM"), strict=True):
            expect(page.locator("#connection")).to_have_text("Link expired")
            expect(page.get_by_role("alert")).to_contain_text(advice)
            page.evaluate("window.streams = 0; window.EventSource = function () { streams++ }; null")
            page.clock.run_for(120_000)
            assert page.evaluate("streams") == 0
