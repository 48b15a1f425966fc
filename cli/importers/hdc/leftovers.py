"""Naming whatever no reader took, so that nothing is dropped in silence."""

from cli.importers.hdc.draft import Draft
from cli.importers.hdc.items import Item

_OUT_OF_COMBAT = {
    *("LANGUAGES", "TRANSPORT_FAMILIARITY", "CRAMMING", "MIF"),
    *("LINGUIST", "SCHOLAR", "SCIENTIST", "TRAVELER", "JACK_OF_ALL_TRADES"),
}
_FELT_IN_COMBAT = ("VULNERABILITY", "SUSCEPTIBILITY", "ENRAGED", "UNLUCK", "PHYSICALLIMITATION")
_HEADINGS = {
    "POWERS": "Powers",
    "EQUIPMENT": "Equipment, apart from its weight",
    "TALENTS": "Talents",
    "MARTIALARTS": "Martial arts",
    "SKILLS": "Skills",
    "DISADVANTAGES": "Disadvantages",
    "CHARACTERISTICS": "Characteristics",
}


def report(draft: Draft) -> None:
    left = [item for item in draft.untaken() if item.section != "DISADVANTAGES" or item.kind in _FELT_IN_COMBAT]
    for section, heading in _HEADINGS.items():
        listed = [_describe(item) for item in left if item.section == section and item.kind not in _OUT_OF_COMBAT]
        if listed:
            draft.leave_out(f"{heading}: {', '.join(dict.fromkeys(listed))}.")
    if idle := [item.alias for item in left if item.kind in _OUT_OF_COMBAT]:
        draft.leave_out(f"Of no use in combat: {', '.join(dict.fromkeys(idle))}.")


def _describe(item: Item) -> str:
    """Its name, and what it is if the name does not say."""
    detail = item.text("INPUT") if item.label == item.alias else item.text("ALIAS")
    return f"{item.label[:60]} ({detail[:60]})" if detail else item.label[:60]
