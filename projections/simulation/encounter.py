"""Setting up a fight to simulate. Every step is a command that the GM could have given."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ledger import engine, limits, names
from ledger.commands.bestiary import Spawn
from ledger.commands.campaign import ChangeRules
from ledger.commands.fights import Fight, Join
from ledger.commands.powers import Sustain
from ledger.commands.roster import Remove
from ledger.engine.command import Command
from ledger.errors import Malformed, Refused
from ledger.model.frozen import replace
from ledger.model.state import Id, State
from projections import fights
from projections.simulation.tactics import SENSIBLE

EVERY_SIDE = ""


class Encounter(NamedTuple):
    start: State  # its fight is open, and its roster holds only those in it
    tactics: dict[str, str]  # for each side


class Variation(NamedTuple):
    monster: str
    number: int

    @property
    def typed(self) -> list[str]:
        return [f"{self.monster}:{self.number}"] if self.number else []


def encounter(
    state: State, who: Sequence[Id] = (), monsters: Sequence[str] = (), tactics: Mapping[str, str] | None = None
) -> Encounter:
    """Those named, or else the living in the open fight, or else everyone alive; and `monsters`, typed as for `spawn`.

    `tactics` are by side, or for `EVERY_SIDE`.
    """
    if monsters:
        known, state = state.characters, _after(state, Spawn(tuple(monsters)).bind(state))
        who = who and [*who, *(each for each in state.characters if each not in known)]
    state = _with_only(state, who)
    if len(state.characters) > limits.SIMULATED_FIGHTERS:
        raise Refused(
            f"That is {len(state.characters):,} combatants, and a simulation takes at most "
            f"{limits.SIMULATED_FIGHTERS}.",
            "Name fewer, or choose among the roster with --who.",
        )
    given = dict(tactics or {})
    chosen = dict.fromkeys(fights.sides_in(state), given.pop(EVERY_SIDE, SENSIBLE))
    state = replace(state, bestiary={})
    return Encounter(state, chosen | {names.match(side, chosen, "side"): name for side, name in given.items()})


def varied(state: State, typed: str) -> list[Variation]:
    """From `Goblin:2-4`, each number of them."""
    found = re.fullmatch(r"(.+): *([0-9]{1,9}) *[-–] *([0-9]{1,9})", typed.strip())
    if not found:
        raise Malformed(f"'{typed}' is not a monster and a range of numbers.", "Write it like `--vary Goblin:2-12`.")
    spawn, (least, most) = Spawn((found[1],)).bind(state), sorted(map(int, found.groups()[1:]))
    if len(spawn.actors) > 1:
        raise Refused(
            "--vary takes one kind of monster.", "Name the others before it: `simulate Ogre --vary Goblin:2-8`."
        )
    limits.within("The number in --vary", most, 1, limits.SIMULATED_FIGHTERS)
    name = state.bestiary[spawn.actors[0]].name
    return [Variation(name, count) for count in range(least, most + 1)]


def under(rules: Mapping[str, str], original: Encounter) -> Encounter:
    """The same fight, with these switches changed."""
    return original._replace(start=_after(original.start, ChangeRules(values=dict(rules))))


def require_two_sides(state: State) -> None:
    sides, up = fights.sides_in(state), fights.sides_standing(state)
    if len(sides) < 2:
        raise Refused(
            f"Everyone is on the side '{sides[0]}', so there is no fight." if sides else "There is nobody to fight.",
            "Name foes from the bestiary, as in `simulate Goblin:6`, or give them a side with `set NAME side=foes`.",
        )
    if len(up) < 2:
        raise Refused(
            f"Only the side '{up.pop()}' has anyone up, so it has won already." if up else "Nobody is up to fight.",
            "`--as-of REF` starts from an earlier moment.",
        )


def _after(state: State, command: Command) -> State:
    return engine.decide(state, command, engine.Cup()).state


def _with_fields_up(state: State) -> State:
    """Nobody walks into a fight without the powers that hold up their armour."""
    for owner in state.people:
        needed = {names.key(piece.power) for piece in owner.armour if piece.power}
        for power in (each for each in owner.weapons if each.is_sustained and names.key(each.name) in needed):
            with suppress(Refused):
                state = _after(state, Sustain(owner.id, power.name))
    return state


def _with_only(state: State, who: Sequence[Id]) -> State:
    for character in (state.characters[each] for each in who):
        if not character.alive:
            raise Refused(f"{character.name} is dead.", "Leave them out, or start from earlier with --as-of REF.")
    if not state.fight_open:
        state = _after(_with_fields_up(state), Fight("start", actors=tuple(who)))
    elif joining := tuple(each for each in who if not state.characters[each].fighting):
        state = _after(state, Join(joining))
    staying = set(who) or {each.id for each in state.characters.values() if each.fighting and each.alive}
    others = tuple(each for each in state.characters if each not in staying)
    return _after(state, Remove(others)) if others else state
