"""The odds against brute force: the real `decide`, played once for every way that its dice can fall."""

from fractions import Fraction

import pytest

from ledger import Campaign, Refused
from ledger.commands.attack.options import Attack
from ledger.commands.powers import Use
from projections.odds import TooLarge, expected_damage, odds
from tests import brute_force
from tests.games import Game


def check(campaign, **options):
    attack = Attack(**{"actor": "Ann", "targets": ("Orc",)} | options).bind(campaign.state)
    return brute_force.check(campaign.state, attack)


def duel(damage, rules=None, orc=None, **weapon):
    """Ann against an Orc so frail that a die or two can stun, fell or kill it."""
    campaign = Campaign.in_memory()
    campaign.enter("rules", values=rules or {})
    campaign.enter("add", name="Ann", values={"OCV": 5, "END": 100})
    campaign.enter("add", name="Orc", values={"CON": 3, "STUN": 8, "BODY": 2, "PD": 1, "ED": 2} | (orc or {}))
    campaign.enter("weapon", actors=["Ann"], item={"name": "arm", "damage": damage, "no_str": True} | weapon)
    return campaign


NO_LOCATIONS = {"hit-locations": "off"}


def in_a_fight(campaign):
    campaign.enter("fight", step="start")
    campaign.enter("phase", rolls={"phase": 2})
    return campaign


def test_normal_damage_over_every_location_and_patchy_armour():
    campaign = duel("1d6+1", piercing=1)
    campaign.enter("armour", actors=["Orc"], name="cap", pd=2, locations="4-5,10,18")
    found = check(campaign, ocv=-5)
    assert all(0 < chance < 1 for chance in (found.targets[0].stunned, found.targets[0].ko, found.targets[0].dying))


@pytest.mark.parametrize(
    ("damage", "rules", "weapon", "options"),
    [
        ("2d6", {}, {"piercing": 2}, {"called": "stomach", "ocv": 4}),
        ("1.5d6", {"piercing": "half", "criticals": "off"}, {"piercing": 1}, {"called": "head"}),
        ("2d6-1", {"attack-roll": "low"}, {"killing": True, "piercing": 1}, {"called": "arms"}),
        ("0.5d6", {}, {"killing": True}, {"called": "low"}),
        ("1", {"hit-locations": "armour-only"}, {"killing": True, "stun_bonus": 1}, {"called": "head-shot"}),
        ("1d6", NO_LOCATIONS, {"killing": True, "stun_bonus": -1}, {"ocv": -4}),
        ("1d6+1", NO_LOCATIONS | {"killing-stun": "2", "stunning": "off"}, {"killing": True}, {}),
        ("2d6", NO_LOCATIONS | {"luck-limits": "off"}, {"energy": True, "stun_only": True}, {"range": "10"}),
        ("2d6", NO_LOCATIONS, {}, {"ambush": True}),
        ("2d6", NO_LOCATIONS, {}, {"no_luck": True}),
        ("2d6", {}, {"no_defence": True}, {}),
        ("2d6", {}, {"mental": True}, {}),
        ("1d6", NO_LOCATIONS, {}, {"manoeuvre": "move-through", "velocity": "6"}),
    ],
)
def test_kinds_of_damage_against_armour_and_combat_luck(damage, rules, weapon, options):
    campaign = duel(damage, rules, {"luck": 1, "MD": 2}, **weapon)
    campaign.enter("armour", actors=["Orc"], name="hide", pd=1, innate=True, locations="3-13")
    check(campaign, **options)


@pytest.mark.parametrize("change", [{"stun": -9}, {"body": -2}, {"body": -4}, {"stun": -7, "body": -1}])
def test_a_target_who_is_already_hurt_out_dying_or_dead(change):
    campaign = duel("2d6", NO_LOCATIONS)
    campaign.enter("adjust", target="Orc", **change)
    check(campaign)


def test_a_stable_target_is_dying_again_only_if_they_lose_body():
    campaign = duel("2d6", NO_LOCATIONS)
    campaign.enter("adjust", target="Orc", body=-2)
    campaign.enter("stabilise", actor="Ann", target="Orc", rolls={"check": 4})
    found = check(campaign)
    assert 0 < found.targets[0].dying < found.hit


