import html
import json
import random
import re
from pathlib import Path

import pytest
from freezegun import freeze_time

from cli.grammar.lines import as_declared
from ledger.store.journal import Journal
from projections import scope
from projections.report import page
from tests.games import Game

SAMPLES = Path(__file__).parents[3] / "sample_sessions"
DUEL = """
add Wren DEX=18 SPD=4 STUN=60 BODY=30
weapon Wren rapier 1d6 --killing
add Grusk CON=30 STUN=90 BODY=40 --side raiders
fight start The ford
phase 1
attack Wren Grusk --roll 4,4,4 --damage 5 --location 3,4,4 --label lunge
attack Grusk Wren --roll 1,2,2
fight end
"""


def report(hero, options=""):
    hero.ok(f"report -o report.html {options}")
    return Path("report.html").read_text(encoding="utf-8")


def content(markup):
    """The file without its fixed styles and script, whose numbers and words mean nothing here."""
    return re.sub(r"<style>.*?</style>|<script>.*?</script>|sha256-[^']*", "", markup, flags=re.DOTALL)


def words(markup):
    return " ".join(html.unescape(re.sub(r"<script.*?</script>|<[^>]*>", " ", content(markup))).split())


def section(markup, name):
    return re.search(rf'<section[^>]* id="{name}">.*?</section>', markup, flags=re.DOTALL)[0]


def struck(markup, entry=r"\d+"):
    found = re.findall(rf"#{entry} was</b><del>(.*?)</del>", markup, flags=re.DOTALL)
    return [html.unescape(text) for text in found]


@pytest.mark.parametrize("sample", ["ambush", "duel", "firefight", "trek"])
def test_it_tells_every_entry_in_the_words_of_the_log(hero, sample):
    hero.ok("run", SAMPLES / f"{sample}.hero")
    told = words(report(hero))
    openings = [" ".join(line.split()) for line in hero.ok("log").splitlines() if line.startswith("#")]
    assert len(openings) > 30
    assert [line for line in openings if line.replace(" -> ", " → ") not in told] == []


def test_it_is_one_file_that_refers_to_no_other(hero):
    hero.ok("run", SAMPLES / "ambush.hero")
    markup = report(hero)
    places = set(re.findall(r' id="([^"]*)"', markup))
    assert set(re.findall(r'(?:href|src)="#?([^"]*)"', markup)) - places == {"data:,"}
    assert not re.search(r"https?:|url\(|@import", markup)
    assert "default-src 'none'" in markup


def test_it_says_what_it_wrote_and_adds_no_entry(hero):
    hero.script(DUEL)
    receipt = hero.ok("receipt").strip()
    assert hero.json("report -o r.html --fight 1") == {
        "file": "r.html",
        "players": False,
        "entries": 5,
        "fights": 1,
        "bytes": Path("r.html").stat().st_size,
    }
    assert "--players makes one for the group" in hero.ok("report -o r.html")
    assert receipt in report(hero)
    assert hero.ok("receipt").strip() == receipt


def test_the_figures_of_the_ambush(hero):
    hero.ok("run", SAMPLES / "ambush.hero")
    markup = report(hero)
    assert "15 attacks 11 hits 1 critical 1 fumble 6 knockouts" in words(markup)
    assert "Wren → Grusk 27 STUN, 7 BODY" in words(section(markup, "reckoning"))
    assert "Odo 0 of 1 hit (0.6)" in words(section(markup, "luck"))
    assert re.findall(r'title="#(\d+): (?:critical|fumble)"', markup) == ["41", "49"]


def test_healing_and_lte_are_charted_across_the_days(hero):
    hero.ok("run", SAMPLES / "trek.hero")
    days = words(section(report(hero), "days"))
    assert "Brannoch up to 11 LTE lost" in days
    assert "Odo BODY down to -1, then 9/9" in days
    assert re.search(r"then 9/9.*? 9 BODY, \d+ END 0 ", days)
    assert "Wren" not in days


@pytest.mark.parametrize("audience", ["", "--players"])
def test_the_tally_counts_the_fumbles_of_attacks_as_stats_does(hero, audience):
    hero.script(f"{DUEL}skill Wren stealth 11\ncheck Wren stealth --roll 6,6,6\nattack Wren Grusk --roll 3")
    assert hero.json("stats --who Wren")["characters"][0]["fumbles"] == 1
    assert "0 criticals 1 fumble " in words(report(hero, audience))


