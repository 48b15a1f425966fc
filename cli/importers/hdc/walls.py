"""Force Walls and Barriers. Each is an object that exists only once it is raised, so it comes as commands."""

from cli.importers.hdc import costs
from cli.importers.hdc.draft import SheetDraft
from cli.importers.hdc.items import Item
from ledger.numbers import half_down

_LEAST_BARRIER = 3
_DEFENCES = ("PDLEVELS", "EDLEVELS", "MDLEVELS", "POWDLEVELS")


def read(draft: SheetDraft) -> None:
    for item in draft.untaken("FORCEWALL"):
        pd, ed, body = (max(0, item.count(key)) for key in ("PDLEVELS", "EDLEVELS", "BODYLEVELS"))
        if pd or ed or body:
            _offer(draft, item, pd, body, "--ed", ed)


def _offer(draft: SheetDraft, item: Item, *size: str | int) -> None:
    name = draft.new_name(item.label)
    item.take(name)
    end = costs.end_cost(draft, item, _points(item, draft.edition))
    if draft.edition == 5:
        draft.suggest(f"To raise {name}", "sustain", name, "--end", end)
        draft.suggest_for(
            f"To put {name} on the board", lambda who: ("object", name, *size, "--while", f"{who}:{name}")
        )
    else:
        draft.suggest_for(f"To raise {name}, for {end} END", lambda _: ("object", name, *size))


def _points(item: Item, edition: int) -> int:
    defence, extent = sum(map(item.count, _DEFENCES)), item.count("LENGTHLEVELS") + item.count("HEIGHTLEVELS")
    if edition == 5:
        return half_down(5 * defence, 2) + 2 * extent + costs.flat_points(item)
    bulk = extent + item.count("BODYLEVELS") + int(2 * item.amount("WIDTHLEVELS"))
    return (
        half_down(3 * defence, 2) + bulk + costs.flat_points(item) + (0 if item.count("BASECOST") else _LEAST_BARRIER)
    )
