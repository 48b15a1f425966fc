"""`simulate`, and the chance of winning through a past fight."""

from itertools import pairwise
from pathlib import Path

import pytest

from projections.simulation import running

CAST = """
add Ann STR=18 DEX=15 SPD=3 STUN=30
add Bob STR=15 DEX=12 SPD=3
add Goblin STR=15 DEX=11 SPD=2 STUN=12 --side raiders --shelve
"""
EVEN = """
add Ann SPD=3 DEX=12 STUN=12 CON=40 REC=0
add Orc SPD=3 DEX=12 STUN=12 CON=40 REC=0 --side foes
weapon Ann,Orc ray 3d6 --no-defence --no-str
fight start
"""


@pytest.fixture
def table(hero, monkeypatch):
    monkeypatch.setattr(running, "_SECONDS_ALONE", 1_000)
    hero.prepare_script(CAST)
    return hero


def cast(found):
    return [each["name"] for each in found["characters"]]


def test_it_gives_the_chances_and_writes_nothing(table):
    receipt = table.ok("receipt")
    found = table.json("simulate gob:3 --trials 30 --seed 4")
    assert (found["trials"], cast(found)) == (30, ["Ann", "Bob", "Goblin1", "Goblin2", "Goblin3"])
    assert found["draws"] + sum(side["wins"] for side in found["sides"]) == pytest.approx(1)
    assert all(0 <= each["dead"] <= min(each["ko"], each["dying"]) <= 1 for each in found["characters"])
    assert found == table.json("--seed 4 simulate gob:3 --trials 30") != table.json("simulate gob:3 --trials 30")
    page = table.ok("simulate gob:3 --trials 30 --seed 4")
    assert page.startswith(f"In 30 trials, the party won {found['sides'][0]['wins']:.0%} of the fights")
    assert "There is no map" in page
    assert max(map(len, page.splitlines())) <= 80
    assert table.ok("receipt") == receipt


def test_an_open_fight_carries_on_and_as_of_goes_back(table):
    table.script("spawn Goblin:2 --label met\nfight start --who Ann,Goblin1\nadjust Ann --body -11")
    now = table.json("simulate --trials 5")
    assert (cast(now), now["characters"][0]["dying"]) == (["Ann", "Goblin1"], 1)
    assert cast(table.json("simulate --trials 1 --as-of met")) == ["Ann", "Bob", "Goblin1", "Goblin2"]
    assert cast(table.json("simulate Goblin --trials 1 --who Bob")) == ["Bob", "Goblin3"]
    assert cast(table.json("simulate --trials 1 --who Bob --who raiders")) == ["Bob", "Goblin1", "Goblin2"]
    table.script("join Goblin2\nadjust Goblin1 --body -30")
    assert cast(table.json("simulate --trials 1")) == ["Ann", "Goblin2"]


def test_tactics_are_for_one_side_or_all(table):
    found = table.json("simulate Goblin --trials 1 --tactics party=sensible --tactics plain")
    assert [side["tactics"] for side in found["sides"]] == ["sensible", "plain"]


def test_vary_gives_a_row_for_each_number(table):
    line = "--trials 20 --seed 1 --tactics plain"
    rows = table.json(f"simulate --vary gob:0-5 {line}")["rows"]
    assert [(row["name"], row["count"], len(row["characters"])) for row in rows] == [
        ("Goblin", count, 2 + count) for count in range(6)
    ]
    assert rows[1]["sides"][0]["wins"] > rows[5]["sides"][0]["wins"]
    assert rows[2]["sides"] == table.json(f"simulate Goblin:2 {line}")["sides"]
    page = table.ok(f"simulate --vary gob:1-2 --rule stunning=off {line}")
    assert page.startswith("The closest fight is with Goblin:2")
    assert max(map(len, page.splitlines())) <= 80


def test_a_rule_is_shown_beside_todays(table):
    line = "simulate Goblin:2 --trials 20 --seed 1"
    both = table.json(f"{line} --rule turn-order=chart")
    assert both["characters"] == table.json(line)["characters"]
    assert "under today's rules" in " ".join(table.ok(f"{line} --rule turn-order=chart").split())
    table.ok("rules turn-order=chart")
    assert both["changed"]["characters"] == table.json(line)["characters"] != both["characters"]


def test_show_tells_the_first_trial(table):
    line = "simulate Goblin:2 --seed 3"
    (winner,) = (side["side"] for side in table.json(f"{line} --trials 1")["sides"] if side["wins"])
    told = table.ok(f"{line} --show")
    assert ("── Turn 1" in told, "attacks" in told, f"It is won by the {winner}." in told) == (True, True, True)
    assert table.json(f"{line} --show")[0]["kind"] == "phase"


