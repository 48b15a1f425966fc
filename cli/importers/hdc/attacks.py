"""Powers and gear that do damage, and the slots of a Martial Arts Multipower."""

import re

import attrs

from cli.importers.hdc import costs, levels, periods, scopes
from cli.importers.hdc.costs import Price
from cli.importers.hdc.draft import BoughtAttack, SheetDraft
from cli.importers.hdc.items import OTHER_SENSES, Item, Node, excerpt, first_number
from ledger import limits, numbers
from ledger.model.sheet import Weapon
from ledger.numbers import half_up
from ledger.rules.damage_classes import POINTS_PER_DC
from ledger.rules.defence import RESISTANT
from ledger.rules.dice import Dice
from ledger.rules.effects import DAY, TURN

_KILLING, _NORMAL = Price(15, 10, 5), Price(5, 3, 2)
_PRICES = {
    "HKA": _KILLING,
    "RKA": _KILLING,
    "ENERGYBLAST": _NORMAL,
    "HANDTOHANDATTACK": _NORMAL,
    "EGOATTACK": Price(10, 5, 3),
}
_MELEE = ("HKA", "HANDTOHANDATTACK")
_SHOTS = {"TWO": 2, "THREE": 3, "FIVE": 5}
_AFFECT_DAMAGE = (
    *("AOE", "ARMORPIERCING", "AUTOFIRE", "AVAD", "AVLD", "BOECV", "CONTINUOUS", "DAMAGEOVERTIME", "DAMAGESHIELD"),
    *("DOESBODY", "DOESKB", "DOUBLEKB", "EXPLOSION", "INCREASEDSTUNMULTIPLIER", "MEGASCALE", "NND", "PENETRATING"),
    *("STICKY", "TIMEDELAY", "TRANSDIMENSIONAL", "TRIGGER", "UNCONTROLLED", "VARIABLEADVANTAGE", "VARIABLESFX"),
)
"""The Advantages that STR must pay for as it adds damage."""
_LIMITED_DEFENCES = {
    r"(mental|ego) def|\bmd\b": "MD",
    r"power def|\bpowd\b": "PowD",
    r"flash def": "FlashD",
    r"^resistant( (pd|ed|physical|energy))?( def\w*)?$|^r[pe]d$": RESISTANT,
}
_UNUSUAL_DEFENCES = ("NND", "AVAD", "AVLD")
LIFE_SUPPORTS = (
    ("gas", "SELFCONTAINED", r"self.?contained|need(ing)? to breathe"),
    ("poison", "ALLPOISON", r"poison|venom|toxin"),
    ("disease", "ALLDISEASE", r"disease"),
)
"""The special effect that each stops, its id, and the words for it in an attack's list of defences."""
_INCHES_A_CLASS = {"CONE": 2, "LINE": 3}
_ALL_OF_THE_RANGE_PENALTY = 24
"""That at the greatest distance that can be typed."""


def read(draft: SheetDraft) -> None:
    made = [(item, _add(draft, item)) for item in draft.untaken(*_PRICES, "TELEKINESIS")]
    if odd := [
        weapon.name for item, weapon in made if weapon.energy and (item.kind == "HKA" or item.has("REALWEAPON"))
    ]:
        draft.note(f"Against ED, as the file says, though blades and arrows usually meet PD: {', '.join(odd)}.")


def read_stances(draft: SheetDraft) -> None:
    """Read the martial slots that were not read as weapons or powers."""
    for item in draft.untaken(*levels.KINDS, "STR"):
        if _martial_pool(item) and not scopes.is_mental(item):
            _add_stance(draft, item)


