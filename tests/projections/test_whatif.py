import pytest

from ledger import Campaign, Marks, Refused
from ledger.commands.from_python import build
from ledger.engine.cup import Cup
from ledger.engine.typed_dice import read_dice
from ledger.story import corrections
from projections.whatif import whatif


def attack(campaign, label, actor="Ann", target="Orc", roll=12, **rolls):
    campaign.enter("attack", {"attack": roll} | rolls, Marks(label), actor=actor, targets=[target])


@pytest.fixture
def campaign():
    """Two fights, between which the rules are set again."""
    campaign = Campaign.in_memory()
    campaign.enter("add", name="Ann", values={"STR": 15, "STUN": 30})
    campaign.enter("add", marks=Marks("orc"), name="Orc", values={"STUN": 30, "REC": 8, "CON": 12})
    campaign.enter("fight", step="start")
    campaign.enter("phase", {"phase": 2})
    attack(campaign, "head", damage="2,3,3", location=4)
    attack(campaign, "miss", "Orc", "Ann", roll=5)
    campaign.enter("fight", step="end")
    campaign.enter("rules", preset="house")
    campaign.enter("fight", step="start")
    campaign.enter("phase", {"phase": 2})
    attack(campaign, "arm", damage="4,4,4", location=7)
    return campaign


def stun(story_state):
    return {character.name: character.stun for character in story_state.state.characters.values()}


def amending(ref, rolls=None, **fields):
    def revise(target):
        command = build("attack", vars(target.entry.command) | fields)
        return corrections.amend(target, command, Marks(), Cup(read_dice(rolls or {}), target.entry.dice))

    return ref, revise


def doubts(result):
    return [(doubt.entry.label or doubt.entry.kind, doubt.flag.kind) for doubt in result.doubts]


def test_with_no_change_the_stories_never_part(campaign):
    result = whatif(campaign)
    assert result.actual == result.whatif == campaign.position.story_state
    assert (result.parting, result.changed, result.doubts) == (None, [], [])


@pytest.mark.parametrize("ref", ["head", "miss", "arm", 4, 5, 8, "orc"])
def test_without_an_entry_is_what_retracting_it_would_give_but_nothing_is_written(campaign, ref):
    entries, actual = campaign.journal.tip, campaign.position.story_state
    result = whatif(campaign, without=[ref, ref])
    assert (campaign.journal.tip, result.actual) == (entries, actual)
    campaign.retract(ref, cascade=True)
    assert result.whatif == campaign.position.story_state


def test_a_rule_holds_over_later_rules_entries(campaign):
    result = whatif(campaign, rules={"hit-loc": "OFF"})
    assert (stun(result.actual)["Orc"], stun(result.whatif)["Orc"]) == (30 - 12 - 5, 30 - 6 - 10)
    assert (result.rules, result.parting.actual.label) == ({"hit-locations": "off"}, "head")


@pytest.mark.parametrize(("fight", "actual", "changed"), [(1, 18, 24), (2, 13, 8)])
def test_a_fight_bounds_both_the_rule_and_the_totals(campaign, fight, actual, changed):
    result = whatif(campaign, fight=fight, rules={"hit-locations": "off"})
    assert (stun(result.actual)["Orc"], stun(result.whatif)["Orc"]) == (actual, changed)


def test_a_change_before_the_fight_carries_into_it(campaign):
    assert stun(whatif(campaign, fight=2, without=["head"]).whatif)["Orc"] == 25


def test_a_rule_that_changes_no_number_parts_nothing(campaign):
    assert whatif(campaign, rules={"dcv-display": "plus-ten"}).parting is None


def test_an_amended_miss_that_hits_lacks_dice_and_none_are_made_up(campaign):
    result = whatif(campaign, amend=[amending("miss", {"attack": 15})])
    assert (doubts(result), stun(result.whatif)) == ([("miss", "needs-dice")], stun(result.actual))
    assert result.parting.actual.label == "miss"


def test_someone_stunned_still_acts_and_is_doubted(campaign):
    result = whatif(campaign, amend=[amending("head", {"damage": "3,3,3"})])
    assert set(doubts(result)) == {("miss", "forced")}
    assert result.whatif.flags == (campaign.find("miss").number,)


def test_an_amendment_that_only_another_change_forbids_is_doubted_not_refused(campaign):
    result = whatif(campaign, amend=[amending("miss", ocv=1), amending("head", {"damage": "3,3,3"})])
    assert set(doubts(result)) == {("miss", "forced")}


def test_amendments_to_one_entry_add_up(campaign):
    result = whatif(campaign, amend=[amending("arm", {"damage": "6,4,4"}), amending("arm", {"location": 10})])
    assert stun(result.whatif)["Orc"] == 18 - 12


def test_entries_that_name_someone_left_out_are_doubted_even_if_amended(campaign):
    result = whatif(campaign, without=["orc"], amend=[amending("arm", ocv=1)])
    assert doubts(result) == [("head", "missing"), ("miss", "missing"), ("arm", "missing")]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"fight": 3}, "There is no fight 3"),
        ({"fight": 1, "without": ["arm"]}, "Entry 12 comes after fight 1"),
        ({"without": [1]}, "Entry 1 starts the campaign"),
        ({"without": ["arm"], "amend": [amending("arm")]}, "both left out and amended"),
        ({"amend": [amending("arm", {"attack": 19})]}, "Entry 12 cannot be amended so. The attack roll is 3d6"),
        ({"rules": {"piercing": "maybe"}}, "piercing cannot be 'maybe'"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(campaign, options, cause):
    with pytest.raises(Refused, match=cause):
        whatif(campaign, **options)


def test_a_retracted_entry_is_in_neither_story(campaign):
    campaign.retract("head")
    assert stun(whatif(campaign, rules={"hit-locations": "off"}).whatif)["Orc"] == 20
    with pytest.raises(Refused, match="is retracted"):
        whatif(campaign, without=["head"])


def test_knockback_turned_on_wants_its_dice_and_takes_them_from_an_amendment(hero):
    hero.script("add Ash STR=30\nadd Gob STUN=60 CON=40\nattack Ash Gob --hit --stun 21 --body 6 --location 10")
    assert [doubt["kind"] for doubt in hero.json("whatif --rule knockback=on")["doubts"]] == ["needs-dice"]
    found = hero.json("whatif --rule knockback=on --amend", "4 --knockback 5")
    assert [found[story]["characters"][1]["conditions"] for story in ("actual", "whatif")] == [[], ["prone"]]


def test_aim_without_its_help_on_a_called_shot_misses(hero):
    aimed = "fight start\nphase 2\naim Ash Gob\nphase 2\nattack Ash Gob --called chest --roll 11 --damage 5,5"
    hero.script("add Ash\nadd Gob\n" + aimed)
    found = hero.json("whatif --rule aim-called=off")
    assert [found[story]["characters"][1]["stun"] for story in ("actual", "whatif")] == [12, 20]


def test_a_blow_without_the_aid_before_it_is_weaker_and_the_effect_is_seen_to_differ(hero):
    hero.script("add Ash\nadd Gob\npower Gob skin 8 --aid PD\nuse Gob skin Gob\nhurt Gob 9 --general")
    found = hero.json("whatif --without 5")
    assert [found[story]["characters"][1]["stun"] for story in ("actual", "whatif")] == [17, 13]
    assert "under skin" in hero.ok("whatif --without 5").partition("As things stand")[2]
