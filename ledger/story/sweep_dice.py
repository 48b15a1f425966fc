"""Keeping each die of a Sweep with the target that it was rolled against, whatever a correction changes."""

from collections.abc import Sequence

from ledger.commands.attack.options import ROLLS_OF_A_BLOW, Attack, Blow
from ledger.engine.command import Command
from ledger.engine.typed_dice import Die
from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Id

_NOBODY = "nobody"


def readdressed(earlier: Entry, new: Command, dice: Sequence[Die], *, typed: bool) -> Sequence[Die]:
    """An attack's kept dice, as its new form must find them: by owner if it is a Sweep, and otherwise by index.

    `typed` says that the GM gave the new form, and that it did not just follow from a correction elsewhere.
    """
    old = earlier.command
    assert isinstance(old, Attack)
    assert isinstance(new, Attack)
    if not (old.sweep or new.sweep or any(die.owner for die in dice if die.purpose in ROLLS_OF_A_BLOW)):
        return dice
    successors, blows = _successors(old, new) if typed else {}, _blows_by_index(earlier, old, dice)

    def addressed(die: Die) -> Die:
        blow = blows.get(die.index, Blow(_NOBODY, die.index))
        target, _, nth = (die.owner or blow.owner).rpartition(" ")
        blow = Blow(successors.get(target, target), int(nth))
        if not new.sweep and blow.target == new.targets[0]:
            return replace(die, index=blow.nth, owner="")
        return replace(die, owner=blow.owner)

    return [addressed(die) if die.purpose in ROLLS_OF_A_BLOW else die for die in dice]


def _successors(old: Attack, new: Attack) -> dict[Id, Id]:
    """Where the GM names one target in another's place, the dice were rolled against the new one all along."""
    pairs = zip(old.targets, new.targets, strict=False) if len(old.targets) == len(new.targets) else ()
    return {was: now for was, now in pairs if was not in new.targets and now not in old.targets}


def _blows_by_index(earlier: Entry, old: Attack, dice: Sequence[Die]) -> dict[int, Blow]:
    """For the dice that have no owner. Before format 3 none had, and the events say which blows were made."""
    if not old.sweep:
        return {die.index: Blow(old.targets[0], die.index) for die in dice}
    if any(die.owner for die in dice if die.purpose in ROLLS_OF_A_BLOW):
        return {}
    planned = iter(old.sweep)
    struck = (event.targets[0] for event in earlier.events if isinstance(event, ev.Attacked))
    made = [next(blow for blow in planned if blow.target == target) for target in struck]
    return dict(enumerate([*made, *planned]))
