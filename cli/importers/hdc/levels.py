"""Combat Skill Levels, and OCV and DCV that are built into a weapon or a shield."""

from cli.importers.hdc.draft import Draft
from cli.importers.hdc.items import Item
from ledger import limits

KINDS = ("COMBAT_LEVELS", "OCV", "DCV")
POINTS = 5
"""The Active Points of one level."""


def is_defensive(item: Item) -> bool:
    if item.kind != "COMBAT_LEVELS":
        return item.kind == "DCV"
    scope = f"{item.option} {item.text('OPTION_ALIAS')}".upper()
    return "DCV" in scope and "OCV" not in scope


def take_built_in(draft: Draft, item: Item, name: str, *, with_dcv: bool) -> tuple[int, int]:
    """The OCV and DCV that were bought as part of this attack. DCV that is left is read as a shield's."""
    ocv = dcv = 0
    for part in item.parts:
        if part.kind not in KINDS or (is_defensive(part) and not with_dcv):
            continue
        part.taken = True
        if is_defensive(part):
            dcv += part.count()
        else:
            ocv += part.count()
            if part.kind == "COMBAT_LEVELS":
                draft.guess(f"{name}: the levels built into it count as OCV.")
    return limits.within(f"The OCV of {name}", ocv), limits.within(f"The DCV of {name}", dcv)


def report_pools(draft: Draft) -> None:
    """Where levels go is chosen in play, so they are not put on the sheet."""
    for item in draft.take("COMBAT_LEVELS"):
        if count := item.count():
            scope = item.text("OPTION_ALIAS").removeprefix("with ")[:60] or item.label
            why = f"{count} Combat Skill {'Level' if count == 1 else 'Levels'} ({scope}), to assign in play"
            draft.suggest(why, "levels", "--dcv" if is_defensive(item) else "--ocv", count)
