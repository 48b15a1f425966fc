"""Long spans are worked out at once. They must come to what stepping through each Turn would."""

import random

import pytest

from ledger import Campaign
from ledger.engine import journeys, passing_time
from ledger.model.frozen import replace
from ledger.model.state import Character, Rules
from ledger.rules import characters, endurance


def turn_by_turn(sheet, stun, end, turns):
    for turn in range(1, turns + 1):
        if stun > 0:
            gain = (sheet.SPD + 1) * sheet.REC
            stun, end = min(sheet.STUN, stun + gain), min(sheet.END, end + gain)
        elif stun >= -20 or turn % (5 if stun >= -30 else 300) == 0:
            stun = min(sheet.STUN, stun + sheet.REC)
            end = min(stun, sheet.END) if stun > 0 else 0
    return stun, end


def test_recoveries_over_any_number_of_turns():
    dice = random.Random(1)
    for _ in range(600):
        values = {"REC": dice.choice([0, 1, 4, 7, 40]), "SPD": dice.randint(1, 4), "STUN": dice.choice([5, 30, 900])}
        sheet = characters.figure("Troll", values, Rules())
        turns = dice.choice([0, 1, 4, 5, 6, 30, 299, 300, 301, 2000])
        stun = dice.randint(-50, 5)
        who = Character("#2.0", sheet, stun, 0, 10)
        who = replace(who, conditions=("ko",)) if stun <= 0 else who
        assert endurance.after_turns(who, turns) == turn_by_turn(sheet, stun, 0, turns)


def ailing(dice):
    """A party with wounds, and effects that end or fade on different days."""
    campaign = Campaign.in_memory(seed=dice.random())
    campaign.enter("add", name="P", count=4, values={"BODY": 40, "REC": 2, "OCV": 20})
    campaign.enter("power", actors=["P1"], item={"name": "sap", "damage": "6d6", "drain": "REC", "fade": "3d"})
    campaign.enter("attack", actor="P1", targets=["P2"], weapon="sap", rolls={"verdict": "hit"})
    for who in ("P1", "P2", "P3"):
        campaign.enter("adjust", target=who, body=-dice.randint(1, 12), stun=-dice.randint(0, 70))
        for key in ("REC", "running"):
            change, span = f"{key}{dice.choice([-2, 3]):+}", f"{dice.randint(1, 2000)}h"
            campaign.enter("effect", targets=[who], name=key, changes=[change], span=span)
    return campaign


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["wait", "rest"])
def test_many_days_come_to_the_same_as_one_day_many_times(kind, seed):
    at_once, daily = ailing(random.Random(seed)), ailing(random.Random(seed))
    at_once.enter(kind, days=70)
    for _ in range(70):
        daily.enter(kind, days=1)
    assert at_once.state == daily.state


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("how", [{"km": 700, "terrain": "road", "days": 90}, {"route": "road:700,open:333.3"}])
def test_a_journey_comes_to_the_same_whether_or_not_like_days_are_told_as_one(monkeypatch, how, seed):
    in_full = ailing(random.Random(seed)).enter("travel", **how)
    monkeypatch.setattr(journeys, "TOLD_IN_FULL", 0)
    in_brief = ailing(random.Random(seed)).enter("travel", **how)
    assert in_brief.after == in_full.after
    assert "days-repeated" in [event.kind for event in in_brief.row.entries[0].events]


@pytest.mark.parametrize("line", ["wait 365d", "rest 365d", "travel 365km road --days 365", "travel --route road:8000"])
def test_a_long_effect_on_a_crowd_is_counted_down_once(hero, line):
    hero.script("add Gob --count 200\neffect party curse STR-1 --for 400d")
    kinds = [event["kind"] for event in hero.json(line)["events"]]
    assert (kinds.count("effect"), kinds.count("travel") < 5) == (200, True)


def test_no_journey_passes_more_than_the_most_days_even_by_force(hero):
    hero.ok("add Ann")
    for more in ("--weather 0.001", "--weather 0.1 --days 3660"):
        assert "even with --force" in hero.refused(f"travel --km 10000 --terrain mountains --force {more}")
    hero.ok("travel --km 10000 --terrain road --days 3660 --camp")
    assert hero.json("status")["campaign"]["hours"] == passing_time.MOST_HOURS
