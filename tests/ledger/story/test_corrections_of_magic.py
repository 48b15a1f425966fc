"""A correction before an Aid, a Drain or a spawn comes out as if the story had been entered that way."""

from tests.games import Game, anonymous

OPENING = [
    "add Mage END=90",
    "add Ann STUN=30 CON=30",
    "power Mage vigour 2d6 --aid STUN",
    "power Mage sap 3d6 --drain STUN",
]
LATER = [
    "use Mage vigour Ann --roll 9",
    "hurt Ann --stun 14 --location chest",
    "attack Mage Ann --with sap --hit --damage 16",
    "fight start",
    "phase 1",
    "phase 2",
]


def test_a_correction_before_an_aid_and_a_drain(tmp_path):
    for forgotten in ("set Ann PowD=4", "use Mage vigour Ann --roll 7", "adjust Ann --stun -20", "trait Ann no-stun"):
        corrected = Game(tmp_path, opening=[*OPENING, *LATER, f"insert 5 {forgotten}"]).campaign
        straight = Game(tmp_path, opening=[*OPENING, forgotten, *LATER]).campaign
        assert anonymous(corrected.state) == anonymous(straight.state)
        assert corrected.state != corrected.undo().after


def test_mending_a_monster_mends_those_spawned_from_it(tmp_path):
    lines = ["add Orc --shelve", "spawn Orc:2", "hurt Orc2 --stun 9 --location chest", "insert 2 armour Orc hide 3"]
    assert Game(tmp_path, opening=lines).campaign.character("Orc2").stun == 16


def test_the_dice_of_a_turns_end_and_of_knockback_stay_with_their_owners(tmp_path):
    game = Game(
        tmp_path,
        opening=[
            "add Orc STUN=90 BODY=30 CON=90 PD=0 --count 3",
            "rules knockback=on free-recovery=off",
            "effect Orc1 fire --hurts 2d6 --label first",
            "effect Orc2 fire --hurts 2d6",
            "fight start",
            "phase 1",
            "phase 2 --damage 6,6 --damage 1,2",
            "weapon Orc3 blast 4d6 --ranged --area --label blast",
            "attack Orc3 Orc1 Orc2 --hit --damage 2,2,2,2 --knockback 1,1 --knockback 6,6",
        ],
    )
    original = game.campaign.state
    assert game.attempt("retract first")
    assert game.attempt("insert blast set Orc1 KBR=10")
    assert (game.campaign.character("Orc2").stun, game.campaign.character("Orc2").conditions) == (79, ())
    game.campaign.undo()
    assert game.attempt("reinstate first")
    assert game.campaign.state == original


def test_amending_a_change_replaces_it(tmp_path):
    lines = ["add Ann", "set Ann STR+=5 DEX=12", "amend 3 STR=12", "amend 3 STR-=1"]
    sheet = Game(tmp_path, opening=lines).campaign.character("Ann").sheet
    assert (sheet.STR, sheet.DEX) == (9, 12)
