"""No correction moves a die from one person to another."""

import random

import pytest

from ledger.model import events as ev
from tests.games import Game

OPENING = [
    "add Ann STR=15 DEX=60 END=200",
    *(f"add {name} --side foes STUN=500 BODY=40 --label {name}" for name in "WXYZ"),
]
PLACES = ["head", "chest", "arms", "legs", "vitals", "stomach", "thighs", "feet"]


def blows_of(game):
    """For each target, the dice of each blow that hit them, in order."""
    sweep, found = game.campaign.find("sweep"), {}
    for event in sweep.events:
        if isinstance(event, ev.Attacked):
            attack = event
        elif isinstance(event, ev.Struck):
            dice = (
                attack.roll,
                attack.dcv + attack.margin if attack.roll is None else 0,
                event.rolled_stun,
                event.place,
            )
            found.setdefault(sweep.names[event.who], []).append(dice)
    return found


@pytest.mark.parametrize("stored_without_owners", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_each_target_keeps_their_own_dice(tmp_path, monkeypatch, seed, stored_without_owners):
    dice = random.Random(seed)
    targets, each = dice.sample("WXYZ", dice.randint(3, 4)), dice.randint(1, 2)
    declared, line = dice.random() < 0.5, f"attack Ann {' '.join(targets)} --as sweep --blows {each} --label sweep"
    for nth in range(len(targets) * each):
        line += (
            f" --hits-dcv {5 + nth} --stun {4 + nth} --body 3"
            if declared
            else f" --roll {10 + nth} --damage {1 + nth % 6},{2 + nth // 6},3"
        )
        line += f" --location {PLACES[nth]}"
    with monkeypatch.context() as earlier_release:
        if stored_without_owners:
            earlier_release.setattr("ledger.engine.cup.Cup.claim", lambda *_: None)
        game = Game(tmp_path, opening=[*OPENING, "note before --label before", line])
    rolled = blows_of(game)
    assert {name: len(blows) for name, blows in rolled.items()} == dict.fromkeys(targets, each)

    for _ in range(6):
        who, some = dice.choice(targets), dice.sample(targets, 2)
        game.attempt(
            dice.choice(
                [
                    f"retract {who}",
                    "reinstate last",
                    f"insert before adjust {who} --body -200",
                    f"insert before adjust {who} --body -79",  # the first blow at them may then kill
                    f"insert before remove {who}",
                    f"amend sweep --target {some[0]} --target {some[1]}",
                    f"amend sweep attack Ann {who} --leave-unrolled",
                    "undo"
                    if game.campaign.tip > len(OPENING) + 3 and game.campaign.position.head > len(OPENING) + 3
                    else "",
                ]
            )
            or "note nothing"
        )
        for name, blows in blows_of(game).items():
            assert blows == rolled[name][: len(blows)]


SWEEP = (
    "attack Ann X Y Z --as sweep --roll 12 --roll 13 --roll 14 --damage 6,6,6 --damage 1,1,1 --damage 3,3,3 "
    "--location head --location chest --location stomach --label sweep"
)


def stun_lost(game):
    return [500 - game.campaign.character(name).stun for name in "XYZ"]


@pytest.mark.parametrize(
    ("lines", "lost"),
    [
        (["--target X --target Y", "--target X --target Z", "--target X --target Y --target Z"], [32, 1, 10]),
        (["attack Ann Y", "--target X", "attack Ann X Y Z --as sweep"], [32, 1, 10]),
        (["hurt Z 3d6"], [0, 0, 10]),
        (["hurt Z 3d6", "attack Ann Z X --as sweep"], [32, 0, 10]),
    ],
)
def test_dice_come_back_to_their_owners_through_any_amendments(tmp_path, lines, lost):
    game = Game(tmp_path, opening=[*OPENING, SWEEP, *(f"amend sweep {line} --leave-unrolled" for line in lines)])
    assert (stun_lost(game), game.campaign.find("sweep").flags) == (lost, ())


def test_dice_that_an_earlier_release_shifted_go_back_when_the_target_does(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("ledger.engine.cup.Cup.claim", lambda *_: None)
        earlier_release.setattr("ledger.engine.cup.Cup.address", lambda *_: None)
        game = Game(tmp_path, opening=[*OPENING, SWEEP, "retract X"])
    assert game.campaign.character("Y").stun == 500 - 32
    game.attempt("reinstate X")
    assert stun_lost(game) == [32, 1, 10]


def test_a_contest_and_a_knockback_keep_their_dice_too(tmp_path):
    attack = "attack Ann X --roll 12 --damage 6,6,6 --location chest --knockback 1,1 --label hit"
    lines = ["contest X Y --roll 5 --roll 15 --label race", "amend race contest Y Z", "rules knockback=on", attack]
    game = Game(tmp_path, opening=[*OPENING, *lines, "amend hit --target Y --leave-unrolled"])
    race, hit = (
        [(entry.names[each.who], each.total, each.typed) for each in entry.events if isinstance(each, ev.Rolled)]
        for entry in map(game.campaign.find, ("race", "hit"))
    )
    assert (race[0], race[1][2], hit[-1]) == (("Y", 15, True), False, ("Y", 2, True))


def test_a_total_for_one_impact_is_not_taken_for_more_dice_and_comes_back(tmp_path):
    attack = "attack Ann X --with fist --dc 8 --hit --stun 42 --body 12 --location chest --knockback 4"
    game = Game(tmp_path, opening=[*OPENING, "rules knockback=ground", f"{attack} --impact-damage 14/4 --label hit"])

    def impact():
        rolls = (each for each in game.campaign.find("hit").events if isinstance(each, ev.Rolled))
        return next((each.dice, each.typed) for each in rolls if each.purpose == "impact")

    assert game.attempt("amend hit --impact 12")
    assert impact() == ("8d6", False)
    assert game.attempt("amend hit --impact ground")
    assert impact() == ("4d6", True)
