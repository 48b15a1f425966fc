"""What each page holds, and when a stream sends it."""

import html
import re
import shlex
import shutil
from pathlib import Path

import pytest

from cli.grammar import words
from projections.live import contents
from projections.report import page as reports
from tests.serving import served

SHOT = "attack Wren Grusk --roll 4,4,5 --damage 5 --location 3,4,4"


def test_a_page_arrives_complete(hero, site):
    assert "Turn 1 Die 1 Up now Wren Next Grusk" in site.get(site.players).words
    hero.ok(SHOT)
    site.look()
    players, gm = (site.get(root).words for root in (site.players, site.gm))
    for shown in ("Up now Grusk", "Wren 40/40", "Grusk hurt", "Wren attacks Grusk with bow", "to hit 4 4 5 = 13"):
        assert shown in players
    assert ("35/40" in gm, "35/40" in players) == (True, False)


def test_a_player_has_their_numbers_ammunition_and_healing_and_no_one_elses(hero, site):
    hero.script(f"{SHOT}\nadjust Wren --body -3\nsustain Wren ward --end 1 --force")
    site.look()
    own = site.get(f"{site.players}character/2.0").words
    for shown in ("BODY 9 /12", "11 left", "ward sustained", "Next point 0%, in", "DEX 18"):
        assert shown in own
    other, nobody = (site.get(f"{site.players}character/{who}") for who in ("4.0", "9.0"))
    assert (other.status, other.text) == (404, nobody.text)
    assert "STUN 75 /90" in site.get(f"{site.gm}character/4.0").words


def test_the_gm_sees_open_fumbles_and_flags(hero, site):
    hero.script("attack Wren Grusk --roll 1,1,1\nattack Grusk Wren --roll 2,2,2\ninsert 8 adjust Grusk --stun -95")
    site.look()
    assert "Open fumble Wren (bow)" in site.get(site.gm).words
    assert "Flagged #9" in site.get(site.gm).words
    assert not re.search("Open fumble|Flagged|amend", site.get(site.players).words)


def test_mooks_who_stand_alike_share_a_row(hero, site):
    hero.script("add Rat --count 9 --side vermin\njoin Rat1-9\nadjust Rat9 --stun -1")
    site.look()
    assert "Rat1-8 unhurt Rat9 hurt" in site.get(site.players).words


def test_mooks_are_grouped_as_at_the_prompt_even_with_gaps(hero, site):
    hero.script("add Rat --count 9 --side vermin\njoin Rat1-9\nadjust Rat4 --stun -1")
    site.look()
    assert "Rat x8 unhurt Rat4 hurt" in site.get(site.players).words


def test_those_holding_are_in_order_of_acting_as_in_status(hero, site):
    hero.script("set Grusk DEX=25\nhold Wren\nhold Grusk")
    site.look()
    assert "Holding: Grusk, Wren." in hero.ok("status")
    assert "Holding Grusk, Wren" in site.get(site.gm).words


def test_a_page_has_what_sheet_has_but_for_what_the_players_filter_drops(hero, site):
    hero.script("set Wren PowD=3\nweapon Wren knife 1d6 --killing")
    site.look()
    gm, players = (site.get(f"{root}character/2.0").words for root in (site.gm, site.players))
    for shown in (hero.ok("sheet Wren"), gm, players):
        assert all(fact in shown for fact in ("Power Defence 3", "BOMR", "2d6 normal", "MD 0"))
    assert ("bow default" in gm, "default" in players) == (True, False)


def test_every_link_leads_somewhere_and_a_page_loads_nothing(hero, ambush):
    receipt = hero.ok("receipt")
    with served() as site:
        for root, places in ((site.players, {"fight/1"}), (site.gm, {"fight/1", "session/1", "log?who=3.0"})):
            found = site.crawl(root)
            assert {answer.status for answer in found.values()} == {200}
            assert {path.removeprefix(root) for path in found} > places
            assert not any(re.search(r"https?:|url\(|@import| src=", answer.text) for answer in found.values())
    assert hero.ok("receipt") == receipt