def bring_in(draft: SheetDraft, item: Item, weapon: Weapon, points: int, *, free: bool = False) -> Weapon:
    """Add a weapon or a power, filling in the fields that both have. It costs END unless it is `free`."""
    ocv, dcv = levels.take_built_in(draft, item, weapon.name, with_dcv=bool(_martial_pool(item)) or not item.is_gear)
    weapon = attrs.evolve(
        weapon,
        area=item.has("AOE", "EXPLOSION"),
        affects_desolid=weapon.is_attack and _affects_desolid(item),
        range_ocv=_ALL_OF_THE_RANGE_PENALTY if weapon.is_attack and item.use("NORANGEMODIFIER", "LOS") else 0,
        ocv=ocv,
        dcv=dcv,
        end=costs.end_cost(draft, item, points, free=free),
        martial=_slot(draft, item, points),
    )
    item.take(weapon.name)
    area = item.use("AOE")
    if area and (shape := area.text("OPTION_ALIAS")):
        size = f", {area.count()} m" if draft.edition == 6 and area.count() else ""
        draft.remind(f"{weapon.name} covers an area ({excerpt(shape)}{size}): you say who is in it.")
    draft.add_attack(BoughtAttack(weapon, item, points, occasional=item.has("DAMAGESHIELD", "TRIGGER")), on=item.is_on)
    return weapon


def _affects_desolid(item: Item) -> bool:
    """One that affects only one kind of Desolidification is reported as left out."""
    modifier = item.modifier("AFFECTSDESOLID")
    return modifier is not None and modifier.option != "ONE" and bool(item.use(modifier.kind))


def _add(draft: SheetDraft, item: Item) -> Weapon:
    name = draft.new_name(item.label)
    if item.kind == "TELEKINESIS":
        strength = limits.within(f"The STR of {name}", item.count(), 0, limits.DICE * POINTS_PER_DC)
        grip = Weapon(name, "0", ranged=True, telekinesis=strength)
        return bring_in(draft, item, grip, half_up(3 * strength, 2) + costs.adder_points(item))
    dice, points = costs.dice_and_points(item, _PRICES[item.kind])
    minimum = item.use("STRMINIMUM")
    str_min = _str_minimum(draft, name, minimum) if minimum else 0
    no_defence, vs = _defence_met(draft, item, name)
    mental = item.kind == "EGOATTACK" or _is_aimed_by_the_mind(draft, item, vs)
    doses, every = _doses(item)
    ranged = item.kind not in _MELEE and not item.use("NORANGE")
    barred = [item.use("NOSTRBONUS"), item.use_detail(minimum, "CANNOTADD"), mental, no_defence, vs, doses]
    adds_str = item.kind in _MELEE and not any(barred)
    item.use("HANDTOHANDATTACK")
    weapon = Weapon(
        name,
        str(dice),
        killing=item.kind in ("HKA", "RKA"),
        energy=item.text("INPUT").upper() in ("ED", "ENERGY"),
        ranged=ranged,
        no_str=not (adds_str or ranged),
        # With a STR minimum only the STR above it adds, as for any club.
        hand=item.kind == "HANDTOHANDATTACK" and adds_str and not str_min,
        mental=mental,
        stun_only=bool(item.use("STUNONLY")),
        no_defence=no_defence,
        sfx=_stopped_by(item) if no_defence else (),
        vs=None if mental and vs == "MD" else vs,
        does_body=bool((no_defence or vs) and not (mental or item.has("STUNONLY")) and item.use("DOESBODY")),
        does_knockback=bool(item.use("DOESKB")),
        double_knockback=_doubles_knockback(item),
        reduced_penetration=bool(item.use("REDUCEDPENETRATION")),
        doses=doses,
        every=every,
        str_min=str_min,
        piercing=item.use_levels("ARMORPIERCING"),
        penetrating=_is_penetrating(item),
        stun_bonus=item.use_levels("INCREASEDSTUNMULTIPLIER") - item.use_levels("DECREASEDSTUNMULTIPLIER"),
        autofire=_autofire(item),
    )
    if not doses and (falloff := _falloff(item)):
        weapon = attrs.evolve(weapon, explosion=True, falloff=falloff)
    if weapon.hand and (dice.half or dice.flat):
        weapon = attrs.evolve(weapon, damage=str(Dice(dice.whole)))
        draft.leave_out(f"{name}: it is {dice}, but only whole dice add to the fist.")
    if adds_str:
        weapon = _prorated(draft, item, weapon)
    if item.kind in _MELEE and (thrown := item.use("RANGED", "RANGEBASEDONSTR")):
        reach = thrown.text("OPTION_ALIAS") or thrown.alias
        draft.remind(f"{name} can be thrown ({excerpt(reach)}), with `attack --thrown`.")
    return bring_in(draft, item, weapon, points)