@pytest.mark.parametrize("audience", ["", "--players"])
def test_a_turning_point_names_its_fight(hero, audience):
    hero.script(f"{DUEL}fight start The mill\nphase 1\nattack Wren Grusk --roll 6,6,6 --location 3")
    assert "#12 Fight 2 · The mill Wren attacks" in words(section(report(hero, audience), "reckoning"))


def test_an_enemy_renamed_in_the_open_has_one_name_in_the_players_figures(hero):
    hero.script(DUEL.replace("fight end", "set Grusk name=Warlord\nfight end"))
    markup = report(hero, "--players")
    figures = re.findall(r'<table class="tally">.*?</table>|<ul class="(?:ranking|luck)">.*?</ul>', markup, re.DOTALL)
    assert [("Warlord" in each, "Grusk" in each) for each in figures] == [(True, False)] * 3


def test_a_fight_or_a_session_leaves_out_the_rest(hero):
    hero.script(f"session start Dawn\n{DUEL}session end\nsession start Dusk\nfight start The mill\nnote Flour.")
    first, second = words(report(hero, "--fight 1")), words(report(hero, "--session 2"))
    assert first.startswith("The ford")
    assert "Flour" not in first
    assert second.startswith("Dusk")
    assert "Fight 2 · 0 Turns · not over The mill" in second
    assert "The ford" not in second


@pytest.mark.parametrize("audience", ["", "--players"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("", "There is no fight to replay here."),
        ("fight start\nfight end", "Nobody is in this fight."),
        ("add Wren\nfight start\nphase 1\nfight end", "Nobody was hurt."),
        ("add Wren\nfight start\nphase 1\nremove Wren\nnote Gone.", "As things stand"),
    ],
)
def test_little_to_tell_still_makes_a_page(hero, audience, lines, expected):
    hero.script(f"note It begins.\n{lines}")
    assert expected in words(report(hero, audience))


@pytest.mark.parametrize("seed", range(4))
def test_random_games_give_pages_whose_links_all_lead_somewhere(bare, seed):
    campaign = Game(Path()).play(random.Random(seed), 150, corrections=0.12).campaign
    for fight, players in ((None, False), (None, True), (campaign.state.fights, False), (campaign.state.fights, True)):
        stretch = scope.select(campaign, fight=fight)
        markup = "".join(page.render(page.gather(campaign, stretch, None, fight, as_declared, players=players)))
        assert set(re.findall(r'href="#([^"]*)"', markup)) <= set(re.findall(r' id="([^"]*)"', markup))
        shown = set(map(int, re.findall(r' id="entry-(\d+)"', markup)))
        allowed = {entry.number for entry in stretch.entries() if not (players and entry.secret)}
        assert shown <= allowed if players else shown == allowed


def test_refusals_leave_no_file(hero, monkeypatch):
    hero.script(DUEL)
    assert "There is no fight 7." in hero.refused("report -o r.html --fight 7")
    assert "never overwritten" in hero.refused("report -o campaign.db")
    monkeypatch.setattr(page, "MOST_ENTRIES", 8)
    assert "--session N or --fight N" in hero.refused("report -o r.html")
    assert [path.name for path in Path().iterdir() if "html" in path.name] == []
    assert hero.json("report -o r.html --fight 1")["entries"] == 5
    assert hero.json("report --fight 1 --players")["file"] == "report-fight-1-for-players.html"


def test_a_fight_costs_no_more_in_a_longer_campaign(hero, monkeypatch):
    hero.script(DUEL)
    hero.ok("amend lunge --damage 2")
    read, counts, row = set(), [], Journal.row
    monkeypatch.setattr(Journal, "row", lambda journal, number: read.add(number) or row(journal, number))
    for _ in range(2):
        hero.script("note Rain.\n" * 1000)
        hero.ok("fights")
        read.clear()
        assert len(struck(report(hero, "--fight 1"))) >= 1
        counts.append(len(read))
    assert max(counts) < 300


# Corrections


