"""Powers that have dice, and do something other than damage."""

import re

import attrs

from cli.importers.hdc import attacks, costs, periods
from cli.importers.hdc.costs import Price
from cli.importers.hdc.draft import SheetDraft
from cli.importers.hdc.items import OTHER_SENSES, Item, excerpt
from ledger import limits, names
from ledger.model.sheet import Weapon
from ledger.model.vocabulary import Measure, MindPower
from ledger.rules.characters import FULL_NAMES
from ledger.rules.dice import Dice
from ledger.rules.effects import DAY, TURN
from ledger.rules.powers import COSTS

STANDARD_DIE = 3
_THREE, _FIVE, _TEN, _FIFTEEN = Price(3, 2, 1), Price(5, 3, 2), Price(10, 5, 3), Price(15, 8, 5)
_MINDS = {"MINDCONTROL": MindPower.CONTROL, "MENTALILLUSIONS": MindPower.ILLUSION, "TELEPATHY": MindPower.TELEPATHY}
_PRICES = {
    **dict.fromkeys(("AID", "DRAIN", "HEALING", "ENTANGLE"), _TEN),
    **dict.fromkeys(("FLASH", "SUPPRESS", "SUCCOR", *_MINDS), _FIVE),
    **dict.fromkeys(("TRANSFER", "TRANSFORM"), _FIFTEEN),
    "DISPEL": _THREE,
}
_SIXTH_EDITION_AID = Price(6, 3, 2)
_TRANSFORMS = {5: {"COSMETIC": _FIVE, "MINOR": _TEN}, 6: {"COSMETIC": _THREE, "MINOR": _FIVE, "MAJOR": _TEN}}
_WITHOUT_RANGE = {5: ("AID", "SUCCOR", "HEALING", "TRANSFER", "DRAIN"), 6: ("AID", "SUCCOR", "HEALING", "TRANSFER")}
_BLANK = Weapon("", "0")


def read(draft: SheetDraft) -> None:
    for item in draft.untaken(*_PRICES):
        if costs.has_dice(item) and (effects := _effects(draft, item)):
            dice, points = costs.dice_and_points(item, _price(item, draft.edition))
            made = [_add(draft, item, effect, dice, points, several=len(effects) > 1) for effect in effects]
            item.take(names.listing(made))


def _price(item: Item, edition: int) -> Price:
    if item.kind == "TRANSFORM":
        return _TRANSFORMS[edition].get(item.option, _PRICES[item.kind])
    return _SIXTH_EDITION_AID if (item.kind, edition) == ("AID", 6) else _PRICES[item.kind]


def _effects(draft: SheetDraft, item: Item) -> list[Weapon]:
    """What it does, as powers that have no name or dice yet. It is empty if the ledger cannot play any of it."""
    match item.kind:
        case kind if kind in _MINDS:
            return [attrs.evolve(_BLANK, mind=_MINDS[kind], mental=True)]
        case "ENTANGLE":
            return [_entangle(draft, item)]
        case "FLASH":
            if item.is_of_sight and re.search(OTHER_SENSES, item.wording):
                draft.leave_out(f"{item.label}: it blinds, but also flashes the {item.text('OPTION_ALIAS')[:60]}.")
            return [attrs.evolve(_BLANK, flash=True)] if item.is_of_sight else []
        case "HEALING":
            return _healing(draft, item)
        case "AID" | "SUCCOR":
            if item.kind == "SUCCOR":
                draft.guess(f"{item.label} is an Aid here, so it fades. `lift` it when it is no longer kept up.")
            keys = keys_in(draft, item, item.text("INPUT"))
            restores = set(keys) <= set(Measure) and bool(item.use("ONLYTOSTARTING", "ONLYRESTORES"))
            return [attrs.evolve(_BLANK, aid=key, restores=restores) for key in keys]
        case "DRAIN" | "TRANSFER" if not item.has("COSTSENDTOMAINTAIN"):
            return _drain(draft, item) or [_judged(item)]
    return [_judged(item)]


def _judged(item: Item) -> Weapon:
    """An attack whose total is worked out, and whose result is left to the GM."""
    said = "; ".join(filter(None, (excerpt(item.text(key)) for key in ("OPTION_ALIAS", "INPUT"))))
    return attrs.evolve(_BLANK, effect_only=True, reminder=f"{item.alias} ({said})" if said else "")


def _drain(draft: SheetDraft, item: Item) -> list[Weapon]:
    keys = keys_in(draft, item, re.split(r"->|\bto\b", item.text("INPUT"), flags=re.IGNORECASE)[0])
    if item.kind == "TRANSFER":
        draft.leave_out(f"{item.label}: it is a Transfer ({item.text('INPUT')[:60]}), and only its Drain came in.")
    return [attrs.evolve(_BLANK, drain=key) for key in keys]


