"""What limits a weapon or a power: Charges, activation and skill rolls, END Reserves and reminders. Also its SFX."""

import re

import attrs

from cli.importers.hdc import costs, leftovers, levels
from cli.importers.hdc.draft import BoughtAttack, SheetDraft
from cli.importers.hdc.items import Item, Node, first_number, tidy
from cli.importers.hdc.traits import special_effects
from ledger import limits, names
from ledger.model.sheet import Reserve, Weapon
from ledger.numbers import half_down
from ledger.rules.characters import PRIMARY

_NUMBERS = {"ONE": 1, "TWO": 2, "THREE": 3, "FOUR": 4, "SIX": 6, "EIGHT": 8, "TWELVE": 12, "SIXTEEN": 16}
_FILLER = {"a", "an", "the", "of", "requires", "roll", "skill", "power", "characteristic", "ks", "ps", "ss"}
_POINTS_A_PENALTY = 10
_REMINDERS = r"extra ?time|concentrat|side ?effect"
"""The Limitations that the GM is reminded of at each use, by their kind or their name."""


def read(draft: SheetDraft) -> None:
    for item in draft.untaken("ENDURANCERESERVE"):
        _add_reserve(draft, item)
    draft.attacks = [_limited(draft, attack) for attack in draft.attacks]
    weapons = [attack.weapon for attack in draft.attacks]
    if paid := [f"{weapon.end} for {weapon.name}" for weapon in weapons if weapon.end]:
        draft.guess(f"END costs, worked out from Active Points: {', '.join(paid)}.")
    if hard := [f"{weapon.requires_mod} for {weapon.name}" for weapon in weapons if weapon.requires_mod]:
        draft.guess(f"Penalties to skill rolls, worked out from Active Points: {', '.join(hard)}.")
    for reserve in draft.reserves:
        if all(weapon.reserve != reserve.name for weapon in weapons):
            draft.remind(f"Nothing that came in draws on {reserve.name}; --from on `weapon` or `power` makes it.")


def _add_reserve(draft: SheetDraft, item: Item) -> None:
    if item.count() < 1:
        return
    name = draft.new_name(item.label, "Reserve")
    item.take(name)
    recovery = item.detail("ENDURANCERESERVEREC")
    rec = max(0, recovery.count()) if recovery else 0
    if item.has("LIMITEDRECOVERY", "SLOWRECOVERY") or (recovery and any(map(costs.is_limitation, recovery.details))):
        draft.leave_out(f"{name}: its REC of {rec} is limited, so it regains nothing in a fight.")
        rec = 0
    item.apply(recovery)
    draft.reserves.append(Reserve(name, item.count(), rec))


def _limited(draft: SheetDraft, attack: BoughtAttack) -> BoughtAttack:
    item = attack.item
    weapon = attrs.evolve(attack.weapon, activation=_activation(attack), reminder=_reminder(attack))
    weapon = _with_skill_roll(draft, attack, weapon)
    if item.text("SFX").lower() != "default":
        weapon = attrs.evolve(weapon, sfx=tuple(dict.fromkeys((*weapon.sfx, *special_effects(item.text("SFX"))))))
    if item.flag("USE_END_RESERVE") and draft.reserves and not weapon.is_sustained:
        item.apply("USE_END_RESERVE")
        weapon = attrs.evolve(weapon, reserve=_reserve_of(draft, item, weapon.name))
    charges = item.modifier("CHARGES")
    count = charges and _count(charges)
    if not (charges and count):
        return attack._replace(weapon=weapon)
    item.apply(charges)
    # A Multipower's Charges serve all its slots. In a list, each power has Charges of its own.
    shared = any(each.kind == "MULTIPOWER" and charges in each.modifiers for each in item.containers)
    return attack._replace(weapon=_with_charges(item, charges, weapon, count), magazine=charges if shared else item)


def _reserve_of(draft: SheetDraft, item: Item, name: str) -> str:
    """The file does not say which of several. One in the same list is the likeliest."""
    beside = [each.taken_as for each in draft.items if each.parent is item.parent]
    reserve = next((each.name for each in draft.reserves if each.name in beside), draft.reserves[0].name)
    if len(draft.reserves) > 1:
        draft.guess(f"{name} is taken to draw on {reserve}.")
    return reserve


def _count(charges: Node) -> int | None:
    written = first_number(charges.text("OPTION_ALIAS").replace(",", ""))
    return written or _NUMBERS.get(charges.option) or first_number(charges.option)


