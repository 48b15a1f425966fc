import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import attrs
import pytest

from ledger import Campaign, codec
from ledger.model import events as ev
from projections import scope
from projections.audience import checkpoints, learning, players
from projections.audience.knowledge import Knowledge
from projections.audience.players import Players, tell

DUEL = "add Ann STUN=40\nadd Orc STUN=60 --side foes\nfight start\nphase 1\n"


def told(hero, options=""):
    """The players' replay, on one line."""
    return " ".join(hero.ok(f"replay --players {options}").split())


def everything(hero, options=""):
    hero.ok(f"report --players -o page.html {options}")
    texts = (hero.ok(f"{line} --players {options}") for line in ("replay", "replay --json", "export --format markdown"))
    return Path("page.html").read_text(encoding="utf-8") + "".join(texts)


def test_a_secret_mark_is_not_told_when_it_is_openly_removed(hero):
    hero.script("add Ann\nadd Orc --side foes\nmark Ann cursed --secret\nunmark Ann cursed")
    assert "cursed" not in everything(hero)
    hero.script("mark Ann cursed\nunmark Ann cursed")
    assert "#7 Ann: no longer cursed." in told(hero)


def test_a_side_changed_by_a_secret_update_stays_the_old_one(hero):
    Path("bob.csv").write_text("name,side\nBob,traitors\n")
    hero.script("add Ann\nadd Bob\nadd Orc --side foes\nadd --file bob.csv --update --secret\nfight start\nphase 1")
    assert "traitors" not in everything(hero, "--fight 1").lower()
    assert hero.character("Bob")["side"] == "traitors"


def test_an_enemy_is_not_mentioned_until_they_are_met(hero):
    hero.script("add Ann\nadd Dragon --side foes\nweapon Dragon breath 9d6\nmark Dragon asleep\nrest")
    assert "Dragon" not in everything(hero)


def test_an_enemy_whose_side_was_forgotten_keeps_their_sheet(hero):
    hero.script("add Ogre STUN=7317\nweapon Ogre maul 9d6\nset Ogre side=foes\nadd Ann\nfight start")
    shown = everything(hero)
    assert [word in shown for word in ("Ogre", "7317", "maul")] == [True, False, False]


def test_an_old_value_is_the_one_that_the_players_knew(hero):
    hero.script(f"{DUEL}set Ann PRE=31 --secret\nset Ann PRE=12\nadjust Ann --stun -7 --secret\nadjust Ann --stun -1")
    assert "Ann: PRE 10 -> 12. #9 Ann: adjusted by the GM. Ann STUN 40 -> 32" in told(hero)


def test_a_copy_is_of_the_sheet_that_the_players_knew(hero):
    hero.script("add Ann STUN=40\nset Ann STUN=90 side=cult --secret\ncopy Ann Twin")
    assert "Twin STUN ██████ 40/40" in told(hero)


def test_a_secret_weapon_goes_unnamed_until_it_is_defined_in_the_open(hero):
    attack = "attack Ann Orc --roll 4 --force\n"
    hero.script(f"{DUEL}weapon Ann sting 1d6 --ocv 1 --secret\n{attack}weapon Ann sting 1d6 --ocv 1\n{attack}")
    assert "#7 Ann attacks Orc: a roll of 4. Miss." in told(hero)
    assert "#8 Ann: sting, 1d6 normal, +1 OCV. #9 Ann attacks Orc with sting: 4 + OCV 4 hits DCV -2." in told(hero)


def test_someone_added_in_secret_is_on_no_known_side_and_still_looks_hurt(hero):
    hero.script("add Shade STUN=20 --side cult --secret\nhurt Shade 4d6 --damage 3,3,3,4 --general")
    assert told(hero).endswith("OTHERS Shade badly hurt STUNNED")


def test_a_fight_begun_in_secret_is_followed_from_its_first_phase(hero):
    hero.script("add Ann\nfight start Ambush --secret\nphase 1\nfight end --secret\nfight start --secret\nphase 1")
    assert "Fight 2, Turn 1, die 1 To act: Ann." in told(hero, "--fight 2")


