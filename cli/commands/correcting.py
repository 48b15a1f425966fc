"""Undo, redo and the corrections."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from cli import terminal
from cli.click_ext import INTEGER, command
from cli.commands import writing
from cli.context import CommandContext
from cli.grammar import shared
from cli.grammar.lines import as_declared
from cli.grammar.shared import Common
from cli.render import json_forms
from ledger.campaign import Amendment, Written
from ledger.entries import Entry
from ledger.errors import Conflict, HeroError, Malformed, Refused
from projections.narration import consequences, entries

_STEPS = click.option("--steps", type=INTEGER, default=1, metavar="N", help="How many entries.")
_REF = click.argument("ref")
_THEN_WORDS: dict[str, Any] = {"allow_interspersed_args": False}


def _apply(context: CommandContext, common: Common, change: Callable[[], Written]) -> None:
    """Make a change, and keep it unless this is a dry run or the GM, warned of its weight, declines."""
    campaign = context.campaign
    with campaign.batch(keep=not common.dry_run):
        written = change()
        shown = [] if context.script else consequences.told(campaign, written, as_declared)
        confirmation_reason = (
            consequences.confirmation_reason(written) if context.can_ask and not (common.dry_run or common.auto) else ""
        )
        if confirmation_reason:
            terminal.say(shown, err=True)
            if context.read_line(f"This {confirmation_reason}. Apply it? [y/N]").lower() not in ("y", "yes"):
                raise HeroError("Not applied: nothing was written.")
            shown = [f"#{written.number} Applied."]
    context.last = written
    context.show(
        common.as_json,
        lambda: json_forms.corrected(written, dry_run=common.dry_run),
        lambda: shown + [writing.DRY_RUN] * common.dry_run,
    )


def _refuse_ref(verb: str, ref: str | None, instead: str) -> None:
    if ref is not None:
        raise Refused(
            f"`{verb}` steps from the end of the story, and takes no entry.",
            f"`{instead} {ref}` does it for that entry alone; `{verb} --steps N` goes further.",
        )


@command("undo", "undo --steps 2")
@click.argument("ref", required=False, metavar="")
@_STEPS
@shared.correcting
def undo(context: CommandContext, ref: str | None, steps: int, **values: Any) -> None:
    """Take back the last entry, or a correction."""
    _refuse_ref("undo", ref, "retract")
    common = Common.of(values)
    _apply(context, common, partial(context.campaign.undo, steps, common.why, common.label))


@command("redo", "redo")
@click.argument("ref", required=False, metavar="")
@_STEPS
@shared.correcting
def redo(context: CommandContext, ref: str | None, steps: int, **values: Any) -> None:
    """Bring back what was undone. Any new entry ends the chance."""
    _refuse_ref("redo", ref, "reinstate")
    common = Common.of(values)
    _apply(context, common, partial(context.campaign.redo, steps, common.why, common.label))


@command("retract", 'retract 57 --reason "The trap had been disarmed"')
@_REF
@shared.correcting
def retract(context: CommandContext, ref: str, **values: Any) -> None:
    """Take an old entry out of the story.

    REF is an entry's number, its label, or `last`. All that followed it is worked out again.
    """
    common = Common.of(values)
    _apply(
        context, common, partial(context.campaign.retract, ref, common.why, cascade=common.cascade, label=common.label)
    )


@command("reinstate", "reinstate 57")
@_REF
@shared.correcting
def reinstate(context: CommandContext, ref: str, **values: Any) -> None:
    """Put a retracted entry back."""
    common = Common.of(values)
    _apply(
        context,
        common,
        partial(context.campaign.reinstate, ref, common.why, cascade=common.cascade, label=common.label),
    )


@command("accept", "accept 57")
@_REF
@shared.correcting
def accept(context: CommandContext, ref: str, **values: Any) -> None:
    """Let a flagged entry stand as it now is."""
    common = Common.of(values)
    _apply(context, common, partial(context.campaign.accept, ref, common.why, label=common.label))


@command("amend", "amend 57 --damage 9", **_THEN_WORDS)
@_REF
@click.argument("words", nargs=-1, metavar="OPTION...|COMMAND...")
@shared.correcting
def amend(context: CommandContext, ref: str, words: tuple[str, ...], **values: Any) -> None:
    """Change an old entry's options, or its whole command.

    After REF, give the options to change: any of the entry's own, KEY=VALUE, --actor NAME, --target NAME or
    --unset OPTION. Or give a whole command. Dice that are not given anew are kept where they still fit.
    """
    from cli.grammar import revising

    common = Common.of(values)
    if not (words or common.label or common.note or common.secret or common.force):
        raise Malformed(
            "`amend` needs to be told what to change.", "Try `amend 57 --damage 9`, or `amend 57 attack ...`."
        )
    entry = context.campaign.correctable(ref)
    revision = revising.amendment(entry, words)
    common = common.merged(revision.common)

    def amendment(found: Entry) -> Amendment:
        if found != entry:
            raise Conflict
        return revision.of(entry, common, writing.fill_cup(context, common, revision.dice, entry.dice))

    _apply(
        context,
        common,
        partial(context.campaign.amend, entry.number, amendment, common.reason or "", cascade=common.cascade),
    )


@command("insert", "insert 12 armour Zosia mail 5", **_THEN_WORDS)
@_REF
@click.argument("words", nargs=-1, required=True, metavar="COMMAND...")
@shared.correcting
def insert(context: CommandContext, ref: str, words: tuple[str, ...], **values: Any) -> None:
    """Put a forgotten command after an old entry."""
    from cli.grammar import revising

    revision = revising.whole_command(words)
    common = Common.of(values).merged(revision.common)

    cup, reason = writing.fill_cup(context, common, revision.dice), common.reason or ""
    _apply(
        context,
        common,
        partial(context.campaign.insert, ref, revision.command, cup, common.marks, reason, cascade=common.cascade),
    )


@command("flags", "flags")
def flags(context: CommandContext, as_json: bool) -> None:
    """List the entries that corrections have left in doubt."""
    doubted = list(context.campaign.flagged())

    def lines() -> list[str]:
        if not doubted:
            return ["No entry is flagged."]
        advice = "`amend REF ...` mends one, `accept REF` lets it stand, and `retract REF` takes it out."
        return [line for entry in doubted for line in entries.told(entry, as_declared)] + [advice]

    context.show(as_json, lambda: [json_forms.logged(entry) for entry in doubted], lines)
