"""HERO Designer's `.hdc` files. They hold purchases and no totals, so the sheet is worked out here."""

import re
from pathlib import PurePath
from xml.etree.ElementTree import Element

from cli.importers.hdc import (
    attacks,
    characteristics,
    defences,
    document,
    items,
    leftovers,
    levels,
    limitations,
    martial,
    powers,
    skills,
)
from cli.importers.hdc.draft import SheetDraft, usable_name
from cli.importers.reading import Reading
from ledger.errors import HeroError


def read(text: str, source: str, name: str | None = None) -> Reading:
    try:
        return work_out(document.parse(text), PurePath(source).stem, name).finish()
    except HeroError as error:
        raise type(error)(f"{source}: {error.message}", error.hint) from None


def work_out(root: Element, stem: str, name: str | None = None) -> SheetDraft:
    written = items.attribute(root.find("CHARACTER_INFO"), "CHARACTER_NAME")
    document.require_person(root, usable_name(written, "This"))
    edition = document.edition(root)
    draft = SheetDraft(name or _name(written, stem), edition or 5, document.points_per_end(root), items.read_all(root))
    if name is None and draft.name != written:
        why = "the name in the file cannot be used as it is" if written else "the file gives no name"
        draft.guess(f"Called {draft.name}, as {why}; --name gives another.")
    if edition == 6:
        draft.note(f"{draft.name} is 6th edition: keeps its own values and plays by the campaign's rules.")
    elif edition is None:
        draft.guess("The file does not say its edition: read as 5th.")
    if document.alters_characteristics(root):
        draft.guess("A custom template may change the characteristics. The standard bases were used: check the sheet.")
    draft.add_to("xp", document.experience(root))
    # Each reader takes the items that it understands, and builds on those before it. What nobody takes is reported.
    powers.read_traits(draft)
    attacks.read(draft)
    powers.read(draft)
    attacks.read_stances(draft)
    defences.read_shields(draft)
    characteristics.read(draft, automaton=document.is_automaton(root))
    defences.read(draft)
    skills.read(draft)
    limitations.read(draft)
    martial.read(draft)
    levels.read(draft)
    leftovers.report(draft)
    return draft


def _name(written: str, stem: str) -> str:
    """`Unit 7-9` would be taken for three characters, so it becomes `Unit 7/9`."""
    return re.sub(r"(?<=[0-9])[-–](?=[0-9]+$)", "/", usable_name(written, usable_name(stem, "Unnamed")))
