"""Cleaning the GM's words, and finding what a typed name means."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from ledger import limits
from ledger.errors import Malformed, Refused

T = TypeVar("T")

# Controls, line separators, direction overrides and lone surrogates: none belongs in a name or a note.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """With a space for each of those."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, " ", text)


def clean_text(text: str, what: str = "The text", most: int = limits.TEXT) -> str:
    if text.isascii() and text.isalnum() and len(text) <= most:
        return text
    cleaned = " ".join(printable(unicodedata.normalize("NFC", text.replace("\ufeff", ""))).split())
    if len(cleaned) > most:
        raise Refused(f"{what} has {len(cleaned):,} characters.", f"Shorten it to {most:,}.")
    return cleaned


def clean_name(text: str, what: str = "A name") -> str:
    name = clean_text(text, what, limits.NAME)
    if not name:
        raise Malformed(f"{what} cannot be empty.", "Give at least one letter.")
    if name[0] in "#-":
        raise Malformed(f"{what} cannot start with '{name[0]}': {name}.", "Start it with a letter or a digit.")
    return name


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """Two names are the same if their keys are."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("’", "'").split())


def gathered(items: Iterable[T], name_of: Callable[[T], str]) -> list[list[T]]:
    """Those with the same name together, in the order first met."""
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(key(name_of(item)), []).append(item)
    return list(groups.values())


@lru_cache(maxsize=2 * limits.ROSTER)
def in_order_of_name(name: str) -> str:
    """A sort key that puts Goblin2 before Goblin10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(9), key(name))


def loose(name: str) -> str:
    """Its key, without accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", key(name)) if not unicodedata.combining(c))


def candidates(typed: str, names: Iterable[str]) -> list[str]:
    """The best matches: exact, else without accents, else `g3` for Goblin3, else by prefix, else by a later word."""
    known = list(names)
    wanted = key(typed)
    if exact := [name for name in known if key(name) == wanted]:
        return exact[:1]
    wanted = loose(typed)
    if not wanted:
        return []
    plain = [(loose(name), name) for name in known]
    patterns = [re.escape(wanted), re.escape(wanted) + ".*", f".* {re.escape(wanted)}.*"]
    if short := re.fullmatch(r"(\D+?) ?([0-9]+)", wanted):
        patterns.insert(1, rf"{re.escape(short[1])}\D*{short[2]}")
        patterns.append(f".* {patterns[1]}")
    for pattern in patterns:
        if found := [name for plain, name in plain if re.fullmatch(pattern, plain)]:
            return found
    return []


def suggest(typed: str, names: Iterable[str], otherwise: str = "") -> str:
    """A hint that lists the near names. Failing that it is `otherwise`, or lists the known ones."""
    from difflib import get_close_matches

    known = {key(name): name for name in names}
    if near := get_close_matches(key(typed), known, n=4):
        return f"Did you mean {listing((known[name] for name in near), 'or')}?"
    if otherwise:
        return otherwise
    shown = list(known.values())
    return f"There are: {', '.join(shown[:24])}{', ...' if len(shown) > 24 else '.'}" if shown else ""


def match(typed: str, names: Iterable[str], what: str, hint: str = "") -> str:
    known = list(names)
    found = candidates(typed, known)
    if len(found) > 1:
        raise Refused(f"'{typed}' could be {listing(found[:12], 'or')}.", "Type more of the name.")
    if not found:
        raise Refused(f"There is no {what} called '{typed}'.", f"{suggest(typed, known)} {hint}".strip())
    return found[0]


def expand_range(typed: str) -> list[str]:
    """`Goblin1-3` is Goblin1, Goblin2 and Goblin3. Any other name is itself."""
    found = re.fullmatch(r"(.*[^0-9])([0-9]{1,6})[-–]([0-9]{1,6})", typed.strip())
    if not found or int(found[2]) >= int(found[3]):
        return [typed]
    limits.within("The number of names in a range", int(found[3]) - int(found[2]) + 1, 1, limits.COUNT)
    return [f"{found[1]}{n}" for n in range(int(found[2]), int(found[3]) + 1)]


def listing(words: Iterable[str], joint: str = "and") -> str:
    *most, last = list(words) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last