def test_only_a_hit_between_the_players_own_has_its_steps(hero):
    blows = (f"hurt {pair} 3d6 --damage 9/3 --general" for pair in ("Ann --by Bo", "Ann --by Orc", "Orc --by Ann"))
    hero.script(f"{DUEL}add Bo --side party\narmour Ann mail 2\n" + "\n".join(blows))
    with Campaign.open("campaign.db") as campaign:
        events = [event for each in Players().follow(campaign.story()) for event in each.frame.events]
    (hit,) = (event for event in events if isinstance(event, ev.Struck))
    assert (hit.layers, hit.stun_defence, hit.stun) == ((("armour", 2), ("natural", 2)), 4, 5)


def test_a_kind_of_event_that_the_filter_does_not_know_is_left_out(monkeypatch):
    monkeypatch.setattr("ledger.model.events.base.KINDS", {})

    @attrs.frozen
    class Hexed(ev.Event):
        kind = "hexed"

    campaign = Campaign.in_memory()
    entry = campaign.enter("add", name="Ann").row.entries[0]
    known, _ = tell(Knowledge(), entry)
    monkeypatch.setattr(codec, "decode_events", lambda _: [Hexed(changes=(ev.Change("#2.0", "stun", 20, 3),))])
    assert tell(known, entry) == (known, None)


def test_the_json_of_an_entry(hero):
    hero.script(f"{DUEL}attack Orc Ann --roll 4,4,5 --damage 3,4 --location 10 --note Ouch")
    last = hero.json("replay --players")[-1]
    assert [roll["total"] for roll in last.pop("rolls")] == [13, 10]
    assert last == {
        "entry": 6,
        "at": hero.json("log")[-1]["at"],
        "kind": "attack",
        "text": ["Orc attacks Ann with fist: a roll of 13. Hit.", "A blow to the chest: Ann takes 5 STUN, 0 BODY."],
        "note": "Ouch",
        "totals": [{"name": "Ann", "field": "stun", "old": 40, "new": 35}],
    }


def test_a_wholly_secret_stretch_says_so(hero):
    hero.script("fight start --secret\nfight end --secret")
    assert told(hero, "--fight 1") == "The players know nothing of this."
    assert hero.json("replay --players --fight 1") == []


@pytest.fixture
def late_fight(hero):
    hero.prepare_script(
        "add Ann --label ann\nmark Ann cursed --label curse\n" + "adjust Ann --stun +1\n" * 350 + "fight start"
    )
    assert "cursed" in told(hero, "--fight 1")


def test_a_late_fight_resumes_from_a_checkpoint(hero, late_fight, monkeypatch):
    learned = []
    monkeypatch.setattr(players, "learn", lambda *taken: learned.append(taken) or learning.learn(*taken))
    assert "cursed" in told(hero, "--fight 1")
    assert 0 < len(learned) < checkpoints.EVERY


def test_no_checkpoint_outlives_a_correction_or_its_undoing(hero, late_fight):
    hero.ok("amend curse --secret")
    assert "cursed" not in told(hero, "--fight 1")
    hero.ok("undo")
    assert "cursed" in told(hero, "--fight 1")


@pytest.mark.parametrize("harm", ["UPDATE {} SET data = x'00'", "UPDATE {} SET data = 7", "DROP TABLE {}"])
def test_a_damaged_checkpoint_costs_only_time(hero, late_fight, harm):
    sound = told(hero, "--fight 1")
    with closing(sqlite3.connect("campaign.db")) as connection, connection:
        connection.execute(harm.format("_players_knowledge"))
    assert told(hero, "--fight 1") == sound