def _defence_met(draft: SheetDraft, item: Item, name: str) -> tuple[bool, str | None]:
    """Whether it meets no defence, or else the one that it meets in place of PD or ED.

    One against a defence that no sheet has is treated as meeting none, which is closer than PD or ED.
    """
    modifier = item.use(*_UNUSUAL_DEFENCES)
    if modifier is None:
        return False, None
    texts = [text for key in ("COMMENTS", "INPUT", "OPTION_ALIAS") if (text := modifier.text(key))]
    named = f"{modifier.alias} ({excerpt(texts[0])})" if texts else modifier.alias
    if modifier.kind == "NND" or item.use_detail(modifier, "NND"):
        draft.remind(f"{name} is {named}: you judge who is immune.")
        return True, None
    for text in map(str.lower, texts):
        found = [key for words, key in _LIMITED_DEFENCES.items() if re.search(words, text)]
        if len(found) == 1 and not (found == ["FlashD"] and re.search(OTHER_SENSES, text)):
            return False, found[0]
    draft.leave_out(f"{name} is {named}. It meets no defence here: take off any that the target has.")
    return True, None


def _stopped_by(item: Item) -> tuple[str, ...]:
    """The special effects of an NND, if its defence is a Life Support that comes in as an immunity."""
    said = " ".join(each.wording for each in item.modifiers if each.kind in _UNUSUAL_DEFENCES)
    return tuple(sfx for sfx, _, words in LIFE_SUPPORTS if re.search(words, said))


def _is_aimed_by_the_mind(draft: SheetDraft, item: Item, vs: str | None) -> bool:
    """Such an attack meets Mental Defence here, which in 6th edition is bought apart from the Combat Values."""
    if based_on_ego := item.use("BOECV"):
        if based_on_ego.option == "STANDARD":
            draft.leave_out(f"{item.label}: it should meet PD or ED, and meets Mental Defence here.")
        return True
    return vs == "MD" and item.uses_mental_values and bool(item.use("ACV"))


def _doubles_knockback(item: Item) -> bool:
    """Half as much again is reported as left out."""
    modifier = item.modifier("DOUBLEKB")
    return modifier is not None and "HALF" not in modifier.option and bool(item.use(modifier.kind))


def _falloff(item: Item) -> str | None:
    """The distance over which an Explosion loses a Damage Class. In 6th edition it is an adder of an area."""
    if modifier := item.use("EXPLOSION"):
        return f"{max(modifier.count(), _INCHES_A_CLASS.get(modifier.option, 1))}in"
    return "2m" if item.use_detail(item.modifier("AOE"), "EXPLOSION") else None


def _doses(item: Item) -> tuple[int, str | None]:
    """Damage Over Time, unless its doses come at other than whole Turns."""
    modifier = item.modifier("DAMAGEOVERTIME")
    count, gap = (modifier and modifier.detail(kind) for kind in ("INCREMENTS", "TIMEBETWEEN"))
    doses = count and (first_number(count.text("OPTION_ALIAS")) or first_number(count.option))
    seconds = gap and periods.seconds(gap)
    if not (doses and seconds) or doses > limits.DOSES or seconds % TURN or seconds > limits.NUMBER * DAY:
        return 0, None
    item.apply(modifier, count, gap)
    return doses, periods.span(seconds)


