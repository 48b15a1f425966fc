"""One character's sheet, the bestiary, and everyone's healing."""

from collections.abc import Sequence

from cli.render import board
from ledger.model.state import Character, State
from ledger.names import in_order_of_name
from ledger.rules import gear
from projections import board_view, sheet_view
from projections.narration import layout, phrases
from projections.sheet_view import prognosis


def sheet(character: Character, state: State) -> list[str]:
    view = sheet_view.view(character, state.rules)
    lines = [f"{view.name} ({view.side}, {view.species})"]
    lines += ["  " + "  ".join(f"{each.name} {each.base}" for each in row) for row in view.characteristics]
    lines += [f"  {fact}" for fact in view.facts]
    sections = {title: [_item(each) for each in items] for title, items in view.gear.items()}
    sections |= {title: [each.words for each in items] for title, items in view.traits.items()}
    sections["Skills"] = [", ".join(f"{skill} {roll}-" for skill, roll in view.skills)] if view.skills else []
    for title, items in sections.items():
        if items:
            lines += [title, *(f"  {item}" for item in items)]
    if character.id in state.bestiary:
        return [*lines, f"In the bestiary: `spawn {character.name}` brings one on."]
    return [*lines, *board.table(board_view.for_the_gm(state), [character])]


def _item(item: sheet_view.SheetItem) -> str:
    tags = "".join(f" ({tag})" for tag in item.tags)
    return f"{item.name}{tags}: {item.words}" + ("" if item.left is None else f"; {item.left} left")


def bestiary(shelved: Sequence[Character]) -> list[str]:
    if not shelved:
        return ["The bestiary is empty: `hero add NAME ... --shelve` puts someone in it."]
    keys = ("STUN", "BODY", "OCV", "DCV", "SPD")
    rows = [
        (each.name, each.sheet.side, *(getattr(each.sheet, key) for key in keys), ", ".join(gear.items(each)))
        for each in sorted(shelved, key=lambda each: in_order_of_name(each.name))
    ]
    return layout.columns([("Name", "Side", *keys, "Gear"), *rows], right=range(2, 2 + len(keys)))


def healing(state: State) -> list[str]:
    patients = [each for each in state.characters.values() if sheet_view.is_healing(each)]
    lines = [f"It is {phrases.clock(state.hours)}. Natural healing is REC BODY a {state.rules.healing}."]
    if not patients:
        return [*lines, "Nobody is wounded or short of Long Term END."]
    return lines + layout.columns(
        ("" if nth else each.name, text)
        for each in patients
        for nth, text in enumerate(prognosis(each, state, lambda percent: board.bar(percent, 100) + " "))
    )
