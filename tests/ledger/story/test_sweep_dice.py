"""No correction moves a die from one target of a Sweep to another."""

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
