"""The XML of a character file, read within limits, and its edition, template and settings."""

import re
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from cli.importers.hdc.items import RESAVE, attribute
from ledger import limits
from ledger.errors import Malformed, Refused

ELEMENTS = 100_000
_CUT_OFF = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
    )
}
_NOT_PEOPLE = {"vehicle": "a vehicle", "base": "a base", "computer": "a computer", "ai": "an AI"}


class _Builder(TreeBuilder):
    """Stops at the limits. Of all text it keeps only the notes, so a portrait is never held."""

    def __init__(self) -> None:
        super().__init__()
        self._open: list[str] = []
        self._count = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._open.append(tag.upper())
        self._count += 1
        if len(self._open) > limits.XML_DEPTH:
            raise Refused(f"its XML is nested more than {limits.XML_DEPTH} deep.", RESAVE)
        if self._count > ELEMENTS:
            raise Refused(f"it has more than {ELEMENTS:,} XML elements.", RESAVE)
        return super().start(tag.upper(), {key.upper(): value for key, value in attrs.items()})

    def end(self, tag: str, /) -> Element:
        return super().end(self._open.pop())

    def data(self, data: str, /) -> None:
        if self._open[-1:] == ["NOTES"]:
            super().data(data)


def parse(text: str) -> Element:
    """The `CHARACTER` element, with tags and attribute names in capitals."""
    # The text is already decoded, and a file that was saved again may declare the wrong encoding.
    body = re.sub(r"\A\s*<\?xml[^>]{0,200}>", lambda found: "\n" * found[0].count("\n"), text)
    if not body.lstrip().startswith("<") and body.strip():
        raise Malformed("it is not XML, so not a HERO Designer character.", "If it is a roster, end its name in .csv.")
    parser = DefusedXMLParser(target=_Builder(), forbid_dtd=True)
    try:
        parser.feed(body)
        root: Element = parser.close()
    except DefusedXmlException:
        raise Refused("it has a DOCTYPE or XML entities, which HERO Designer never writes.", RESAVE) from None
    except ParseError as error:
        line = error.position[0]
        if error.code in _CUT_OFF:
            raise Malformed(f"it is cut off at line {line}.", "Copy the whole file again.") from None
        raise Malformed(f"its XML is broken at line {line}: {expat.ErrorString(error.code)}.", RESAVE) from None
    if root.tag != "CHARACTER" or root.find("CHARACTERISTICS") is None:
        raise Malformed(
            "it is XML, but not a HERO Designer character.",
            "Name the .hdc file that HERO Designer saves, not an export, a prefab or a template.",
        )
    return root


def _built_in(root: Element) -> str:
    """The built-in template that the character is based on, such as `heroic6e`, or nothing."""
    named = [attribute(root, "TEMPLATE"), attribute(root.find("BASIC_CONFIGURATION"), "TEMPLATE")]
    named += [attribute(template, "EXTENDS") for template in _embedded(root)]
    matches = (re.fullmatch(r"builtin\.(\w+)\.hdt", name.lower()) for name in named)
    return next((found[1] for found in matches if found), "")


def _embedded(root: Element) -> list[Element]:
    template = root.find("TEMPLATE")
    return [] if template is None else [template, *_embedded(template)]


def _characteristics(root: Element) -> set[str]:
    return {element.tag for element in root.iterfind("CHARACTERISTICS/*")}


def edition(root: Element) -> int | None:
    present, template = _characteristics(root), _built_in(root)
    if present & {"OCV", "OMCV"}:
        return 6
    if "COM" in present:
        return 5
    if template:
        return 6 if template.endswith("6e") else 5
    return None


def require_person(root: Element, name: str) -> None:
    present = _characteristics(root)
    by_shape = "base" if "BASESIZE" in present else "vehicle" if "SIZE" in present and "CON" not in present else ""
    if kind := _NOT_PEOPLE.get(_built_in(root).removesuffix("6e")) or _NOT_PEOPLE.get(by_shape):
        raise Refused(
            f"{name} is {kind}, and only characters can be brought in.",
            "To track damage to it, type it in, as in `hero add Wagon BODY=15 PD=4`.",
        )


def alters_characteristics(root: Element) -> bool:
    """Whether a custom template changes the characteristics. One that is not in the file is assumed to."""
    embedded = _embedded(root)
    named = attribute(root, "TEMPLATE") or attribute(root.find("BASIC_CONFIGURATION"), "TEMPLATE")
    if named and not embedded and not _built_in(root):
        return True
    return any(template.find("CHARACTERISTICS/*") is not None for template in embedded)


def is_automaton(root: Element) -> bool:
    return _built_in(root) == "automaton"


def points_per_end(root: Element) -> int:
    written = attribute(root.find("RULES"), "APPEREND")
    return int(written) if re.fullmatch(r"[1-9][0-9]?", written) else 10


def experience(root: Element) -> int:
    written = attribute(root.find("BASIC_CONFIGURATION"), "EXPERIENCE")
    return int(written) if re.fullmatch(r"[0-9]{1,4}", written) else 0
