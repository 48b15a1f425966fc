"""The report in a real browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

AMBUSH = Path(__file__).parents[3] / "sample_sessions" / "ambush.hero"
BOARD = """rows => rows.map(row => [
    row.querySelector('.name').textContent,
    ...[...row.querySelectorAll('.gauge:not([hidden]) .reading, .dcv')].map(cell => cell.textContent),
    [...row.querySelectorAll('.condition')].map(tag => tag.textContent.toLowerCase()),
])"""
CUT_OFF = """() => [...document.querySelectorAll('.fight')].flatMap(fight => {
    const slider = fight.querySelector('input'), found = [];
    const clips = box => box.scrollHeight > box.clientHeight + 4 || box.scrollWidth > box.clientWidth + 1;
    for (let at = 0; at <= slider.max; at++) {
        slider.value = at;
        slider.dispatchEvent(new Event('input'));
        const boxes = fight.querySelectorAll('.now, .now :is(div, p, ul), .fighter th, .gauge, .name');
        found.push(...[...boxes].filter(clips).map(box => `#${fight.dataset.entry}: ${box.textContent}`));
    }
    return found;
})"""


@pytest.fixture
def opened(browser, hero):
    """Writes the report and opens it. No test may leave a console message, an error or a second request behind."""
    pages, trouble = [], []

    def open_report(options="", place="", **settings):
        hero.ok(f"report -o report.html {options}")
        address = Path("report.html").resolve().as_uri()
        pages.append(page := browser.new_page(reduced_motion="reduce", **settings))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        page.goto(address + place)
        return page

    yield open_report
    for page in pages:
        page.close()
    assert trouble == []


@pytest.fixture
def ambush(hero):
    hero.prepare("run", AMBUSH)


def board(page):
    return page.locator(".fighter:not([hidden])").evaluate_all(BOARD)


def status(hero, entry):
    return [
        [
            each["name"],
            *(f"{each[key]}/{each['max_' + key]}" for key in ("stun", "end", "body")),
            str(each["dcv"]),
            each["conditions"],
        ]
        for each in hero.json("status --as-of", entry)["characters"]
    ]


def entry_on_show(page, fight=1):
    return int(page.locator(f"#fight-{fight}").get_attribute("data-entry"))


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_at_every_step_the_board_is_that_of_status(hero, ambush, opened):
    hero.ok("amend 37 --damage 6,6,6,5,4,2,2")
    hero.ok("insert 36 mark Wren prone")
    page = opened()
    for entry in (each["entry"] for each in hero.json("log --fight 1")):
        assert entry_on_show(page) == entry
        assert board(page) == status(hero, entry)
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    assert (entry_on_show(page), board(page)) == (58, status(hero, 58))


def test_the_scrubber_the_buttons_and_the_links_move_the_replay(hero, ambush, opened):
    page = opened()
    page.get_by_role("slider").fill("11")
    assert board(page) == status(hero, 40)
    for shown in ("Wren attacks Grusk with rapier", "3 3 4 = 10", "Margin: 10 + 9 - 10 - 3 = 6"):
        expect(page.locator(".now")).to_contain_text(shown)
    page.get_by_role("slider").press("ArrowRight")
    assert entry_on_show(page) == 41
    page.get_by_role("button", name="Previous entry").click()
    assert entry_on_show(page) == 40
    page.locator(".moments").get_by_role("link", name="#49").click()
    assert entry_on_show(page) == 49
    page.locator(".fight .plot").first.click(position={"x": 1, "y": 5})
    assert entry_on_show(page) == 29


def test_it_plays_pauses_and_stops_at_the_end(ambush, opened):
    page = opened()
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(4100)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(10_000)
    assert entry_on_show(page) == 32
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(100_000)
    assert entry_on_show(page) == 59
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_each_fight_has_its_own_replay(hero, opened):
    hero.script("add Wren\nfight start\nphase 1\nfight end\nfight start\nadd Odo\njoin Odo\nphase 1")
    page = opened()
    page.locator("#fight-2 .forward").click()
    page.locator("#fight-2 .stage").scroll_into_view_if_needed()
    page.keyboard.press("ArrowRight")
    assert (entry_on_show(page, 1), entry_on_show(page, 2)) == (3, 8)
    assert page.locator("#fight-2 .fighter:visible .name").all_inner_texts() == ["Wren", "Odo"]


def test_the_arrow_keys_move_the_fight_that_is_in_sight(hero, opened):
    hero.script("add Wren\n" + "fight start\nphase 1\nphase 1\nfight end\n" * 2)
    page = opened()
    page.locator("#fight-1 input").focus()
    page.locator("#fight-2 .replay").evaluate("panel => panel.scrollIntoView()")
    page.keyboard.press("ArrowRight")
    assert (entry_on_show(page, 1), entry_on_show(page, 2)) == (3, 8)


def test_a_click_on_the_chart_brings_the_board_into_sight(ambush, opened):
    page = opened(viewport={"width": 390, "height": 700})
    page.locator(".fight .plot").last.click()
    assert entry_on_show(page) > 29
    expect(page.locator(".now")).to_be_in_viewport()
    expect(page.locator(".board")).to_be_in_viewport()


def test_an_address_a_reload_and_back_keep_the_place(ambush, opened):
    page = opened(place="#entry-40")
    expect(page.locator(".now")).to_be_in_viewport()
    assert entry_on_show(page) == 40
    page.keyboard.press("ArrowRight")
    page.reload()
    assert entry_on_show(page) == 41
    page.locator(".moments").get_by_role("link", name="#49").click()
    page.go_back()
    expect(page.locator("#fight-1")).to_have_attribute("data-entry", "41")


def test_stepping_keeps_the_focus_and_page_down_only_scrolls(ambush, opened):
    page = opened(place="#entry-40")
    page.locator(".now summary").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".now summary")).to_be_focused()
    page.get_by_role("slider").focus()
    top = page.evaluate("scrollY")
    page.keyboard.press("PageDown")
    assert (entry_on_show(page), page.evaluate("scrollY") > top) == (41, True)


def test_a_side_holds_whoever_is_on_it_at_that_moment(hero, opened):
    hero.script("add Wren\nadd Odo\nfight start\nset Odo side=traitors\nfight end")
    page = opened()
    sides = page.locator(".board table:visible")
    names = "sides => sides.map(side => [...side.querySelectorAll('.side, .fighter:not([hidden]) .name')])"
    texts = f"sides => ({names})(sides).map(side => side.map(each => each.textContent))"
    assert sides.evaluate_all(texts) == [["party", "Wren", "Odo"]]
    page.get_by_role("slider").fill("1")
    assert sides.evaluate_all(texts) == [["party", "Wren"], ["traitors", "Odo"]]


@pytest.mark.parametrize("sample", sorted(each.stem for each in AMBUSH.parent.glob("*.hero")))
def test_no_entry_is_cut_off_on_a_phone(hero, opened, sample):
    hero.ok("run", AMBUSH.with_stem(sample))
    page = opened()
    page.evaluate("history.replaceState = () => {}; null")  # a new address at each step is slow, and moves nothing
    for width in (320, 360, 390):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate(CUT_OFF) == []
        assert not overflows(page)


def test_numbered_names_and_the_play_button_are_whole_on_a_phone(hero, opened):
    hero.script("add Wren\nadd Skeleton --count 12 --side undead\nfight start\nphase 1")
    hero.ok("effect Wren 'the blessing of the river' STR+10 OCV+2 DCV/2 --for 3turns")
    page = opened(viewport={"width": 320, "height": 700})
    assert page.evaluate(CUT_OFF) == []
    assert not overflows(page)
    lines = "names => names.map(name => name.getClientRects().length)"
    assert page.locator(".fighter .name").evaluate_all(lines) == [1] * 13
    assert page.locator(".play span").evaluate("word => word.offsetHeight < 24")


def test_a_correction_hides_no_minus_sign_and_the_board_has_a_key(hero, opened):
    hero.script("add Wren\nfight start\nadjust Wren --stun -25\namend last --stun -1")
    page = opened()
    expect(page.locator("del")).to_contain_text("-5")
    expect(page.locator("del")).to_have_css("text-decoration-line", "none")
    expect(page.locator(".key")).to_have_text("► up now • has a Phase", use_inner_text=True)


def test_the_players_see_only_how_the_other_side_looks(hero, ambush, opened):
    page = opened("--players")
    page.get_by_role("slider").fill("11")
    rows = board(page)
    assert rows[:4] == [[*row[:4], row[5]] for row in status(hero, 40)[:4]]
    assert rows[-1] == ["Grusk", "badly hurt", ["stunned"]]


def test_names_and_notes_stay_text(hero, opened):
    names = ["</script><script>alert(1)</script>", "<!--<script>", "\"'><img src=x onerror=alert(1)>", "{{7*7}}&amp;"]
    for name in names:
        hero.ok("add", name, "--side", name)
    hero.ok("fight start", names[0])
    hero.ok("phase 1")
    hero.ok("attack --roll 6,6,6 --location 10", names[1], names[2], "--note", names[2])
    hero.ok("note", names[0])
    hero.ok("undo --reason", names[2])
    for audience in ("", "--players"):
        page = opened(audience)
        page.get_by_role("slider").fill("2")
        assert [row[0] for row in board(page)] == names
        assert page.title() == names[0]
        expect(page.locator(".now")).to_contain_text(f"Note: {names[2]}")
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_a_crowd_with_long_names_fits_a_phone(hero, opened):
    hero.script(
        f'add {"W" * 100}\nadd 龍の騎士\nadd "ليلى بنت الريح"\nadd Goblin --count 20 --side {"raiders" * 10}\n'
        f"fight start {'Long' * 30}\nphase 1\nattack WWW g1 --roll 6,6,6 --location 10\nfight end\n"
        "hurt 龍 1d6 --killing --damage 4 --location 10\nrest"
    )
    page = opened(viewport={"width": 375, "height": 700})
    page.get_by_role("slider").fill("2")
    assert len(board(page)) == 23
    assert not overflows(page)


def test_on_paper_every_entry_shows_and_the_board_is_the_last(hero, ambush, opened):
    page = opened()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.locator(".log > li:visible").count() == len(hero.json("log"))
    assert board(page) == status(hero, 59)
    expect(page.locator(".fight .lanes")).to_be_visible()
    expect(page.locator(".controls")).to_be_hidden()
    expect(page.locator(".fight h2")).to_have_css("break-inside", "avoid")  # "Fight 1" stays with its title


def test_without_scripts_it_shows_how_the_fight_ended(hero, ambush, opened):
    page = opened(java_script_enabled=False)
    assert board(page) == status(hero, 59)
    expect(page.locator(".controls")).to_be_hidden()


def settled(page):
    """The scrolling, and whether the list of entries is open, once the browser has drawn the page again."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("[Math.round(scrollY), document.querySelector('.blow-by-blow').open]")


@pytest.mark.parametrize("link", [".moments a", "nav a[href='#luck']"])
def test_back_returns_to_the_link_that_was_followed(ambush, opened, link):
    page = opened()
    page.get_by_role("button", name="Next entry").click()
    page.locator(link).first.focus()
    before = settled(page)
    page.keyboard.press("Enter")
    assert settled(page) != before
    page.go_back()
    expect(page.locator(link).first).to_be_focused()
    assert (settled(page), entry_on_show(page), before[1]) == (before, 30, False)


@pytest.mark.parametrize("stepped", [False, True])
def test_reload_keeps_the_list_open_and_the_place_in_it(ambush, opened, stepped):
    page = opened()
    if stepped:
        page.get_by_role("button", name="Next entry").click()
    page.locator(".blow-by-blow > summary").click()
    link = page.get_by_role("link", name="Replay entry 50")
    link.focus()
    before = settled(page)
    page.reload()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()
    assert (settled(page), entry_on_show(page)) == (before, 29 + stepped)
