"""Effects as they are typed: their changes and their spans."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

import attrs

from ledger import limits, names, numbers
from ledger.errors import Refused
from ledger.model.effects import Effect
from ledger.model.frozen import replace
from ledger.model.sheet import MODES, Sheet
from ledger.model.state import Character, Rules
from ledger.model.vocabulary import Hindrance, SpanUnit

KEYS = (*(field.name for field in attrs.fields(Sheet) if field.name not in ("name", "side", "species")), "ECV")
TYPED_HINDRANCES = (Hindrance.HALF_OCV, Hindrance.HALF_DCV, Hindrance.NO_DCV)
TURN, MINUTE, HOUR, DAY = 12, 60, 3_600, 86_400
"""In seconds."""
_UNITS = {
    "seg": (r"seg(ment)?s?", SpanUnit.SEGMENTS, 1),
    "phases": (r"ph(ase)?s?", SpanUnit.PHASES, 1),
    "turns": (r"t(urn)?s?", SpanUnit.SECONDS, TURN),
    "min": (r"min(ute)?s?", SpanUnit.SECONDS, MINUTE),
    "h": (r"h(our|r)?s?", SpanUnit.SECONDS, HOUR),
    "d": (r"d(ay)?s?", SpanUnit.SECONDS, DAY),
}


class Span(NamedTuple):
    text: str  # as it is stored and shown
    unit: SpanUnit
    length: Fraction


def is_unit(word: str) -> bool:
    """Whether a word could follow the number in a span."""
    return any(re.fullmatch(spellings, word.lower()) for spellings, _, _ in _UNITS.values())


def read_span(typed: str) -> Span:
    text = typed.strip().lower()
    if text == SpanUnit.FIGHT:
        return Span(text, SpanUnit.FIGHT, Fraction(0))
    for name, (spellings, unit, size) in _UNITS.items():
        if found := re.fullmatch(rf"([0-9.]+) *{spellings}", text):
            count = numbers.amount(found[1], "A span")
            if not count or (size <= TURN and count.denominator != 1):
                raise Refused(f"A span cannot be {typed}.", "Segments, Phases and Turns are whole, and none may be 0.")
            return Span(f"{numbers.decimal(count)}{name.removesuffix('s') if count == 1 else name}", unit, count * size)
    raise Refused(f"'{typed}' is not a span.", "Write it like 3seg, 2phases, 2turns, 5min, 6h, 3d or fight.")


def read_doses(doses: int | None, every: str | None) -> str | None:
    """Check `--doses` and `--every`, and return the second as it is stored."""
    if doses is not None:
        limits.within("--doses", doses, 1, limits.DOSES)
    if every is None:
        return None
    if doses is None:
        raise Refused("--every is the time between doses, and there are none.", "Add --doses N.")
    span = read_span(every)
    if span.unit != SpanUnit.SECONDS or span.length < TURN:
        raise Refused(f"Doses cannot come every {span.text}.", "Give a Turn or more, as in 1turn, 5min or 6h.")
    return span.text


def in_doses(effect: Effect, doses: int, every: str | None) -> Effect:
    """An effect that hurts, made to do that so many times."""
    seconds = read_span(every).length if every else Fraction(TURN)
    return replace(effect, every=str(seconds), unit=SpanUnit.SECONDS, left=str(doses * seconds))


def doses_left(effect: Effect) -> int | None:
    """None for an effect that hurts with no end in clock time."""
    return ceil(Fraction(effect.left) / Fraction(effect.every)) if effect.unit == SpanUnit.SECONDS else None


def next_dose(effect: Effect) -> Fraction:
    """In how many seconds."""
    doses = doses_left(effect)
    return Fraction(TURN) if doses is None else Fraction(effect.left) - (doses - 1) * Fraction(effect.every)


def stops_time(effect: Effect) -> bool:
    return effect.hurts is not None and (doses_left(effect) or limits.DOSES + 1) > limits.DOSES


def read_key(typed: str, keys: tuple[str, ...], what: str) -> str:
    for key in keys:
        if key.lower() == typed.strip().lower():
            return key
    hint = f"It can change {names.listing(keys, 'or')}."
    if typed.strip().lower() in ("rpd", "red"):
        hint = "Resistant defence is armour. A Force Field is `armour NAME field 10 --innate --while field`."
    raise Refused(f"{what} cannot change '{typed}'.", hint)


def tidy_change(typed: str) -> str:
    """As a command keeps it. A way to move keeps any unit."""
    text = numbers.plain_signs(typed).replace(" ", "")
    if text.upper() in TYPED_HINDRANCES:
        return text.upper()
    found = re.fullmatch(r'([A-Za-z]+)([+-])=?([0-9]{1,9})(m|in|")?', text)
    if not found or (found[4] and found[1].lower() not in MODES):
        hint = "Write it like STR+10, OCV-2, OCV/2, DCV/2 or DCV=0. Put quotes round a label with spaces."
        raise Refused(f"'{typed}' is not a change.", hint)
    key, amount = read_key(found[1], KEYS, "An effect"), limits.within(found[1], int(found[2] + found[3]))
    return f"{key}{amount:+}" + {None: "", "m": "m"}.get(found[4], "in")


def changes_in_units(changes: Iterable[str], rules: Rules) -> tuple[str, ...]:
    return tuple(numbers.in_metres(each) if rules.metric and each.startswith(MODES) else each for each in changes)


def with_changes(effect: Effect, typed: Sequence[str], **hindrances: bool) -> Effect:
    """`typed` are tidy, and in their units. Each keyword is a `Hindrance`, and whether the effect has it too."""
    numbered = (re.fullmatch(r"([A-Za-z]+)([+-][0-9]+)(m|in)?", each) for each in typed)
    changes = (
        (each[1], numbers.number(Fraction(int(each[2]), 2 if each[3] == "m" else 1))) for each in numbered if each
    )
    words = [*(each for each in typed if each in TYPED_HINDRANCES), *(word for word, has in hindrances.items() if has)]
    return replace(effect, changes=tuple(changes), hindrances=tuple(dict.fromkeys(map(Hindrance, words))))


def shown_changes(effect: Effect) -> list[str]:
    metric = effect.edition == 6
    return [
        f"{key}{numbers.number(2 * amount):+}m" if metric and key in MODES else f"{key}{amount:+}"
        for key, amount in effect.changes
    ]


def labelled(character: Character, label: str) -> Effect | None:
    return next((effect for effect in character.effects if names.key(effect.label) == names.key(label)), None)
