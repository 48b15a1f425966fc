"""The odds against brute force: the real `decide`, played once for every way that its dice can fall."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from ledger import Campaign, Refused
from ledger.commands.attack import Attack
from ledger.engine import decide
from ledger.engine.cup import Cup
from ledger.model import events as ev
from projections.odds import TooLarge, expected_damage, odds


@cache
def every_throw(dice, needs_body):
    rolls = (dice.read(faces) for faces in product(range(1, 7), repeat=dice.size))
    counted = Counter(roll._replace(faces=(), body=roll.body if needs_body else None) for roll in rolls)
    return [(roll, Fraction(ways, 6**dice.size)) for roll, ways in counted.items()]


class Explorer(Cup):
    """Follows a path of throws. Past its end, it takes one throw and leaves the others as paths to try."""

    def __init__(self, path, waiting):
        super().__init__()
        self.path, self.waiting, self.at, self.chance = path, waiting, 0, Fraction(1)

    def roll(self, question):
        if self.at == len(self.path):
            first, *others = every_throw(question.dice, question.needs_body)
            self.waiting += [(*self.path, other) for other in others]
            self.path = (*self.path, first)
        roll, chance = self.path[self.at]
        self.at += 1
        self.chance *= chance
        return roll, True


def brute_force(state, attack):
    totals, waiting = Counter(), [()]
    while waiting:
        cup = Explorer(waiting.pop(), waiting)
        after, events, *_ = decide(state, attack, cup, force=True)
        (made,) = (event for event in events if isinstance(event, ev.Attacked))
        seen = {"hit": made.hits > 0, "mean_hits": made.hits} | {v: made.verdict == v for v in ("critical", "fumble")}
        for who in attack.targets:
            hits = [each for each in events if isinstance(each, ev.Struck) and each.who == who]
            seen[who, "mean_stun"] = sum(each.stun for each in hits)
            seen[who, "mean_body"] = sum(each.body for each in hits)
            seen[who, "stunned"] = after.characters[who].has("stunned")
            seen |= {
                (who, condition): after.characters[who].has(condition, "dead") for condition in ("ko", "dying", "dead")
            }
        totals.update({name: value * cup.chance if value else 0 for name, value in seen.items()})
    return dict(totals)


def check(campaign, **options):
    state = campaign.state
    attack = Attack(**{"actor": "Ann", "targets": ("Orc",)} | options).bind(state)
    exact, expected = odds(state, attack), brute_force(state, attack)
    found = {name: getattr(exact, name) for name in ("hit", "critical", "fumble", "mean_hits")}
    found |= {(fate.who, name): getattr(fate, name) for fate in exact.targets for name in fate._fields[1:]}
    assert found == expected
    means = tuple(sum(expected[who, name] for who in attack.targets) for name in ("mean_stun", "mean_body"))
    assert expected_damage(state, attack) == means
    return exact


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
    assert all(0 < chance < 1 for chance in (found.stunned, found.ko, found.dying))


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
    assert 0 < found.dying < found.hit


def test_a_stunned_target_stays_so_unless_knocked_out():
    campaign = duel("1d6", NO_LOCATIONS)
    campaign.enter("hurt", target="Orc", dice="5")
    found = check(campaign)
    assert found.stunned + found.ko == 1


def test_a_recovery_is_taken_back_first():
    campaign = duel("1d6", NO_LOCATIONS, {"REC": 6})
    campaign.enter("adjust", target="Orc", stun=-6)
    in_a_fight(campaign).enter("recover", actors=["Orc"])
    assert campaign.character("Orc").stun == 8
    assert check(campaign).ko > Fraction(1, 2)


def test_a_block_stops_everything():
    campaign = in_a_fight(duel("2d6"))
    campaign.enter("block", actor="Orc", target="Ann", rolls={"block": 17})
    found = check(campaign)
    assert (found.hit, found.fumble, found.mean_stun) == (0, 0, 0)


def test_a_grab_can_hit_but_does_no_harm():
    found = check(duel("2d6"), manoeuvre="grab")
    assert (found.hit, found.mean_stun) == (Fraction(160, 216), 0)


def test_an_area_attack_falls_on_each_target_by_their_own_defence():
    campaign = duel("2d6", area=True)
    campaign.enter("add", name="Ogre", values={"PD": 4})
    found = check(campaign, targets=("Orc", "Ogre"))
    assert found.mean_stun == found.targets[0].mean_stun > found.targets[1].mean_stun


@pytest.mark.parametrize("area", [False, True])
def test_autofire_stops_at_death(area):
    campaign = duel("0.5d6", NO_LOCATIONS | {"killing-stun": "2"}, killing=True, autofire=3, area=area)
    campaign.enter("add", name="Ogre", values={"BODY": 4, "CON": 5, "STUN": 12})
    assert check(campaign, shots=3, ocv=-2, targets=("Orc", "Ogre")[: 1 + area]).dead > 0


def test_autofire_meets_no_force_field_once_its_owner_is_stunned():
    campaign = duel("1d6", NO_LOCATIONS, {"CON": 1, "STUN": 7, "END": 9}, autofire=3, stun_only=True)
    campaign.enter("armour", actors=["Orc"], name="field", pd=3, innate=True, power="ward")
    campaign.enter("sustain", actor="Orc", power="ward", end=1)
    assert check(campaign, shots=3, ocv=-5).ko > 0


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
