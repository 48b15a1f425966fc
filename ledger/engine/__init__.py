"""The game, played: what a command comes to, and who is to act. It needs no store or terminal."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger.engine import cautions, effects, ties
from ledger.engine.command import Command, play
from ledger.engine.cup import Cup, Unrolled
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model.events import Event
from ledger.model.state import Id, State
from ledger.rules.phases import holding, to_act

__all__ = ["Cup", "Decision", "decide", "holding", "is_legal", "to_act"]


class Decision(NamedTuple):
    state: State
    events: list[Event]
    excuses: list[str]  # refusals that were overridden only because the command had been played already
    unrolled: list[str]  # rolls that nobody made, so that whatever needed them was left out


def decide(
    state: State,
    command: Command,
    cup: Cup,
    number: int = 0,
    *,
    force: bool = False,
    played: bool = False,
    ids: Iterable[Id] = (),
) -> Decision:
    """What a bound command comes to, or `Refused`. The state given is left as it is.

    `number` is the entry's, from which any new characters get their ids, unless `ids` has others for them. With
    `played`, the command is being decided again, and an actor who could not have acted does so anyway.
    """
    cup.vet_repeats(command.repeating)
    scene = Scene(state, cup, number, effects.end_unsupported, force=force, played=played, ids=ids)
    try:
        play(scene, command)
    except Unrolled as missing:
        return Decision(state, [], [], [str(missing)])
    if scene.crumbling:
        ties.take_off(scene, [who for who in scene.crumbling if who in scene.state.characters])
    cautions.warn_of_unused_dice(scene)
    return Decision(scene.state, scene.events, scene.excuses, scene.unrolled)


def is_legal(state: State, command: Command) -> bool:
    """Whether a bound command would be allowed, without --force. No die is rolled."""
    try:
        decide(state, command, Cup())
    except Refused:
        return False
    return True
