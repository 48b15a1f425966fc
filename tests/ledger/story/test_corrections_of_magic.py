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