def test_each_correction_shows_the_old_form_and_its_reason(hero):
    hero.script(DUEL)
    hero.ok("amend --reason 'Misread the die' lunge --damage 2")
    hero.ok("amend --reason 'Misread it again' lunge --damage 3")
    hero.ok("retract 8 --reason 'He never swung'")
    hero.ok("insert --reason Forgotten 6 note A heron rises.")
    markup = report(hero, "--fight 1")
    told = words(section(markup, "corrections"))
    for reason in ("Misread the die", "Misread it again", "He never swung", "Forgotten", "A heron rises."):
        assert reason in told
    assert [re.search(r"\d BODY\.", text)[0] for text in struck(markup, 7)] == ["5 BODY.", "2 BODY."]
    assert "Miss" in struck(markup, 8)[0]
    replay = words(section(markup, "fight-1"))
    assert "corrected by #11" in replay
    assert "inserted later" in replay
    assert "Grusk attacks" not in replay


def test_undone_entries_belong_to_the_fight_they_were_made_in(hero):
    hero.script(f"{DUEL}note Between.\nundo\nfight start\nnote Within.\nundo --reason Oops")
    assert struck(report(hero, "--fight 1")) == []
    assert struck(report(hero, "--fight 2")) == ["Within."]
    assert struck(report(hero)) == ["Between.", "Within."]


def test_a_correction_that_was_undone_says_so(hero):
    hero.script(f"{DUEL}amend lunge --damage 2\nundo\namend lunge --damage 3")
    markup = report(hero)
    assert "Amended #7 later undone" in words(markup)
    assert ["5 BODY." in text for text in struck(markup, 7)] == [True, True]


def test_a_line_that_a_correction_left_alone_is_given_once(hero):
    hero.script(f"{DUEL}amend lunge --damage 2")
    markup = report(hero)
    assert words(section(markup, "corrections")).count("Wren attacks Grusk") == 1
    assert not any("Wren attacks Grusk" in text for text in struck(markup))


def test_a_correction_names_the_other_entries_that_it_reached(hero):
    hero.script("add Ann STUN=90\n" + "adjust Ann --stun -1\n" * 8 + "amend 3 --stun -2")
    assert "It also reached #9 , #10 ." in words(section(report(hero), "corrections"))


def test_a_fight_that_starts_with_an_inserted_entry_shows_the_insertion(hero):
    hero.script("note Dusk.\ninsert --reason Forgotten 2 fight start\nphase 1\nfight end")
    assert "Forgotten" in words(section(report(hero, "--fight 1"), "corrections"))


def test_a_correction_made_long_afterwards_is_found(hero):
    hero.script(DUEL + "note Rain.\n" * 500 + 'retract lunge --reason "Second thoughts"')
    assert "Second thoughts" in words(report(hero, "--fight 1"))


# The players' copy

GUARDED = """
add Wren DEX=18 SPD=4 STUN=900 BODY=300 END=90 OCV=900
weapon Wren rapier 1d6 --killing
skill Wren paramedics 12
add Grusk DEX={dex} CON=900 STUN={stun} BODY={body} END={end} PD={pd} OCV={ocv} DCV={dcv} REC={rec} --side raiders
armour Grusk {hide} {pd}
weapon Grusk club {dice}d6 --no-str --end {rec}
weapon Grusk {spare} 2d6 --ammo {end}
skill Grusk stealth {ocv}
fight start
phase 1
attack Wren Grusk --roll 4,4,4 --damage 6 --location 3,4,4
attack Grusk Wren --roll 4,4,5 --damage 12/4 --location 3,4,4
phase 1
block Wren Grusk --roll 3,3,4
check Grusk stealth --roll 2,3,4
recover Grusk
phase 1
dodge Grusk
set Grusk PRE={stun}
adjust Grusk --body -{body}
stabilise Wren Grusk --roll 1,1,2
heal Grusk 1d6 --roll 1
fight end
"""


def test_the_players_copy_is_the_same_whatever_the_other_sides_sheet(bare):
    sheets = [
        {"dex": 11, "stun": 731, "body": 211, "end": 87, "pd": 1, "ocv": 13, "dcv": 4, "rec": 2, "dice": 3},
        {"dex": 14, "stun": 643, "body": 197, "end": 59, "pd": 2, "ocv": 16, "dcv": 7, "rec": 3, "dice": 4},
    ]
    copies = {"": [], "--players": []}
    with freeze_time("2024-03-01"):
        for sheet, hide, spare in zip(sheets, ("scales", "bark"), ("sling", "dart"), strict=True):
            Path("campaign.db").unlink(missing_ok=True)
            bare.ok("init")
            bare.script(GUARDED.format(**sheet, hide=hide, spare=spare))
            for audience, found in copies.items():
                found.append(re.sub(r"heroledger:\d+:\w+", "", report(bare, audience)))
    assert copies["--players"][0] == copies["--players"][1]
    assert "Grusk attacks Wren with club" in copies["--players"][0]
    assert "731" in copies[""][0]


