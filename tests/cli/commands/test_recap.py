"""`recap`, `fights`, fights compared, and careers."""

import pytest

STORY = """
add Ann STR=20 STUN=30 BODY=12
add Bob STUN=20
session start The old road
travel --km 12 --terrain road
travel --km 6 --terrain forest
note A raven follows them.
note The raven is the duke. --secret
add Orc --count 2 --side raiders
fight start The ford
phase 1
attack Ann Orc1 --roll 3
fumble Ann She slips on a stone.
hurt Orc1 5d6 --by Ann --stun 24 --body 5 --location 10
hurt Ann 2d6 --killing --by Orc2 --stun 9 --body 3 --location 10
hurt Orc2 4d6 --killing --by Ann --stun 72 --body 24 --location 10 --label last-blow
fight end
remove --side raiders
set Ann xp+=3
session start The den
add Wolf --side beasts
fight start
hurt Ann 10d6 --by Wolf --stun 50 --body 6 --location 10
hurt Bob 10d6 --by Wolf --stun 50 --body 6 --location 10
fight end
"""


@pytest.fixture
def story(hero):
    hero.prepare_script(STORY)
    return hero


def flat(text):
    return " ".join(text.split())


def test_the_recap_of_a_session(story):
    assert story.ok("recap --session 1").splitlines()[:7] == [
        "Previously, in session 1: The old road",
        "They travelled 12 km (road) and 6 km (forest).",
        "A raven follows them.",
        "(Secret) The raven is the duke.",
        "The ford: the party won in 1 Turn. Fell: Orc2 (dead); Orc1 (knocked out).",
        "  It turned in Turn 1, when Ann felled Orc1.",
        "  Ann fumbled: She slips on a stone.",
    ]
    assert "Ann is on 9 of 12 BODY" in flat(story.ok("recap --session 1"))


def test_it_is_of_the_last_session_in_which_anything_happened(story):
    story.ok("session start Tonight")
    assert "the beasts won" in story.ok("recap")
    assert story.json("recap")["session"] == 2


def test_the_players_hear_no_secret(story):
    story.script("amend last-blow --secret\nadd Lurker --side beasts")
    assert "Lurker" in story.ok("recap")
    told = story.ok("recap --players --session 1") + story.ok("recap --players") + story.ok("recap --players --json")
    assert "A raven follows them." in told
    assert [word for word in ("duke", "Orc2 (dead)", "Lurker", "Secret") if word in told] == []


def test_a_long_session_fits_25_lines_and_says_what_was_left_out(story):
    story.script("".join(f"note {'Rain. ' * 60}\nfight start\nfight end\n" for _ in range(30)))
    lines = story.ok("recap").splitlines()
    assert len(lines) <= 25
    assert max(map(len, lines)) <= 80
    assert "It is now day 1" in flat(" ".join(lines))
    assert lines[-1].startswith("(Left out: ")
    assert "30 notes" in lines[-1]


def test_with_no_session_it_is_of_the_whole_campaign(hero):
    hero.script("add Ann\nnote Dawn.\ncheck Ann INT --roll 9 --note Tracking")
    assert hero.ok("recap").splitlines() == [
        "Previously, in the campaign",
        "Dawn.",
        "Ann: Tracking",
        "It is now day 1, 00:00. Ann is unhurt.",
    ]


def test_it_tells_once_of_what_was_broken_and_not_of_a_secret_breakage(hero):
    hero.script("add Ann\nobject door 2 3\nobject safe 2 3\nobject wall 2 30")
    for target in ("door", "door", "wall", "safe --secret"):
        hero.ok(f"hurt {target} --by Ann --stun 20 --body 9")
    told = {
        who: [line for line in hero.ok(f"recap {who}").splitlines() if "Broken" in line] for who in ("", "--players")
    }
    assert told == {"": ["Broken: door.", "(Secret) Broken: safe."], "--players": ["Broken: door."]}


def test_fights_says_who_won_and_who_fell_and_follows_a_correction(story):
    first, second = story.json("fights")
    assert (first["winner"], first["turns"], second["winner"]) == ("party", 1, "beasts")
    assert [(each["name"], each["fate"]) for each in first["fell"]] == [("Orc1", "ko"), ("Orc2", "dead")]
    assert "Fell: Ann, Bob (knocked out)." in story.ok("fights")
    story.script("undo\nretract last-blow")
    assert [(each["winner"], len(each["fell"])) for each in story.json("fights")] == [(None, 1), (None, 2)]
    assert story.json("verify")["read_models"]


