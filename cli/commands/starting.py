"""`init`, `rules` and `add`: the setting-up commands that do more than append what was typed."""

from collections.abc import Generator, Mapping
from pathlib import Path
from typing import Any

import attrs
import click

from cli.commands import writing
from cli.context import CommandContext
from cli.grammar import verb_for, words
from cli.grammar.lines import as_declared
from cli.grammar.shared import Common
from cli.render import json_forms
from cli.results import Dialogue, Question, Result, Wanted
from ledger import names
from ledger.campaign import Campaign
from ledger.commands.roster import Add
from ledger.engine.command import Command
from ledger.errors import Malformed
from ledger.files import require_vacant
from ledger.model.sheet import FOES, PARTY
from ledger.model.state import Rules, State
from ledger.rules import switches
from projections.narration import entries

_INIT, _RULES, _ADD = map(verb_for, ("init", "rules", "add"))


def _init(context: CommandContext, /, **values: Any) -> Result:
    common, command = Common.of(values), _INIT.build(_INIT.fields(values))
    if common.dry_run:
        require_vacant(context.path)
        campaign = Campaign.empty()
        written = campaign.play(command, campaign.cup(), common.marks)
    else:
        with Campaign.creating(context.path) as campaign:
            written = campaign.play(command, campaign.cup(), common.marks)
    entry = written.row.entries[0]
    ending = (
        writing.DRY_RUN if common.dry_run else f"It is kept in {context.path}. `hero add NAME` brings in a character."
    )
    presets = _presets() if context.can_ask and not values["preset"] else []
    return Result(
        common.as_json,
        lambda: json_forms.written(entry, dry_run=common.dry_run),
        lambda: [*entries.told(entry, as_declared), *presets, ending],
    )


def _presets() -> list[str]:
    listed = (f"  {name:12}{about}" for name, about in switches.ABOUT_PRESETS.items())
    return ["`hero rules PRESET` changes to any of these:", *listed]


def _rules(context: CommandContext, /, **values: Any) -> Result | Dialogue:
    if values["values"]:
        return writing.run_verb(context, _RULES, **values)
    if context.script:
        raise Malformed("A bare `rules` only shows them.", "Give a preset, or SWITCH=VALUE.")
    chosen = context.campaign.state.rules
    preset, settings = switches.preset_of(chosen), switches.settings(chosen)

    def lines() -> list[str]:
        shown = [f"The {preset} rules:" if preset else "This table's own rules:"]
        for switch, value in settings.items():
            choices = list(switches.SWITCHES[switch])
            offered = f"{choices[0]} to {choices[-1]}" if len(choices) > 6 else ", ".join(choices)
            shown.append(f"  {switch:15}{value:13}({offered})")
        return shown

    return Result(values["as_json"], lambda: {"preset": preset, **settings}, lines)


def add_params() -> list[click.Parameter]:
    return [
        *(param.for_click() for param in _ADD.params),
        click.Option(
            ["--file", "files"],
            multiple=True,
            type=click.Path(readable=False),
            metavar="FILE",
            help="A HERO Designer .hdc, or a roster in .csv or .xlsx. It repeats.",
        ),
        click.Option(["--name", "rename"], metavar="NEW", help="With --file: the name to go by."),
        click.Option(["--update"], is_flag=True, help="With --file: take what has changed in it, and keep the rest."),
    ]


def addition(values: Mapping[str, Any], rules: Rules, folder: Path = Path()) -> tuple[Command, list[str]]:
    """The command that the words of `add` mean, and what there is to say about any files."""
    fields, files = _ADD.fields(values), values["files"]
    if not files and words.is_character_file(fields.get("name", "")) and "values" not in fields:
        files = [fields.pop("name")]
    if not files:
        nameless = "name" not in fields or words.is_sheet_value(fields["name"])
        if nameless or values["rename"] or values["update"]:
            raise Malformed(
                "`add` needs a NAME, or --file, which --name and --update go with.", f"Try `hero {_ADD.example}`."
            )
        return _ADD.build(fields), []
    if "name" in fields:
        raise Malformed(
            f"'{fields['name']}' does not go with --file.", "Give --file before each file, and --name to rename."
        )
    if values["rename"] and len(files) > 1:
        raise Malformed("--name cannot serve several files.", "Add them one at a time.")
    paths = [folder / file if (folder / file).exists() else Path(file) for file in files]
    return _enlisting(paths, rules, fields, values)


def _enlisting(
    paths: list[Path], rules: Rules, fields: Mapping[str, Any], values: Mapping[str, Any]
) -> tuple[Command, list[str]]:
    from cli.importers.characters import read_characters
    from ledger.commands.enlist import Enlist

    recruits, remarks = [], []
    side = {"side": fields["side"]} if "side" in fields else {}
    for path in paths:
        reading = read_characters(path, rules, values["rename"])
        for each in reading.recruits:
            recruits.append(attrs.evolve(each, values=each.values | side, count=fields.get("count", each.count)))
        for heading, lines in (
            ("Note", reading.notes),
            ("Guessed", reading.guessed),
            ("Left out", reading.left_out),
            ("To finish", reading.to_finish),
        ):
            if lines:
                remarks += [f"{heading} ({path.name}):", *(f"  {line}" for line in lines)]
        if reading.to_finish and "count" in fields:
            remarks.append("  Give these for each of the numbered copies, or for a range such as NAME1-3.")
    update, source = values["update"], ", ".join(path.name for path in paths)
    return Enlist(tuple(recruits), update, source, "shelve" in fields, former=() if update else None), remarks


def _add(context: CommandContext, /, **values: Any) -> Dialogue:
    folder, common = context.script.parent if context.script else Path(), Common.of(values)
    command, remarks = addition(values, context.campaign.state.rules, folder)
    if values["update"]:
        from cli.importers.previous_import import with_previous_imports

        command = with_previous_imports(command, context.campaign, side_typed=bool(values["side"]))
    elif context.can_ask and not common.auto and context.campaign.state.has_begun:
        command = yield from _with_a_side(command, context.campaign.state)
    return (yield from writing.write(context, command, (), common, remarks))


def _with_a_side(command: Command, state: State) -> Generator[Question, str, Command]:
    """Ask, if someone would otherwise join the party because no side was given."""
    from ledger.commands.enlist import Enlist

    bound = command.bind(state)
    assert isinstance(bound, Add | Enlist)
    lacking = [bound] if isinstance(bound, Add) else [each for each in bound.recruits if "side" not in each.values]
    if bound.shelve or not lacking or (isinstance(bound, Add) and bound.names_a_side):
        return command
    others = [each.sheet.side for each in state.people if each.sheet.side != PARTY]
    usual = others[-1] if others else FOES
    sides = list(dict.fromkeys([PARTY, *others, usual]))
    who = names.listing(each.name for each in lacking)
    question = Question(f"Which side for {who}: {', '.join(sides)} or a new one? [{usual}]", Wanted.WORD)
    while names.key(answer := (yield question)) in ("n", "no"):
        pass
    fitting = names.candidates(usual if names.key(answer) in ("", "y", "yes") else answer, sides)
    side = fitting[0] if len(fitting) == 1 else answer
    if isinstance(bound, Add):
        return attrs.evolve(bound, side=side)
    recruits = (attrs.evolve(each, values={"side": side} | each.values) for each in bound.recruits)
    return attrs.evolve(bound, recruits=tuple(recruits))


init, rules, add = _INIT.for_click(), _RULES.for_click(), _ADD.for_click(add_params())
init.callback, rules.callback, add.callback = map(click.pass_obj, (_init, _rules, _add))
