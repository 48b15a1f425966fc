"""Martial manoeuvres, each turned into a weapon as the house rules have it."""

import re
from fractions import Fraction

import attrs

from cli.importers.hdc.draft import BoughtAttack, SheetDraft
from cli.importers.hdc.items import OTHER_SENSES, Item
from ledger import limits, names, numbers
from ledger.model.sheet import Limits, Weapon
from ledger.rules import endurance, hitting
from ledger.rules.damage_classes import POINTS_PER_DC, killing_dc, killing_dice, uses_str
from ledger.rules.dice import Dice, parse_dice

_DAMAGE = r"\[(normal|weapon|weaponkilling|killing)dc\]|\bstrike\b"
_CONTEST = r"disarm|\bbind\b|shove|grab weapon"
_ESCAPE = r"escape|vs\.? grabs"
_BY_HAND = {
    r"v/[0-9]": "Damage for velocity",
    r"\bbind\b|grab weapon": "The contest of STR after a hit",
    r"\[nnddc\]": "What defends against it",
    r"fmove": "That it goes with a full move",
    r"must follow": "That it must follow another manoeuvre",
    r"you fall": "That the attacker falls",
    r"disable": "The disabled limb",
    r"\+1 segment": "The extra Segment",
    r"(block|grab (one|two)).*target falls": "That the target falls",
    r"grab.*block|block.*grab": "The grab after a block",
}
"""Effects that a weapon cannot carry."""


def read(draft: SheetDraft) -> None:
    extra = {kind: sum(item.count() for item in draft.take(kind)) for kind in ("EXTRADC", "RANGEDDC")}
    followers = {each.weapon.then for each in draft.attacks}
    arms = [each for each in draft.ranked() if _can_be_wielded(each.weapon) and each.weapon.name not in followers]
    by_hand: dict[str, list[str]] = {}
    wielding: dict[str, list[str]] = {}
    sizes = []
    for item in draft.take("MANEUVER"):
        ranged = item.text("CATEGORY").lower() == "ranged"
        armed = ranged or item.flag("USEWEAPON")
        arm = next((each for each in arms if armed and each.weapon.ranged == ranged), None)
        if ranged and arm is None:
            by_hand.setdefault("Ranged manoeuvres, as there is no ranged attack for them", []).append(item.label)
            continue
        effect = ((armed and item.text("WEAPONEFFECT")) or item.text("EFFECT")).lower()
        classes = max(0, item.count("DC") + extra["RANGEDDC" if ranged else "EXTRADC"])
        limits.within(f"The DC of {item.label}", classes, 0, limits.DICE)
        weapon = _manoeuvre(draft, item, effect, classes, arm.weapon if arm else None)
        if item.activation:
            item.apply(item.activation[0])
            weapon = attrs.evolve(weapon, activation=item.activation[1])
        attack = BoughtAttack(weapon, item, occasional=bool(re.search(r"must follow|you fall|grab", effect)))
        if arm and (_does_damage(effect) or _fires(effect, arm.weapon)):
            wielding.setdefault(arm.weapon.name, []).append(weapon.name)
            attack = attack._replace(magazine=arm.magazine, made_with=arm.weapon.name)
        if weapon.inflicts == "flashed":
            by_hand.setdefault("How long a flash of another sense than sight lasts", []).append(weapon.name)
        if _modifier(item, "RANGE") < 0:
            by_hand.setdefault("The added penalty for range", []).append(weapon.name)
        for pattern, what in _BY_HAND.items():
            if re.search(pattern, effect):
                by_hand.setdefault(what, []).append(weapon.name)
        item.take(weapon.name)
        draft.add_attack(attack)
        sizes.append(weapon.martial)
    if sizes and max(sizes) > draft.values.get("martial", 0):
        draft.values["martial"] = max(sizes)
        if draft.rules.martial_pool:
            draft.guess(f"A Martial Arts Multipower of {max(sizes)} Active Points, to hold the largest manoeuvre.")
    if not sizes and any(extra.values()):
        draft.leave_out("Extra Damage Classes, as there is no manoeuvre to add them to.")
    for name, manoeuvres in wielding.items():
        draft.guess(f"Taken to be made with the {name}: {names.listing(manoeuvres)}.")
    for what, manoeuvres in by_hand.items():
        draft.leave_out(f"{what}: {', '.join(manoeuvres)}.")


def _can_be_wielded(weapon: Weapon) -> bool:
    return not (weapon.martial or weapon.mental or weapon.is_power or weapon.doses or weapon.damage == "0")


def _modifier(item: Item, key: str) -> int:
    """`+1`, or `--` for none."""
    found = re.match(r"[+-]?[0-9]{1,3}", numbers.plain_signs(item.text(key)))
    return int(found[0]) if found else 0


def _is_defence(effect: str) -> bool:
    return bool(re.search(r"(?<!follow )\b(dodge|block)\b", effect))


