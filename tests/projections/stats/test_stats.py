from itertools import product
from pathlib import Path

import attrs
import pytest

from ledger import codec
from ledger.campaign import Campaign
from projections import scope
from projections.stats import Figures, statistics
from projections.stats.fairness import chi_squared_tail
from projections.stats.figures import grouped
from tests.magic_fight import MAGIC

PAIR = "add Ash DEX=15 SPD=3\nadd Gob STUN=40 --side foes\n"
FIGHT = PAIR + "fight start\nphase 2\n"


@pytest.fixture
def frames(hero):
    def play(script):
        hero.script(script)
        with Campaign.open("campaign.db") as campaign:
            return list(scope.select(campaign).frames())

    return play


@pytest.fixture
def stats(frames):
    return lambda script: statistics(frames(script))


def test_a_held_phase_is_in_hand_until_used_or_replaced(stats):
    ash, gob = stats(FIGHT + "hold Ash Gob\nphase 3\nhold Ash").characters
    assert (ash.phases_dealt, ash.phases_used, ash.phases_idle) == (2, 0, 1)
    assert (gob.phases_dealt, gob.phases_used, gob.phases_lost) == (1, 0, 0)


def test_a_held_phase_is_lost_to_being_stunned(stats):
    gob = stats(FIGHT + "hold Gob\nhurt Gob 3d6 --no-defence --damage 12").characters[1]
    assert (gob.phases_stunned, gob.stunned) == (1, 1)


def test_two_halves_are_one_phase_used(stats):
    ash = stats(FIGHT + "move Ash 1\nattack Ash Gob --roll 4\nfight end").characters[0]
    assert (ash.phases_dealt, ash.phases_used, ash.phases_lost) == (1, 1, 0)


def test_a_recovery_that_loses_both_stun_and_end_is_spoiled_once(stats):
    hurt = "hurt Ash 1d6 --no-defence --damage 5\nspend Ash --end 5\n"
    ash = stats(PAIR + hurt + "fight start\nphase 2\nrecover Ash\n" + hurt).characters[0]
    assert (ash.recoveries, ash.recoveries_spoiled) == (1, 1)


def test_burned_stun_is_neither_end_spent_nor_damage_taken(stats):
    ash = stats(PAIR + "spend Ash --end 22 --burn 4").characters[0]
    assert (ash.end_spent, ash.stun_burned, ash.stun_taken) == (20, 4, 0)


def test_a_side_keeps_what_was_done_for_it(stats):
    blow = "hurt Gob 1d6 --no-defence --by {} --damage {}\n"
    found = stats(PAIR + blow.format("Ash", 2) + "set Ash side=foes name=Elm\n" + blow.format("Elm", 3))
    assert [(each.name, each.side, each.stun_dealt) for each in found.characters] == [
        ("Elm", "foes", 5),
        ("Gob", "foes", 0),
    ]
    assert {side.name: side.stun_dealt for side in found.sides} == {"party": 2, "foes": 3}


def test_any_frames_may_be_left_out(frames):
    story = frames(FIGHT + "attack Ash Gob --roll 4 --secret\nattack Gob Ash --roll 4\nphase 1\nremove Gob\nfight end")
    assert [each.attacks for each in statistics(f for f in story if not f.entry.secret).characters] == [0, 1]
    for gap in range(len(story)):
        assert statistics(story[:gap] + story[gap + 1 :]).entries == len(story) - 1


@pytest.mark.parametrize(("rules", "ways"), [("criticals=on", 0), ("criticals=off", 1), ("book", 1)])
def test_the_chance_to_hit_follows_the_rules_at_the_time(stats, rules, ways):
    found = stats(f"{PAIR}rules {rules}\nattack Ash Gob --ocv -20 --roll 10\nrules house")
    assert found.characters[0].expected_hits == pytest.approx(ways / 216)


def test_an_attack_that_the_rules_now_refuse_counts_for_hits_but_not_for_expected_damage(frames):
    *story, last = frames(PAIR + "attack Ash Gob --roll 12 --damage 3,3 --location 10")
    illegal = codec.encode(attrs.evolve(last.entry.command, strength=99))
    ash = statistics([*story, last._replace(entry=attrs.evolve(last.entry, args=illegal))]).characters[0]
    assert (ash.hits, ash.expected_hits, ash.stun_dealt) == (1, pytest.approx(181 / 216), 4)
    assert (ash.unrated_attacks, ash.attack_stun, ash.expected_stun) == (1, 0, 0)


def test_an_attack_too_large_to_count_or_lacking_dice_is_unrated(hero):
    hero.script(PAIR + "attack Ash Gob --roll 4 --label miss\nweapon Ash sun 70d6 --ranged\nattack Ash Gob --roll 4")
    hero.ok("insert --leave-unrolled 3 levels Ash --ocv 9")
    ash = hero.json("stats")["characters"][0]
    assert (ash["hits"], ash["unrated_attacks"], ash["expected_stun"]) == (2, 2, 0)


