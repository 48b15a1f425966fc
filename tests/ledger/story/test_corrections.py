"""Each row of the design's table of what happens to a later entry, and the refusals."""

import pytest

from ledger.engine.scene import Scene
from ledger.rules import damage

OPENING = """
add Ann OCV=5 DCV=3 PD=0 STUN=30 END=20 CON=30 BODY=20 --label ann
add Bob OCV=5 DCV=3 PD=0 STUN=30 END=20 CON=30 BODY=20 --label bob
note The door opens --label door
"""


@pytest.fixture
def table(hero):
    hero.prepare_script(OPENING)
    return hero


def flags(hero):
    return {entry["entry"]: [flag["kind"] for flag in entry["flags"]] for entry in hero.json("flags")}


def test_an_entry_that_would_be_refused_has_no_effect_until_its_cause_goes(table):
    table.ok("rest --days 2")
    inserted = table.json("insert door adjust Bob --body -21")["entry"]
    assert flags(table) == {5: ["no-effect"]}
    assert table.json("status")["campaign"]["hours"] == 0
    assert "Flagged: #5" in table.ok("status")
    table.ok(f"retract {inserted}")
    assert flags(table) == {}
    assert table.json("status")["campaign"]["hours"] == 48


def test_a_miss_that_now_hits_pays_its_end_and_rolls_nothing(table):
    table.ok("attack Ann Bob --roll 7")
    table.ok("insert door levels Ann --ocv 1")
    (entry,) = table.json("flags")
    assert [event["purpose"] for event in entry["events"] if event["kind"] == "roll"] == ["attack"]
    assert (table.character("Bob")["stun"], table.character("Ann")["end"]) == (30, 18)


def test_dice_that_were_not_needed_are_kept_through_restatement(table):
    table.ok("attack Ann Bob --roll 7 --damage 6,5 --location 10")
    for ocv, stun in ((1, 19), (0, 30), (2, 19)):
        table.ok(f"amend door levels Ann --ocv {ocv}")
        assert (table.character("Bob")["stun"], flags(table)) == (stun, {})


def test_a_die_that_no_longer_fits_is_missing_and_comes_back(table):
    table.ok("attack Ann Bob --roll 12 --damage 6,5 --location 10")
    table.ok("amend ann STR=15")
    assert flags(table) == {5: ["needs-dice"]}
    table.ok("amend ann STR=10")
    assert (table.character("Bob")["stun"], flags(table)) == (19, {})


def test_implied_force_is_never_written_into_the_command_and_acceptance_lapses(table):
    table.ok("attack Bob Ann --roll 12 --damage 3,3 --location 10")
    table.ok("insert door mark Bob asleep")
    assert flags(table) == {5: ["forced"]}
    assert not table.json("explain 5")["force"]
    table.ok("accept 5")
    assert flags(table) == {}
    table.ok("insert door armour Ann mail 1")
    assert flags(table) == {5: ["forced"]}
    assert "asleep" in table.refused("amend 5 --roll 13")


def test_inserts_go_directly_after_their_ref_and_retracted_entries_keep_their_place(table):
    table.script("note Last\ninsert door note Second\ninsert door note First\ninsert 6 note Third\nretract 6")
    table.ok("insert 6 note Between")
    assert [entry["entry"] for entry in table.json("log")] == [1, 2, 3, 4, 7, 10, 8, 5]
    assert [entry["entry"] for entry in table.json("replay --from 7 --to 8")] == [7, 10, 8]


def test_what_was_cascaded_does_not_return(table):
    table.script("weapon Ann axe 1d6 --killing --label axe\nattack Ann Bob --with axe --roll 4")
    assert "#6 attack: Ann has no axe." in table.refused("retract axe")
    assert table.json("retract axe --cascade")["result"]["cascaded"] == [6]
    assert "cannot come back" in table.refused("reinstate 6")
    table.ok("reinstate axe")
    assert table.character("Ann")["end"] == 20
    table.ok("reinstate 6")
    assert table.character("Ann")["end"] == 18