def _is_penetrating(item: Item) -> bool:
    """A second level, which gets through Hardened, is reported as left out."""
    modifier = item.modifier("PENETRATING")
    if modifier and modifier.count() <= 1:
        item.apply(modifier)
    return modifier is not None


def _prorated(draft: SheetDraft, item: Item, weapon: Weapon) -> Weapon:
    """Advantages raise the STR needed to add a Damage Class. In 5th edition, only for killing attacks."""
    factor = costs.advantages(draft, [each for each in item.modifiers if each.kind in _AFFECT_DAMAGE])
    if factor == 1:
        return weapon
    if weapon.hand:
        draft.guess(f"{weapon.name}: all the STR that adds to it gets its Advantages.")
    if weapon.hand or not (weapon.killing or draft.edition == 6):
        return weapon
    limits.within(f"The STR for a Damage Class of {weapon.name}", int(POINTS_PER_DC * factor))
    return attrs.evolve(weapon, str_per_dc=numbers.decimal(POINTS_PER_DC * factor, 2))


def _str_minimum(draft: SheetDraft, name: str, modifier: Node) -> int:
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
    modifier = item.use("AUTOFIRE")
    if modifier is None:
        return 0
    shots = _SHOTS.get(modifier.option) or first_number(modifier.text("OPTION_ALIAS")) or _SHOTS["FIVE"]
    if doubled := item.use_detail(modifier, "DOUBLE"):
        shots <<= limits.within(f"The doublings of {item.label}'s autofire", max(1, doubled.count()), 1, 10)
    item.use_detail(modifier, "ODDPOWER")  # it changes only the price
    return limits.within(f"The autofire of {item.label}", shots, 0, limits.SHOTS)


def _martial_pool(item: Item) -> Item | None:
    pools = (each for each in item.containers if each.kind == "MULTIPOWER")
    return next((pool for pool in pools if "martial" in f"{pool.text('NAME')} {pool.alias}".lower()), None)


def _slot(draft: SheetDraft, item: Item, base: int) -> int:
    """Return a martial slot's Active Points, and record the size of its Multipower. Return 0 for other items."""
    pool = _martial_pool(item)
    if pool is None:
        return 0
    pool.take()
    reserve = pool.count("BASECOST") + pool.count()
    size = limits.within(f"The Active Points of {item.label}", max(1, costs.active_points(draft, item, base)))
    if size > reserve:
        draft.guess(f"{item.label} has {size} Active Points, so the Multipower of {reserve} was enlarged to hold it.")
    draft.values["martial"] = max(draft.values.get("martial", 0), reserve, size)
    return size


def _add_stance(draft: SheetDraft, item: Item) -> None:
    """A martial slot with no dice: a dodge or a block, or STR for a grab or an escape."""
    strength = next((part for part in item.parts if part.kind == "STR" and not part.taken_as), None)
    purpose = " ".join([item.label, *(each.wording for each in strength.modifiers)]).lower() if strength else ""
    escapes = bool(re.search(r"escap|(vs\.?|against|break\w*) grab", purpose))
    grabs = not escapes and bool(re.search(r"grab|hold", purpose))
    if item is strength and not (escapes or grabs):
        return
    name, more = draft.new_name(item.label), 0
    if strength and (escapes or grabs):
        more = max(0, strength.count())
        strength.take(name)
        strength.use("NOFIGURED")
    ocv, dcv = levels.take_built_in(draft, item, name, with_dcv=True)
    size = _slot(draft, item, levels.POINTS * (ocv + dcv) + more)
    weapon = Weapon(name, "0", ocv=ocv, dcv=dcv, martial=size, escape_str=more if escapes else 0)
    if grabs:
        weapon = attrs.evolve(weapon, inflicts="grabbed", grab_str=more)
    draft.add_attack(BoughtAttack(weapon, item), on=item.is_on)
