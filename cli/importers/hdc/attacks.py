"""Powers and gear that do damage, and the slots of a Martial Arts Multipower."""

import re
from typing import NamedTuple

import attrs

from cli.importers.hdc import costs, levels
from cli.importers.hdc.draft import Attack, Draft
from cli.importers.hdc.items import Entry, Item, first_number
from ledger import limits, numbers
from ledger.model.sheet import Weapon
from ledger.rules.dice import Dice


class _Price(NamedTuple):
    die: int
    half: int
    pip: int


_KILLING, _NORMAL = _Price(15, 10, 5), _Price(5, 3, 2)
_PRICES = {
    "HKA": _KILLING,
    "RKA": _KILLING,
    "ENERGYBLAST": _NORMAL,
    "HANDTOHANDATTACK": _NORMAL,
    "EGOATTACK": _Price(10, 5, 3),
}
_MELEE = ("HKA", "HANDTOHANDATTACK")
_SHOTS = {"TWO": 2, "THREE": 3, "FIVE": 5}
_APPLIED = (
    *("ARMORPIERCING", "AUTOFIRE", "CHARGES", "INCREASEDSTUNMULTIPLIER", "DECREASEDSTUNMULTIPLIER", "NOSTRBONUS"),
    *("HANDTOHANDATTACK", "RANGED", "NORANGE", "AOE", "EXPLOSION", "STUNONLY", "NND", "BOECV", *costs.END_MODIFIERS),
)
_STR_MINIMUM = re.compile(r"\bstr(?:ength)?\.? ?min", re.IGNORECASE)


def read(draft: Draft) -> None:
    made = [(item, _add(draft, item)) for item in draft.take(*_PRICES)]
    for item in draft.untaken(*levels.KINDS):
        if _martial_pool(item):
            _add_stance(draft, item)
    if odd := [
        weapon.name for item, weapon in made if weapon.energy and (item.kind == "HKA" or item.has("REALWEAPON"))
    ]:
        draft.note(f"Against ED, as the file says, though blades and arrows usually meet PD: {', '.join(odd)}.")
    if paid := [f"{weapon.end} for {weapon.name}" for _, weapon in made if weapon.end]:
        draft.guess(f"END costs, worked out from Active Points: {', '.join(paid)}.")


def _add(draft: Draft, item: Item) -> Weapon:
    name = draft.new_name(item.label)
    dice, base = _dice(item)
    minimum = next((each for each in item.modifiers if is_str_minimum(each)), None)
    str_min = _str_minimum(draft, name, minimum) if minimum else 0
    versus = item.modifier("AVAD")
    all_or_nothing = versus if versus and versus.adder("NND") else None
    mental = item.kind == "EGOATTACK" or item.has("BOECV")
    no_defence = item.has("NND") or all_or_nothing is not None
    ranged = item.kind not in _MELEE and not item.has("NORANGE")
    adds_str = item.kind in _MELEE and not (
        item.has("NOSTRBONUS") or mental or no_defence or (minimum and minimum.adder("CANNOTADD"))
    )
    ocv, dcv = levels.take_built_in(draft, item, name, with_dcv=bool(_martial_pool(item)) or not item.is_gear)
    weapon = Weapon(
        name,
        str(dice),
        killing=_PRICES[item.kind] is _KILLING,
        energy=item.text("INPUT").upper() in ("ED", "ENERGY"),
        ranged=ranged,
        no_str=not (adds_str or ranged),
        # With a STR minimum only the STR above it adds, as for any club.
        hand=item.kind == "HANDTOHANDATTACK" and adds_str and not str_min,
        area=item.has("AOE", "EXPLOSION"),
        mental=mental,
        stun_only=item.has("STUNONLY"),
        no_defence=no_defence,
        str_min=str_min,
        ocv=ocv,
        dcv=dcv,
        end=costs.end_cost(draft, item, base),
        piercing=item.levels_of("ARMORPIERCING"),
        stun_bonus=item.levels_of("INCREASEDSTUNMULTIPLIER") - item.levels_of("DECREASEDSTUNMULTIPLIER"),
        autofire=_autofire(item),
        ammo=_charges(draft, item, name),
        martial=_slot(draft, item, base),
    )
    if weapon.hand and (dice.half or dice.flat):
        weapon = attrs.evolve(weapon, damage=str(Dice(dice.whole)))
        draft.leave_out(f"{name}: it is {dice}, but only whole dice add to the fist.")
    draft.report_modifiers(item, name, [*_APPLIED, *filter(None, (minimum, all_or_nothing))])
    draft.add_attack(Attack(weapon, item.is_gear, occasional=item.has("DAMAGESHIELD", "TRIGGER")), on=item.is_on)
    return weapon