def test_a_stunned_target_stays_so_unless_knocked_out():
    campaign = duel("1d6", NO_LOCATIONS)
    campaign.enter("hurt", target="Orc", dice="5")
    found = check(campaign)
    assert found.targets[0].stunned + found.targets[0].ko == 1


def test_a_recovery_is_taken_back_first():
    campaign = duel("1d6", NO_LOCATIONS, {"REC": 6})
    campaign.enter("adjust", target="Orc", stun=-6)
    in_a_fight(campaign).enter("recover", actors=["Orc"])
    assert campaign.character("Orc").stun == 8
    assert check(campaign).targets[0].ko > Fraction(1, 2)


def test_a_block_stops_everything():
    campaign = in_a_fight(duel("2d6"))
    campaign.enter("block", actor="Orc", target="Ann", rolls={"block": 17})
    found = check(campaign)
    assert (found.hit, found.fumble, found.targets[0].mean_stun) == (0, 0, 0)


def test_a_grab_can_hit_but_does_no_harm():
    found = check(duel("2d6"), manoeuvre="grab")
    assert (found.hit, found.targets[0].mean_stun) == (Fraction(160, 216), 0)


def test_an_area_attack_falls_on_each_target_by_their_own_defence():
    campaign = duel("2d6", area=True)
    campaign.enter("add", name="Ogre", values={"PD": 4})
    found = check(campaign, targets=("Orc", "Ogre"))
    assert found.targets[0].mean_stun > found.targets[1].mean_stun


@pytest.mark.parametrize("area", [False, True])
def test_autofire_stops_at_death(area):
    campaign = duel("0.5d6", NO_LOCATIONS | {"killing-stun": "2"}, killing=True, autofire=3, area=area)
    campaign.enter("add", name="Ogre", values={"BODY": 4, "CON": 5, "STUN": 12})
    assert check(campaign, shots=3, ocv=-2, targets=("Orc", "Ogre")[: 1 + area]).targets[0].dead > 0


def test_autofire_meets_no_force_field_once_its_owner_is_stunned():
    campaign = duel("1d6", NO_LOCATIONS, {"CON": 1, "STUN": 7, "END": 9}, autofire=3, stun_only=True)
    campaign.enter("armour", actors=["Orc"], name="field", pd=3, innate=True, power="ward")
    campaign.enter("sustain", actor="Orc", power="ward", end=1)
    assert check(campaign, shots=3, ocv=-5).targets[0].ko > 0


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ("magic", {"ocv": -4}),
        ("magic", {"ocv": -6, "shots": 2}),
        ("skill", {}),
        ("anatomy", {}),
        ("anatomy", {"surprise": True, "ocv": -9, "anatomy_mod": -1}),
    ],
)
def test_every_form_of_deadly_blow(form, options):
    rules = NO_LOCATIONS | {"killing-stun": "2"}
    campaign = duel("0.5d6", rules, {"BODY": 4}, killing=True, piercing=1, autofire=2)
    campaign.enter("armour", actors=["Orc"], name="mail", pd=2)
    campaign.enter("skill", actors=["Ann"], skill="anatomy:human", roll=12)
    campaign.enter("deadly-blow", actors=["Ann"], item={"form": form, "damage": "1d6", "end": 1})
    check(campaign, deadly=True, **options)


def test_anatomy_is_judged_against_the_armour_where_the_blow_lands():
    campaign = duel("1", orc={"BODY": 4}, killing=True)
    campaign.enter("armour", actors=["Orc"], name="helm", pd=2, locations="head")
    campaign.enter("skill", actors=["Ann"], skill="anatomy:human", roll=11)
    campaign.enter("deadly-blow", actors=["Ann"], item={"form": "anatomy", "damage": "1d6", "end": 1})
    check(campaign, deadly=True, ambush=True, called="head-shot", ocv=-6)


def test_too_many_dice_are_refused_with_the_limit():
    state = duel("61d6").state
    with pytest.raises(TooLarge, match="at most 60 dice a hit, not 61"):
        odds(state, Attack("Ann", ("Orc",)).bind(state))


def test_a_burst_too_long_to_count_is_refused_but_still_has_a_mean(monkeypatch):
    monkeypatch.setattr("projections.odds.counting.MOST_CASES", 20_000)
    state = duel("4d6", orc={"STUN": 200, "BODY": 30}, autofire=10).state
    attack = Attack("Ann", ("Orc",), shots=10, ocv=10).bind(state)
    with pytest.raises(Refused, match="more than 20,000 cases") as refusal:
        odds(state, attack)
    assert refusal.value.hint == "Give fewer --shots."
    assert expected_damage(state, attack)[0] > 50


