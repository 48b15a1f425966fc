"""The purchases in a character file, each with its container and its own and inherited modifiers."""

import re
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from ledger import limits, names, numbers
from ledger.errors import Malformed, Refused

ITEMS = 2_000
MODIFIERS = 100
"""The most modifiers and adders on one item, its containers' included."""
ROLLS = ("ACTIVATIONROLL", "REQUIRESASKILLROLL")
"""The modifiers that make a power depend on a roll."""
OTHER_SENSES = r"hearing|smell|taste|touch|radio|mental|mystic"
RESAVE = "Open it in HERO Designer and save it again."
_SECTIONS = ("CHARACTERISTICS", "SKILLS", "TALENTS", "MARTIALARTS", "POWERS", "EQUIPMENT", "DISADVANTAGES", "PERKS")
_CONTAINERS = ("LIST", "MULTIPOWER", "ELEMENTAL_CONTROL", "VPP", "COMPOUNDPOWER")
_DETAILS = ("NOTES", "ADDER", "MODIFIER")
_FREE_TEXT = ("MODIFIER", "LIMITEDPOWER", "CONDITIONALPOWER")
_NEARLY_ALWAYS = r"\blocs?\b|location|\bcover|in combat|\bhero(ic)? id|\bself\b|purposes"
_ONLY_AGAINST = r"\bonly (works |protects |to protect )?(against|vs|versus)\b"
_TYPED_KINDS = {
    r".*\bstr(ength)?\.? ?min.*": "STRMINIMUM",
    r"real armou?r": "REALARMOR",
    r"real weapon": "REALWEAPON",
    r"stun only|does no body": "STUNONLY",
    r"no str(ength)? bonus": "NOSTRBONUS",
    r"no range": "NORANGE",
    r"no figured( characteristics)?": "NOFIGURED",
    r"self only": "SELFONLY",
    r"reduced penetration": "REDUCEDPENETRATION",
    r"only restores( to starting values?)?": "ONLYTOSTARTING",
    r"activation( roll)?\W*[0-9]{1,2}-?\)?": "ACTIVATIONROLL",
}
"""Standard modifiers that players type in as custom ones."""


