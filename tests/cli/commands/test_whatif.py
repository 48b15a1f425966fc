import pytest


@pytest.fixture
def fought(hero):
    hero.prepare_script("""
        add Ann STR=15
        add Orc STUN=30
        fight start
        phase 2
        attack Ann Orc --roll 12 --damage 2,2,2 --location head --label first
        attack Orc Ann --roll 5
        fight end
        rest
    """)
    return hero


def stun(side):
    return {character["name"]: character["stun"] for character in side["characters"]}


def test_the_two_stories_as_the_gm_reads_them(fought):
    out = fought.ok('whatif --fight 1 --amend "first --damage 4,4,4" --amend "#7 --roll 15"')
    assert "The stories first part at #6.\n  What happened:\n" in out
    assert out[out.index("At the end") :] == (
        "At the end of fight 1, with the what-if incomplete for want of dice:\n"
        "        what happened      what if\n"
        "        STUN  END  BODY    STUN  END  BODY\n"
        "  Ann     23   17    10      23   17    10\n"
        "  Orc     22   18     8      10   18     8  differs\n"
        "\n"
        "Could not have been done, but are counted as they were played:\n"
        "  #7 attack Orc Ann --roll 15\n"
        "      Orc is stunned and cannot attack.\n"
        "Lack dice, so whatever needs those dice is left out:\n"
        "  #7 attack Orc Ann --roll 15\n"
        "      Nobody rolled damage (2d6).\n"
        'No die is made up. To supply one, add --amend "REF --damage D" or the like.\n'
    )
    assert max(map(len, out.splitlines())) <= 80


def test_each_side_is_shaped_like_status_and_nothing_is_written(fought):
    before = fought.json("status")
    found = fought.json("whatif --without first")
    assert found["actual"] == before == fought.json("status")
    assert (found["parting"]["entry"], found["parting"]["whatif"]) == (6, None)
    fought.ok("retract first")
    assert found["whatif"]["characters"] == fought.json("status")["characters"]


@pytest.mark.parametrize(
    ("options", "orc"),
    [
        ("--rule hit-locations=off", 26),
        ("--rule hit_locations=armor-only --rule stunning=off", 26),
        ("--rule hit-locations=off --rule scifi", 26),
        ("--rule scifi", 22),
        ("--without first --without 7", 30),
        ('--amend "6 --location chest" --amend "6 --damage 3,3,3"', 23),
        ('--amend "6 attack Ann Orc --roll 4"', 30),
        ('--amend "3 PD=0"', 18),
    ],
)
def test_each_option_repeats_and_a_fight_ends_both_stories(fought, options, orc):
    found = fought.json(f"whatif --fight 1 {options}")
    assert (stun(found["actual"])["Orc"], stun(found["whatif"])["Orc"]) == (22, orc)


def test_an_amendment_rolls_no_die_even_when_told_to(fought):
    found = fought.json('whatif --fight 1 --amend "7 --roll 15 --auto"')
    assert stun(found["whatif"]) == stun(found["actual"])
    assert [(doubt["entry"], doubt["kind"]) for doubt in found["doubts"]] == [(7, "needs-dice")]


def test_someone_left_out_is_shown_as_absent(fought):
    out = fought.ok("whatif --without 3")
    assert "not on the roster" in out
    assert "Would have been impossible, so they count for nothing:\n  #6 attack Ann Orc" in out


def test_a_large_cast_is_cut_to_those_who_differ(fought):
    fought.ok("add Rat --count 12")
    assert "  13 characters would end the same.\n" in fought.ok('whatif --amend "3 STUN=40"')


def test_an_empty_campaign_gets_a_plain_answer(hero):
    assert "Give --rule, --without or --amend" in hero.ok("whatif")
    assert "The stories never part" in hero.ok("whatif --rule criticals=off")


@pytest.mark.parametrize(
    ("options", "cause", "status"),
    [
        ("--fight 2", "There is no fight 2", 1),
        ("--rule criticals", "is not SWITCH=VALUE", 2),
        ("--rule luckiness=on", "no switch called", 1),
        ("--without 99", "There is no entry 99", 1),
        ("--amend 6", "Put both in quotes", 2),
        ('--amend "6 --colour red"', "No such option", 2),
        ('--amend "6 --damage 9,9,9"', "Entry 6 cannot be amended so", 1),
    ],
)
def test_bad_questions_are_refused(fought, options, cause, status):
    assert cause in fought.refused(f"whatif {options}", status=status)
