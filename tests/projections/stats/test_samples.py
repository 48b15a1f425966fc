"""The samples' statistics, against figures worked out here from the session files and the rules."""

import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

approx = pytest.approx
SAMPLES = Path(__file__).parents[3] / "sample_sessions"
TOTALS = Counter(map(sum, product(range(1, 7), repeat=3)))


@pytest.fixture
def play(hero):
    def statistics(sample):
        hero.ok("run", SAMPLES / f"{sample}.hero")
        return hero.json("stats")

    return statistics


def table(found, fields, of="characters"):
    """The figures of everyone for whom they are not all nil."""
    rows = {each["name"]: tuple(each[field] for field in fields.split()) for each in found[of]}
    return {name: row for name, row in rows.items() if any(row)}


def chance(ocv, dcv):
    """Of 3d6 + OCV - 10 reaching DCV, where a 3 always misses."""
    return sum(ways for roll, ways in TOTALS.items() if roll > 3 and roll + ocv - 10 >= dcv) / 216


def test_ambush_attacks_and_damage(play):
    found = play("ambush")
    assert table(found, "attacks hits criticals fumbles") == {
        "Brannoch": (3, 2, 0, 0),
        "Wren": (5, 5, 0, 0),
        "Ysolde": (3, 2, 0, 0),  # not the spark that was undone
        "Odo": (1, 0, 0, 1),
        "Goblin4": (1, 1, 1, 0),
        "Grusk": (2, 1, 0, 0),
    }
    # A goblin has no resistant defence, and 2 ED. Grusk has 2 of hide over 7 PD and 4 ED.
    bloom = (14 - 2, 4 - 2)
    blows = {
        ("Wren", "Goblin1"): [(5 * 4, 5 * 2)],  # vitals
        ("Wren", "Goblin2"): [(3 * 3, 3)],  # shoulders
        ("Wren", "Goblin4"): [(4 * 3, 4)],  # chest
        ("Wren", "Grusk"): [(9 * 4 - 9, 9 - 2), (0, 0)],  # stomach, with the Deadly Blow; 2 on the arms
        ("Brannoch", "Goblin3"): [(4 * 2, 4)],  # 1½d6 of 3,2 on the thighs
        ("Brannoch", "Grusk"): [(8 * 3 - 9, 8 - 2)],  # 2d6+1 on the shoulders
        ("Ysolde", "Goblin2"): [bloom],
        ("Ysolde", "Goblin3"): [bloom],
        ("Ysolde", "Goblin4"): [bloom],
        ("Ysolde", "Grusk"): [(6 * 3 - 6, 6 - 2)],  # chest
        ("Goblin4", "Odo"): [(6 * 4, 6 * 2)],  # the maximum, in the vitals
        ("Grusk", "Brannoch"): [(26 - 11, 0)],  # 8 BODY against mail and 6 PD
    }
    sums = {pair: (len(hits), *map(sum, zip(*hits, strict=True))) for pair, hits in blows.items()}
    assert {(h["by"], h["to"]): (h["hits"], h["stun"], h["body"]) for h in found["hurts"]} == sums
    for place, fields in enumerate(("stun_dealt body_dealt", "stun_taken body_taken")):
        assert table(found, fields) == {
            name: tuple(sum(total[n] for pair, total in sums.items() if pair[place] == name) for n in (1, 2))
            for name in {pair[place] for pair in sums}
        }
    assert table(found, "stun_dealt stun_taken", "sides") == {"party": (139, 39), "raiders": (39, 139)}
    assert table(found, "stun_stopped body_stopped") == {
        "Brannoch": (11, 8),
        **dict.fromkeys(("Goblin2", "Goblin3", "Goblin4"), (2, 2)),
        "Grusk": (9 + 2 * 2 + 6 + 9, 4 * 2),
    }
    assert table(found, "locations_taken")["Grusk"] == ({"arms": 1, "shoulders": 1, "chest": 1, "stomach": 1},)
    assert table(found, "stunned knocked_out") == {
        "Odo": (0, 1),
        "Goblin1": (0, 1),
        **dict.fromkeys(("Goblin2", "Goblin3", "Goblin4", "Grusk"), (1, 1)),
    }


def test_ambush_phases_end_and_recoveries(play):
    found = play("ambush")
    faces, speeds = (2, 4, 1, 2, 3), {"Brannoch": 3, "Wren": 4, "Ysolde": 3, "Odo": 3, "Grusk": 2, "Goblin1": 2}
    pace = table(found, "phases_dealt expected_phases phases_per_turn expected_phases_per_turn")
    for name, speed in speeds.items():
        dealt = sum(speed >= face for face in faces)
        assert pace[name] == approx((dealt, 5 * speed / 6, dealt / faces.count(1), speed))
    phases = table(found, "phases_used phases_stunned phases_out phases_idle")
    assert phases["Wren"] == (5, 0, 0, 0)
    assert phases["Odo"] == (1, 0, 1, 2)  # the held one was used; he woke at the Turn's end and lay still
    assert phases["Grusk"] == (2, 1, 0, 0)
    assert phases["Goblin4"] == (1, 1, 1, 0)
    assert table(found, "end_spent") == {
        "Brannoch": (1 + 3 * 4,),  # a move, and STR 18 three times
        "Wren": (5 * 2 + 2,),  # and a Deadly Blow
        "Ysolde": (4 * 2 + 4 + 2 * 3 + 6,),  # the ward in four Phases, firebloom, two sparks and the healing
        "Odo": (3,),
        "Goblin4": (2,),
        "Grusk": (2 * 5,),
    }
    assert table(found, "recoveries longest_wait")["Wren"] == (1, 3)


