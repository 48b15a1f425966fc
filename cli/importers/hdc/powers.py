"""Aid, Drain, Healing, Flash and Entangle."""

import re

import attrs

from cli.importers.hdc import attacks, costs, periods, traits
from cli.importers.hdc.costs import Price
from cli.importers.hdc.draft import Draft
from cli.importers.hdc.items import Item
from ledger import limits, names
from ledger.model.sheet import Weapon
from ledger.rules.characters import FULL_NAMES
from ledger.rules.dice import Dice
from ledger.rules.effects import DAY, TURN
from ledger.rules.powers import COSTS

OTHER_SENSES = r"hearing|smell|taste|touch|radio|mental|mystic"
_TEN = Price(10, 5, 3)
_PRICES = {
    "AID": _TEN,
    "DRAIN": _TEN,
    "TRANSFER": Price(15, 8, 5),
    "HEALING": _TEN,
    "FLASH": Price(5, 3, 2),
    "ENTANGLE": _TEN,
}
_SIXTH_EDITION_AID = Price(6, 3, 2)
_KEYS = {key.lower(): key for key in COSTS} | FULL_NAMES
_STANDARD_DIE = 3


def read(draft: Draft) -> None:
    for item in draft.untaken(*_PRICES):
        effects = _effects(draft, item)
        if not effects or not costs.has_dice(item):
            continue
        price = _SIXTH_EDITION_AID if (item.kind, draft.edition) == ("AID", 6) else _PRICES[item.kind]
        dice, points = costs.dice_and_points(item, price)
        made = [_add(draft, item, effect, dice, points, several=len(effects) > 1) for effect in effects]
        item.take(names.listing(made))


def is_of_sight(item: Item) -> bool:
    """Whether a Flash blinds, or a Flash Defence guards the eyes. One that names no sense is taken to."""
    own = f"{item.option} {item.text('OPTION_ALIAS')}".lower()
    more = next((each for each in item.adders if "sight" in f"{each.kind} {each.wording}".lower()), None)
    return "sight" in own or not own.strip() or more is not None


def _effects(draft: Draft, item: Item) -> list[Weapon]:
    """What it does, as powers that have no name or dice yet. It is empty if the ledger cannot play any of it."""
    blank = Weapon("", "0")
    match item.kind:
        case "ENTANGLE":
            return [attrs.evolve(blank, entangle=True)]
        case "FLASH":
            if is_of_sight(item) and re.search(OTHER_SENSES, item.wording):
                draft.leave_out(f"{item.label}: it blinds, but also flashes the {item.text('OPTION_ALIAS')[:60]}.")
            return [attrs.evolve(blank, flash=True)] if is_of_sight(item) else []
        case "HEALING":
            return _healing(draft, item, blank)
        case "AID":
            return [attrs.evolve(blank, aid=key) for key in _keys(draft, item, item.text("INPUT"))]
    drained = re.split(r"->|\bto\b", item.text("INPUT"), flags=re.IGNORECASE)[0]
    keys = _keys(draft, item, drained)
    if keys and item.kind == "TRANSFER":
        draft.leave_out(f"{item.label}: it is a Transfer ({item.text('INPUT')[:60]}), and only its Drain came in.")
    return [attrs.evolve(blank, drain=key) for key in keys]


def _keys(draft: Draft, item: Item, written: str) -> list[str]:
    """The characteristics in a list such as `STR, DEX and Flight`. With no list, any in the item's name."""
    if not written:
        words = re.findall(r"[a-z]+", f"{item.text('NAME')} {item.text('ALIAS')}".lower())
        keys = list(dict.fromkeys(_KEYS[word] for word in words if word in _KEYS))
        if keys:
            draft.guess(f"{item.label} is taken to work on {names.listing(keys)}, from its name.")
        return keys
    parts = [part for each in re.split(r"[,/&+;()]|\band\b|\bor\b", written.lower()) if (part := each.strip(" .[]"))]
    words = [word for part in parts for word in (part.split() if set(part.split()) <= _KEYS.keys() else [part])]
    keys = list(dict.fromkeys(_KEYS[word] for word in words if word in _KEYS))
    if keys and (others := [word for word in words if word not in _KEYS]):
        draft.leave_out(f"{item.label}: what it does to {', '.join(others)[:120]}.")
    return keys


def _healing(draft: Draft, item: Item, blank: Weapon) -> list[Weapon]:
    written = f"{item.text('INPUT')} {item.option} {item.text('OPTION_ALIAS')}".lower()
    if traits.is_regeneration(item):
        return []
    if "simpl" in f"{written} {item.label} {item.alias}".lower():
        return [attrs.evolve(blank, heals=True)]
    if not written.strip() or ("body" in written and "stun" in written):
        draft.guess(f"{item.label} is taken to be Simplified Healing, of STUN and BODY.")
        return [attrs.evolve(blank, heals=True)]
    if "body" not in written:
        return []
    if written.strip() != "body":
        draft.guess(f"{item.label} heals BODY alone. The file says '{item.text('INPUT')[:60]}'.")
    return [attrs.evolve(blank, heals_body=True)]


def _add(draft: Draft, item: Item, effect: Weapon, dice: Dice, points: int, *, several: bool) -> str:
    key = effect.aid or effect.drain
    stem = f"{item.label[: limits.NAME // 2]} {key}" if several else item.label
    name = draft.new_name(stem, item.kind.title())
    if (effect.drain or effect.heals_body) and item.flag("USESTANDARDEFFECT"):  # only their total matters
        item.apply("USESTANDARDEFFECT")
        dice = Dice(0, flat=_STANDARD_DIE * dice.whole + dice.half + dice.flat)
    has_range = effect.flash or effect.entangle or (item.kind, draft.edition) == ("DRAIN", 6)
    mental = effect.is_attack and item.has("BOECV")  # it is told too, as it may change the defence
    power = attrs.evolve(
        effect,
        name=name,
        damage=str(dice),
        ranged=(not item.use("NORANGE") if has_range else bool(item.use("RANGED"))) or mental,
        mental=mental,
        fade=_fade(item) if key else None,
    )
    return attacks.bring_in(draft, item, power, points, free=(item.kind, draft.edition) == ("AID", 5)).name


def _fade(item: Item) -> str | None:
    modifier = item.modifier("DELAYEDRETURNRATE")
    length = periods.seconds(modifier) if modifier else None
    if length is None or length > limits.NUMBER * DAY:
        return None
    item.apply(modifier)
    return None if length == TURN else periods.span(length)
