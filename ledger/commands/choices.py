"""The actions that there are to choose from. Which of them are allowed is for `decide` alone to say."""

from collections.abc import Iterator

from ledger.commands.actions import Aim, Block, Dive, Dodge, Feint, Hold, Move, Recover, Stand, Suppress
from ledger.commands.attack.options import Attack
from ledger.commands.effects import Breakout, Escape
from ledger.commands.injuries import Stabilise
from ledger.commands.powers import Sustain, Use
from ledger.commands.ties import LetGo, Windup
from ledger.engine.command import Command
from ledger.model.state import Id, State
from ledger.model.vocabulary import PRONE
from ledger.rules import gear, ties
from ledger.rules.manoeuvres import HAYMAKER, SQUEEZE, THROW


def plain_actions(state: State, who: Id) -> Iterator[Command]:
    """What someone might do with their Phase, each in its plainest form. `is_legal` says which are allowed."""
    actor = state.characters[who]
    weapons = gear.weapons(actor).values()
    if windup := ties.windup(actor):
        yield Attack(who, (windup.other,), windup.weapon, manoeuvre=HAYMAKER)
    for victim in ties.victims(actor):
        yield from (
            Attack(who, (victim,), manoeuvre=SQUEEZE),
            Attack(who, (victim,), manoeuvre=THROW),
            LetGo(who, victim),
        )
    for other in state.characters:
        yield from (Use(who, power.name, (other,)) for power in weapons if not power.is_attack)
        if other != who:
            yield from (Attack(who, (other,), weapon.name) for weapon in weapons if weapon.is_attack)
            yield from (Aim(who, other), Block(who, other), Windup(who, other))
            if state.characters[other].effects or state.characters[other].conditions:
                yield from (Escape(other, helper=who), Stabilise(who, other))
            if actor.conditions:
                yield Escape(who, other)
    yield from (Sustain(who, power.name) for power in weapons if power.is_sustained)
    yield from (Suppress(who, weapon.autofire, weapon.name) for weapon in weapons if weapon.autofire)
    yield from (
        Recover((who,)),
        Hold((who,)),
        Dodge(who),
        Feint(who),
        Move(who, "1"),
        Dive(who, "1"),
        Escape(who),
        Breakout(who),
    )
    if actor.has(PRONE):
        yield Stand((who,))