def test_ambush_luck(play):
    luck = table(play("ambush"), "expected_hits expected_stun expected_body")
    # Brannoch is at DCV 5 + 2 for the shield, and Ysolde at 4.
    assert luck["Grusk"][0] == approx(chance(3, 7) + chance(3, 4))
    assert luck["Odo"][0] == approx(chance(4, 4))
    # Goblin4's 1d6 spear against Odo, unarmoured and prone at DCV 2. An 18 does the maximum.
    stun_x = dict(zip(range(3, 19), (5, 5, 5, 1, 2, 2, 3, 3, 3, 4, 4, 2, 2, 2, 1, 1), strict=True))
    body_x = dict(zip(range(3, 19), (2, 2, 2, 0.5, 0.5, 0.5, 1, 1, 1, 1, 2, 1, 0.5, 0.5, 0.5, 0.5), strict=True))
    stun = body = 0
    for roll, face, place in product(range(8, 19), range(1, 7), TOTALS):
        share, pips = TOTALS[roll] * TOTALS[place] / (216 * 6 * 216), 6 if roll == 18 else face
        stun += share * pips * stun_x[place]
        body += share * int(pips * body_x[place])
    assert luck["Goblin4"] == approx((chance(4, 2), stun, body))


def test_ambush_turning_points(play):
    raiders, party = 4 * 15 + 40, 30 + 22 + 21 + 23
    points = play("ambush")["turning_points"]
    assert [(point["shifts"][0]["side"], point["swing"]) for point in points] == [
        ("raiders", approx(3 * 12 / raiders)),  # the firebloom
        ("raiders", approx(27 / raiders)),  # the Deadly Blow
        ("party", approx(23 / party)),  # all that Odo had
        ("party", approx(15 / party)),
        ("raiders", approx(15 / raiders)),
    ]


def test_duel(play):
    found = play("duel")
    assert table(found, "attacks hits blocked stun_dealt body_dealt") == {
        # Chest: 5 against the cuirass and 5 PD. Then bare arms and thighs. The disarm hits, for no damage.
        "Wren": (4, 4, 0, (15 - 9) + 6 * 2 + 5 * 2, (5 - 4) + 6 // 2 + 5),
        "Captain Sarre": (3, 1, 1, 11 - (2 + 1 + 3), 0),
    }
    assert table(found, "expected_hits") == {
        "Wren": (approx(chance(7, 5) + chance(7 - 5, 5) + chance(7 - 2, 5) + chance(7 - 4, 3)),),
        "Captain Sarre": (approx(chance(6, 6) + 0 + chance(7, 6)),),
    }
    assert table(found, "phases_dealt phases_used phases_aborted recoveries_chosen recoveries_spoiled") == {
        "Wren": (4, 4, 1, 0, 0),
        "Captain Sarre": (4, 4, 0, 1, 1),
    }
    assert table(found, "longest_wait")["Wren"] == (len((12, 3, 4, 6, 8, 9, 12)),)
    assert found["phase_die"]["segments"] == 0


def test_firefight(play):
    found = play("firefight")
    assert table(found, "attacks hits shots_landed stun_dealt body_dealt") == {
        # Piercing halves the vest's 4, and the 6 with PD.
        "Kestrel": (2, 2, 2, (10 * 3 - 3) + (7 * 4 - 3), (10 - 2) + (7 - 2)),
        "Tull": (1, 1, 2, 2 * 2 + (7 * 3 - 6), 2 // 2 + (7 - 4)),
        "Boarder1": (1, 1, 3, (7 * 5 - 11) + (4 * 3 - 11) + (6 * 2 - 11), 0),
        "Boarder3": (1, 0, 0, 0, 0),
    }
    # Two Phases of aim add 2, and take 2 off the called shot's -3.
    assert table(found, "expected_hits")["Kestrel"] == (approx(chance(6 + 2 - 1 - 2, 4) + chance(6, 4)),)
    assert found["phase_die"] == {
        "segments": 7,
        "turns": 1,
        "open_segments": 2,
        "expected_open": approx(7 * 2 / 6),
        "longest_turn": 5,
        "faces": {"1": 1, "2": 1, "3": 1, "4": 2, "5": 1, "6": 1},
    }


def test_trek(play):
    found = play("trek")
    assert table(found, "attacks stun_taken body_taken knocked_out") == {"Odo": (0, 28, 9, 1)}
    assert [(hurt["by"], hurt["to"]) for hurt in found["hurts"]] == [(None, "Odo")]
    assert found["turning_points"] == []


@pytest.mark.parametrize("sample", ["duel", "firefight"])
def test_the_dice_are_those_typed_in_the_file(play, sample):
    lines = (SAMPLES / f"{sample}.hero").read_text(encoding="utf-8").splitlines()
    typed = re.findall(r"--(?:roll|location) (\d),(\d),(\d)", "\n".join(x for x in lines if not x.startswith("!")))
    totals = Counter(str(sum(map(int, faces))) for faces in typed)
    check, generated, *_ = play(sample)["dice"]
    assert {total: seen for total, seen in check["observed"].items() if seen} == totals
    assert check["expected"] == approx({str(total): len(typed) * ways / 216 for total, ways in TOTALS.items()})
    assert (check["verdict"], check["p_value"], generated["rolls"]) == ("too-few", None, 0)
