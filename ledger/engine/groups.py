"""A line that names a group: the command and the dice of each member, and who is passed over."""

from collections.abc import Callable
from typing import NamedTuple

from ledger import limits, names
from ledger.engine import is_legal
from ledger.engine.command import Command
from ledger.engine.cup import Cup
from ledger.engine.finding import Finder
from ledger.errors import BadRoll, Refused
from ledger.model.state import Id, State
from ledger.model.vocabulary import Purpose


class PassedOver(NamedTuple):
    name: str
    reason: str


def members(command: Command, state: State, *, force: bool = False) -> tuple[Id, ...]:
    """Those in the group that a command names, as typed. It is empty if the command makes only one entry.

    `stand` takes several names in one entry if none of them need be passed over: released scripts count on that.
    """
    if not command.group:
        return ()
    typed, finder = getattr(command, command.group), Finder(state)
    words = (typed,) if isinstance(typed, str) else typed
    found = finder.several(words)
    if finder.sides_and_others(words)[0]:
        return found
    if len(found) < 2 or (not isinstance(typed, str) and (force or is_legal(state, command.bind(state)))):
        return ()
    return found


def play_each(
    command: Command, group: tuple[Id, ...], state: State, cup: Cup, write: Callable[[Command, Cup], State]
) -> list[PassedOver]:
    """Write an entry for each member who can make one. `write` returns the state after it."""
    limits.within("The size of a group", len(group), 1, limits.ROSTER)
    if spare := [die for die in cup.given() if die.index >= len(group) and die.purpose != Purpose.VERDICT]:
        raise BadRoll(
            f"There are more {spare[0].purpose} rolls than the {len(group)} in the group.",
            "The nth of each belongs to the nth member named.",
        )
    shareable = [die for die in cup.given() if die.purpose in command.shared_rolls]
    shares = not any(die.index for die in shareable)
    serving_all = cup.given(Purpose.VERDICT) + (shareable if shares else [])
    refusals: dict[str, Refused] = {}
    for nth, (who, own) in enumerate(zip(group, command.for_members(state, group), strict=True)):
        name = state.characters[who].name
        hand = cup.hand(nth, name, serving_all)
        try:
            state = write(_without_the_dead(own, state), hand)
        except BadRoll as error:
            raise BadRoll(f"{name}: {error.message}", error.hint) from None
        except Refused as refusal:
            refusals[name] = refusal
        else:
            if shares:
                serving_all = cup.given(Purpose.VERDICT) + [
                    die for die in hand.dice if die.purpose in command.shared_rolls
                ]
    if len(refusals) == len(group):
        raise _nobody_can(command, refusals)
    return [PassedOver(name, refusal.message) for name, refusal in refusals.items()]


def _without_the_dead(command: Command, state: State) -> Command:
    """An area attack goes on for as long as any of its targets lives."""
    dead = [
        who for who in getattr(command, "targets", ()) if who in state.characters and not state.characters[who].alive
    ]
    return (dead and command.without(dead)) or command


def _nobody_can(command: Command, refusals: dict[str, Refused]) -> Refused:
    first, *others = refusals.values()
    if all(other.message == first.message for other in others):
        return first
    more = f"the other {len(others)}" if len(others) > 1 else names.listing(list(refusals)[1:])
    return Refused(f"Nobody in the group can {command.kind}. {first.message} It is refused for {more} too.", first.hint)