@pytest.mark.parametrize(
    ("before", "line", "said"),
    [
        ("", "", "Everyone is on the side 'party'"),
        ("spawn Goblin\nadjust Goblin1 --stun -20", "", "has won already"),
        ("armour Ann,Bob,Goblin shell 99", "Goblin", "Nobody can hurt anybody"),
        ("", "Goblin --trials 0", "--trials cannot be 0"),
        ("", "Goblin --trials 1000000", "to 100,000"),
        ("", "Goblin:150", "at most 100"),
        ("", "Goblin:90 --trials 100000", "--trials 21739 or fewer"),
        ("", "Ogre", "no monster"),
        ("", "Ann", "not in the bestiary"),
        ("", "Goblin --tactics elves=plain", "no side called"),
        ("", "Goblin --tactics clever", "plain, sensible"),
        ("", "--vary Goblin:1-5000", "cannot be 5000"),
        ("adjust Bob --body -30", "Goblin --who Bob", "Bob is dead"),
    ],
)
def test_refusals(table, before, line, said):
    if before:
        table.script(before)
    assert said in table.refused(f"simulate {line}")


@pytest.mark.parametrize("line", ["--vary Goblin", "--vary Goblin:1-2 --show", "Goblin --tactics plain --tactics sens"])
def test_malformed_lines(table, line):
    assert "Hint:" in table.refused(f"simulate {line}", status=2)


class TestChancesThroughAFight:
    def test_the_blow_that_decided_it_is_named(self, table):
        table.script(
            f"remove Ann Bob\n{EVEN}adjust Ann --stun -1\nadjust Orc --stun -11 --label blow\nadjust Orc --stun -5"
        )
        blow = table.json("explain blow")["entry"]
        (found,) = table.json("stats --fight 1 --chances --trials 25 --seed 1")["chances"]
        assert (found["side"], found["turning_points"][0]["entry"]) == ("party", blow)
        assert 0.3 < found["points"][0]["chance"] < 0.75
        assert found["points"][-1]["chance"] == 1
        page = table.ok("stats --fight 1 --chances --trials 2 --seed 1")
        assert "(A) " in table.ok("stats --fight 1 --chances --trials 25 --seed 1")
        assert ("100% |" in page, "░" in page, "█" in page) == (True, True, True)

    def test_the_line_steps_by_just_what_is_listed(self, table):
        table.script(f"remove Ann Bob\n{EVEN}phase 1\nadjust Orc --stun -11\nadjust Ann --stun -30")
        (found,) = table.json("stats --fight 1 --chances --trials 60 --seed 1")["chances"]
        steps = {now["entry"]: (was["chance"], now["chance"]) for was, now in pairwise(found["points"])}
        listed = {
            each["entry"]: (each["before"]["chance"], each["after"]["chance"]) for each in found["turning_points"]
        }
        assert len(listed) == 2
        assert listed.items() <= steps.items()

    def test_noise_is_no_turning_point(self, table):
        table.script(f"remove Ann Bob\n{EVEN}" + "mark Ann cursed\nunmark Ann cursed\n" * 5)
        (found,) = table.json("stats --fight 1 --chances --trials 12 --seed 1")["chances"]
        chances = [point["chance"] for point in found["points"]]
        assert max(chances) - min(chances) > 0.25
        assert found["turning_points"] == []

    def test_only_the_gms_report_has_it(self, table):
        table.script(f"remove Ann Bob\n{EVEN}adjust Orc --stun -12\nfight end")
        table.ok("report --chances --trials 20 -o gm.html")
        assert "→ 100%" in Path("gm.html").read_text(encoding="utf-8")
        assert "leaves out the chances" in table("report --chances --players -o group.html").err
        assert "chance of winning</h3>" not in Path("group.html").read_text(encoding="utf-8")

    def test_it_needs_a_fight_with_two_sides(self, table):
        assert "no fight" in table.refused("stats --chances")
        assert "go with --chances" in table.refused("stats --trials 5", status=2)
        table.ok("fight start")
        assert "never two sides" in table.ok("stats --fight 1 --chances")


def test_the_estimate_shows_at_a_terminal_as_it_goes_and_is_then_erased(hero, monkeypatch):
    shown = []
    hero.script("add Ann STR=20\nadd Orc --side foes")
    monkeypatch.setattr("cli.terminal._SECONDS_PER_UPDATE", 0)
    monkeypatch.setattr("cli.terminal._overwrite", shown.append)
    hero.ok("simulate --trials 5")
    assert shown == []
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    hero.ok("simulate --trials 5 --seed 1")
    assert [line[:32] for line in shown] == [*(f"{n} of 5 fights. Won by the party:" for n in range(1, 6)), ""]