SECRETS = """
session start Xsession --secret
add Wren SPD=4
armour Wren Xring 2 --secret
mark Wren Xcursed --secret
weapon Wren Xdagger 1d6 --ammo 3 --secret
add Grusk --side raiders --note Xprep
set Wren side=Xtraitors --secret
add Xlurker --side Xcult --secret
add Xlate --side raiders --label late
amend late --secret
note Xplot --secret
fight start Xtitle --secret
phase 1
set Grusk name=Xvampire side=Xcult --secret
hurt Wren 2d6 --damage 3,3 --location 3,4,4 --label Xlabel
note Xundone
undo --reason Xreason
note Xretracted
retract last
note Xfirst --label wording
amend wording note Reeds.
attack Xlurker Wren --roll 1,2,2 --secret
attack Wren Xvampire --with fist --roll 1,2,2
attack Wren Xvampire --with fist --roll 1,2,3 --force
phase 1
fight end
"""


def spoilers(text):
    return set(re.findall(r"\bx[a-z]{3,}", content(text).lower()))


@pytest.mark.parametrize("bounds", ["", "--session 1", "--fight 1"])
def test_secrets_and_corrections_are_absent_from_the_players_file(hero, bounds):
    hero.script(SECRETS)
    assert spoilers(report(hero)) == spoilers(SECRETS)
    markup = content(report(hero, f"--players {bounds}"))
    assert spoilers(markup) == set()
    assert re.findall(r"Forced|[sS]ecret|[cC]orrect", markup) == []
    assert "Reeds." in markup
    assert "Wren attacks Grusk" in markup


def test_a_secret_name_is_kept_until_an_open_entry_changes_it(hero):
    hero.script("add Stranger --side road\nset Stranger name=Xcount --secret\nfight start\nfight end")
    hero.script("set Xcount name=Vlad\nfight start")
    assert [name in report(hero, "--players --fight 1") for name in ("Stranger", "Xcount")] == [True, False]
    assert [name in report(hero, "--players --fight 2") for name in ("Vlad", "Stranger")] == [True, False]


def test_someone_added_in_secret_appears_once_they_act(hero):
    hero.script("add Wren\nadd Shade --side cult --secret\nfight start\nphase 1\nattack Shade Wren --roll 1,2,2")
    markup = report(hero, "--players")
    assert "In order: Wren. " in words(markup)
    _, shade = json.loads(re.search(r'application/json">(.*?)</script>', markup)[1])
    assert [(step, row[:3]) for step, row in shade] == [(2, ["Shade", [[3, 3]], "unhurt"])]


def test_a_wholly_secret_fight_and_a_secret_title_show_nothing(bare):
    bare.ok("init --title Xcampaign --secret")
    bare.script("fight start Xtitle --secret\nnote Xplot --secret\nfight end --secret\nfight start")
    for bounds in ("", "--fight 1", "--fight 2"):
        assert spoilers(report(bare, f"--players {bounds}")) == set()


@pytest.mark.parametrize("rolled", ["", "attack Wren Grusk --roll 12 --damage 3 --location 10 --force"])
def test_luck_says_that_it_leaves_out_called_hits(hero, rolled):
    hero.script(DUEL.partition("attack")[0] + f"attack Wren Grusk --hit --damage 3 --location 10\n{rolled}")
    for shown in (words(report(hero)), words(report(hero, "--players")), " ".join(hero.ok("stats").split())):
        assert "This leaves out 1 attack whose hit or miss was called out." in shown


def test_a_phase_that_a_correction_changed_is_captioned_with_its_own_segment(hero):
    hero.script(
        "add Ann SPD=2\nadd Bob SPD=2\nfight start\nadjust Ann --stun -15 --label blow\nadjust Bob --stun -25\n"
        "phase 1\nrecover Ann\nphase 2\namend blow --stun -14"
    )
    captions = re.findall(r'<div class="form"><b>#9</b><span>(.*?)</span>', report(hero))
    assert [caption[:14] for caption in captions] == ["Turn 2, die 2."]
    hero.ok("undo")
    assert "#9 Turn 2, die 2." in hero.ok("undo")
