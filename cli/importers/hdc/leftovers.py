"""Report every item and modifier that no reader used, so that nothing is dropped silently."""

from collections.abc import Iterator
from textwrap import shorten

from cli.importers.hdc.draft import SheetDraft
from cli.importers.hdc.items import Item, Node, excerpt

_OUT_OF_COMBAT = {
    *("LANGUAGES", "TRANSPORT_FAMILIARITY", "CRAMMING", "MIF", "COM"),
    *("LINGUIST", "SCHOLAR", "SCIENTIST", "TRAVELER", "JACK_OF_ALL_TRADES"),
}
_FELT_IN_COMBAT = ("VULNERABILITY", "SUSCEPTIBILITY", "ENRAGED", "UNLUCK", "PHYSICALLIMITATION", "DEPENDENCE")
_NO_NUMBERS = {
    *("FOCUS", "REALWEAPON", "REALARMOR", "MASS", "REQUIREDHANDS", "GESTURES", "INCANTATIONS", "RESTRAINABLE"),
    *("BEAM", "VISIBLE", "INVISIBLE", "PERSISTENT", "INHERENT", "ALWAYSON", "INDEPENDENT", "OIHID"),
}
"""Modifiers that change nothing that the ledger counts. They are reported once, and not for each item."""
_HEADINGS = {
    "POWERS": "Powers",
    "EQUIPMENT": "Equipment, apart from its weight",
    "TALENTS": "Talents",
    "MARTIALARTS": "Martial arts",
    "SKILLS": "Skills",
    "DISADVANTAGES": "Disadvantages",
    "CHARACTERISTICS": "Characteristics",
}
_FRAMEWORKS = {
    "MULTIPOWER": "a Multipower of {} points, and you judge which slots can be on together",
    "VPP": "a Variable Power Pool of {} points, and only powers that are written in it came in",
    "ELEMENTAL_CONTROL": "an Elemental Control of {} points, and a Drain of one of its powers drains them all",
}
_IN_DICE = {
    *("ABSORPTION", "AID", "DISPEL", "DRAIN", "FLASH", "HEALING", "LUCK", "MENTALILLUSIONS", "MINDCONTROL"),
    *("MINDSCAN", "SUCCOR", "SUPPRESS", "TELEPATHY", "TRANSFER", "TRANSFORM"),
}
_LONGEST_NOTE = 400
_SWITCHES = {"USESTANDARDEFFECT": "Standard Effect (each die counts as 3)", "USE_END_RESERVE": "uses the END Reserve"}
_AMOUNTS = {"MDLEVELS": "Mental Defence", "POWDLEVELS": "Power Defence", "FDLEVELS": "Flash Defence"}


def report(draft: SheetDraft) -> None:
    bare: dict[str, list[str]] = {section: [] for section in _HEADINGS}
    applied = {each for item in draft.items if item.taken_as for each in item.applied}
    idle, minor = [], []
    for item in draft.items:
        if _is_idle(item):
            idle.append(_title(item))
            continue
        own = _to_report(item, applied)
        details = [each for each in own if not _is_minor(each) or (item.taken_as and each in item.applied)]
        minor += [each for each in own if each not in details]
        rest = [*_framework(item), *(line for each in details for line in _unapplied(item, each)), *_attributes(item)]
        title = item.taken_as or (item.label if item.holds_items else _title(item))
        if rest:
            joint = ":" if item.taken_as or item.holds_items else ", with"
            draft.leave_out(f"{title}{joint} {', '.join(dict.fromkeys(rest))}.")
        elif not (item.taken_as or item.members or item.kind == "LIST"):
            bare[item.section].append(title)
    for section, heading in _HEADINGS.items():
        _list(draft, heading, bare[section])
    _list(draft, "Modifiers that change no number", [each.alias for top in minor for each in (top, *top.all_details())])
    _list(draft, "Of no use in combat", idle)


