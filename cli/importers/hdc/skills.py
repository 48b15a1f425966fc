"""Skills with their rolls, Find Weakness and Lightning Reflexes."""

import re

from cli.importers.hdc.draft import SheetDraft, usable_name
from cli.importers.hdc.items import Item, excerpt
from ledger import limits, names
from ledger.rules.characters import PRIMARY, characteristic_roll

_GENERAL, _PROFICIENCY, _FAMILIARITY = 11, 10, 8
_FIND_WEAKNESS = "Find Weakness"
_BACKGROUND = ("PROFESSIONAL_SKILL", "KNOWLEDGE_SKILL", "SCIENCE_SKILL")
_WITHOUT_A_ROLL = re.compile(
    r"LANGUAGES|CRAMMING|MIF|DEFENSE_MANEUVER|AUTOFIRE_SKILLS|(RAPID_ATTACK|TWO_WEAPON_FIGHTING).*|.*(LEVELS|FAMILIARITY)"
)


def read(draft: SheetDraft) -> None:
    for item in draft.untaken():
        if item.element.tag == "SKILL" and not _WITHOUT_A_ROLL.fullmatch(item.kind):
            _read_skill(draft, item)
    for item in draft.untaken("LIGHTNING_REFLEXES_ALL"):
        if item.option in ("", "ALL") and item.is_always_there:
            item.take("Lightning Reflexes")
            draft.add_to("initiative", item.count())
    for item in draft.take("FINDWEAKNESS"):
        _keep_best(draft, _FIND_WEAKNESS, limits.within(f"The roll of {item.label}", _GENERAL + item.count()))
        scope = excerpt(item.text("OPTION_ALIAS"), 60) or item.label
        draft.remind(f"{_FIND_WEAKNESS} ({scope}) is a skill to `check`. After a success, give `attack --weakness 1`.")


def _roll(draft: SheetDraft, item: Item) -> int | None:
    if item.kind == "CUSTOMSKILL":
        return item.count("ROLL") or None
    if item.flag("FAMILIARITY"):
        return _GENERAL if item.kind == "PROFESSIONAL_SKILL" and item.flag("EVERYMAN") else _FAMILIARITY
    if item.flag("PROFICIENCY"):
        return _PROFICIENCY
    based_on = item.text("CHARACTERISTIC").upper() or ("PRE" if item.kind == "ACTING" else "")
    return (characteristic_roll(draft.values[based_on]) if based_on in PRIMARY else _GENERAL) + item.count()


def _name(item: Item) -> str:
    if item.kind == "ACTING":
        return "Acting"  # a feint looks for it by this name
    subject = item.text("INPUT") or (item.text("NAME") if item.kind in _BACKGROUND else "")
    if not item.text("ALIAS") or item.kind in ("POWERSKILL", "CUSTOMSKILL"):
        return item.text("NAME") or subject or item.alias
    return f"{item.alias}:{subject}" if subject else item.alias


def _read_skill(draft: SheetDraft, item: Item) -> None:
    roll = _roll(draft, item)
    name = ":".join(part.strip() for part in usable_name(_name(item), "skill").split(":"))
    known = draft.skills.get(names.key(name))
    if roll is None or not item.is_on or (known and item.is_gear):
        return
    item.take(name)
    _keep_best(draft, name, limits.within(f"The roll of {name}", roll))
    if species := _anatomy_of(name):
        _keep_best(draft, f"anatomy:{species}", roll)
        if names.key(name) != f"anatomy:{species}":
            draft.guess(f"{name} also counts as anatomy:{species}, for a Deadly Blow.")


def _keep_best(draft: SheetDraft, name: str, roll: int) -> None:
    name, best = draft.skills.get(names.key(name), (name, roll))
    draft.skills[names.key(name)] = (name, max(roll, best))


def _anatomy_of(skill: str) -> str | None:
    found = re.search(r"(?:^|:)(?:(\w{1,30}) )?anatomy(?:[:( ]+(\w{1,30})\)?)?$", names.key(skill))
    return (found[1] or found[2] or "human") if found else None