def test_the_players_list_of_fights_keeps_secret_ones_and_secret_titles(hero, site):
    hero.script("fight end\nfight start Plot --secret\nphase 1\nfight end\nfight start Trap --secret\nnote Quiet.")
    site.look()
    assert re.findall(r"fight (\d) · \S+ (Fight 2|The ford)", site.get(f"{site.players}fights").words) == [
        ("2", "Fight 2"),
        ("1", "The ford"),
    ]
    assert "fight/3" not in site.get(f"{site.players}fights").text
    assert site.get(f"{site.players}fight/3").text == site.get(f"{site.players}fight/4").text
    assert "Trap" in site.get(f"{site.gm}fights").words


def test_an_evening_typed_up_later_has_the_date_given_unless_that_is_secret(hero, site):
    hero.script("fight end\nsession start --date 2019-03-04\nfight start\nfight end")
    hero.script("session start --date 2019-03-11 --secret\nfight start")
    site.look()
    for root, days in ((site.gm, ["11", "04"]), (site.players, ["04"])):
        assert re.findall(r"2019-03-(\d+)", site.get(f"{root}fights").words) == days


def test_a_players_page_counts_clips_down_and_qualifies_healing_as_the_terminal_does(hero, site):
    hero.script("weapon Wren gun 1d6 --ammo 2 --clips 3\nreload Wren gun\nreload Wren gun\nadjust Wren --body -3")
    hero.ok("effect Wren tonic REC+5 --for 1h")
    site.look()
    for shown in (site.get(f"{site.players}character/2.0").words, " ".join(hero.ok("sheet Wren").split())):
        assert "2 shots, no more clips to load" in shown
    for shown in (site.get(f"{site.players}character/2.0").words, hero.ok("healing")):
        assert "which holds only while an effect does" in shown


@pytest.mark.parametrize("tonight", ["", "note An owl.", "note A trap. --secret", "session end\nsession start"])
def test_the_recap_is_the_one_that_the_terminal_gives(hero, site, tonight):
    hero.script(f"note A heron.\nnote A plot. --secret\nfight end\nsession start Dawn\n{tonight}")
    site.look()
    for root, audience in ((site.gm, ""), (site.players, "--players")):
        assert (
            " ".join(each["text"] for each in hero.json(f"recap {audience}")["passages"])
            in site.get(f"{root}recap").words
        )
    assert ("A heron." in site.get(f"{site.players}recap").words) == ("owl" not in tonight)
    hero.ok("session start Trap --secret")
    site.look()
    assert site.get(f"{site.players}recap/{hero.json('status')['campaign']['session']}").status == 404


def test_a_sheet_that_was_in_the_party_by_mistake_leaves_every_page_that_showed_it(hero):
    hero.script("add Ann\nadd Lich STUN=7319\nfight start\nweapon Lich soulrend 2d6\nphase 1\nhurt Lich 1d6\nfight end")
    with served() as site:

        def is_shown():
            site.look()
            pages = "".join(answer.raw for answer in site.crawl(site.players, ["character/3.0"]).values())
            return [word in pages for word in ("7319", "soulrend")]

        assert is_shown() == [True, True]
        hero.ok("set Lich side=foes")
        assert is_shown() == [False, False]
        hero.ok("undo")
        assert is_shown() == [True, True]


def test_with_no_sessions_the_recap_is_of_the_campaign(hero):
    hero.script("note A heron.\nnote An owl.")
    with served() as site:
        assert "the campaign A heron. An owl." in site.get(f"{site.players}recap").words


def numbers(answer):
    return [int(number) for number in re.findall(r'id="entry-(\d+)"', answer.text)]


def test_the_log_is_searched_and_turned_a_leaf_at_a_time(hero, site, monkeypatch):
    monkeypatch.setattr(contents, "PAGE_SIZE", 2)
    hero.script("note A heron.\nnote An owl.\nnote Two herons.\nmark Grusk prone --note heron\nretract 9")
    site.look()
    for query, leaves in (("search=heron", [[11, 10], [8]]), ("who=4.0", [[11, 7], [6, 4]]), ("until=10", [[10, 9]])):
        path = f"{site.gm}log?{query}"
        for expected in leaves:
            answer = site.get(path)
            assert numbers(answer) == expected
            path = html.unescape("".join(re.findall(r'href="([^"]*)">Earlier', answer.text)))
        assert bool(path) == (query == "until=10")