def _dice(item: Item) -> tuple[Dice, int]:
    """The damage, and its price before modifiers."""
    price, whole = _PRICES[item.kind], item.count()
    dice, extra = Dice(whole), 0
    if item.adder("PLUSONEHALFDIE"):
        dice, extra = Dice(whole, half=True), price.half
    elif item.adder("MINUSONEPIP"):
        dice, extra = Dice(whole + 1, flat=-1), price.half
    elif item.adder("PLUSONEPIP"):
        dice, extra = Dice(whole, flat=1), price.pip
    limits.within(f"The number of dice of {item.label}", whole, 0, limits.DICE - (dice.whole - whole))
    return dice, price.die * whole + extra


def is_str_minimum(modifier: Entry) -> bool:
    return modifier.kind == "STRMINIMUM" or _STR_MINIMUM.search(modifier.alias) is not None


def _str_minimum(draft: Draft, name: str, modifier: Entry) -> int:
    """The player may have typed the number. If not, there is only a price band."""
    typed = [modifier.text("OPTION_ALIAS"), modifier.alias, modifier.text("COMMENTS"), modifier.option]
    text = numbers.plain_signs(next((each for each in typed if first_number(each) is not None), ""))
    least = first_number(text)
    if least is None:
        draft.leave_out(f"{name}: its STR minimum, which has no number.")
        return 0
    if band := re.search(r"[0-9]+ ?- ?([0-9]+)", text):
        least = first_number(band[1]) or 0
    elif re.search(r"over|>", text, re.IGNORECASE):
        least = limits.within("A STR minimum", least + 1)
    elif not re.search(r"\+|higher|more", text):
        return least
    draft.guess(f"{name}: STR minimum {least}. The file gives only '{text[:40]}'.")
    return least


def _autofire(item: Item) -> int:
    modifier = item.modifier("AUTOFIRE")
    if modifier is None:
        return 0
    shots = _SHOTS.get(modifier.option) or first_number(modifier.text("OPTION_ALIAS")) or _SHOTS["FIVE"]
    if doubled := modifier.adder("DOUBLE"):
        shots <<= limits.within(f"The doublings of {item.label}'s autofire", max(1, doubled.count()), 1, 10)
    return limits.within(f"The autofire of {item.label}", shots, 0, limits.SHOTS)


def _charges(draft: Draft, item: Item, name: str) -> int | None:
    modifier = item.modifier("CHARGES")
    if modifier is None:
        return None
    count = first_number(modifier.text("OPTION_ALIAS").replace(",", "")) or first_number(modifier.option)
    if not count:
        draft.leave_out(f"{name}: its charges, which have no number.")
    return count or None


def _martial_pool(item: Item) -> Item | None:
    pools = (each for each in item.containers if each.kind == "MULTIPOWER")
    return next((pool for pool in pools if "martial" in f"{pool.text('NAME')} {pool.alias}".lower()), None)


def _slot(draft: Draft, item: Item, base: int) -> int:
    """Its Active Points if it is a martial art, which makes the Multipower known too."""
    pool = _martial_pool(item)
    if pool is None:
        return 0
    reserve = pool.count("BASECOST") + pool.count()
    size = limits.within(f"The Active Points of {item.label}", max(1, costs.active_points(draft, item, base)))
    if size > reserve:
        draft.guess(f"{item.label} has {size} Active Points, so the Multipower of {reserve} was enlarged to hold it.")
    draft.values["martial"] = max(draft.values.get("martial", 0), reserve, size)
    return size


def _add_stance(draft: Draft, item: Item) -> None:
    """A martial slot with OCV or DCV and no dice: a dodge or a block."""
    name = draft.new_name(item.label)
    ocv, dcv = levels.take_built_in(draft, item, name, with_dcv=True)
    size = _slot(draft, item, levels.POINTS * (ocv + dcv))
    draft.add_attack(Attack(Weapon(name, "0", ocv=ocv, dcv=dcv, martial=size)), on=item.is_on)