def test_even_dice_pass_and_loaded_dice_are_suspect(stats):
    every_throw = "\n".join(f"roll 3d6 --roll {a},{b},{c}" for a, b, c in product(range(1, 7), repeat=3))
    totals, _, faces, _ = stats(every_throw).dice
    assert (totals.rolls, totals.mean, totals.p_value, totals.verdict) == (216, 10.5, pytest.approx(1), "plausible")
    assert (faces.rolls, faces.verdict) == (648, "plausible")
    loaded = stats("roll 20d6 --roll " + ",".join("6" * 20) + "\nroll 40d6 --roll " + ",".join("6" * 40)).dice[2]
    # Each face is expected 118 times: five fall 10 short, and the sixes are 50 over.
    assert (loaded.p_value, loaded.verdict) == (pytest.approx(chi_squared_tail(3000 / 118, 5)), "suspect")


@pytest.mark.parametrize(("statistic", "freedom", "tail"), [(15.086, 5, 0.01), (4.351, 5, 0.5), (16.919, 9, 0.05)])
def test_the_chi_squared_tail_matches_the_standard_table(statistic, freedom, tail):
    assert chi_squared_tail(statistic, freedom) == pytest.approx(tail, rel=1e-3)


def test_rolls_that_hide_their_faces_are_not_tested(stats):
    found = stats(PAIR + "hurt Gob 0.5d6 --damage 2 --location head\nroll 1d20 --roll 5\nroll 2d6")
    assert [check.rolls for check in found.dice] == [0, 0, 0, 2]


def test_like_changes_to_both_sides_and_comings_and_goings_swing_nothing(stats):
    hurt = "hurt Ash 1d6 --no-defence --damage 6\nhurt Gob 1d6 --no-defence --damage 6\n"
    script = "add Ash\nadd Gob --side foes\n" + hurt + "fight start\nphase 1\nphase 2\nset Gob STUN=5\nleave Gob"
    assert stats(script).turning_points == []


def test_a_fight_with_one_side_swings_by_its_own_strength(stats):
    [point] = stats("add Ash\nadd Elm\nfight start\nhurt Ash 6d6 --no-defence --damage 30").turning_points
    assert (point.swing, point.shifts) == (0.5, (("party", 1, 0.5),))


def test_grouping_keeps_everyone_within_its_rows():
    mooks = [Figures(f"Gob{n % 9}", "foes", (f"#{n}.0",), removed=True, attacks=1) for n in range(90)]
    named = [Figures(name, "party", (f"#{100 + n}.0",), attacks=n) for n, name in enumerate(("Ash1", "Ash2", "Elm"))]

    def rows(most):
        return [(row.name, len(row.ids), row.attacks) for row in grouped(named + mooks, most)]

    assert rows(12)[2:4] == [("Elm", 1, 2), ("Gob0", 10, 10)]
    assert rows(4) == [("Ash1", 1, 0), ("Ash2", 1, 1), ("Elm", 1, 2), ("Gob", 90, 90)]
    assert rows(3) == [("Ash", 2, 1), ("Elm", 1, 2), ("Gob", 90, 90)]
    assert rows(1) == [("Elm", 1, 2), ("Ash", 2, 1), ("Gob", 90, 90)]


def test_a_hit_that_is_called_out_is_an_attack_but_neither_luck_nor_dice(stats):
    found = stats(PAIR + "attack Ash Gob --hits-dcv 7 --roll 12 --stun 9 --body 2 --location 10\nattack Ash Gob --miss")
    ash = found.characters[0]
    assert (ash.attacks, ash.hits, ash.declared_attacks, ash.stun_dealt) == (2, 1, 2, 7)
    assert (ash.expected_hits, ash.luck, ash.attack_stun, ash.expected_stun, ash.unrated_attacks) == (0, 0, 0, 0, 0)
    assert [check.rolls for check in found.dice] == [0, 0, 0, 0]


def test_someone_who_calls_out_only_damage_has_their_rolls_rated_and_not_just_their_misses(stats):
    found = stats(PAIR + "attack Ash Gob --roll 12 --stun 9 --body 2 --location chest\nattack Ash Gob --roll 4")
    ash = found.characters[0]
    assert (ash.rolled_hits, ash.expected_hits, found.dice[0].rolls) == (1, pytest.approx(2 * 181 / 216), 2)
    assert (ash.unrated_attacks, ash.attack_stun, ash.expected_stun) == (2, 0, 0)


