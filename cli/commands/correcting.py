"""Undo, redo and the corrections."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from cli import terminal
from cli.clicking import INTEGER, command
from cli.commands import writing
from cli.desk import Desk
from cli.grammar import shared
from cli.grammar.shared import Common
from cli.render import consequences, entries, json_forms
from ledger.campaign import Written
from ledger.errors import Conflict, HeroError, Malformed, Refused
from ledger.story import refs

if TYPE_CHECKING:
    from ledger.story.corrections import Site
    from ledger.story.restating import Restated

_STEPS = click.option("--steps", type=INTEGER, default=1, metavar="N", help="How many entries.")
_REF = click.argument("ref")
_THEN_WORDS: dict[str, Any] = {"allow_interspersed_args": False}


def _apply(desk: Desk, common: Common, change: Callable[[], Written]) -> None:
    """Make a change, and keep it unless this is a dry run or the GM, warned of its weight, declines."""
    campaign = desk.campaign
    with campaign.batch(keep=not common.dry_run):
        written = change()
        shown = [] if desk.script else consequences.told(campaign.journal, written)
        grave = consequences.grave(written) if desk.can_ask and not (common.dry_run or common.auto) else ""
        if grave:
            terminal.say(shown, err=True)
            if desk.read_line(f"This {grave}. Apply it? [y/N]").lower() not in ("y", "yes"):
                raise HeroError("Not applied: nothing was written.")
            shown = [f"#{written.number} Applied."]
    desk.last = written
    desk.show(
        common.as_json,
        lambda: json_forms.corrected(written, dry_run=common.dry_run),
        lambda: shown + [writing.DRY_RUN] * common.dry_run,
    )


def _correct(
    desk: Desk, kind: str, ref: str | int, common: Common, revise: Callable[["Site"], list["Restated"]]
) -> None:
    own_entry = kind in ("amend", "insert")  # which takes the label and the note
    reason, label = (common.reason or "", None) if own_entry else (common.why, common.label)
    _apply(desk, common, lambda: desk.campaign.correct(kind, ref, revise, reason, label, cascade=common.cascade))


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
def undo(desk: Desk, ref: str | None, steps: int, **values: Any) -> None:
    """Take back the last entry, or a correction."""
    _refuse_ref("undo", ref, "retract")
    common = Common.of(values)
    _apply(desk, common, lambda: desk.campaign.undo(steps, common.why, common.label))


@command("redo", "redo")
@click.argument("ref", required=False, metavar="")
@_STEPS
@shared.correcting
def redo(desk: Desk, ref: str | None, steps: int, **values: Any) -> None:
    """Bring back what was undone. Any new entry ends the chance."""
    _refuse_ref("redo", ref, "reinstate")
    common = Common.of(values)
    _apply(desk, common, lambda: desk.campaign.redo(steps, common.why, common.label))


@command("retract", 'retract 57 --reason "The trap had been disarmed"')
@_REF
@shared.correcting
def retract(desk: Desk, ref: str, **values: Any) -> None:
    """Take an old entry out of the story.

    REF is an entry's number, its label, or `last`. All that followed it is worked out again.
    """
    from ledger.story import corrections

    _correct(desk, "retract", ref, Common.of(values), corrections.retract)


@command("reinstate", "reinstate 57")
@_REF
@shared.correcting
def reinstate(desk: Desk, ref: str, **values: Any) -> None:
    """Put a retracted entry back."""
    from ledger.story import corrections

    _correct(desk, "reinstate", ref, Common.of(values), corrections.reinstate)


@command("accept", "accept 57")
@_REF
@shared.correcting
def accept(desk: Desk, ref: str, **values: Any) -> None:
    """Let a flagged entry stand as it now is."""
    from ledger.story import corrections

    _correct(desk, "accept", ref, Common.of(values), corrections.accept)


@command("amend", "amend 57 --damage 9", **_THEN_WORDS)
@_REF
@click.argument("words", nargs=-1, metavar="OPTION...|COMMAND...")
@shared.correcting
def amend(desk: Desk, ref: str, words: tuple[str, ...], **values: Any) -> None:
    """Change an old entry's options, or its whole command.

    After REF, give the options to change: any of the entry's own, KEY=VALUE, --actor NAME, --target NAME or
    --unset OPTION. Or give a whole command. Dice that are not given anew are kept where they still fit.
    """
    from cli.grammar import revising
    from ledger.story import corrections

    common = Common.of(values)
    if not (words or common.label or common.note or common.secret or common.force):
        raise Malformed(
            "`amend` needs to be told what to change.", "Try `amend 57 --damage 9`, or `amend 57 attack ...`."
        )
    entry = desk.campaign.find(ref)
    corrections.require_correctable(entry)
    revision = revising.amendment(entry, words)
    common = common.merged(revision.common)

    def revise(site: "Site") -> list["Restated"]:
        if site.entry != entry:
            raise Conflict
        return revision.amend(site, common, writing.fill_cup(desk, common, revision.dice, entry.dice))

    _correct(desk, "amend", entry.number, common, revise)


@command("insert", "insert 12 armour Zosia mail 5", **_THEN_WORDS)
@_REF
@click.argument("words", nargs=-1, required=True, metavar="COMMAND...")
@shared.correcting
def insert(desk: Desk, ref: str, words: tuple[str, ...], **values: Any) -> None:
    """Put a forgotten command after an old entry."""
    from cli.grammar import revising
    from ledger.story import corrections

    revision = revising.whole_command(words)
    common = Common.of(values).merged(revision.common)

    def revise(site: "Site") -> list["Restated"]:
        cup = writing.fill_cup(desk, common, revision.dice)
        return corrections.insert(site, desk.campaign.journal.tip + 1, revision.command, common.marks, cup)

    _correct(desk, "insert", ref, common, revise)


@command("flags", "flags")
def flags(desk: Desk, as_json: bool) -> None:
    """List the entries that corrections have left in doubt."""
    head, standing, _ = desk.campaign.position
    doubted = [refs.find(desk.campaign.journal, head, number) for number in standing.flags]

    def lines() -> list[str]:
        if not doubted:
            return ["No entry is flagged."]
        advice = "`amend REF ...` mends one, `accept REF` lets it stand, and `retract REF` takes it out."
        return [line for entry in doubted for line in entries.told(entry)] + [advice]

    desk.show(as_json, lambda: [json_forms.logged(entry) for entry in doubted], lines)
