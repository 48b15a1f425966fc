"""Running a command that appends a story entry."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import click

from cli.context import CommandContext
from cli.grammar import verb_for
from cli.grammar.lines import as_declared
from cli.grammar.shared import Common
from cli.grammar.verb import Verb
from cli.render import json_forms
from ledger.commands.base import Command
from ledger.engine.cup import Cup, Die, read_dice
from projections.narration import entries

DRY_RUN = "Dry run: nothing was written."


def command_for(name: str) -> click.Command:
    verb = verb_for(name)
    command = verb.for_click()
    command.callback = click.pass_obj(partial(run_verb, verb=verb))
    return command


def run_verb(context: CommandContext, /, verb: Verb, **values: Any) -> None:
    write(context, verb.build(verb.fields(values)), read_dice(verb.rolls(values)), Common.of(values))


def fill_cup(context: CommandContext, common: Common, given: Sequence[Die], kept: Iterable[Die] = ()) -> Cup:
    """At a terminal, one typed roll means real dice, so the rest are asked for."""
    if common.leave_unrolled:
        return Cup(given, kept)
    if context.script is None and (common.ask or (given and context.can_ask and not common.auto)):
        from cli.dice_prompts import Asker

        return context.campaign.cup(given, kept, Asker(context.read_line))
    return context.campaign.cup(given, kept)


def write(
    context: CommandContext, command: Command, dice: Sequence[Die], common: Common, remarks: Sequence[str] = ()
) -> None:
    campaign, cup = context.campaign, fill_cup(context, common, dice)
    if common.dry_run:
        with campaign.batch(keep=False):
            written = campaign.play(command, cup, common.marks)
    else:
        written = campaign.play(command, cup, common.marks)
    context.last, entry = written, written.row.entries[0]
    context.show(
        common.as_json,
        lambda: json_forms.written(entry, dry_run=common.dry_run) | ({"remarks": remarks} if remarks else {}),
        lambda: [*entries.told(entry, as_declared), *remarks, *[DRY_RUN] * common.dry_run],
    )
