"""Undo, redo and the corrections."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import click

from cli import guesses, terminal
from cli.click_ext import INTEGER, command
from cli.commands import writing
from cli.context import CommandContext
from cli.dice_prompts import Asker
from cli.grammar import shared
from cli.grammar.lines import as_declared
from cli.grammar.shared import Common
from cli.render import json_forms
from cli.results import Dialogue, Question, Result, Wanted, is_yes
from ledger.campaign import Amendment, Written
from ledger.entries import Entry
from ledger.errors import Conflict, HeroError, Malformed, Refused
from projections.narration import consequences, entries
from projections.narration.line import Tone, label

_STEPS = click.option("--steps", type=INTEGER, default=1, metavar="N", help="How many entries.")
_REF = click.argument("ref")
_THEN_WORDS: dict[str, Any] = {"allow_interspersed_args": False}


def _apply(
    context: CommandContext, common: Common, change: Callable[[], Written], asker: Asker | None = None
) -> Dialogue:
    """Make a change, and keep it unless this is a dry run or the GM, warned of its weight, declines."""
    campaign, asker = context.campaign, asker or Asker()
    with campaign.batch(keep=not common.dry_run):
        written = yield from asker.through(change)
        asks = context.can_ask and not (common.dry_run or common.auto)
        weight = consequences.confirmation_reason(written) if asks else ""
        waits = bool(weight or (asks and context.previews and written.restated))

        def account() -> list[str]:
            how = "--full" if weight or common.dry_run else f"explain {written.number} --full"
            for_the_rest = None if common.full or context.previews else f"`{how}` shows them."
            return consequences.told(campaign, written, as_declared, for_the_rest, pending=waits)

        if waits:
            text = f"This {weight}. Apply it? [y/N]" if weight else "Apply it? [y/N]"
            if not is_yes((yield Question(text, Wanted.CHOICE, preamble=account()))):
                raise HeroError("Not applied: nothing was written.")
    applied = label(f"#{written.number} ", Tone.NUMBER) + "Applied."
    return Result(
        common.as_json,
        lambda: json_forms.corrected(written, dry_run=common.dry_run),
        lambda: [applied] if waits else account() + writing.ending(common),
        written,
        asker.warnings,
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
def undo(context: CommandContext, ref: str | None, steps: int, **values: Any) -> Dialogue:
    """Take back the last entry, or a correction."""
    _refuse_ref("undo", ref, "retract")
    common = Common.of(values)
    return _apply(context, common, partial(context.campaign.undo, steps, common.why, common.label))


@command("redo", "redo")
@click.argument("ref", required=False, metavar="")
@_STEPS
@shared.correcting
def redo(context: CommandContext, ref: str | None, steps: int, **values: Any) -> Dialogue:
    """Bring back what was undone. Any new entry ends the chance."""
    _refuse_ref("redo", ref, "reinstate")
    common = Common.of(values)
    return _apply(context, common, partial(context.campaign.redo, steps, common.why, common.label))


@command("retract", 'retract 57 --reason "The trap had been disarmed"')
@_REF
@shared.correcting
def retract(context: CommandContext, ref: str, **values: Any) -> Dialogue:
    """Take an old entry out of the story.

    REF is an entry's number, its label, or `last`. All that followed it is worked out again.
    """
    common = Common.of(values)
    return _apply(
        context, common, partial(context.campaign.retract, ref, common.why, cascade=common.cascade, label=common.label)
    )


@command("reinstate", "reinstate 57")
@_REF
@shared.correcting
def reinstate(context: CommandContext, ref: str, **values: Any) -> Dialogue:
    """Put a retracted entry back."""
    common = Common.of(values)
    return _apply(
        context,
        common,
        partial(context.campaign.reinstate, ref, common.why, cascade=common.cascade, label=common.label),
    )


@command("accept", "accept 57")
@_REF
@shared.correcting
def accept(context: CommandContext, ref: str, **values: Any) -> Dialogue:
    """Let a flagged entry stand as it now is."""
    common = Common.of(values)
    return _apply(context, common, partial(context.campaign.accept, ref, common.why, label=common.label))


@command("amend", "amend 57 --damage 9", **_THEN_WORDS)
@_REF
@click.argument("words", nargs=-1, metavar="OPTION...|COMMAND...")
@shared.correcting
def amend(context: CommandContext, ref: str, words: tuple[str, ...], **values: Any) -> Dialogue:
    """Change an old entry's options, or its whole command.

    After REF, give the options to change: any of the entry's own, KEY=VALUE, --actor NAME, --target NAME or
    --unset OPTION. Or give a whole command. Dice that are not given again are kept where they still fit.
    """
    from cli.commands import revising

    common = Common.of(values)
    if not (words or common.changes_marks or common.force):
        raise Malformed(
            "`amend` needs to be told what to change.", "Try `amend 57 --damage 9`, or `amend 57 attack ...`."
        )
    entry = context.campaign.correctable(ref)
    guesses.refuse_a_bare_option(entry.number, words)
    revision = revising.amendment(entry, words, context.campaign).at(context.campaign, entry.number, replacing=True)
    common = common.merged(revision.common)

    asker = Asker()
    amended = revision.of(entry, common, writing.fill_cup(context, common, asker, revision.dice, revision.kept(entry)))

    def amendment(found: Entry) -> Amendment:
        if found != entry:
            raise Conflict
        return amended

    change = partial(context.campaign.amend, entry.number, amendment, common.reason or "", cascade=common.cascade)
    return _apply(context, common, change, asker)


@command("insert", "insert 12 armour Zosia mail 5", **_THEN_WORDS)
@_REF
@click.argument("words", nargs=-1, required=True, metavar="COMMAND...")
@shared.correcting
def insert(context: CommandContext, ref: str, words: tuple[str, ...], **values: Any) -> Dialogue:
    """Put a forgotten command after an old entry."""
    from cli.commands import revising

    revision = revising.whole_command(words, context.campaign, ref).at(context.campaign, ref)
    common = Common.of(values).merged(revision.common)

    asker, reason = Asker(), common.reason or ""
    cup = writing.fill_cup(context, common, asker, revision.dice)
    change = partial(context.campaign.insert, ref, revision.command, cup, common.marks, reason, cascade=common.cascade)
    return _apply(context, common, change, asker)


@command("flags", "flags")
def flags(context: CommandContext, as_json: bool) -> Result:
    """List the entries that corrections have left in doubt."""
    campaign = context.campaign

    def lines() -> Iterator[str]:
        if not campaign.position.story_state.flags:
            yield "No entry is flagged."
            return
        for entry in campaign.flagged():
            yield from entries.told(entry, as_declared)
        yield "`amend REF ...` fixes one, `accept REF` lets it stand, and `retract REF` takes it out."

    return Result(as_json, lambda: [terminal.packed(json_forms.logged(entry)) for entry in campaign.flagged()], lines)