def _with_charges(item: Item, charges: Node, weapon: Weapon, count: int) -> Weapon:
    clips = None
    if adder := item.use_detail(charges, "CLIPS"):
        doublings = limits.within(f"The doublings of {weapon.name}'s clips", max(1, adder.count()), 1, 13)
        written = re.search(r"\b([1-9][0-9]{0,3}) clips", adder.wording)
        clips = int(written[1]) if written else 2**doublings
    item.use_detail(charges, "RECOVERABLE")  # `reload` gathers them up
    lasting = any(re.search(r"NEVERRECOVER|INCREASEDTIME|RECOVERYTIME|FUEL", each.kind) for each in charges.details)
    return attrs.evolve(weapon, ammo=count, clips=clips, daily=not lasting)


def _activation(attack: BoughtAttack) -> int | None:
    """A sustained power has none if its armour already rolls for each hit."""
    item = attack.item
    if item.activation is None or (attack.weapon.is_sustained and item.activation[0] in item.applied):
        return None
    modifier, roll = item.activation
    item.apply(modifier, None if attack.weapon.is_sustained else modifier.detail("EVERYPHASE"))
    return roll


def _reminder(attack: BoughtAttack) -> str:
    item, weapon = attack.item, attack.weapon
    named = (each for each in item.modifiers if re.search(_REMINDERS, f"{each.kind} {each.alias}".lower()))
    limiting = [each for each in named if not levels.typed_ocv(each)]
    item.apply(*limiting, *(detail for each in limiting for detail in each.all_details()))
    said = [weapon.reminder, *(leftovers.describe(each, in_full=True) for each in limiting)]
    return tidy(", ".join(filter(None, [*said, item.only_when if weapon.is_sustained else ""])))


def _with_skill_roll(draft: SheetDraft, attack: BoughtAttack, weapon: Weapon) -> Weapon:
    item, modifier = attack.item, attack.item.skill_roll
    if modifier is None or re.search(r"ATTACK|LUCK|TWO", modifier.option):
        return weapon
    skill = _skill_named(draft, modifier) or _only_power_skill(draft, modifier, weapon.name)
    if skill is None:
        return weapon
    item.apply(modifier)
    step = _points_a_penalty(item, modifier)
    penalty = half_down(costs.active_points(draft, item, attack.points, without=()), step) if step else 0
    return attrs.evolve(weapon, requires=skill, requires_mod=limits.within(f"The penalty of {weapon.name}", -penalty))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", names.key(text))) - _FILLER


def _skill_named(draft: SheetDraft, modifier: Node) -> str | None:
    """The skill or characteristic whose whole name is in the modifier, or else the only skill with its words."""
    said = [_words(re.sub(r"-1 per.*", "", text)) for text in (*modifier.texts, modifier.text("INPUT"))]
    known = {name: _words(name) for name in (*(name for name, _ in draft.skills.values()), *PRIMARY)}
    for item in draft.items:  # a Power skill goes by any of three texts
        called = (_words(item.text(key)) for key in ("NAME", "INPUT", "ALIAS"))
        if item.kind == "POWERSKILL" and item.taken_as and any(words and words in said for words in called):
            return draft.skills[names.key(item.taken_as)][0]
    for words in filter(None, said):
        whole = [name for name, own in known.items() if own and own <= words]
        part = [name for name, own in known.items() if words <= own]
        if whole or len(part) == 1:
            skill = max(whole or part, key=lambda name: (len(known[name]), ":" not in name))
            if known[skill] != words or ":" in skill:
                draft.guess(f"'{modifier.texts[0][:60]}' is taken to be a roll of {skill}.")
            return skill
    return None


def _only_power_skill(draft: SheetDraft, modifier: Node, name: str) -> str | None:
    skills = {each.taken_as for each in draft.items if each.kind == "POWERSKILL" and each.taken_as}
    if len(skills) != 1 or re.search(r"^(CHAR|PER)", modifier.option):
        return None
    skill = draft.skills[names.key(skills.pop())][0]
    draft.guess(f"{name} is taken to need a roll of {skill}, the only Power skill.")
    return skill


def _points_a_penalty(item: Item, modifier: Node) -> int | None:
    """The Active Points for each -1 to the roll. None if there is no penalty."""
    for node in (*modifier.details, modifier):
        text = f"{node.kind} {node.wording}".lower()
        if found := re.search(r"1 ?per ?(5|10|20)|no (active points?|ap) penalty|noappenalty", text):
            item.apply(node)
            return int(found[1]) if found[1] else None
    return _POINTS_A_PENALTY