def test_each_blow_of_a_sweep_is_rated_as_things_then_stood(stats):
    setting = PAIR + "rules hit-locations=off\nweapon Ash club 12 --no-str\nset Gob DCV=4\n"
    ash = stats(setting + "attack Ash Gob --as sweep --blows 3 --roll 14 --roll 14 --roll 4").characters[0]
    # OCV 5 - 4 needs a 13 against DCV 4, and each hit does 10 STUN. At CON 10 that does not stun.
    assert (ash.attacks, ash.hits, ash.attack_stun) == (3, 2, 20)
    assert (ash.expected_hits, ash.expected_stun) == pytest.approx((3 * 56 / 216, 30 * 56 / 216))
    ash = stats("set Gob CON=9\nrest\nattack Ash Gob --as sweep --blows 3 --roll 14 --roll 4").characters[0]
    assert ash.expected_stun == pytest.approx(10 * (4 * 56 + 108) / 216)  # stunned, at DCV 2


def test_powers_effects_traits_and_other_deeds_are_counted(hero):
    hero.script(PAIR + MAGIC)
    ash, gob = hero.json("stats")["characters"]
    did = {"powers_used": 4, "fizzles": 1, "attacks": 3, "points_aided": 5, "points_drained": 4, "other_actions": 1}
    did |= {"stun_healed": 6, "body_healed": 2, "presence_attacks": 1, "effects": 1}
    took = {"effects": 3, "stun_reduced": 10, "body_reduced": 3, "stun_from_effects": 3, "body_regenerated": 1}
    took |= {"knocked_back": 1, "knockback_inches": 4, "escapes": 1, "escapes_tried": 1, "stun_stopped": 12}
    assert ({key: ash[key] for key in did}, {key: gob[key] for key in took}) == (did, took)
    page = hero.ok("stats --all").splitlines()
    assert "  Ash      4        1      5        4  6 STUN, 2 BODY" in page
    assert max(map(len, page)) <= 80
    hero.ok("report -o page.html")
    assert "<td>10 STUN, 3 BODY</td>" in Path("page.html").read_text(encoding="utf-8")


def test_speed_and_full_strength_are_as_effects_leave_them(stats):
    drain = "power Ash wither 20 --drain STUN\neffect Ash haste SPD+2\nfight start\nphase 5\n"
    found = stats(PAIR + drain + "attack Ash Gob --with wither --hit\nhurt Gob 10 --no-defence")
    assert found.characters[0].expected_phases == pytest.approx(5 / 6)
    assert [point.shifts[0] for point in found.turning_points] == [("foes", 1, 0.5)] * 2


def test_an_automaton_weakens_with_its_body_and_has_no_stun_to_count(stats):
    found = stats(PAIR + "trait Gob no-stun\nfight start\nhurt Gob 4 --killing --location 10")
    assert [point.shifts[0] for point in found.turning_points] == [("foes", 1, 0.6)]
    assert (found.characters[1].stun_taken, found.characters[1].stun_stopped) == (0, 0)


def test_the_bestiary_takes_no_part(hero):
    hero.script(PAIR + "add Imp --shelve\nset Imp STUN=5\nshelve Gob\nset Gob name=Nob\nremove Nob")
    assert [(each["name"], each["removed"]) for each in hero.json("stats")["characters"]] == [
        ("Ash", False),
        ("Gob", True),
    ]
    assert "Imp took no part" in hero.ok("stats --who Imp")


@pytest.mark.parametrize(
    "deed",
    [
        "attack Ann Orc --with bolt --roll 11 --damage 2,2 --location 10",
        "attack Ann Orc --with dud --activation-roll 17",
        "use Ann might Ann --roll 4",
        "suppress Ann --with hail --shots 2 --area door",
        "attack Ann Orc --with web --miss",
        "effect Ann glow DCV+1 --for 2phases\nattack Ann Orc --with bolt --miss",
        "sustain Ann ward --end 1\nattack Ann Orc --with bolt --miss",
        "attack Ann Ann --with web --hit --damage 6 --force\nphase 2\nescape Ann --with bolt --damage 1,1",
    ],
)
def test_a_phase_is_used_whatever_is_paid_before_the_action(hero, deed):
    hero.script(
        "add Ann\nadd Orc --side foes\nreserve Ann mana 20 4\nweapon Ann bolt 2d6 --ranged --end 2 --from mana\n"
        "weapon Ann dud 2d6 --end 2 --from mana --activation 8\npower Ann might 1d6 --aid STR --end 1 --from mana\n"
        "weapon Ann hail 1d6 --ranged --autofire 3 --end 1 --from mana\n"
        "power Ann web 1d6 --entangle --end 1 --from mana\n"
        f"fight start\nphase 2\n{deed}\nfight end"
    )
    ann = hero.json("stats")["characters"][0]
    assert (ann["phases_used"], ann["phases_idle"]) == (ann["phases_dealt"], 0)