def tidy(text: str) -> str:
    """Printable, on one line, and of a bounded length."""
    return names.clean_text(text[: limits.TEXT // 4])


def excerpt(text: str, most: int = 200) -> str:
    """Shorten text for quoting, and close any bracket that HERO Designer left open."""
    text = text[:most].strip()
    if re.fullmatch(r"[(\[][^()\[\]]*[)\]]?", text):
        return text.strip("()[] ")
    return text + ")" * (text.count("(") - text.count(")"))


def attribute(element: Element | None, key: str) -> str:
    return "" if element is None else tidy(element.get(key, ""))


def split_list(text: str) -> list[str]:
    """Split a list such as `Fire/Heat and Light` into its parts, in lower case."""
    return re.split(r"[,/&;()]|\band\b|\bor\b", names.key(text))


def first_number(text: str) -> int | None:
    found = re.search(r"[0-9]+", text)
    return limits.within(f"The number in '{text[:40]}'", int(found[0][:12])) if found else None


class Node:
    """An item, a modifier or an adder. Its `details` are whatever is written inside it."""

    def __init__(self, element: Element) -> None:
        self.element = element
        xmlid = self.text("XMLID").upper()
        self.kind = element.tag if xmlid in ("", "GENERIC_OBJECT") or element.tag in _CONTAINERS else xmlid
        self.alias = self.text("ALIAS") or self.text("DISPLAY") or tidy(self.kind).replace("_", " ").title()
        if self.kind in _FREE_TEXT:
            typed = (kind for words, kind in _TYPED_KINDS.items() if re.fullmatch(words, self.alias.lower()))
            self.kind = next(typed, self.kind)
        self.option = (self.text("OPTIONID") or self.text("OPTION")).upper()
        inside = (each for each in element if each.tag in _DETAILS or not self.holds_items)
        self.details = [Node(each) for each in inside if each.tag != "NOTES"]
        self.adders = [each for each in self.details if each.element.tag == "ADDER"]
        self.notes = tidy((element.findtext("NOTES") or "").strip().replace("\n", ". "))

    @property
    def holds_items(self) -> bool:
        return False

    @property
    def texts(self) -> list[str]:
        """The texts in which a player may have described it."""
        return list(filter(None, (*map(self.text, ("ROLLALIAS", "COMMENTS", "OPTION_ALIAS")), self.alias)))

    @property
    def wording(self) -> str:
        """All its texts and its option, in lower case, to search."""
        return numbers.plain_signs("; ".join([*self.texts, self.text("INPUT"), self.option])).lower()

    @property
    def is_of_sight(self) -> bool:
        """Whether a Flash blinds, say, or a Flash Defence guards the eyes. If it names no sense, assume sight."""
        own = f"{self.option} {self.text('OPTION_ALIAS')}".lower()
        more = any("sight" in f"{each.kind} {each.wording}".lower() for each in self.adders)
        return "sight" in own or not own.strip() or more

    def all_details(self) -> Iterator["Node"]:
        for detail in self.details:
            yield detail
            yield from detail.all_details()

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

    def detail(self, *kinds: str) -> "Node | None":
        return next((each for each in self.details if each.kind in kinds), None)


class Item(Node):
    """Something bought. A reader that brings it in calls `take`, and `use` or `apply` for each detail that it handles.

    Anything left unmarked is reported to the GM.
    """

    def __init__(self, element: Element, section: str, parent: "Item | None") -> None:
        super().__init__(element)
        self.section = section
        self.parent = parent
        self.members: list[Item] = []
        self.containers: list[Item] = [parent, *parent.containers] if parent else []
        inherited = [each for each in parent.modifiers if not each.flag("PRIVATE")] if parent else []
        self.modifiers: list[Node] = [each for each in self.details if each.element.tag == "MODIFIER"] + inherited
        self.linked_to: Item | None = None
        self.taken_as = ""
        self.applied: set[Node | str] = set()  # details, and the names of attributes or NOTES
        nested = (detail for each in self.modifiers for detail in each.all_details())
        if len(self.modifiers) + len(list(nested)) + len(self.adders) > MODIFIERS:
            raise Refused(f"{self.label} has more than {MODIFIERS} modifiers and adders.", RESAVE)
        if len(self.containers) > limits.XML_DEPTH:
            raise Refused(f"its lists are nested more than {limits.XML_DEPTH} deep.", RESAVE)
        if parent:
            parent.members.append(self)

    @property
    def holds_items(self) -> bool:
        return self.kind in _CONTAINERS

    def take(self, name: str = "") -> None:
        self.taken_as = name or self.label

    def apply(self, *details: Node | str | None) -> None:
        self.applied.update(filter(None, details))

    def use(self, *kinds: str) -> Node | None:
        """Its first modifier of these kinds, which then counts as applied."""
        found = self.modifier(*kinds)
        self.apply(found)
        return found

    def use_detail(self, of: Node | None, *kinds: str) -> Node | None:
        """The same for an adder, or whatever else is inside the item or one of its modifiers."""
        found = of.detail(*kinds) if of else None
        self.apply(found)
        return found

    def use_levels(self, kind: str) -> int:
        """How many times a modifier such as Hardened was bought."""
        found = self.use(kind)
        return max(1, found.count()) if found else 0

    @property
    def label(self) -> str:
        """Its own name, else that of the one object that it is part of, else what kind of thing it is."""
        wholes = (each for each in self.containers if each.kind == "COMPOUNDPOWER" or each.is_one_object)
        return next((name for each in (self, *wholes) if (name := each.text("NAME"))), self.alias)

    @property
    def is_one_object(self) -> bool:
        """Whether it is a Multipower for one piece of gear, such as a shield with a bash."""
        return self.kind == "MULTIPOWER" and self.is_gear

    @property
    def uses_mental_values(self) -> bool:
        """Whether it was bought, in the 6th edition, to be aimed by OMCV against DMCV."""
        return any("OMCVDMCV" in each.option for each in self.modifiers if each.kind == "ACV")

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

    @property
    def only_when(self) -> str:
        """The words that limit it to some occasions, such as `Only Against Fire`."""
        for each in self.modifiers:
            pattern = r"\bonly\b" if each.kind in _FREE_TEXT else _ONLY_AGAINST
            for text in each.texts:
                if re.search(pattern, text.lower()) and not re.search(_NEARLY_ALWAYS, text.lower()):
                    return text[:60]
        return ""

    @property
    def skill_roll(self) -> Node | None:
        """In 6th edition the same modifier with a number is an activation roll."""
        rolls = (each for each in self.modifiers if each.kind == "REQUIRESASKILLROLL")
        return next((each for each in rolls if not each.option.isdigit()), None)

    @property
    def activation(self) -> tuple[Node, int] | None:
        """Its activation roll, and the number. One with Burnout does not count, as a failed roll still works."""
        for each in self.modifiers:
            if each.kind == "ACTIVATIONROLL" or (each.kind == "REQUIRESASKILLROLL" and each.option.isdigit()):
                roll = first_number(each.option) or first_number(each.wording) or 0
                if 3 <= roll <= 18 and not each.detail("BURNOUT"):
                    return each, roll
        return None

    @property
    def must_be_invoked(self) -> bool:
        """Whether it takes a Charge or a skill roll to use, as a potion or a spell does."""
        return self.has("CHARGES") or self.skill_roll is not None

    @property
    def is_always_there(self) -> bool:
        return self.is_on and not (self.is_slot or self.only_when or self.must_be_invoked)

    @property
    def is_resistant(self) -> bool:
        """Whether it is PD or ED that was made resistant, and so is armour."""
        return self.kind in ("PD", "ED") and self.has("RESISTANT")

    @property
    def is_used_as_an_attack(self) -> bool:
        return any(each.kind == "UOO" and re.search(r"\buaa\b|as attack", each.wording) for each in self.modifiers)

    def modifier(self, *kinds: str) -> Node | None:
        return next((each for each in self.modifiers if each.kind in kinds), None)

    def has(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self.modifiers)


def read_all(root: Element) -> list[Item]:
    found: list[Item] = []
    for section in _SECTIONS:
        containers: dict[str, Item] = {}  # IDs repeat, so a member belongs to the latest container with its ID
        for element in root.iterfind(f"{section}/*"):
            for item in _with_parts(element, section, containers.get(attribute(element, "PARENTID"))):
                found.append(item)
                if len(found) > ITEMS:
                    raise Refused(f"it has more than {ITEMS:,} skills, powers and items.", "Remove some of them.")
                if item.holds_items and item.text("ID"):
                    containers[item.text("ID")] = item
    _link(found)
    return found


def _link(items: list[Item]) -> None:
    """Linked names the other power by its ID. In a compound power it may name none, and then means the first."""
    by_id = {item.text("ID"): item for item in items if item.text("ID") and not item.holds_items}
    for item in items:
        if link := item.detail("LINKED"):
            others = (each for each in item.parts if not each.detail("LINKED"))
            item.linked_to = by_id.get(link.text("LINKED_ID")) or next(others, None)


def _with_parts(element: Element, section: str, parent: Item | None) -> Iterator[Item]:
    if element.tag in _DETAILS:
        return
    item = Item(element, section, parent)
    yield item
    if item.holds_items:
        for part in element:
            yield from _with_parts(part, section, item)