def test_a_prone_side_is_not_beaten_unless_the_gm_says_so(hero):
    hero.script("add Ann\nadd Orc --side foes\nfight start\nhurt Orc --by Ann --stun 14 --location 10\nmark Orc prone")
    assert "no side called" in hero.refused("fight end --won pirates")
    hero.ok("fight end")
    assert hero.json("fights")[0]["winner"] is None
    assert ("undecided" in hero.ok("recap"), "It turned" in hero.ok("recap")) == (True, False)
    assert "won by the party" in hero.ok("amend last --won par")
    assert hero.json("fights")[0]["winner"] == "party"
    for audience in ("", "--players"):
        assert "the party won. Nobody fell.\n  It turned when Ann struck Orc." in hero.ok(f"recap {audience}")
    hero.ok("amend last --unset won")
    assert hero.json("fights")[0]["winner"] is None
    assert "goes with `fight end`" in hero.refused("fight start --won party", status=2)


def test_poison_that_fells_the_last_foe_as_the_fight_ends_wins_it(hero):
    hero.script(
        "add Ann\nadd Orc --side foes\nfight start\neffect Orc venom --hurts 99 --no-defence\nphase 1\nfight end"
    )
    assert hero.json("fights")[0]["winner"] == "party"


@pytest.mark.parametrize("audience", ["", "--players"])
def test_a_fight_over_two_sessions_is_told_whole_in_the_second(hero, audience):
    hero.script("""
        add Ann
        add Orc --side foes --count 2
        session start
        note A raven.
        fight start The ford
        hurt Orc1 --by Ann --stun 40 --location 10
        session end
        session start
        hurt Orc2 --by Ann --stun 40 --location 10
        fight end
    """)
    assert "The ford: it is still going on. Fell: Orc1 " in hero.ok(f"recap --session 1 {audience}")
    told = hero.ok(f"recap {audience}")
    assert "The ford: the party won. Fell: Orc1, Orc2 " in told
    assert "raven" not in told


def test_a_journey_has_all_its_days(hero):
    hero.script("add Ann --count 5\ntravel --km 3000 --terrain road --days 300")
    assert "They travelled 3000 km (road)." in hero.ok("recap").replace(",", "")


def test_fights_are_compared(story):
    compared = story.json("stats --fight 1 --fight 2")["compared"]
    assert compared == [story.json("stats --fight 1"), story.json("stats --fight 2")]
    rows = [flat(line) for line in story.ok("stats --fight 1 --fight 2").splitlines()]
    assert {"Fight 1 Fight 2", "Won by party beasts", "Died 1 0", "Knocked out 0 2"} <= set(rows)
    assert "Knocked out 0 1" in flat(story.ok("stats --fight 1 --fight 2 --who Bob"))
    assert "given twice" in story.refused("stats --session 1 --session 2", status=2)


def test_a_career(story):
    career = story.json("stats --who Ann")["career"]
    assert [(each["result"], len(each["felled"]), each["fate"]) for each in career["fights"]] == [
        ("won", 2, None),
        ("lost", 0, "ko"),
    ]
    assert (career["worst_wound"]["by"], career["worst_wound"]["body"], career["xp"]) == ("Orc2", 3, 3)
    page = story.ok("stats --who Ann")
    assert "Felled in fight 1: Orc2 (dead); Orc1 (knocked out)." in page
    assert "Experience: 3 (+3 at #" in page
    assert "Killed" not in page


def test_a_fight_that_is_ended_between_sessions_is_told_in_the_one_before(hero):
    hero.script("session start\nadd Ann\nadd Orc --side foes\nfight start\nadjust Orc --stun -40\nsession end")
    assert "still going on" in hero.ok("recap --session 1")
    hero.script("fight end\nsession start")
    said = hero.ok("recap --session 1")
    assert ("still going on" in said, "won" in said) == (False, True)


def test_it_says_what_the_party_is_still_under(story):
    story.ok("effect Bob venom --hurts 1d6 --doses 2 --every 1h")
    assert "under venom" in flat(story.ok("recap"))


def test_a_later_fight_says_who_is_in_it(story):
    assert "Fight 3 begins. In it: Ann, Bob, Wolf." in story.ok("fight start")