@pytest.mark.parametrize("query", ["search=%22", "search=%00", "search=a%20OR", "until=x", "until=0", "who=x"])
def test_an_odd_query_gets_a_page(site, query):
    answer = site.get(f"{site.gm}log?{query}")
    assert (answer.status in (200, 404), bool(answer.digest)) == (True, True)


def repairs(site, entry):
    item = re.search(rf'id="entry-{entry}".*?</div></li>', site.get(site.gm).text, re.DOTALL)[0]
    return list(map(html.unescape, re.findall("<code>(.*?)</code>", item)))


def test_the_lines_beside_an_entry_correct_it(hero, site):
    hero.ok(f"{SHOT} --secret")
    site.look()
    amend, retract = (line.removeprefix("hero ") for line in repairs(site, 8))
    hero.ok(amend.replace("--damage 5", "--damage 2"))
    assert (hero.character("Grusk")["body"], hero.json("log")[-1]["secret"]) == (38, True)
    hero.ok(retract)
    assert hero.character("Grusk")["body"] == 40


def test_a_line_to_copy_means_the_same_in_a_shell_and_at_the_prompt(hero, site):
    for note in ("Wren's bow; (broken) & *lost*", "It costs $(5)"):
        hero.ok("note", note)
    site.look()
    line = repairs(site, 8)[0]
    assert shlex.split(line) == words.split(line) == ["hero", "amend", "8", "note", "Wren's bow; (broken) & *lost*"]
    assert repairs(site, 9) == ["hero amend 9", "hero retract 9"]


def test_a_stream_sends_what_was_missed_and_nothing_for_a_secret(hero, site):
    digest = site.get(site.players).digest
    hero.ok("note One.")
    site.look()
    stream = site.stream(site.players, since=digest)
    assert "One." in stream.next()["content"]
    hero.ok("adjust Wren --stun -5 --secret")
    site.look()
    assert site.get(site.players).digest == stream.digest
    hero.ok("note Two.")
    site.look()
    assert "Two." in stream.next()["content"]


def test_an_ended_fight_is_made_again_only_after_a_correction(hero, site, monkeypatch):
    hero.script(f"{SHOT}\nfight end")
    site.look()
    made, gather = [], reports.gather
    monkeypatch.setattr(reports, "gather", lambda *given, **named: made.append(1) or gather(*given, **named))
    for line, times, is_there in (("note One.", 1, True), ("note Two.", 1, True), ("retract 8", 2, False)):
        hero.ok(line)
        site.look()
        assert ("Wren attacks" in site.get(f"{site.players}fight/1").words, len(made)) == (is_there, times)


def test_the_file_is_whole_and_can_be_restored_while_pages_are_open(hero, site):
    hero.ok("backup old.db")
    stream = site.stream(f"{site.gm}fight/1")
    hero.ok("note Heron.")
    site.look()
    stream.until_it_has(site.get(f"{site.gm}fight/1"))
    assert [file.name for file in Path().glob("campaign.db*")] == ["campaign.db"]
    assert hero("restore old.db").status == 0
    assert "campaign.db was replaced" in site.look()
    assert "Heron" not in stream.next()["content"]
    assert "replaced" not in site.get(site.players).words


@pytest.mark.parametrize("harm", [Path.unlink, lambda file: file.write_bytes(b"Not a campaign." * 100)])
def test_a_missing_or_damaged_campaign_is_reported_once_and_waited_for(site, harm):
    shutil.copy("campaign.db", "sound.db")
    harm(Path("campaign.db"))
    said = site.look()
    assert ("campaign.db" in said, site.look()) == (True, "")
    assert "".join(said.replace("`", "").split()) in "".join(site.get(site.gm).words.split())
    for place, status in (("", 200), ("fights", 503)):
        answer = site.get(site.players + place)
        assert (answer.status, "cannot be read just now" in answer.words) == (status, True)
        assert "campaign.db" not in answer.raw
    Path("sound.db").replace("campaign.db")
    assert site.look() == "campaign.db can be read again."
    assert "The ford" in site.get(f"{site.players}fights").words