@pytest.fixture
def table(tmp_path):
    def set_up(*lines):
        opening = ["rules hit-locations=off killing-stun=2", "add Ann OCV=5 END=100"]
        opening += ["add Orc CON=3 STUN=8 BODY=3 PD=1 ED=1 END=99 --count 2", "copy Orc1 Orc"]
        return Game(tmp_path, opening=[*opening, *lines]).campaign

    return set_up


@pytest.mark.parametrize(
    "trait",
    ["vulnerable fire 1.5", "reduction 50 --resistant", "no-stun", "unstunnable", "no-bleeding"],
)
def test_each_trait_changes_the_odds_as_it_does_play(table, trait):
    weapon = "weapon Ann torch 1d6 --killing --no-str --sfx fire"
    assert check(table(weapon, f"trait Orc {trait}")).targets != check(table(weapon)).targets


def test_a_fizzle_takes_its_share_of_every_figure(table):
    weapon = "weapon Ann wand 1 --killing --no-str"
    sure = check(table(weapon))
    found = check(table("skill Ann magic 10", f"{weapon} --activation 11 --requires magic"))
    works = Fraction(135, 216) * Fraction(108, 216)
    assert (found.fizzle, found.hit, found.targets[0].mean_body) == (
        1 - works,
        works * sure.hit,
        works * sure.targets[0].mean_body,
    )


def test_knockback_goes_by_the_greatest_hit_and_spares_the_dead(table):
    campaign = table("rules knockback=on", "weapon Ann gun 0.5d6+3 --killing --ranged --autofire 2", "set Orc BODY=5")
    found = check(campaign, shots=2, ocv=-7)
    assert 0 < found.targets[0].mean_inches < found.targets[0].knockback < found.hit


def test_a_sweep_meets_each_target_as_the_last_blow_left_them(table):
    campaign = table("weapon Ann whip 1 --killing --no-str --inflicts prone", "set Orc DCV=8 STUN=3")
    found = check(campaign, manoeuvre="sweep", blows=2, ocv=3)
    assert found.blows[1] > found.blows[0] ** 2
    assert found.mean_hits == sum(found.blows)


WARDED = ("sustain Orc1 ward --end 1", "effect Orc2 warded PD+2 DCV+3 --while Orc1:ward", "set Orc1 CON=1")


def test_a_ward_on_the_next_target_of_a_sweep_falls_with_its_caster(table):
    campaign = table("weapon Ann club 3 --no-str", *WARDED)
    found = check(campaign, targets=("Orc1", "Orc2"), manoeuvre="sweep")
    assert 0 < found.targets[1].hit < found.targets[0].hit


@pytest.mark.parametrize("shots", [1, 2])
def test_a_ward_falls_in_the_middle_of_an_area_attack(table, shots):
    campaign = table("weapon Ann bomb 0.5d6+1 --ranged --area --autofire 2", *WARDED)
    early, late = (check(campaign, targets=order, shots=shots) for order in (("Orc1", "Orc2"), ("Orc2", "Orc1")))
    assert early.targets[1].mean_stun > late.targets[0].mean_stun


def test_a_drain_has_the_spread_of_its_points_and_may_knock_out(table):
    found = check(table("power Ann wither 2d6 --drain STUN", "set Orc PowD=2"), weapon="wither")
    points, stun = found.spreads
    # Of 216 rolls to hit, 180 roll the dice, and the critical is a 12.
    assert (points.of, points.chances[10]) == ("points", (Fraction(180, 36) + 1) / 216)
    assert (stun.of, min(stun.chances)) == ("STUN", -7)
    assert found.targets[0].ko == sum(points.chances[amount] for amount in (8, 9, 10))


def test_a_second_healing_gives_only_what_exceeds_the_first(table):
    state = table("power Ann cure 1d6 --heals", "use Ann cure Orc --roll 4").state
    stun, body = brute_force.check(state, Use("Ann", "cure", ("Orc",)).bind(state)).spreads
    assert stun.chances == {0: Fraction(4, 6), 1: Fraction(1, 6), 2: Fraction(1, 6)}
    assert (body.any, body.mean) == (Fraction(1, 6), Fraction(1, 6))
