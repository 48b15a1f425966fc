"""Powers that are neither damaging attacks nor armour. Some become powers on the sheet, and some become traits."""

import re
from collections.abc import Callable

import attrs

from cli.importers.hdc import attacks, costs
from cli.importers.hdc.costs import Price
from cli.importers.hdc.draft import SheetDraft, usable_name
from cli.importers.hdc.items import ROLLS, Item, Node, split_list
from ledger import limits, names
from ledger.commands.traits import GiveTrait
from ledger.model.sheet import Trait, Weapon
from ledger.model.vocabulary import DamageType, Measure, TraitKind
from ledger.rules.characters import FULL_NAMES
from ledger.rules.dice import Dice
from ledger.rules.effects import DAY, HOUR, MINUTE, TURN
from ledger.rules.powers import COSTS
from ledger.rules.traits import PER_HOURS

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
_KEYS = {key.lower(): key for key in COSTS[5]} | FULL_NAMES
_STANDARD_DIE = 3
_VAGUE = r"\b(all|any|from|vs|attacks?|powers?|damage|weapons?|effects?|based|miscellaneous)\b"
_NOT_ALWAYS = ("STUNONLY", "BODYONLY", "COSTSEND", *ROLLS)
_MOST_EFFECTS = 8
_SECONDS = {
    "turn": TURN,
    "min": MINUTE,
    "hour": HOUR,
    "day": DAY,
    "week": 7 * DAY,
    "month": 30 * DAY,
    "season": 90 * DAY,
    "year": 365 * DAY,
}
_COUNTS = {"": 1, "one": 1, "five": 5, "six": 6, "twenty": 20, "twentyfive": 25}
_PERIOD = re.compile(rf"\b([1-9][0-9]?|{'|'.join(_COUNTS)}) ?({'|'.join(_SECONDS)})(?:ute)?s?\b")


def read(draft: SheetDraft) -> None:
    """Aid, Drain, Healing, Flash and Entangle."""
    for item in draft.untaken(*_PRICES):
        effects = _effects(draft, item)
        if not effects or not costs.has_dice(item):
            continue
        price = _SIXTH_EDITION_AID if (item.kind, draft.edition) == ("AID", 6) else _PRICES[item.kind]
        dice, points = costs.dice_and_points(item, price)
        made = [_add(draft, item, effect, dice, points, several=len(effects) > 1) for effect in effects]
        item.take(names.listing(made))


def is_of_sight(item: Item) -> bool:
    """Whether a Flash blinds, or a Flash Defence guards the eyes. If it names no sense, assume sight."""
    own = f"{item.option} {item.text('OPTION_ALIAS')}".lower()
    more = next((each for each in item.adders if "sight" in f"{each.kind} {each.wording}".lower()), None)
    return "sight" in own or not own.strip() or more is not None


def _effects(draft: SheetDraft, item: Item) -> list[Weapon]:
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


def _keys(draft: SheetDraft, item: Item, written: str) -> list[str]:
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


def _healing(draft: SheetDraft, item: Item, blank: Weapon) -> list[Weapon]:
    written = f"{item.text('INPUT')} {item.option} {item.text('OPTION_ALIAS')}".lower()
    if _is_regeneration(item):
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


def _add(draft: SheetDraft, item: Item, effect: Weapon, dice: Dice, points: int, *, several: bool) -> str:
    key = effect.aid or effect.drain
    stem = f"{item.label[: limits.NAME // 2]} {key}" if several else item.label
    name = draft.new_name(stem, item.kind.title())
    if (effect.drain or effect.heals_body) and item.flag("USESTANDARDEFFECT"):  # only their total matters
        item.apply("USESTANDARDEFFECT")
        dice = Dice(0, flat=_STANDARD_DIE * dice.whole + dice.half + dice.flat)
    has_range = effect.flash or effect.entangle or (item.kind, draft.edition) == ("DRAIN", 6)
    mental = effect.is_attack and item.has("BOECV")  # still reported, as it may change the defence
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
    length = _seconds(modifier) if modifier else None
    if length is None or length > limits.NUMBER * DAY:
        return None
    item.apply(modifier)
    return None if length == TURN else _span(length)


def read_traits(draft: SheetDraft) -> None:
    """Vulnerability, Damage Reduction, Regeneration and the powers of an automaton."""
    for item in draft.untaken(*_TRAIT_READERS):
        traits = _TRAIT_READERS[item.kind](draft, item)
        if not traits:
            continue
        item.take()
        if item.is_always_there and not item.has(*_NOT_ALWAYS):
            draft.traits += traits
        else:
            for trait in traits:
                draft.suggest(f"{item.label} is not counted; while it applies", "trait", *_typed(trait))


def _typed(trait: Trait) -> list[str]:
    """The words of the `trait` command that gives it."""
    command = GiveTrait.of((), trait)
    flags = {
        "--stun": command.stun,
        "--body": command.body,
        "--physical": command.physical,
        "--energy": command.energy,
        "--mental": command.mental,
        "--resistant": command.resistant,
    }
    switches = [flag for flag, given in flags.items() if given]
    return [command.trait, *command.details, *switches, *(["--per", command.per] if command.per else [])]


