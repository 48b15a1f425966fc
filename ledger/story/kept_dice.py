"""Keeping each die with whoever it was rolled for, whatever a correction changes."""

from collections.abc import Sequence

from ledger.commands.attack.options import ROLLS_OF_A_BLOW, Attack, Blow
from ledger.engine.command import Command
from ledger.engine.typed_dice import Die
from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Id, State
from ledger.model.vocabulary import Purpose

_NOBODY = "nobody"


def readdressed(earlier: Entry, new: Command, dice: Sequence[Die], state: State, *, typed: bool) -> Sequence[Die]:
    """An entry's dice as its new form must find them: by owner for a Sweep or a knockback, and otherwise by index.

    `typed` says that the GM gave the new form, and that it did not just follow from a correction elsewhere.
    """
    by_owner = isinstance(new, Attack) and new.actor in state.characters and new.owns_its_dice(state)
    is_plain = isinstance(new, Attack) and not (new.manoeuvre or by_owner)
    if is_plain and not (typed or [die for die in dice if die.owner]):
        return dice
    old = earlier.command
    if not (_rolled_for(old) and _rolled_for(new)):
        return dice
    successors = _successors(old, new, dice) if typed else {}
    has_owners = any(die.owner for die in dice if die.purpose in ROLLS_OF_A_BLOW and not _follows_the_rolls(die))
    may_move = (Purpose.CONTEST, *(ROLLS_OF_A_BLOW if has_owners or by_owner or _sweep(old) else ()))
    made = _blows_made(earlier) if _sweep(old) and not has_owners else []

    def addressed(die: Die) -> Die:
        if _follows_the_rolls(die):
            target, space, rest = die.owner.partition(" ")
            return replace(die, owner=successors.get(target, target) + space + rest)
        if die.purpose not in may_move:
            return die
        target, _, nth = (die.owner or _by_index(old, die, made).owner).rpartition(" ")
        blow = Blow(successors.get(target, target), int(nth))
        index = None if by_owner else _index_of(new, die.purpose, blow)
        return replace(die, owner=blow.owner) if index is None else replace(die, index=index, owner="")

    return [addressed(die) for die in dice]


def _follows_the_rolls(die: Die) -> bool:
    """Whether it is for a knockback, an impact, armour or a follow-up, which are always found by their owners."""
    return die.purpose in (Purpose.KNOCKBACK, Purpose.IMPACT, Purpose.ARMOUR) or " then " in die.owner


def _rolled_for(command: Command) -> Sequence[Id]:
    if isinstance(command, Attack):
        return command.targets
    if command.kind in ("hurt", "fall"):
        return [vars(command)["target"]]
    return command.people() if command.kind == "contest" else ()


def _sweep(command: Command) -> Sequence[Blow]:
    return command.sweep if isinstance(command, Attack) else ()


def _successors(old: Command, new: Command, dice: Sequence[Die]) -> dict[Id, Id]:
    """Someone named in another's place takes over their dice, unless they have some of their own."""
    before, after = _rolled_for(old), _rolled_for(new)
    have_dice = {*before, *(die.owner.partition(" ")[0] for die in dice if not _follows_the_rolls(die))}
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return {was: now for was, now in pairs if was not in after and now not in have_dice}


def _by_index(command: Command, die: Die, made: Sequence[Blow]) -> Blow:
    """Whom a die that has no owner was rolled for."""
    people = _rolled_for(command)
    if die.purpose == Purpose.CONTEST:
        return Blow(people[die.index], 0) if command.kind == "contest" else Blow(_NOBODY, die.index)
    if _sweep(command):
        return made[die.index] if die.index < len(made) else Blow(_NOBODY, die.index)
    return Blow(people[0], die.index)


def _index_of(command: Command, purpose: Purpose, blow: Blow) -> int | None:
    """The other way round. None if the command finds that die by its owner, or has no use for it."""
    people = list(_rolled_for(command))
    if purpose == Purpose.CONTEST:
        return people.index(blow.target) if command.kind == "contest" and blow.target in people else None
    return blow.nth if blow.target == people[0] else None


def _blows_made(earlier: Entry) -> list[Blow]:
    """Before format 3 a Sweep's dice had no owners, and a correction that left a target out did not move them."""
    planned = iter(_sweep(replace(earlier, absent=()).command))
    struck = [] if earlier.absent else [each.targets[0] for each in earlier.events if isinstance(each, ev.Attacked)]
    return [*[next(blow for blow in planned if blow.target == target) for target in struck], *planned]