def test_amend_changes_who_and_keeps_the_label_the_secrecy_and_the_dice(table):
    table.ok("attack Ann Bob --roll 12 --damage 6,5 --location 10 --surprise --secret --label punch")
    table.ok("amend --reason Mixed-up punch --actor Bob --target Ann --unset surprise")
    entry = table.json("explain punch")
    assert entry["command"] == "attack Bob Ann --roll 12 --damage 6,5 --location 10"
    assert (entry["entry"], entry["secret"], table.character("Ann")["stun"]) == (5, True, 19)
    assert entry["earlier"][0]["command"].startswith("attack Ann Bob")
    table.ok("amend punch hurt Bob 2d6")
    assert table.json("explain punch")["secret"]
    assert [each["stun"] for each in table.json("status")["characters"]] == [30, 19]


def test_a_character_keeps_their_identity_when_renamed_at_the_source(table):
    table.ok("adjust Bob --stun -4")
    table.ok("amend bob add Rob STUN=50")
    assert table.character("Rob")["stun"] == 46
    assert table.json("log")[-1]["command"] == "adjust Rob --stun -4"


def test_a_redo_cannot_be_corrected(table):
    table.script("note Rain\nundo\nredo")
    assert "is a redo" in table.refused(f"retract {table.json('receipt')['entries']}")


def test_a_correction_stops_once_the_states_agree(table):
    table.script("adjust Ann --stun -3\nrest\n" + "adjust Ann --stun -1\n" * 5)
    assert table.json("retract 5")["result"]["restated"] == [6]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("retract 1", "starts the campaign"),
        ("amend 1 --title New", "starts the campaign"),
        ("retract 5", "was undone"),
        ("retract 6", "is an undo"),
        ("amend 7 --roll 3", "Name entry 4 itself"),
        ("retract 4", "`reinstate 4`"),
        ("amend 4 note New", "`reinstate 4`"),
        ("reinstate 3", "not retracted"),
        ("accept 3", "no open flag"),
        ("retract 99", "the last is 7"),
        ("retract dor", "Did you mean door?"),
        ("undo 3", "`retract 3`"),
        ("insert 2 hurt Bob 1d6", "no character called 'Bob'"),
        ("insert 2 init", "starts only once"),
    ],
)
def test_refusals(table, line, said):
    table.script("note Gone\nundo\nretract door")
    assert said in table.refused(line)
    assert table.json("status")["campaign"]["entries"] == 7


class TestWhenARuleChanges:
    @pytest.fixture
    def changed(self, table, monkeypatch):
        """Both were hurt under the old rule. Then a release makes every hit do 1 more STUN."""
        table.script("hurt Ann 2d6 --damage 3,3 --location 10\nhurt Bob 2d6 --damage 3,3 --location 10")
        self.before = table.ok("replay"), table.ok("explain 5")
        take = damage.take

        def harder(*args, **kwargs):
            taken = take(*args, **kwargs)
            taken.amounts[damage.STUN] += 1
            return taken

        monkeypatch.setattr(damage, "take", harder)
        return table

    def test_old_fights_replay_as_before_even_after_a_rebuild(self, changed):
        changed.ok("rebuild")
        assert (changed.ok("replay"), changed.ok("explain 5")) == self.before
        assert changed.json("verify")["rules_changed"] == [5, 6]
        assert changed.json("hurt Ann 2d6 --damage 3,3 --location 10")["result"]["targets"][0]["stun"] == 7

    def test_only_an_entry_that_a_correction_reaches_follows_the_new_rule(self, changed):
        changed.ok("insert door armour Bob mail 2")
        assert [each["stun"] for each in changed.json("status")["characters"]] == [24, 25]
        assert flags(changed) == {6: ["rules-changed"]}
        changed.ok("insert door adjust Bob --stun -1")
        assert flags(changed) == {6: ["rules-changed"]}

    def test_a_rest_keeps_what_an_old_rule_gave_unless_the_correction_reaches_that(self, table, monkeypatch):
        with monkeypatch.context() as old_rule:  # any rest filled a reserve
            old_rule.setattr("ledger.engine.passing_time._still_drawn", lambda *_: ())
            table.script("""
                reserve Ann mana 20 0
                weapon Ann wand 1d6 --end 5 --from mana
                attack Ann Bob --miss --label zap
                adjust Bob --stun -4 --label bob
                rest 8h --label night
            """)
        night = table.json("verify")["rules_changed"]
        for line in ("amend bob --stun -6", "retract bob", "retract zap"):
            table.ok(line)
            assert (table.character("Ann")["reserves"], table.character("Bob")["stun"]) == ({"mana": 20}, 30)
            assert flags(table) == {}
            table.ok("undo")
        table.ok("insert zap attack Ann Bob --miss")
        assert (table.character("Ann")["reserves"], list(flags(table))) == ({"mana": 10}, night)

    def test_a_stored_outcome_is_kept_only_while_the_values_that_it_assigns_are_untouched(self, table, monkeypatch):
        """Today the hit would do nothing, with or without the correction. Its stored STUN must not undo that."""
        table.ok("hurt Ann 2d6 --damage 3,3 --location 10")
        take = damage.take
        monkeypatch.setattr(damage, "take", lambda counted, *more: take(damage.Counted(0, 0, 0), *more))
        table.ok("insert door adjust Ann --end -1")
        assert (table.character("Ann")["stun"], flags(table)) == (24, {})
        table.ok("insert door adjust Ann --stun -1")
        assert (table.character("Ann")["stun"], flags(table)) == (29, {5: ["rules-changed"]})