def special_effects(written: str) -> tuple[str, ...]:
    """`Fire/Heat attacks` is fire and heat."""
    words = (usable_name(re.sub(_VAGUE, " ", part).strip(" -."), "") for part in split_list(written))
    return tuple(dict.fromkeys(filter(None, words)))[:_MOST_EFFECTS]


def _vulnerability(draft: SheetDraft, item: Item) -> list[Trait]:
    effects, multiplier = special_effects(item.text("INPUT") or item.text("NAME")), item.use("MULTIPLIER")
    said = multiplier.wording if multiplier else "stun"
    measures = tuple(each for each in (Measure.STUN, Measure.BODY) if each.lower() in said)
    if not effects or not measures:
        return []
    if multiplier is None:
        draft.guess(f"The Vulnerability to {names.listing(effects)} gives no multiplier: taken as 1.5 x STUN.")
    draft.note("A Vulnerability counts only against a hit that has its word as --sfx.")
    item.use_detail(item, "ATTACK")  # how common it is changes only the price
    factor = "2" if re.search(r"twice|double|(?<!/)\b2 ?x|x ?2\b", said) else "1.5"
    return [Trait(TraitKind.VULNERABLE, factor, effect, measures) for effect in effects]


def _reduction(_: SheetDraft, item: Item) -> list[Trait]:
    share = re.search(r"25|50|75", f"{item.option} {item.text('OPTION_ALIAS')}")
    said = f"{item.wording} {item.text('NAME').lower() if not item.text('INPUT') else ''}"
    against = tuple(each for each in DamageType if re.search(rf"(?<![a-z]){each}", said))
    if not share or not against:
        return []
    resistant = bool(re.search(r"(?<!non)(?<!non-)resistant", item.wording))
    return [Trait(TraitKind.REDUCTION, share[0], against=against, resistant=resistant)]


def _is_regeneration(item: Item) -> bool:
    """5th edition builds it as automatic Healing of its owner, with one BODY for each die."""
    if item.kind == "REGENERATION" or item.has("REGENEXTRATIME"):
        return True
    named = "regenerat" in f"{item.label} {item.wording}".lower()
    return sum((named, item.has("SELFONLY"), item.has("PERSISTENT"))) >= 2


def _regeneration(draft: SheetDraft, item: Item) -> list[Trait]:
    if not _is_regeneration(item):
        return []
    timing = item.modifier("REGENEXTRATIME", "EXTRATIME") or item
    length = _seconds(timing) or TURN
    if item.count() < 1 or any(each.kind == TraitKind.REGENERATION for each in draft.traits):
        return []
    rates = ((hours, divmod(item.count() * hours * HOUR, length)) for hours in PER_HOURS.values())
    exact = [(0, item.count())] if length == TURN else [(hours, body) for hours, (body, rest) in rates if not rest]
    if not exact:
        return []
    hours, body = exact[0]
    item.apply(timing, *map(item.modifier, ("SELFONLY", "REDUCEDEND", "PERSISTENT")))
    return [Trait(TraitKind.REGENERATION, str(limits.within(f"The BODY of {item.label}", body)), per_hours=hours)]


def _automaton(draft: SheetDraft, item: Item) -> list[Trait]:
    said = f"{item.kind.lower()} {item.wording}"
    if re.search(r"cannot ?be ?stunned", said):
        return [Trait(TraitKind.UNSTUNNABLE)]
    if not re.search(r"no ?stun", said):
        return []
    if re.search(r"nostun1|loses abilities", said):
        draft.leave_out("Takes No STUN: that it loses abilities as it takes BODY.")
    draft.guess("PD and ED are figured in full, though some rules give a third to one who takes no STUN.")
    return [Trait(TraitKind.NO_STUN)]


_TRAIT_READERS: dict[str, Callable[[SheetDraft, Item], list[Trait]]] = {
    "VULNERABILITY": _vulnerability,
    "DAMAGEREDUCTION": _reduction,
    "HEALING": _regeneration,
    "REGENERATION": _regeneration,
    "DOESNOTBLEED": lambda *_: [Trait(TraitKind.NO_BLEEDING)],
    **dict.fromkeys(("AUTOMATON", "CANNOTBESTUNNED", "TAKESNOSTUN"), _automaton),
}


def _seconds(node: Node) -> int | None:
    """Read a step on the Time Chart from an option such as `5 per 20 Minutes` or `FIVEMINUTES`."""
    found = _PERIOD.search(node.text("OPTION_ALIAS").lower()) or _PERIOD.search(node.wording)
    return (_COUNTS.get(found[1]) or int(found[1])) * _SECONDS[found[2]] if found else None


def _span(length: int) -> str:
    """Write a number of seconds in the largest unit that divides it exactly."""
    units = (("d", DAY), ("h", HOUR), ("min", MINUTE), ("turns", TURN))
    return next(f"{length // size}{unit}" for unit, size in units if length % size == 0)
