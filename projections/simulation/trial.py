"""One fight, played from some moment to its end; telling it as a story; and seeing beforehand that it is a draw."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from ledger import engine
from ledger.commands.attack.options import Attack
from ledger.commands.fights import Phase
from ledger.engine import Cup
from ledger.engine.command import Command
from ledger.errors import Refused
from ledger.model.events import Event
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import DYING, PayloadKind
from ledger.rules import gear, ties
from ledger.rules.manoeuvres import HAYMAKER
from ledger.story import resolving
from projections import fights
from projections.scope import Frame
from projections.simulation import abilities, tactics
from projections.simulation.appraisal import Forms, attacks_on
from projections.simulation.encounter import Encounter
from projections.simulation.tactics import PLAIN

MOST_TURNS = 50
"""A fight that is still going on after these is a draw."""
_NEXT_SEGMENT = Phase()


class Played(NamedTuple):
    command: Command
    cup: Cup  # with the dice that it used
    after: State
    events: list[Event]


class Left(NamedTuple):
    """What someone has at the end."""

    stun: int
    body: int
    end: int
    conditions: tuple[str, ...]


class TrialResult(NamedTuple):
    winner: str | None
    turns: int  # the one in which it began, and the one in which it ended, both count
    left: tuple[Left, ...]  # in the roster's order
    used: set[tuple[Id, str]]  # who, and an ability


class Trials:
    """The trials of one encounter. Each has dice of its own, so it comes out the same whenever it is played."""

    def __init__(self, encounter: Encounter, seed: str) -> None:
        start = self._start = encounter.start
        self._seed = seed
        ready = {name: tactics.tactic(name, start) for name in set(encounter.tactics.values())}
        self._tactics = {side: ready[name] for side, name in encounter.tactics.items()}

    def ending(self, number: int) -> TrialResult:
        state, used = self._start, set[tuple[Id, str]]()
        for move in self.moves(number):
            state = move.after
            if move.command is not _NEXT_SEGMENT:
                used.update(abilities.used_in(move.events))
        left = (Left(each.stun, each.body, each.end, each.conditions) for each in state.characters.values())
        return TrialResult(fights.last_side_standing(state), self._turns(state), tuple(left), used)

    def moves(self, number: int) -> Iterator[Played]:
        dice, state = Random(f"{self._seed}/{number}"), self._start
        going_on = len(fights.sides_standing(state)) > 1
        while going_on:
            for actor in (*engine.to_act(state), *engine.holding(state)):
                for move in self._phase_of(actor.id, state, dice):
                    yield move
                    state = move.after
                    if _changes_a_condition(move) and len(fights.sides_standing(state)) < 2:
                        return
            if state.turn_ends and self._turns(state) >= MOST_TURNS:
                return
            move = _played(state, _NEXT_SEGMENT, dice)
            yield move
            state = move.after
            going_on = len(fights.sides_standing(state)) > 1

    def _turns(self, state: State) -> int:
        return (state.turn or 0) - (self._start.turn or 1) + 1

    def _phase_of(self, who: Id, state: State, dice: Random) -> Iterator[Played]:
        """Someone acts until their Phase is spent. What takes none of it, such as reloading, is all that they do."""
        actor = state.characters[who]
        if actor.ties and (windup := ties.windup(actor)) and windup.ready:
            yield from filter(None, [_first_allowed(state, [Attack(who, (windup.other,), manoeuvre=HAYMAKER)], dice)])
        while actor.phase and fights.is_standing(actor):
            move = _first_allowed(state, self._tactics[actor.sheet.side](state, actor, dice), dice)
            if move is None:
                return
            yield move
            state, had, actor = move.after, actor.phase, move.after.characters[who]
            if actor.phase == had:
                return


def _changes_a_condition(move: Played) -> bool:
    return "conditions" in [change.field for event in move.events for change in event.changes]


def _played(state: State, command: Command, dice: Random) -> Played:
    fraction = dice.random
    cup = Cup(throw=lambda sides: int(fraction() * sides) + 1)  # several times as quick as `randint`
    after, events, *_ = engine.decide(state, command, cup)
    return Played(command, cup, after, events)


def _first_allowed(state: State, commands: Iterable[Command], dice: Random) -> Played | None:
    for command in commands:
        try:
            return _played(state, command, dice)
        except Refused:
            continue
    return None


def frames(encounter: Encounter, seed: str) -> Iterator[Frame]:
    """The first of the trials that this seed gives, numbered from 1."""
    state = encounter.start
    for number, move in enumerate(Trials(encounter, seed).moves(0), 1):
        entry, after = resolving.declare(resolving.blank(number), move.command, state, Cup(kept=move.cup.dice))
        yield Frame(entry, entry.events, state, after)
        state = after


_CAN_FELL = {
    **dict.fromkeys((PayloadKind.DAMAGE, PayloadKind.DRAIN), True),
    **dict.fromkeys((PayloadKind.AID, PayloadKind.HEALS, PayloadKind.HEALS_BODY, PayloadKind.GIVES), False),
    **dict.fromkeys((PayloadKind.FLASH, PayloadKind.ENTANGLE, PayloadKind.MIND, PayloadKind.EFFECT_ONLY), False),
}


def is_stalemate(encounter: Encounter) -> bool:
    """Whether nobody is bleeding or under an effect, and no attack that would be made can get through."""
    state, forms = encounter.start, Forms()
    living = [each for each in state.characters.values() if each.alive]

    def can_hurt(actor: Character, foe: Character) -> bool:
        ways = attacks_on(forms.of(actor).usual, forms.of(foe).usual, state.rules)
        if encounter.tactics[actor.sheet.side] == PLAIN:
            return any(option.is_plain and option.weapon == gear.default_weapon(actor) for option in ways)
        return any(each.characteristic or each.then or each.doses for each in actor.weapons) or any(
            _CAN_FELL[option.weapon.does] for option in ways
        )

    pairs = ((actor, foe) for actor in living for foe in living if actor.sheet.side != foe.sheet.side)
    return not (any(each.has(DYING) or each.effects for each in living) or any(can_hurt(*pair) for pair in pairs))