def _does_damage(effect: str) -> bool:
    return (
        bool(re.search(_DAMAGE, effect)) and not _is_defence(effect) and not re.search(f"{_CONTEST}|{_ESCAPE}", effect)
    )


def _fires(effect: str, arm: Weapon) -> bool:
    """Whether it takes a shot, even though it may do no damage."""
    return arm.ranged and not _is_defence(effect)


def _condition(effect: str) -> str | None:
    if re.search(r"(?<!follow )\bgrab\b(?! weapon)", effect):
        return "grabbed"
    if "target falls" in effect:
        return "prone"
    return "flashed" if "[flashdc]" in effect else None


def _manoeuvre(draft: SheetDraft, item: Item, effect: str, classes: int, arm: Weapon | None) -> Weapon:
    ocv, dcv = _modifier(item, "OCV"), _modifier(item, "DCV")
    adds_str = item.flag("ADDSTR", absent=True) and "[flashdc]" not in effect
    if "[nnddc]" in effect:
        dice = Dice(classes // 2, half=bool(classes % 2))
        weapon = _without_str(Weapon("", str(dice), no_defence=True))
    elif "[flashdc]" in effect and classes and not re.search(OTHER_SENSES, f"{item.label} {item.wording}".lower()):
        weapon = Weapon("", str(Dice(classes)), flash=True, end=endurance.DEFENDING)
    elif not _does_damage(effect):
        weapon = _harmless_shot(arm) if arm and _fires(effect, arm) else Weapon("", "0")
    elif arm:
        weapon = _armed(draft, arm if adds_str else _without_str(arm), classes)
    else:
        weapon = _unarmed(draft, classes, killing="killingdc" in effect)
    if not (adds_str or _is_defence(effect)):  # a dodge or a block has its own END cost, and none for STR
        weapon = _without_str(weapon)
    name = draft.new_name(item.label)
    if (made_as := re.search("disarm|shove", effect)) and not (weapon.ranged and made_as[0] == "shove"):
        weapon = attrs.evolve(weapon, manoeuvre=made_as[0], exert_str=POINTS_PER_DC * classes)
    if _is_defence(effect) and "dodge" in effect:
        draft.note(f"{name} is listed as {dcv - hitting.DODGE_DCV:+} DCV, which with a dodge's own makes {dcv:+}.")
        dcv -= hitting.DODGE_DCV
    return attrs.evolve(
        weapon,
        name=name,
        ocv=limits.within(f"The OCV of {name}", weapon.ocv + ocv),
        dcv=limits.within(f"The DCV of {name}", weapon.dcv + dcv),
        range_ocv=weapon.range_ocv + max(0, _modifier(item, "RANGE")),
        inflicts=None if _is_defence(effect) or weapon.flash else _condition(effect),
        grab_str=POINTS_PER_DC * classes if "holding on" in effect else 0,
        escape_str=POINTS_PER_DC * classes if re.search(_ESCAPE, effect) else 0,
        martial=max(1, item.count("ACTIVECOST"), item.count("BASECOST")),
    )


def _harmless_shot(arm: Weapon) -> Weapon:
    """It takes all that a shot of the weapon does, and is aimed as well."""
    takes = {field: getattr(arm, field) for field in Limits.__annotations__}
    return Weapon("", "0", ranged=True, ocv=arm.ocv, range_ocv=arm.range_ocv, **takes)


def _killing_classes(draft: SheetDraft, classes: int) -> int:
    return classes // 2 if draft.edition == 5 else classes


def _without_str(weapon: Weapon) -> Weapon:
    """A manoeuvre that uses no STR costs no END for STR, but still costs as much as a dodge."""
    if not uses_str(weapon):
        return weapon
    return attrs.evolve(weapon, no_str=True, hand=False, end=max(weapon.end, endurance.DEFENDING))


def _unarmed(draft: SheetDraft, classes: int, *, killing: bool) -> Weapon:
    dice = killing_dice(max(1, _killing_classes(draft, classes))) if killing else Dice(classes)
    return Weapon("", str(dice), killing=killing, hand=not killing)


def _armed(draft: SheetDraft, arm: Weapon, classes: int) -> Weapon:
    """Add the manoeuvre's Damage Classes to the weapon. Under `doubling`, with STR they at most double it."""
    dice = parse_dice(arm.damage)
    own = killing_dc(dice) if arm.killing else dice.whole
    added = _killing_classes(draft, classes) if arm.killing else classes
    if draft.rules.doubling and not arm.hand:
        by_str = max(0, draft.values["STR"] - arm.str_min) // Fraction(arm.str_per_dc) if uses_str(arm) else 0
        added = min(added, max(0, own - by_str))
    if added:
        dice = killing_dice(own + added) if arm.killing else dice._replace(whole=own + added)
    limits.within(f"The number of dice of {arm.name}", dice.whole, 0, limits.DICE)
    return attrs.evolve(arm, damage=str(dice))
