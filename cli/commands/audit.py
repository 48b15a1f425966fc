"""`receipt`, `verify` and `rebuild`."""

import click

from cli import terminal
from cli.click_ext import command
from cli.context import CommandContext
from cli.results import Result
from ledger import audit
from ledger.errors import Corrupt
from projections.narration.phrases import count

_MOST_LISTED = 40


@command("receipt", "receipt")
def receipt(context: CommandContext, as_json: bool) -> Result:
    """Print one line for the players to keep.

    With it, `verify --receipt` can later show that the log up to now has not been rewritten or shortened.
    """
    row = context.campaign.row(context.campaign.tip)
    text = audit.receipt(row)
    return Result(as_json, lambda: {"receipt": text, "entries": row.number, "hash": row.hash}, lambda: [text])


@command("verify", "verify --receipt heroledger:57:0123456789abcdef0123456789abcdef")
@click.option("--receipt", "text", metavar="TEXT", help="Also check the log against this receipt.")
def verify(context: CommandContext, text: str | None, as_json: bool) -> Result:
    """Check the whole log and its caches. It changes nothing."""
    from projections import verifying

    found, indexed = verifying.verify(context.campaign, terminal.track)
    vouched = None if text is None else context.campaign.check_receipt(text)

    def lines() -> list[str]:
        said = [f"The log is sound: {count(found.entries, 'entry', 'entries')}, each following from the one before."]
        caches = count(found.snapshots, "snapshot")
        if indexed:
            caches += " and the read models"
        said.append(f"The caches agree with it: {caches}.")
        if vouched:
            said.append(f"It matches the receipt, which vouches for entries 1 to {vouched}.")
        if found.drifted:
            which = ", ".join(f"#{number}" for number in found.drifted[:_MOST_LISTED])
            if len(found.drifted) > _MOST_LISTED:
                which += "..."
            said.append(f"Today's rules would decide these otherwise, and they stand as played: {which}")
        return said

    summary = {"ok": True, "entries": found.entries, "snapshots": found.snapshots, "read_models": indexed}
    return Result(as_json, lambda: summary | {"receipt_covers": vouched, "rules_changed": found.drifted}, lines)


@command("rebuild", "rebuild")
def rebuild(context: CommandContext, as_json: bool) -> Result:
    """Rebuild all caches from the log."""
    from ledger import transfer
    from projections import readmodels

    def remake() -> int:
        snapshots = context.campaign.rebuild_snapshots(terminal.track)
        readmodels.rebuild(context.campaign, terminal.track)
        return snapshots

    kept = None
    try:
        snapshots = remake()
    except Corrupt:
        context.close()  # SQLite cannot even drop the broken pages, so the log moves to a new file
        kept = transfer.remake(context.path, terminal.track)
        snapshots = remake()
    entries = context.campaign.tip
    said = [f"Rebuilt {count(snapshots, 'snapshot')} and the read models from {count(entries, 'entry', 'entries')}."]
    if kept:
        said.append(f"The file was damaged outside the log, so it was rebuilt. The old one is kept as {kept}.")
    return Result(
        as_json, lambda: {"entries": entries, "snapshots": snapshots, "kept": kept and str(kept)}, lambda: said
    )
