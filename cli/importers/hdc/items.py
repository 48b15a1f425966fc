"""The purchases in a character file, each with its container and the modifiers that reach it."""

import re
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from ledger import limits, names, numbers
from ledger.errors import Malformed, Refused

ITEMS = 2_000
MODIFIERS = 100
"""The most modifiers and adders on one item, its containers' included."""
RESAVE = "Open it in HERO Designer and save it again."
_SECTIONS = ("CHARACTERISTICS", "SKILLS", "TALENTS", "MARTIALARTS", "POWERS", "EQUIPMENT", "DISADVANTAGES")
_CONTAINERS = ("LIST", "MULTIPOWER", "ELEMENTAL_CONTROL", "VPP", "COMPOUNDPOWER")
_DETAILS = ("NOTES", "ADDER", "MODIFIER")


def tidy(text: str) -> str:
    """Printable, on one line, and of a bounded length."""
    return names.clean_text(text[: limits.TEXT // 4])


def attribute(element: Element | None, key: str) -> str:
    return "" if element is None else tidy(element.get(key, ""))


def first_number(text: str) -> int | None:
    found = re.search(r"[0-9]+", text)
    return limits.within(f"The number in '{text[:40]}'", int(found[0][:12])) if found else None


class Entry:
    """An item, a modifier or an adder."""

    def __init__(self, element: Element) -> None:
        self.element = element
        xmlid = self.text("XMLID").upper()
        self.kind = element.tag if xmlid in ("", "GENERIC_OBJECT") or element.tag in _CONTAINERS else xmlid
        self.alias = self.text("ALIAS") or self.text("DISPLAY") or tidy(self.kind).replace("_", " ").title()
        self.option = (self.text("OPTIONID") or self.text("OPTION")).upper()
        self.adders = [Entry(adder) for adder in element.iterfind("ADDER")]

    def text(self, key: str) -> str:
        return attribute(self.element, key)

    def flag(self, key: str, *, absent: bool = False) -> bool:
        written = self.text(key).lower()
        return written in ("yes", "y", "true") if written else absent

    def amount(self, key: str) -> Fraction:
        written = numbers.plain_signs(self.text(key)).replace(",", ".") or "0"
        what = f"{key} of {self.text('NAME') or self.alias}"
        if not re.fullmatch(r"[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([eE][+-]?[0-9]{1,2})?", written):
            raise Malformed(f"{what} must be a number, not '{self.text(key)[:40]}'.", RESAVE)
        if abs(Fraction(written)) > limits.NUMBER:
            raise Refused(f"{what} cannot be {written}.", f"The largest number is {limits.NUMBER:,}.")
        return Fraction(written)

    def count(self, key: str = "LEVELS") -> int:
        return int(self.amount(key))

    def adder(self, kind: str) -> "Entry | None":
        return next((adder for adder in self.adders if adder.kind == kind), None)


class Item(Entry):
    """Something bought. `taken` is set by the reader that accounts for it."""

    def __init__(self, element: Element, section: str, parent: "Item | None") -> None:
        super().__init__(element)
        self.section = section
        self.parent = parent
        self.members: list[Item] = []
        self.containers: list[Item] = [parent, *parent.containers] if parent else []
        inherited = [each for each in parent.modifiers if not each.flag("PRIVATE")] if parent else []
        self.modifiers: list[Entry] = [Entry(each) for each in element.iterfind("MODIFIER")] + inherited
        self.notes = tidy((element.findtext("NOTES") or "").strip().replace("\n", ". "))
        self.taken = self.kind in _CONTAINERS
        if sum(1 + len(each.adders) for each in self.modifiers) + len(self.adders) > MODIFIERS:
            raise Refused(f"{self.label} has more than {MODIFIERS} modifiers and adders.", RESAVE)
        if len(self.containers) > limits.XML_DEPTH:
            raise Refused(f"its lists are nested more than {limits.XML_DEPTH} deep.", RESAVE)
        if parent:
            parent.members.append(self)

    @property
    def label(self) -> str:
        """Its own name, else that of the one object that it is part of, else what kind of thing it is."""
        wholes = (each for each in self.containers if each.kind == "COMPOUNDPOWER" or each.is_one_object)
        return next((name for each in (self, *wholes) if (name := each.text("NAME"))), self.alias)

    @property
    def is_one_object(self) -> bool:
        """A shield with a bash, say, as opposed to a list of spells."""
        return self.kind == "MULTIPOWER" and self.is_gear

    @property
    def is_gear(self) -> bool:
        return self.section == "EQUIPMENT" or self.has("FOCUS")

    @property
    def is_carried(self) -> bool:
        return all(each.flag("CARRIED", absent=True) for each in (self, *self.containers))

    @property
    def is_on(self) -> bool:
        """Carried, and counted in HERO Designer's totals."""
        counted = (each.flag("AFFECTS_TOTAL", absent=True) for each in (self, *self.containers))
        return self.is_carried and all(counted)

    @property
    def is_slot(self) -> bool:
        """One of several powers that cannot all be on at once."""
        return any(each.kind in ("MULTIPOWER", "VPP") for each in self.containers)

    @property
    def parts(self) -> list["Item"]:
        """All of the compound power that it belongs to, or itself alone."""
        return self.parent.members if self.parent and self.parent.kind == "COMPOUNDPOWER" else [self]

    def modifier(self, kind: str) -> Entry | None:
        return next((each for each in self.modifiers if each.kind == kind), None)

    def has(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self.modifiers)

    def levels_of(self, kind: str) -> int:
        """How many times a modifier such as Hardened was bought."""
        found = self.modifier(kind)
        return max(1, found.count()) if found else 0


def read_all(root: Element) -> list[Item]:
    found: list[Item] = []
    for section in _SECTIONS:
        containers: dict[str, Item] = {}  # IDs repeat, so a member belongs to the latest container with its ID
        for element in root.iterfind(f"{section}/*"):
            for item in _with_parts(element, section, containers.get(attribute(element, "PARENTID"))):
                found.append(item)
                if len(found) > ITEMS:
                    raise Refused(f"it has more than {ITEMS:,} skills, powers and items.", "Remove some of them.")
                if item.kind in _CONTAINERS and item.text("ID"):
                    containers[item.text("ID")] = item
    return found


def _with_parts(element: Element, section: str, parent: Item | None) -> Iterator[Item]:
    if element.tag in _DETAILS:
        return
    item = Item(element, section, parent)
    yield item
    if item.kind in _CONTAINERS:
        for part in element:
            yield from _with_parts(part, section, item)
