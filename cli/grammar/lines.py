"""An entry as a command line again."""

from collections.abc import Iterable

from cli.grammar import verb_for, words
from cli.grammar.verb import Rolls
from ledger.engine.typed_dice import NOT_GIVEN, Die, fit, read_die
from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.vocabulary import Cause, Purpose, Verdict
from ledger.rules.dice import dice_rolled


def as_declared(entry: Entry) -> str:
    """The command with the dice that were typed for it."""
    if entry.kind == "enlist":
        from ledger.commands.enlist import Enlist

        command = entry.command
        assert isinstance(command, Enlist)
        line = words.join(["add", "--file", command.source])
        line = f"{line} --shelve" if command.shelve else line
        return f"{line} --update" if command.update else line
    rolls = rolls_of(die for die in entry.dice_on_line if die.typed)
    return words.join(verb_for(entry.kind).words(entry.command, entry.names, rolls))


def rolls_of(dice: Iterable[Die]) -> Rolls:
    """The dice as they would be typed."""
    texts = {(die.purpose, die.index): str(die) for die in dice}
    rolls: Rolls = {}
    for purpose, index in sorted(texts):
        rolls[purpose] = [texts.get((purpose, each), NOT_GIVEN) for each in range(index + 1)]
    return rolls


def dice_used(entry: Entry) -> list[Die]:
    """The dice and declared results that decided an entry, in a form that reads back to the same."""
    events = entry.events
    used = {(die.purpose, die.index): die for event in events if (die := _as_typed(event))}
    critical = any(isinstance(event, ev.Attacked) and event.verdict == Verdict.CRITICAL for event in events)
    located = any(isinstance(event, ev.Struck) and event.cause == Cause.ATTACK and event.place for event in events)
    return [
        *used.values(),
        *(die for die in entry.dice_on_line if die.purpose == Purpose.CRIT and critical and located),
    ]


def _as_typed(event: ev.Event) -> Die | None:
    if isinstance(event, ev.Declared):
        return read_die(event.purpose, event.index, str(event.value))
    if not isinstance(event, ev.Rolled):
        return None
    if len(event.faces) > 1:
        return Die(event.purpose, event.index, event.faces)
    total = Die(event.purpose, event.index, total=event.total)
    says_it_all = event.body is None or fit(total, dice_rolled(event.dice)).body == event.body
    return total if says_it_all else replace(total, body=event.body)