@pytest.mark.parametrize(
    "work",
    [
        lambda campaign, track: checkpoints.knowledge_before(campaign, None, track),
        lambda campaign, track: scope.searched(campaign, "ann", track=track),
    ],
    ids=["recalling", "searching"],
)
def test_the_file_stays_whole_during_a_long_look_back(hero, work):
    hero.script("add Ann\nfight start")
    hero.ok("fights")

    def write_meanwhile(items, total, what):
        hero.ok("note Heron.")
        shutil.copy("campaign.db", "copy.db")
        return items

    with Campaign.open("campaign.db") as campaign:
        work(campaign, write_meanwhile)
    assert "Heron." in hero.ok("-f copy.db log")


BEATEN = DUEL + "effect Orc web --for 1hour\nadjust Orc --stun -70 --body -3\nfight end\n"


@pytest.mark.parametrize("passing", ["travel 20km road", "travel 60km road --days 3", "rest", "wait --hours 5"])
def test_a_foe_who_is_left_behind_is_known_as_last_seen_until_met_again(hero, passing):
    hero.script(BEATEN + passing)
    assert not any(words in everything(hero) for words in ("no longer ko", "runs out"))
    assert "as last seen: Orc is knocked out." in hero.ok("recap --players")
    hero.ok("fight start")
    assert "Orc no longer ko or prone" in told(hero, "--fight 2")


def test_the_players_do_not_learn_that_a_foe_bled_to_death_behind_them(hero):
    hero.script(DUEL + "fight end\nadjust Orc --body -12\ntravel 20km road --force")
    assert "dead" in hero.character("Orc")["conditions"]
    assert not any(word in told(hero) + hero.ok("recap --players") for word in ("DEAD", "bleeding", "died"))


def test_a_captive_is_seen_for_as_long_as_they_travel_with_the_party(hero):
    hero.script(BEATEN + "travel Ann Orc 20km road\nmark Orc bound\nrest\nunmark Orc bound")
    assert all(words in told(hero) for words in ("no longer ko", "Orc: no longer bound"))
    hero.script("travel 20km road\nmark Orc vengeful")
    assert "vengeful" not in told(hero).lower()


@pytest.mark.parametrize("line", ["dodge Wolf1 --force", "attack Ann Wolf1 --miss"])
def test_a_monster_spawned_in_secret_is_not_met_by_being_in_the_fight(hero, line):
    hero.script("add Ann\nadd Wolf --side foes --shelve\nspawn Wolf --secret\nfight start\nphase 1")
    assert "Wolf" not in told(hero)
    hero.ok(line)
    assert "Wolf1" in told(hero)


def up(hero):
    with Campaign.open("campaign.db") as campaign:
        known = checkpoints.knowledge_before(campaign, None)
    return [known.table.characters[who].name for who in known.to_act]


def test_an_enemy_who_acted_in_secret_is_passed_once_someone_openly_acts(hero):
    hero.script("add Ann DEX=14\nadd Bo DEX=12\nadd Orc DEX=20 --side foes\nfight start\nphase 1")
    hero.ok("act Orc slips away --secret")
    assert up(hero) == ["Orc", "Ann", "Bo"]
    hero.ok("dodge Ann")
    assert up(hero) == ["Bo"]


@pytest.mark.parametrize("begun", ["session start", "fight start\nfight end"])
@pytest.mark.parametrize("adding", ["add Lich STUN=7319", "add lich.csv"])
def test_someone_added_with_no_side_once_play_has_begun_is_withheld_until_the_gm_says(hero, begun, adding):
    Path("lich.csv").write_text("name,STUN\nLich,7319\n")
    hero.script(f"add Ann\n{begun}")
    assert "until `set Lich side=party`" in hero.ok(adding)
    hero.script("copy Lich Twin\nfight start\nphase 1\nattack Lich Ann --miss\nhurt Lich,Twin 2d6")
    assert (hero.character("Lich")["side"], "7319" in everything(hero)) == ("party", False)
    assert "Lich: in the party." in hero.ok("set Lich side=party")
    assert "7319" in everything(hero)