def _list(draft: SheetDraft, heading: str, listed: list[str]) -> None:
    if listed:
        draft.leave_out(f"{heading}: {', '.join(dict.fromkeys(listed))}.")


def _is_minor(node: Node) -> bool:
    return node.kind in _NO_NUMBERS and not any(each.notes for each in (node, *node.all_details()))


def _is_idle(item: Item) -> bool:
    """Whether it is of no use in combat. Such an item is reported by name, without its details."""
    if item.taken_as or item.kind == "LIST":
        return False
    disadvantage = item.section == "DISADVANTAGES" and item.kind not in _FELT_IN_COMBAT
    return disadvantage or item.section == "PERKS" or item.kind in _OUT_OF_COMBAT


def _to_report(item: Item, applied: set[Node | str]) -> list[Node]:
    """The details to report. A container's modifier goes under the container, or under each member if any used it."""
    if item.holds_items:
        return [each for each in item.details if each not in applied]
    return [*item.details, *(each for each in item.modifiers if each in applied and each not in item.details)]


def _unapplied(item: Item, node: Node) -> Iterator[str]:
    if not (item.taken_as and node in item.applied):
        yield describe(node)
        return
    inside = [line for detail in node.details for line in _unapplied(item, detail)]
    if inside or node.notes:
        yield _with_brackets(f"part of {excerpt(node.alias)}", [*inside, excerpt(node.notes)])


def describe(node: Node, *, in_full: bool = False) -> str:
    """Describe a modifier or an adder, with everything inside it. A comment replaces its option, unless `in_full`."""
    said = (
        node.text("OPTION_ALIAS") if in_full or not node.text("COMMENTS") else "",
        node.text("COMMENTS"),
        node.text("ROLLALIAS") or node.text("INPUT"),
        node.notes,
    )
    inside = [excerpt(text) for text in said]
    if _number(node, "LEVELS") not in ("", "1") and _number(node, "LEVELS") not in node.alias:
        inside.append(f"{_number(node, 'LEVELS')} levels")
    return _with_brackets(excerpt(node.alias), [*inside, *map(describe, node.details)])


def _title(item: Item) -> str:
    """Its name, and what it is if the name does not say."""
    levels = _number(item, "LEVELS")
    size = "" if levels in item.alias else f" {levels}d6" if item.kind in _IN_DICE else f" {levels}"
    said = [excerpt(item.text("INPUT")), excerpt(item.text("OPTION_ALIAS"))]
    said += [f"{amount} {key}" for key in ("PD", "ED") if (amount := _number(item, f"{key}LEVELS"))]
    what = f"{excerpt(item.alias)}{size}"
    if item.label == item.alias:
        return _with_brackets(what, said)
    return _with_brackets(excerpt(item.label), [what, *said])


def _with_brackets(name: str, inside: list[str]) -> str:
    return f"{name} ({'; '.join(filter(None, inside))})" if any(inside) else name


def _number(node: Node, key: str) -> str:
    """As it is written, or nothing for 0."""
    written = node.text(key)[:12].removesuffix(".0")
    return "" if written == "0" else written


def _framework(item: Item) -> list[str]:
    """Describe a power framework, unless it is just one piece of gear, such as a shield with a bash."""
    if item.kind not in _FRAMEWORKS or item.taken_as or (item.is_one_object and item.members):
        return []
    return [_FRAMEWORKS[item.kind].format(item.count() + (0 if item.kind == "VPP" else item.count("BASECOST")))]


def _attributes(item: Item) -> Iterator[str]:
    yield from (words for key, words in _SWITCHES.items() if item.flag(key) and key not in item.applied)
    for key, words in _AMOUNTS.items():
        if _number(item, key) and key not in item.applied:
            yield f"{_number(item, key)} {words}"
    if item.notes and "NOTES" not in item.applied:
        yield f"the note '{shorten(item.notes, _LONGEST_NOTE, placeholder=' ...')}'"