def test_a_forced_entry_is_still_forced_when_its_line_is_copied(hero, site):
    hero.script(f"{SHOT}\n{SHOT} --force")
    site.look()
    assert "--force" not in repairs(site, 8)[0]
    hero.ok(repairs(site, 9)[0].removeprefix("hero ").replace("--damage 5", "--damage 2"))
    assert (hero.character("Grusk")["body"], hero.json("explain 9")["force"]) == (33, True)


def corrections(answer):
    notes = re.findall(r'<p class="corrected">(.*?)</p>', answer.text)
    return [html.unescape(re.sub("</?[bq]>", "", note)) for note in notes]


def test_the_gm_is_shown_each_correction_and_its_reason_until_it_is_undone(hero, site):
    hero.script(f"{SHOT}\nadjust Grusk --body -1\namend 8 --damage 4 --reason <i>misread\namend 8 --damage 3")
    hero.ok("insert 9 note Owl. --reason forgot")
    site.look()
    shown = ["Inserted later forgot", "Changed when #8 was amended", "Amended by #10 <i>misread", "Amended by #11"]
    with served() as restarted:
        for each in (site, restarted):
            assert [corrections(each.get(each.gm + place)) for place in ("", "log")] == [shown, shown]
            assert not re.search("misread|forgot|Amended", each.get(each.players).words)
    assert "<i>misread" not in site.get(site.gm).text
    for line, expected in (("undo", shown[1:]), ("undo", [f"{shown[1]} <i>misread", shown[2]]), ("redo", shown[1:])):
        hero.ok(line)
        site.look()
        assert corrections(site.get(site.gm)) == expected


def test_a_reason_can_be_searched_for_even_that_of_a_retraction(hero, site):
    hero.script(f'{SHOT}\nnote Owl.\namend 8 --damage 4 --reason "Cocked die"\nretract 9 --reason "wrong night"')
    site.look()
    for asked, found in (("cocked", [8]), ("wren+cock", [8]), ("night", [9]), ("cocked+night", [])):
        assert numbers(site.get(f"{site.gm}log?search={asked}")) == found
    assert "Retracted by #11 wrong night Owl. Correct hero reinstate 9" in site.get(f"{site.gm}log").words


def test_a_search_for_a_number_goes_to_that_entry(hero, site):
    hero.script(f"{SHOT}\nnote 8 owls.\namend 8 --damage 4\nnote Oops.\nundo")
    site.look()
    for asked in (8, 10):  # the entry, and its correction
        answer = site.get(f"{site.gm}log?search=%23{asked}")
        assert (numbers(answer)[:2], re.findall(r'id="entry-(\d+)"[^>]*aria-current', answer.text)) == ([8, 7], ["8"])
    for asked in (11, 12, 99):
        assert f"There is no entry {asked} in the story." in site.get(f"{site.gm}log?search=%23{asked}").words


def test_each_day_and_each_fight_has_its_own_heading(hero, site):
    hero.script("fight end\nnote Heron one.\nwait 24h\nnote Heron two.\nwait 48h\nnote Heron three.")
    site.look()
    for query, headings in (
        ("", ["Day 4", "Day 2", "Day 1", "Day 1 · Fight 1", "Day 1"]),
        ("?search=heron", ["Day 4", "Day 2", "Day 1"]),
    ):
        found = re.findall('<h2 class="eyebrow heading">(.*?)</h2>', site.get(f"{site.gm}log{query}").text)
        assert [re.sub("<.*?>", "", each) for each in found] == headings


def test_someone_dying_is_down_only_once_they_are_out(hero, site):
    for line, looks in (("adjust Grusk --body -41", "DYING badly hurt"), ("adjust Grusk --stun -95", "DYING down")):
        hero.ok(line)
        site.look()
        assert looks in site.get(site.players).words


def test_a_command_in_backticks_is_set_as_code_but_a_note_is_left_as_typed(hero, site):
    hero.script('adjust Wren --body -13\nfight end\nnote "Say `friend` -> <b>" --note `so`')
    site.look()
    for place in ("", "log", "fight/1", "character/2.0", "session/1"):
        page = site.get(site.gm + place)
        assert "`" not in page.words.replace("Say `friend` -> <b>", "").replace("Note: `so`", "")
        assert "<code>stabilise</code>" in page.text
    assert "Say `friend` -> <b> Note: `so`" in site.get(site.gm).words
    assert "`" not in site.get(f"{site.gm}fight/9").words
