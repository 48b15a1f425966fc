"""Powers and Disadvantages that become traits."""

import re
from collections.abc import Callable

from cli.importers.hdc import periods, powers
from cli.importers.hdc.attacks import LIFE_SUPPORTS
from cli.importers.hdc.draft import SheetDraft, usable_name
from cli.importers.hdc.items import ROLLS, Item, excerpt, split_list
from ledger import limits, names
from ledger.commands.traits import GiveTrait
from ledger.model.sheet import Trait
from ledger.model.vocabulary import DamageType, Measure, TraitKind
from ledger.rules.effects import HOUR, TURN
from ledger.rules.traits import PER_HOURS

_VAGUE = r"\b(all|any|from|vs|attacks?|powers?|damage|weapons?|effects?|based|miscellaneous)\b"
_NOT_ALWAYS = ("COSTSEND", *ROLLS)
_MOST_EFFECTS = 8
_IMMUNITIES = {kind: sfx for sfx, kind, _ in LIFE_SUPPORTS}


def read(draft: SheetDraft) -> None:
    for item in draft.untaken(*_READERS):
        traits = _READERS[item.kind](draft, item)
        if not traits:
            continue
        item.take()
        always = item.is_always_there and not item.has(*_NOT_ALWAYS)
        for trait in traits:
            if always or (trait.kind == TraitKind.DEFLECTION and item.is_carried):  # to deflect is a choice each time
                draft.add_trait(trait)
            else:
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
    if not share or not against or item.has("BODYONLY"):
        return []
    resistant = bool(re.search(r"(?<!non)(?<!non-)resistant", item.wording))
    measures = (Measure.STUN,) if item.use("STUNONLY") else ()
    return [Trait(TraitKind.REDUCTION, share[0], measures=measures, against=against, resistant=resistant)]


def _negation(_: SheetDraft, item: Item) -> list[Trait]:
    if item.has("STUNONLY", "BODYONLY"):
        return []
    bought = ((each, item.use_detail(item, each.upper())) for each in DamageType)
    return [
        Trait(TraitKind.NEGATION, str(adder.count()), against=(each,))
        for each, adder in bought
        if adder and adder.count() > 0
    ]


def _absorption(draft: SheetDraft, item: Item) -> list[Trait]:
    """In 5th edition it has dice. Each counts as 3, which also gives the right limit in all."""
    said = f"{item.option} {item.text('OPTION_ALIAS')}".lower()
    against = tuple(each for each in (DamageType.PHYSICAL, DamageType.ENERGY) if each in said)
    keys = powers.keys_in(draft, item, item.text("INPUT")) if against and item.count() > 0 else []
    if not keys:
        return []
    most = limits.within(
        f"The points of {item.label}", item.count() * (powers.STANDARD_DIE if draft.edition == 5 else 1)
    )
    if draft.edition == 5:
        draft.guess(f"{item.label} absorbs up to {most} BODY at a time, in place of a roll of {item.count()}d6.")
    if keys[1:]:
        draft.guess(f"{item.label} feeds {keys[0]} alone, and not {names.listing(keys[1:], 'or')}.")
    return [Trait(TraitKind.ABSORBS, str(most), keys[0], against=against)]


def _deflection(draft: SheetDraft, item: Item) -> list[Trait]:
    if item.option not in ("", "ANY"):
        draft.remind(f"{item.label} blocks only some shots ({excerpt(item.text('OPTION_ALIAS') or item.option)}).")
    return [Trait(TraitKind.DEFLECTION)]


def _life_support(draft: SheetDraft, item: Item) -> list[Trait]:
    found = {
        adder: sfx for adder in item.adders if (sfx := _IMMUNITIES.get(adder.option) or _IMMUNITIES.get(adder.kind))
    }
    item.apply(*found)
    if found:
        draft.guess(f"{item.label} is taken to stop any hit with --sfx {names.listing(found.values(), 'or')}.")
    return [Trait(TraitKind.IMMUNE, text=sfx) for sfx in found.values()]


def _regeneration(draft: SheetDraft, item: Item) -> list[Trait]:
    if not powers.is_regeneration(item):
        return []
    timing = item.modifier("REGENEXTRATIME", "EXTRATIME") or item
    length = max(TURN, periods.seconds(timing) or TURN)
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


_READERS: dict[str, Callable[[SheetDraft, Item], list[Trait]]] = {
    "VULNERABILITY": _vulnerability,
    "DAMAGEREDUCTION": _reduction,
    "DAMAGENEGATION": _negation,
    "ABSORPTION": _absorption,
    "LIFESUPPORT": _life_support,
    **dict.fromkeys(("MISSILEDEFLECTION", "DEFLECTION"), _deflection),
    "HEALING": _regeneration,
    "REGENERATION": _regeneration,
    "DOESNOTBLEED": lambda *_: [Trait(TraitKind.NO_BLEEDING)],
    **dict.fromkeys(("AUTOMATON", "CANNOTBESTUNNED", "TAKESNOSTUN"), _automaton),
}
