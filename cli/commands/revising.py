"""The words that follow REF in `amend` and `insert`: a whole command, or only the options to change."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import attrs
import click

from cli import catalogue
from cli.click_ext import spelling
from cli.grammar import verb_for
from cli.grammar.params import Param
from cli.grammar.shared import Common
from cli.grammar.verb import Verb, flatten
from cli.importers.previous_import import with_previous_imports
from ledger import names
from ledger.campaign import Amendment, Campaign
from ledger.commands import SUBJECT_OF
from ledger.commands.enlist import Enlist
from ledger.engine.command import DECLARED_DAMAGE, Command
from ledger.engine.cup import Cup
from ledger.engine.typed_dice import Die, read_dice
from ledger.entries import Entry, Ref
from ledger.errors import Malformed, Refused
from ledger.model.vocabulary import Purpose
from ledger.rules import characters, switches

_MARKS = ("label", "note", "secret", "force")
_DECLARED = (Purpose.HITS_DCV, Purpose.VERDICT, Purpose.ROLL_WITH, *DECLARED_DAMAGE)
"""To give one of these is to say that something happened, so they go with the command and not with its dice."""
_READ_PAIR: dict[str, Callable[[str, str], tuple[str, Any]]] = {
    "rules": switches.read_switch,
    "set": characters.read_change,
}
_UNSET = click.Option(["--unset"], multiple=True)
_WHO = {"new_actor": ("actor", "actors"), "new_target": ("target", "targets")}


class Revision(NamedTuple):
    command: Command
    dice: tuple[Die, ...]
    common: Common
    unset: tuple[str, ...] = ("force",)  # the old entry's marks that go: a new command needs its own --force
    withdrawn: Collection[str] = _DECLARED  # and its declared results that go: a new command gives its own

    def at(self, campaign: Campaign, ref: Ref, *, replacing: bool = False) -> "Revision":
        """An `add --file --update` builds on the imports that come before its place in the story."""
        return self._replace(command=with_previous_imports(self.command, campaign, ref, replacing=replacing))

    def kept(self, entry: Entry) -> list[Die]:
        return [die for die in entry.dice if die.purpose not in self.withdrawn]

    def of(self, entry: Entry, common: Common, cup: Cup) -> Amendment:
        """A change to only the label, the note or the secrecy plays nothing again, and so rolls nothing."""
        blanked = [mark for mark in ("label", "note") if _is_blank(getattr(common, mark))]
        marks, unset = Common.of(common._asdict() | dict.fromkeys(blanked)).marks, (*self.unset, *blanked)
        marks_only = (common.changes_marks or unset) and not (
            self.dice or self.withdrawn or common.force or "force" in unset or self.command != entry.command
        )
        return Amendment(None if marks_only else self.command, cup, marks, unset)


def _is_blank(typed: str | None) -> bool:
    """`--note ""` takes the note away."""
    return typed is not None and not names.clean_text(typed)


def whole_command(words: Sequence[str], campaign: Campaign, at: Ref) -> Revision:
    """A character file is read for the rules that the campaign had `at` that entry."""
    name = catalogue.find(words[0]).name or ""
    if name not in SUBJECT_OF:
        raise Malformed(f"`{name}` is not a command of the story.", "Give one that sets up or plays, such as `attack`.")
    verb = verb_for(name)
    if name == "add":
        from cli.commands import starting

        values = verb.parse(words[1:], starting.add_params())
        return Revision(starting.addition(values, campaign.as_of(at).state.rules)[0], (), Common.of(values))
    values = verb.parse(words[1:])
    return Revision(verb.build(verb.fields(values)), read_dice(verb.rolls(values)), Common.of(values))


def amendment(entry: Entry, words: Sequence[str], campaign: Campaign) -> Revision:
    """Changing only options keeps the rest of the entry, its --force included."""
    if words and words[0][:1].isalpha() and "=" not in words[0]:
        return whole_command(words, campaign, entry.number)
    if entry.kind == "enlist":
        return _from_a_file(entry, words)
    verb = verb_for(entry.kind)
    params = [param.for_click(required=False) for param in verb.params if param.flag or param.shape == "pairs"]
    params += [click.Option([f"--{name[4:]}", name], multiple=True) for name in _WHO]
    values = verb.parse(words, [*params, _UNSET])
    fields, changes = flatten(entry.command), verb.fields(values) | _people(verb, values)
    unset = _unset(verb.name, values, {param.flag[2:]: param.field for param in verb.params if is_optional(param)})
    gone = {*unset, *(field.replace("roll-with", "rolls_with") for field in unset)}
    fields = {field: value for field, value in fields.items() if field not in gone}
    if "values" in changes:
        changes["values"] = _merged(verb.name, fields.get("values", {}), changes["values"])
    marks = tuple(mark for mark in unset if mark in _MARKS)
    withdrawn = [purpose for purpose in unset if purpose in _DECLARED and purpose in entry.command.rolls]
    return Revision(verb.build(fields | changes), read_dice(verb.rolls(values)), Common.of(values), marks, withdrawn)


def _merged(kind: str, old: Mapping[str, Any], typed: Mapping[str, str]) -> dict[str, Any]:
    """`STR-=1` takes the place of `STR+=5`, and of `STR=12`."""
    read = _READ_PAIR.get(kind, characters.read_value)
    by_key = {key.rstrip("+-"): (key, value) for key, value in (*old.items(), *(read(*pair) for pair in typed.items()))}
    return dict(by_key.values())


def _from_a_file(entry: Entry, words: Sequence[str]) -> Revision:
    """The sheets are stored whole, and only their side can be changed in place."""
    verb, command = verb_for("add"), entry.command
    assert isinstance(command, Enlist)
    values = verb.parse(words, [click.Option(["--side"]), _UNSET, click.Argument(["rest"], nargs=-1)])
    if values["rest"]:
        hint = f"Give --side, or the file again: `amend {entry.number} add --file FILE`."
        raise Refused(f"Entry {entry.number} came from a file.", hint)
    side = {"side": values["side"]} if values["side"] else {}
    recruits = tuple(attrs.evolve(each, values=each.values | side) for each in command.recruits)
    return Revision(attrs.evolve(command, recruits=recruits), (), Common.of(values), _unset("add", values, {}), ())


def _people(verb: Verb, values: Mapping[str, Any]) -> dict[str, Any]:
    """Where a command names people in only one part, either option means that part."""
    parts = [param.field for param in verb.params if any(param.field in fields for fields in _WHO.values())]
    changes = {}
    for option, fields in _WHO.items():
        if values[option]:
            if not parts:
                raise Refused(f"`{verb.name}` has no {fields[0]}.", "Give the whole command again instead.")
            field = next((part for part in parts if part in fields), parts[0])
            changes[field] = values[option] if field.endswith("s") else ",".join(values[option])
    return changes


def is_optional(param: Param) -> bool:
    return bool(param.flag) and not param.required and (param.field in _DECLARED or not param.is_roll)


def _unset(name: str, values: Mapping[str, Any], fields: Mapping[str, str]) -> tuple[str, ...]:
    """The fields and marks that --unset names. `fields` has the command's own, by option."""
    known = {**fields, **{mark: mark for mark in _MARKS}}
    typed = (spelling(option).lstrip("-") for option in values["unset"])
    return tuple(known[names.match(option, known, f"option of `{name}` to unset")] for option in typed)
