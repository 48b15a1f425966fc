"""Vulnerability, Damage Reduction, Regeneration and the powers of an automaton."""

import re
from collections.abc import Callable

from cli.importers.hdc import periods
from cli.importers.hdc.draft import Draft, usable_name
from cli.importers.hdc.items import Item
from ledger import limits, names
from ledger.commands.traits import GiveTrait
from ledger.model.sheet import Trait
from ledger.model.vocabulary import DamageType, Measure, TraitKind
from ledger.rules.effects import HOUR, TURN
from ledger.rules.traits import PER_HOURS

_VAGUE = r"\b(all|any|from|vs|attacks?|powers?|damage|weapons?|effects?|based|miscellaneous)\b"
_NOT_ALWAYS = ("STUNONLY", "BODYONLY", "ACTIVATIONROLL", "REQUIRESASKILLROLL", "COSTSEND")
_MOST_EFFECTS = 8


def read(draft: Draft) -> None:
    for item in draft.untaken(*_READERS):
        traits = _READERS[item.kind](draft, item)
        if not traits:
            continue
        item.take()
        if item.is_always_there and not item.has(*_NOT_ALWAYS):
            draft.traits += traits
        else:
            for trait in traits:
                draft.suggest(f"{item.label} is not counted; while it applies", "trait", *_typed(trait))


def _typed(trait: Trait) -> list[str]:
    command = GiveTrait.of((), trait)
    switches = [f"--{each}" for each in ("stun", "body", *DamageType, "resistant") if getattr(command, each)]
    return [command.trait, *command.details, *switches, *(["--per", command.per] if command.per else [])]


def special_effects(written: str) -> tuple[str, ...]:
    """`Fire/Heat attacks` is fire and heat."""
    parts = re.split(r"[,/&;()]|\band\b|\bor\b", names.key(written))
    words = (usable_name(re.sub(_VAGUE, " ", part).strip(" -."), "") for part in parts)
    return tuple(dict.fromkeys(filter(None, words)))[:_MOST_EFFECTS]


def _vulnerability(draft: Draft, item: Item) -> list[Trait]:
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


def _reduction(_: Draft, item: Item) -> list[Trait]:
    share = re.search(r"25|50|75", f"{item.option} {item.text('OPTION_ALIAS')}")
    said = f"{item.wording} {item.text('NAME').lower() if not item.text('INPUT') else ''}"
    against = tuple(each for each in DamageType if re.search(rf"(?<![a-z]){each}", said))
    if not share or not against:
        return []
    resistant = bool(re.search(r"(?<!non)(?<!non-)resistant", item.wording))
    return [Trait(TraitKind.REDUCTION, share[0], against=against, resistant=resistant)]


def is_regeneration(item: Item) -> bool:
    """In 5th edition it is Healing that works by itself, on its owner, a BODY for each die."""
    if item.kind == "REGENERATION" or item.has("REGENEXTRATIME"):
        return True
    named = "regenerat" in f"{item.label} {item.wording}".lower()
    return sum((named, item.has("SELFONLY"), item.has("PERSISTENT"))) >= 2


def _regeneration(draft: Draft, item: Item) -> list[Trait]:
    if not is_regeneration(item):
        return []
    timing = item.modifier("REGENEXTRATIME", "EXTRATIME") or item
    length = periods.seconds(timing) or TURN
    if item.count() < 1 or any(each.kind == TraitKind.REGENERATION for each in draft.traits):
        return []
    rates = ((hours, divmod(item.count() * hours * HOUR, length)) for hours in PER_HOURS.values())
    exact = [(0, item.count())] if length == TURN else [(hours, body) for hours, (body, rest) in rates if not rest]
    if not exact:
        return []
    hours, body = exact[0]
    item.apply(timing, *map(item.modifier, ("SELFONLY", "REDUCEDEND", "PERSISTENT")))
    return [Trait(TraitKind.REGENERATION, str(limits.within(f"The BODY of {item.label}", body)), per_hours=hours)]


def _automaton(draft: Draft, item: Item) -> list[Trait]:
    said = f"{item.kind.lower()} {item.wording}"
    if re.search(r"cannot ?be ?stunned", said):
        return [Trait(TraitKind.UNSTUNNABLE)]
    if not re.search(r"no ?stun", said):
        return []
    if re.search(r"nostun1|loses abilities", said):
        draft.leave_out("Takes No STUN: that it loses abilities as it takes BODY.")
    draft.guess("PD and ED are figured in full, though some rules give a third to one who takes no STUN.")
    return [Trait(TraitKind.NO_STUN)]


_READERS: dict[str, Callable[[Draft, Item], list[Trait]]] = {
    "VULNERABILITY": _vulnerability,
    "DAMAGEREDUCTION": _reduction,
    "HEALING": _regeneration,
    "REGENERATION": _regeneration,
    "DOESNOTBLEED": lambda *_: [Trait(TraitKind.NO_BLEEDING)],
    **dict.fromkeys(("AUTOMATON", "CANNOTBESTUNNED", "TAKESNOSTUN"), _automaton),
}
