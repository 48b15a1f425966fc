from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("which", "row"),
    [
        ("damage", "6 30 30 6d6 6 21.0 36 0 6.0 12 2d6 2 20.1 60 2 7.0 12"),
        ("locations", "13 vitals 9.7% 4 1½ 2 -8"),
        ("terrain", "forest 0.75 18"),
    ],
)
def test_each_table_fits_and_needs_no_campaign(bare, which, row):
    lines = bare.ok("table", which).splitlines()
    assert row.split() in [line.split() for line in lines]
    assert max(map(len, lines)) <= 80
    assert list(Path().iterdir()) == []


def test_killing_stun_follows_the_campaigns_rules(hero):
    hero.ok("rules book")
    assert "BODY times 1d6-1: 1 to 5, mean 2.67." in hero.ok("table damage")
    assert hero.json("table damage")[2]["killing"] == {
        "dice": "1d6",
        "stun": {"least": 1, "mean": 28 / 3, "greatest": 30, "exact_mean": "28/3"},
        "body": {"least": 1, "mean": 3.5, "greatest": 6, "exact_mean": "7/2"},
    }


def test_locations_as_json(bare):
    hands = {"name": "hands", "rolls": [6], "stun_x": 1, "normal_stun": 0.5, "body_x": 0.5, "called": -6}
    assert bare.json("table loc")[1] == hands | {"chance": 10 / 216}


def test_terrain_includes_the_gms_own(hero):
    hero.ok("terrain marsh 0.5")
    assert {"name": "marsh", "km_per_mu": 0.5, "own": True} in hero.json("table terrain")
    assert "marsh 0.5 12 your own" in " ".join(hero.ok("table terrain").split())


def test_an_unknown_table_lists_the_known(bare):
    assert "Give damage, locations, terrain, points, presence, spans, knockback or sweep." in bare.refused(
        "table weapons", status=2
    )


def test_the_tables_of_magic_and_manoeuvres(bare):
    assert {"key": "DEX", "cost": 3, "halved": False} in bare.json("table points")
    assert [(row["above"], row["outcome"]) for row in bare.json("table presence")][1] == (10, "hesitant")
    assert {"span": "2turns", "unit": "seconds", "length": 24} in bare.json("table spans")
    four = {"body": 4, "dice": "2d6", "prone": 6 / 36, "mean_inches": (2 * 1 + 1 * 2) / 36}
    assert four in bare.json("table knockback")
    two = bare.json("table sweep")[1]
    assert (two["ocv"], two["mean_hits"]["2"]) == (-2, 5 / 8 + 25 / 64)
    for which in ("points", "presence", "spans", "knockback", "sweep"):
        assert max(map(len, bare.ok("table", which).splitlines())) <= 80