def _entangle(draft: SheetDraft, item: Item) -> Weapon:
    """It has one defence here. In 6th edition that is its PD, which is what an escape meets."""
    added = (item.use_detail(item, *kinds) for kinds in (("ADDITIONALDEF", "ADDITIONALPD"), ("ADDITIONALBODY",)))
    defence, body = (max(0, adder.count()) if adder else 0 for adder in added)
    if (energy := item.detail("ADDITIONALED")) and energy.count() == defence:
        item.apply(energy)
    elif defence and item.detail("ADDITIONALPD"):
        draft.guess(f"{item.label}: its added PD counts against energy too.")
    if body:
        draft.guess(f"{item.label}: each of its added dice of BODY counts as 1 BODY.")
    untouched = item.modifier("TAKESNODAMAGE")
    transparent = untouched is not None and not re.search(r"group|limited|certain|physical|energy", untouched.wording)
    item.apply(untouched if transparent else None)
    return attrs.evolve(_BLANK, entangle=True, extra_def=defence, extra_body=body, transparent=transparent)


def keys_in(draft: SheetDraft, item: Item, written: str) -> list[str]:
    """The characteristics in a list such as `STR, DEX and Flight`. With no list, any in the item's name."""
    known = {key.lower(): key for key in COSTS[draft.rules.edition]} | FULL_NAMES
    if not written:
        words = re.findall(r"[a-z]+", f"{item.text('NAME')} {item.text('ALIAS')}".lower())
        keys = list(dict.fromkeys(known[word] for word in words if word in known))
        if keys:
            draft.guess(f"{item.label} is taken to work on {names.listing(keys)}, from its name.")
        return keys
    parts = [part for each in re.split(r"[,/&+;()]|\band\b|\bor\b", written.lower()) if (part := each.strip(" .[]"))]
    words = [word for part in parts for word in (part.split() if set(part.split()) <= known.keys() else [part])]
    keys = list(dict.fromkeys(known[word] for word in words if word in known))
    if keys and (others := [word for word in words if word not in known]):
        draft.leave_out(f"{item.label}: what it does to {', '.join(others)[:120]}.")
    return keys


def is_regeneration(item: Item) -> bool:
    """5th edition builds it as automatic Healing of its owner, with one BODY for each die."""
    if item.kind == "REGENERATION" or item.has("REGENEXTRATIME"):
        return True
    named = "regenerat" in f"{item.label} {item.wording}".lower()
    return sum((named, item.has("SELFONLY"), item.has("PERSISTENT"))) >= 2


def _healing(draft: SheetDraft, item: Item) -> list[Weapon]:
    written = f"{item.text('INPUT')} {item.option} {item.text('OPTION_ALIAS')}".lower()
    if is_regeneration(item):
        return []
    if "simpl" in f"{written} {item.label} {item.alias}".lower():
        return [attrs.evolve(_BLANK, heals=True)]
    if not written.strip() or ("body" in written and "stun" in written):
        draft.guess(f"{item.label} is taken to be Simplified Healing, of STUN and BODY.")
        return [attrs.evolve(_BLANK, heals=True)]
    if "body" not in written:
        keys = [key for key in keys_in(draft, item, item.text("INPUT")) if key in tuple(Measure)]
        if keys:
            draft.guess(f"{item.label} is an Aid that only restores, so nothing limits how often it helps.")
        return [attrs.evolve(_BLANK, aid=key, restores=True) for key in keys]
    if written.strip() != "body":
        draft.guess(f"{item.label} heals BODY alone. The file says '{item.text('INPUT')[:60]}'.")
    return [attrs.evolve(_BLANK, heals_body=True)]


def _add(draft: SheetDraft, item: Item, effect: Weapon, dice: Dice, points: int, *, several: bool) -> str:
    key = effect.aid or effect.drain
    stem = f"{item.label[: limits.NAME // 2]} {key}" if several else item.label
    name = draft.new_name(stem, item.kind.title())
    if (effect.drain or effect.heals_body or effect.mind or effect.effect_only) and item.flag(
        "USESTANDARDEFFECT"
    ):  # only their total matters
        item.apply("USESTANDARDEFFECT")
        dice = Dice(0, flat=STANDARD_DIE * dice.whole + dice.half + dice.flat)
    has_range = item.kind not in _WITHOUT_RANGE[draft.edition]
    by_the_mind = item.has("BOECV") or item.uses_mental_values
    mental = effect.mental or (effect.is_attack and by_the_mind)  # still reported, as it may change the defence
    power = attrs.evolve(
        effect,
        name=name,
        damage=str(dice),
        ranged=(not item.use("NORANGE") if has_range else bool(item.use("RANGED"))) or mental,
        mental=mental,
        fade=_fade(item) if key and not effect.restores else None,
    )
    return attacks.bring_in(draft, item, power, points, free=(item.kind, draft.edition) == ("AID", 5)).name


def _fade(item: Item) -> str | None:
    modifier = item.modifier("DELAYEDRETURNRATE")
    length = periods.seconds(modifier) if modifier else None
    if length is None or length % TURN or length > limits.NUMBER * DAY:
        return None
    item.apply(modifier)
    return None if length == TURN else periods.span(length)
