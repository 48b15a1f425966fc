"""A line for a group: what it writes, prints and gives as JSON. `tests/sessions/groups.hero` has its rules."""

import pytest

from ledger import Campaign


@pytest.fixture
def bandits(hero):
    hero.prepare_script("""
        add Hero STUN=300 BODY=90 CON=90 --count 5
        add Bandit --side foes --count 12
        weapon foes scimitar 1d6+1 --killing --str-min 10
        fight start
        phase 2
    """)
    return hero


def test_twelve_attacks_fit_on_a_screen(bandits, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for number in range(1, 13):
        bandits.ok(f"spend Bandit{number} --end {number}")
    lines = bandits.ok("--seed 1 attack foes party --ocv 6").splitlines()
    assert sum(-(-len(line) // 80) for line in lines) <= 24
    assert [line.split()[1] for line in lines[:12]] == [f"Bandit{number}" for number in range(1, 13)]
    assert sum("Hero1 " in line for line in lines[12:]) == 1


def test_json_has_every_entry_and_whoever_was_passed_over(bandits):
    bandits.ok("mark Bandit2 asleep")
    written = bandits.json("attack Bandit1-3 Hero1 --miss")
    assert [each["entry"] for each in written["entries"]] == [written["entry"] - 1, written["entry"]]
    assert written["events"] == written["entries"][-1]["events"]
    assert written["passed_over"] == [{"name": "Bandit2", "reason": "Bandit2 is asleep and cannot attack."}]


def test_those_passed_over_for_one_reason_are_named_together(bandits):
    bandits.ok("mark Bandit2-6 asleep")
    assert "Passed over: each of Bandit2-6 is asleep and cannot dodge." in bandits.ok("dodge foes")


def test_one_roll_is_made_for_all_when_none_is_given(bandits):
    entries = bandits.json("hurt foes 8d6 --general")["entries"]
    rolls = [event for entry in entries for event in entry["events"] if event["kind"] == "roll"]
    assert len(rolls) == 12
    assert {(tuple(roll["faces"]), roll["typed"]) for roll in rolls} == {(tuple(rolls[0]["faces"]), False)}


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("attack Bandit1-2 Hero1 --roll 9 --roll 9 --roll 9", "more attack rolls than the 2 in the group"),
        ("attack Bandit1-2 Hero1 --roll 9 --roll 19", "Bandit2: The attack roll is 3d6"),
        ("attack Bandit1-2 Hero1 --with lance", "Nobody in the group can attack"),
        ("check Bandit1 DEX --roll 9 --roll 10", "more than one check roll"),
        ("amend last attack Bandit1-2 Hero1", "must be one character"),
    ],
)
def test_a_bad_line_writes_nothing(bandits, line, error):
    before = bandits.json("status")
    assert error in bandits.refused(line)
    assert bandits.json("status") == before


def test_a_dry_run_writes_nothing_and_an_insert_names_each_member(bandits):
    before = bandits.json("status")
    assert len(bandits.json("attack foes party --dry-run")["entries"]) == 12
    assert bandits.json("status") == before
    told = bandits.ok("insert 4 adjust Bandit1-3 --stun -1")
    assert [f"Bandit{number}: adjusted" in told for number in (1, 2, 3, 4)] == [True, True, True, False]


def test_from_python():
    campaign = Campaign.in_memory()
    campaign.enter("add", name="Ann")
    campaign.enter("add", name="Orc", side="foes", shelve=True)
    campaign.enter("spawn", actors=["Orc"], counts=[3])
    rolls = {"hits-dcv": [3, 2, 4], "stun": [5, "auto", 6], "location": ["chest"] * 3}
    written = campaign.enter("attack", actor="foes", targets=["Ann"], rolls=rolls)
    assert [entry.number for entry in written.entries] == [5, 6, 7]
    assert campaign.character("Ann").stun == 13
    assert campaign.undo().after == written.before
