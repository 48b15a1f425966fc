"""Nothing that a hand, a browser or a network does may enter a line twice. These use real Chromium."""

import time
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.serving import hero_open
from tests.tapping import Tapper


def lines_since_the_start(hero):
    return [each["command"] for each in hero.json("log") if each["entry"] >= 12]


def lose_the_next_reply(gm):
    """The request reaches the server, and its answer does not come back."""
    gm.page.route("**/submit", lambda route: (route.fetch(), route.abort()), times=1)


def test_a_double_tap_a_resend_a_reload_and_back(hero, fight, sit_down):
    gm = sit_down()
    box, mouse, now = gm.button("Recover").bounding_box(), gm.page.context.new_cdp_session(gm.page), time.time()
    for later in (0, 0.2):  # the second lands on the next character's button, however slow this machine is
        for kind in ("mousePressed", "mouseReleased"):
            place = {"x": box["x"] + 9, "y": box["y"] + 9, "button": "left", "clickCount": 1}
            mouse.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": now + later, **place})
        expect(gm.page.locator("#head .up")).not_to_have_text("Ann is up")
        gm.settle()
    assert lines_since_the_start(hero) == ["recover Ann"]

    lose_the_next_reply(gm)
    gm.tap("Hold")
    expect(gm.said).to_contain_text("this may not be saved")
    gm.tap("Send it again")
    gm.saved("hold Bo")
    gm.page.reload()
    gm.page.goto(f"{gm.page.url}?pane=more")
    gm.page.go_back()
    expect(gm.page.locator("#connection")).to_have_text("Live")
    assert lines_since_the_start(hero) == ["recover Ann", "hold Bo"]


def test_a_resend_after_a_restart(hero, fight, opened):
    with hero_open() as (_, links):
        gm = Tapper(opened(links["gm"]))
        lose_the_next_reply(gm)
        gm.type("roll 2d6 --auto")
    expect(gm.page.locator("#connection")).to_have_text("Reconnecting…")
    with hero_open("--port", urlsplit(links["gm"]).port):
        gm.tap("Send it again")
        expect(gm.said).to_contain_text("this may have been saved before it did. #12")
        expect(gm.page.locator("#typed")).to_have_value("roll 2d6 --auto")
    assert lines_since_the_start(hero) == ["roll 2d6"]


def test_each_page_has_its_own_question_and_a_stale_one_writes_nothing(hero, fight, sit_down):
    first, second = sit_down(), sit_down()
    first.choose("Goblin1")
    first.answer("13")
    second.type("attack Bo Goblin2 --roll 13")
    first.keys("7")
    second.answer("6", "10")
    second.saved("attack Bo Goblin2 --roll 13 --damage 6 --location 10")
    hero.ok("hurt Goblin1 --stun 9 --general")
    expect(first.page.locator("#entry-13")).to_be_visible()
    first.tap("Enter", "chest")
    expect(first.said).to_contain_text("Nothing was written. The story moved on before this was entered. #13")
    assert len(lines_since_the_start(hero)) == 2
    first.tap("Enter it now")
    first.saved("attack Ann Goblin1 --roll 13 --damage 7 --location chest")

    first.page.locator("#typed").fill("r")
    expect(second.page.locator("#head .up")).to_have_text("Goblin1 is up")
    second.tap("Hold")
    expect(first.page.locator("#head .up")).to_have_text("Goblin2 is up")
    first.page.keyboard.press("Enter")
    expect(first.said).to_contain_text("Who is up changed as you typed")
    expect(first.page.locator("#typed")).to_have_value("r")
    assert lines_since_the_start(hero)[-1] == "hold Goblin1"


def test_another_site_that_knows_the_link_can_write_nothing(hero, fight, site, browser):
    """The other site is this server under another name, which is another origin."""
    link = f"http://127.0.0.1:{site.port}{site.gm}enter"
    with browser.new_context(bypass_csp=True) as context:
        page = context.new_page()
        page.goto(f"http://localhost:{site.port}/")
        form = f"""<form method=post enctype=text/plain action="{link}">
            <input name='{{"line": "note Forged.", "id": "' value='"}}'><button>Go</button></form>"""
        page.set_content(form)
        with page.expect_response(link) as answer:
            page.get_by_role("button").click()
    assert answer.value.status == 403
    assert lines_since_the_start(hero) == []
