"""Running a command that appends a story entry."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import click

from cli.context import CommandContext
from cli.dice_prompts import Asker
from cli.grammar import verb_for
from cli.grammar.lines import as_declared
from cli.grammar.shared import Common
from cli.grammar.verb import Verb
from cli.results import Dialogue, Result
from ledger import names
from ledger.campaign import Campaign, Written
from ledger.engine.command import Command
from ledger.engine.cup import Cup
from ledger.engine.typed_dice import Die, read_dice
from ledger.entries import PLAY
from projections.narration import entries

DRY_RUN = "Dry run: nothing was written."


def command_for(name: str) -> click.Command:
    verb = verb_for(name)
    command = verb.for_click()
    command.callback, command.needs_no_defaults = click.pass_obj(partial(run_verb, verb=verb)), True
    return command


def run_verb(context: CommandContext, /, verb: Verb, **values: Any) -> Dialogue:
    return write(context, verb.build(verb.fields(values)), read_dice(verb.rolls(values)), Common.of(values))


def fill_cup(
    context: CommandContext, common: Common, asker: Asker, given: Sequence[Die], kept: Iterable[Die] = ()
) -> Cup:
    """At a terminal, one typed roll means real dice, so the rest are asked for."""
    if common.leave_unrolled:
        return Cup(given, kept)
    asker.about_everything = common.ask
    asks = context.script is None and (
        common.ask or context.real_dice or (given and context.can_ask and not common.auto)
    )
    return context.campaign.cup(given, kept, asker if asks else None)


def write(
    context: CommandContext, command: Command, dice: Sequence[Die], common: Common, remarks: Sequence[str] = ()
) -> Dialogue:
    campaign, asker = context.campaign, Asker()
    cup = fill_cup(context, common, asker, dice)
    command, aliases = _by_real_names(command, campaign)
    remarks = [*remarks, *(f"The players' {alias} is {name}." for alias, name in aliases.items())]
    with campaign.batch(keep=False) if common.dry_run else nullcontext():
        written = yield from asker.through(lambda: campaign.play(command, cup, common.marks))
    result = Result(
        common.as_json,
        partial(_as_json, written, remarks, common),
        lambda: [*_told(written, remarks), *ending(common)],
        written,
        asker.warnings,
    )
    return with_any_backup(context, result)


def _as_json(written: Written, remarks: Sequence[str], common: Common) -> dict[str, Any]:
    from cli.render import json_forms

    first = json_forms.written(written.row.entries[0], dry_run=common.dry_run)
    if written.entries:
        return first | json_forms.group(written, dry_run=common.dry_run)
    return first | ({"remarks": remarks} if remarks else {})


def _told(written: Written, remarks: Sequence[str]) -> list[str]:
    if written.entries:
        from projections.narration import groups

        return groups.told(written, as_declared)
    return [*entries.told(written.row.entries[0], as_declared), *remarks]


def with_any_backup(context: CommandContext, result: Result) -> Result:
    """The end of a session is backed up once it is in the file. A face that commits it later calls this again."""
    written = result.written
    if not written or written.row.kind != PLAY or written.number != context.campaign.last_committed:
        return result
    if written.ends_session and not context.script:
        from cli.backing_up import back_up

        return back_up(context).added_to(result)
    return result


def _by_real_names(command: Command, campaign: Campaign) -> tuple[Command, dict[str, str]]:
    """The players may know Gob6 as Gob A, and the GM types what they call out."""
    lettered = [typed for typed in command.people() if " " in typed[-3:]]
    if not lettered:
        return command, {}
    from projections.audience.checkpoints import knowledge_before

    roster = campaign.state.characters
    unknown = [typed for typed in lettered if not names.candidates(typed, (each.name for each in roster.values()))]
    seen = knowledge_before(campaign, None).table.characters if unknown else {}
    real = {names.key(each.name): roster[who].name for who, each in seen.items() if who in roster}
    aliases = {typed: real[names.key(typed)] for typed in unknown if names.key(typed) in real}
    return command.renaming(aliases), aliases


def ending(common: Common) -> list[str]:
    return [DRY_RUN] if common.dry_run else []
