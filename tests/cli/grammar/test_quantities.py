"""A time or a distance that has its unit needs no option."""

import pytest


@pytest.fixture
def party(hero):
    hero.prepare_script("add Ann\nadd Bo\nadd 3d\nadd 9km")
    return hero


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("rest 8h", "rest --hours 8"),
        ("rest 3D", "rest --days 3"),
        ("wait 1day .5hrs --note 2h", "wait --days 1 --hours .5"),
        ("wait 10min", "wait --hours 10min"),
        ("wait 30 Min", "wait --hours 30min"),
        ("wait 1 day 1.5 hours 5 minutes", "wait --days 1 --hours 95min"),
        ("rest 8 hours", "rest --hours 8"),
        ("rest 3 days", "rest --days 3"),
        ("travel 30 km road", "travel --km 30 --terrain road"),
        ("effect Ann haste SPD+1 --for 3 hours", "effect Ann haste SPD+1 --for 3h"),
        ("effect --for=3 turns Ann turns SPD+1", "effect Ann turns SPD+1 --for 3turns"),
        ("power Ann might 2d6 --aid STR --fade 5 min", "power Ann might 2d6 --aid STR --fade 5min"),
        ("travel 30km road", "travel --km 30 --terrain road"),
        ("travel Ann 7.5km for Bo --weather 0.5", "travel Ann Bo --km 7.5 --terrain forest --weather 0.5"),
        ("travel 60km road 2d", "travel --km 60 --terrain road --days 2"),
        ("travel 30km Ann --terrain road", "travel Ann --km 30 --terrain road"),
        ("travel 3d 9km --km 5 --terrain road", "travel 3d 9km --km 5 --terrain road"),
    ],
)
def test_what_is_meant(party, typed, meant):
    party.ok(typed)
    assert party.json("log")[-1]["command"] == meant


def test_minutes_add_up_exactly(party):
    party.script("wait 10min\n" * 6)
    assert party.json("status")["campaign"]["hours"] == 1


def test_in_a_correction_and_a_session_file(party):
    party.script("rest 8h\namend last 9h\ninsert 2 wait 1d")
    assert party.json("status")["campaign"]["hours"] == 33


@pytest.mark.parametrize(
    ("line", "cause"),
    [("rest 8", "extra argument"), ("rest 8h 2h", "twice"), ("rest 8km", "extra argument"), ("travel 30km", "terrain")],
)
def test_what_is_not_clear_is_refused(party, line, cause):
    assert cause in party(line).err
    assert len(party.json("log")) == 5
