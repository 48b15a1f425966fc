"""What a reader can see of each page, on a television and on a small phone, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.serving import served

CROWD = """
add Bartholomew DEX=18 SPD=4
add Maximiliana DEX=14
add Hildebrandt
add Odo
add Wren
add Guard --count 4
add Goblin --count 30 --side raiders
add Thunderclapper STUN=190 --side raiders
session start Dusk
fight start The ford
phase 1
attack Bartholomew Thunderclapper --roll 12 --damage 3,3 --location 10
amend last --damage 4,4 --reason misread
attack Maximiliana Bartholomew --roll 13 --damage 3,3 --location 10
note Wrong.
retract last
"""
BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [], range = new Range();
    while (texts.nextNode()) {
        if (!texts.currentNode.parentElement.checkVisibility()) continue;
        for (const word of texts.currentNode.data.matchAll(/[A-Za-z][A-Za-z0-9]{2,15}/g)) {
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) found.push(word[0]);
        }
    }
    return found;
}"""
FAINT_TEXT = """() => {
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const linear = value => (value /= 255) <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    const behind = element => {
        const colour = channels(getComputedStyle(element).backgroundColor);
        return colour.length === 3 ? colour : behind(element.parentElement);
    };
    return [...document.body.querySelectorAll('*')].flatMap(element => {
        const ink = channels(getComputedStyle(element).color);
        const hasText = [...element.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim());
        if (!hasText || !element.checkVisibility() || ink[3] === 0) return [];
        const ratio = light(ink) / light(behind(element));
        return Math.max(ratio, 1 / ratio) < 4.5 ? [element.textContent] : [];
    });
}"""


@pytest.fixture
def crowd(hero):
    hero.prepare_script(CROWD)
    with served() as site:
        yield site


def link(site, root, place=""):
    return f"http://127.0.0.1:{site.port}{root}{place}"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_small_phone_no_word_is_broken_and_no_text_is_faint(crowd, opened, scheme):
    page = opened(link(crowd, crowd.gm), viewport={"width": 320, "height": 700}, color_scheme=scheme)
    places = ("", "character/2.0", "character/9.0", "characters", "fight/1", "log", "log?search=%2313", "recap")
    for address in (*(link(crowd, crowd.gm, place) for place in places), link(crowd, crowd.players)):
        page.goto(address)
        found = page.evaluate(BROKEN_WORDS), page.evaluate(FAINT_TEXT)
        assert (*found, page.evaluate("document.documentElement.scrollWidth")) == ([], [], 320), address


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1280, 720)])
def test_thirty_goblins_stay_on_a_television_however_they_are_hurt(hero, crowd, opened, width, height):
    size = {"width": width, "height": height}
    pages = [opened(link(crowd, root), viewport=size) for root in (crowd.gm, crowd.players)]
    hero.script("\n".join(f"adjust Goblin{n} --stun -{n % 16} --end -{1 + n // 16}" for n in range(1, 31)))
    hero.script("mark Goblin1-12 prone\nmark Goblin9-20 blinded\nnote Heron.")
    crowd.look()
    expect(pages[0].locator(".fighter")).to_have_count(37)
    for page in pages:
        expect(page.locator(".latest")).to_contain_text("Heron.")
        lowest = "rows => Math.max(...rows.map(row => row.getBoundingClientRect().bottom))"
        assert page.locator(".fighter").evaluate_all(lowest) <= height
        assert page.evaluate(BROKEN_WORDS) == []


def test_party_members_who_share_a_row_can_each_be_tapped(hero, crowd, opened):
    page = opened(link(crowd, crowd.players), viewport={"width": 320, "height": 700}, has_touch=True)
    assert page.locator(".fighter summary").all_inner_texts() == ["Guard1-4"]  # and not the goblins
    page.locator(".fighter summary").tap()
    hero.ok("note Heron.")
    crowd.look()
    expect(page.locator(".latest")).to_contain_text("Heron.")
    page.get_by_role("link", name="Guard3").tap()
    expect(page.locator(".vitals h1")).to_have_text("Guard3")