@pytest.mark.parametrize(
    ("anew", "stun"),
    [
        ("add Goblin2-3", {"Goblin2": 18, "Goblin3": 17}),
        ("add Goblin0-3", {"Goblin0": 20, "Goblin1": 20, "Goblin2": 18, "Goblin3": 17}),
        ("add Orc1-3", {"Orc1": 20, "Orc2": 18, "Orc3": 17}),
    ],
)
def test_wounds_stay_with_their_owners_when_an_add_is_amended(hero, anew, stun):
    hero.script("add Goblin1-3\nadjust Goblin2 --stun -2\nadjust Goblin3 --stun -3")
    for line in (f"amend 2 {anew}", "insert 2 note Anything", "amend 2 DEX=11"):
        hero.ok(line)
        assert {each["name"]: each["stun"] for each in hero.json("status")["characters"]} == stun
    assert hero.json("verify")["rules_changed"] == []


def test_the_wounds_of_someone_amended_away_fall_on_nobody_else(hero):
    hero.script("add Goblin1-3\nadjust Goblin1 --stun -2")
    assert "Goblin1 would not be there" in hero.refused("amend 2 add Goblin2-4")


def test_those_who_are_left_keep_the_gear_that_they_shared_with_someone_amended_away(hero):
    hero.script("add Orc --count 3\nweapon Orc1-3 axe 1d6 --killing\narmour Orc1-3 hide 3\nattack Orc2 Orc1 --roll 4")
    assert hero.json("amend 2 --count 2 --cascade")["result"]["cascaded"] == []
    assert [each["name"] for each in hero.json("status")["characters"]] == ["Orc1", "Orc2"]
    for sheet in (hero.json("sheet Orc1"), hero.json("sheet Orc2")):
        assert [item["name"] for item in sheet["weapons"] + sheet["armour"]] == ["axe", "hide"]
    assert hero.json("verify")["rules_changed"] == []


def test_amending_only_the_marks_plays_nothing_again(table):
    table.script("attack Ann Bob --roll 7\ninsert door levels Ann --ocv 1\ninsert door mark Ann asleep")
    (before,) = table.json("flags")
    table.ok("amend 5 --secret --label swing --note Quietly")
    assert table.json("flags") == [before | {"secret": True, "label": "swing", "note": "Quietly"}]
    table.ok("amend swing --unset secret --unset label --unset note")
    assert table.json("flags") == [before]


def test_force_is_kept_by_a_patch_until_it_is_unset(table):
    table.script("mark Ann asleep\nattack Ann Bob --roll 7 --force\namend last --roll 6")
    assert "asleep" in table.refused("amend last --unset force")
    assert "asleep" in table.refused("amend last attack Ann Bob")


def test_other_words_and_new_warnings_are_no_change_of_rules(table, monkeypatch):
    table.script("mark Ann asleep\nattack Ann Bob --roll 7 --force")
    waivable = Scene.waivable

    def reworded(scene, message, *more, **options):
        scene.warn("Something new.")
        waivable(scene, message.upper(), *more, **options)

    monkeypatch.setattr(Scene, "waivable", reworded)
    assert table.json("verify")["rules_changed"] == []
    assert table.json("insert door adjust Bob --stun -1")["result"]["restated"] == []
    assert table.json("insert door adjust Ann --end -1")["result"]["restated"] == [6]
    assert flags(table) == {}
