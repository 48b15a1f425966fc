"""An audit of the reader: it walks the XML itself, and looks for each element among what was applied or told."""

from cli.importers import hdc
from cli.importers.hdc import document
from cli.importers.hdc.items import Node
from tests.cli.importers.hdc_files import HOUSE

NOT_PURCHASES = ("BASIC_CONFIGURATION", "CHARACTER_INFO", "RULES", "TEMPLATE", "IMAGE")


def unaccounted(text):
    """The elements that were neither applied nor named in a note on the sheet."""
    root = document.parse(text)
    draft = hdc.work_out(root, "audit", None, HOUSE)
    notes = [trait.text for trait in draft.finish().recruits[0].traits]
    items = {item.element: item for item in draft.items}
    applied = {item.element for item in draft.items if item.taken_as or _only_groups(item)}
    for item in (each for each in draft.items if each.taken_as):
        applied |= {each.element if isinstance(each, Node) else item.element.find(each) for each in item.applied}

    def is_told(words, owners):
        """It must be in a note about one of its owners, or in the list of modifiers that change no number."""
        about = ["Modifiers that change no number", *(each.taken_as or each.label[:40] for each in owners)]
        return any(words[:30].strip() in note and any(name in note for name in about) for note in notes)

    def missing(element, owner):
        item = items.get(element, owner)
        if element.tag == "NOTES":
            words = " ".join((element.text or "").split()[:1])
        else:
            words = item.label if element in items else Node(element).alias
        owners = [item, *(each for each in draft.items if item in each.containers)]
        if element not in applied and words and not is_told(words, owners):
            yield f"{element.tag} {words} of {item.label}"
        idle = any(note.startswith("Of no use in combat") and item.label[:30] in note for note in notes)
        if element in applied or not idle:
            yield from (each for child in element for each in missing(child, item))

    bought = (element for section in root if section.tag not in NOT_PURCHASES for element in section)
    return [each for element in bought for each in missing(element, None)]


def _only_groups(item):
    """A heading, or one object whose parts are accounted for by themselves."""
    return item.kind == "LIST" or (item.members and (item.kind == "COMPOUNDPOWER" or item.is_one_object))
