"""HERO Designer's `.hdc` files. They hold purchases and no totals, so the sheet is worked out here."""

import re
from pathlib import PurePath
from xml.etree.ElementTree import Element

from cli.importers.hdc import (
    attacks,
    characteristics,
    deadly_blows,
    defences,
    document,
    items,
    leftovers,
    levels,
    limitations,
    links,
    martial,
    powers,
    skills,
    sustained,
    traits,
    walls,
)
from cli.importers.hdc.draft import SheetDraft, usable_name
from cli.importers.reading import Reading
from ledger import names
from ledger.errors import HeroError
from ledger.model.state import Rules
from ledger.rules.switches import PRESETS


def read(text: str, source: str, name: str | None, rules: Rules) -> Reading:
    """`rules` are those of the campaign that the character is to join."""
    try:
        return work_out(document.parse(text), PurePath(source).stem, name, rules).finish()
    except HeroError as error:
        raise type(error)(f"{source}: {error.message}", error.hint) from None


def work_out(root: Element, stem: str, name: str | None, rules: Rules) -> SheetDraft:
    written = items.attribute(root.find("CHARACTER_INFO"), "CHARACTER_NAME")
    document.require_person(root, usable_name(written, "This"))
    edition = document.edition(root)
    called, bought = name or _name(written, stem), items.read_all(root)
    draft = SheetDraft(called, edition or 5, rules, document.points_per_end(root), bought)
    if name is None and draft.name != written:
        why = "the name in the file cannot be used as it is" if written else "the file gives no name"
        draft.guess(f"Called {draft.name}, as {why}; --name gives another.")
    if draft.edition != rules.edition:
        draft.note(_of_the_other_edition(draft))
    if edition is None:
        draft.guess("The file does not say its edition: read as 5th.")
    if document.alters_characteristics(root):
        draft.guess("A custom template may change the characteristics. The standard bases were used: check the sheet.")
    draft.add_to("xp", document.experience(root))
    # Each reader takes the items that it understands, and builds on those before it. What nobody takes is reported.
    traits.read(draft)
    attacks.read(draft)
    powers.read(draft)
    attacks.read_stances(draft)
    defences.read_shields(draft)
    characteristics.read(draft, automaton=document.is_automaton(root))
    defences.read(draft)
    sustained.read(draft)
    walls.read(draft)
    skills.read(draft)
    limitations.read(draft)
    links.read(draft)
    martial.read(draft)
    levels.read(draft)
    deadly_blows.read(draft)
    leftovers.report(draft)
    return draft


def _of_the_other_edition(draft: SheetDraft) -> str:
    presets = names.listing((name for name, preset in PRESETS.items() if preset.edition == draft.edition), "or")
    return (
        f"{draft.name} is {draft.edition}th edition, but this campaign plays the {draft.rules.edition}th. "
        f"`hero rules edition={draft.edition}` changes the campaign, as does a preset: {presets}. "
        "If you change it, bring the file in again with --update."
    )


def _name(written: str, stem: str) -> str:
    """`Unit 7-9` would be taken for three characters, so it becomes `Unit 7/9`."""
    return re.sub(r"(?<=[0-9])[-–](?=[0-9]+$)", "/", usable_name(written, usable_name(stem, "Unnamed")))
