"""An entry as a command line again."""

from collections.abc import Iterable

from cli.grammar import verb_for, words
from cli.grammar.verb import Rolls
from ledger.engine.cup import NOT_GIVEN, Die
from ledger.entries import Entry
from ledger.model import events as ev


def as_declared(entry: Entry) -> str:
    """The command with the dice that were typed for it."""
    if entry.kind == "enlist":
        from ledger.commands.enlist import Enlist

        command = entry.command
        assert isinstance(command, Enlist)
        line = words.join(["add", "--file", command.source])
        return f"{line} --update" if command.update else line
    rolls = rolls_of(die for die in entry.dice if die.typed)
    return words.join(verb_for(entry.kind).words(entry.command, entry.names, rolls))


def rolls_of(dice: Iterable[Die]) -> Rolls:
    """The dice as they would be typed."""
    texts = {(die.purpose, die.index): str(die) for die in dice}
    rolls: Rolls = {}
    for purpose, index in sorted(texts):
        rolls[purpose] = [texts.get((purpose, each), NOT_GIVEN) for each in range(index + 1)]
    return rolls


def dice_used(entry: Entry) -> list[Die]:
    """The dice that decided an entry, in a form that reads back to the same rolls."""
    events = entry.events
    used = [
        Die(roll.purpose, roll.index, roll.faces)
        if len(roll.faces) > 1
        else Die(roll.purpose, roll.index, total=roll.total, body=roll.body)
        for roll in events
        if isinstance(roll, ev.Rolled)
    ]
    critical = any(isinstance(event, ev.Attacked) and event.verdict == "critical" for event in events)
    general = any(isinstance(event, ev.Struck) and event.cause == "attack" and not event.place for event in events)
    return used + [die for die in entry.dice if die.purpose == "crit" and critical and not general]