@pytest.mark.parametrize(
    ("lines", "still_shown"),
    [
        ("set Lich side=foes", False),
        ("set Lich side=foes\ndodge Lich", False),
        ("set Lich side=foes\nset Lich side=party\nset Lich side=undead", False),
        ("dodge Lich --label acted\nset Lich side=foes\nretract acted", False),
        ("dodge Lich\nset Lich side=foes", True),
        ("set Lich side=foes --secret", True),
    ],
)
@pytest.mark.parametrize("part", ["", "--fight 2"])
def test_a_sheet_that_leaves_the_party_before_it_acts_is_taken_out_of_the_past(
    hero, monkeypatch, lines, still_shown, part
):
    monkeypatch.setattr(checkpoints, "EVERY", 2)
    hero.script("add Ann\nadd Lich STUN=7319\nfight start\nfight end\nfight start\nphase 1\nhurt Lich 1d6")
    assert "7319" in everything(hero, part)
    hero.script(lines)
    assert ("7319" in everything(hero, part)) == still_shown


def test_a_number_in_a_name_tells_of_no_hidden_others(hero):
    hero.script("add Ann\nadd Gob --shelve\nfight start\nspawn Gob:5 --secret\nspawn Gob:2\njoin Ann")
    hero.script("\n".join(f"attack Gob{n} Ann --miss --force" for n in (4, 1, 2)))
    seen = re.findall(r"Gob ?\w", everything(hero))
    assert list(dict.fromkeys(re.findall(r"Gob ?\w", told(hero)))) == ["Gob A", "Gob B", "Gob C", "Gob1", "Gob2"]
    assert len(set(seen)) == 5


def test_copies_go_by_the_name_that_the_players_knew_their_model_by(hero):
    hero.script("add Villager --shelve\nset Villager name=Werewolf --secret\nfight start\nspawn Werewolf:2")
    assert ("Villager1, Villager2" in told(hero), "Werewolf" in everything(hero)) == (True, False)


@pytest.mark.parametrize(
    ("lines", "real", "shown"),
    [
        ("add Man --shelve\nset Man name=Wolf --secret\nspawn Wolf:2 --secret", "Wolf1", "Man1"),
        ("add Gob --shelve --secret\nspawn Gob:5 --secret\nspawn Gob --secret", "Gob6", "Gob A"),
    ],
)
def test_a_secret_spawn_gives_away_no_name_or_number_when_it_is_met(hero, lines, real, shown):
    hero.script(f"add Ann\n{lines}\nattack {real} Ann --miss")
    assert (f"{shown} attacks Ann" in told(hero), real in everything(hero)) == (True, False)


def test_the_gm_can_use_the_letter_that_the_players_call_out(hero):
    hero.script("add Ann\nadd Gob --shelve\nspawn Gob:5 --secret\nattack Gob4 Ann --miss")
    said = hero.ok("attack Ann 'gob a' --miss")
    assert ("Ann attacks Gob4" in said, "The players' gob a is Gob4." in said) == (True, True)
    assert "no character called 'Gob B'" in hero.refused("attack Ann 'Gob B' --miss")


def test_an_update_that_names_the_party_shows_the_sheet(hero):
    Path("bo.csv").write_text("name,STUN\nBo,7319\n")
    hero.script("add Ann\nsession start\nadd bo.csv")
    assert "7319" not in everything(hero)
    hero.ok("add bo.csv --update --side party")
    assert "7319" in everything(hero)


@pytest.mark.parametrize(
    ("known", "change", "option"),
    [
        ("weapon Ann club 2d6 --str-min 10", "weapon Ann club 2d6 --str-min 20", "--str 10"),
        ("weapon Ann club 2d6 --str-min 20", "set Ann STR=20", ""),
        ("effect Ann dust --blind", "lift Ann dust", ""),
        ("levels Ann --ocv 2", "levels Ann --ocv 0", "--str 5"),
    ],
)
@pytest.mark.parametrize("secret", ["", "--secret"])
def test_a_term_that_a_secret_adds_or_takes_away_withholds_the_working(hero, known, change, option, secret):
    hero.script(f"add Ann\nadd Orc --side foes\n{known}\n{change} {secret}\nattack Ann Orc --roll 5 {option}")
    assert ("5 + OCV" in told(hero)) == (not secret)
