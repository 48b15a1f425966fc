"""Setting up: the rules, the roster, sheets and gear."""

from collections.abc import Callable
from typing import Any

from ledger.model import events as ev
from ledger.model.sheet import MENTAL_VALUES, MODES
from ledger.model.vocabulary import TraitKind
from ledger.numbers import distance
from projections.narration import magic, phrases
from projections.narration.sentences.telling import About, Said, Telling, new_value, tells


@tells(ev.RulesChosen)
def _rules(event: ev.RulesChosen, t: Telling) -> Said:
    from ledger.rules.switches import settings

    if event.old is None:
        title = new_value(event, "title")
        return f"A new campaign{f', {title},' if title else ''} under the {event.preset} rules."
    old = settings(event.old)
    changes = [f"{switch} {old[switch]} -> {new}" for switch, new in settings(event.new).items() if new != old[switch]]
    return f"Rules{f' ({event.preset})' if event.preset else ''}: {', '.join(changes) or 'no change'}."


@tells(ev.CharacterAdded, ev.Shelved)
def _added(event: ev.CharacterAdded | ev.Shelved, t: Telling) -> Said:
    sheet = event.character.sheet
    if event.character.is_object:
        where = "an object in the bestiary" if isinstance(event, ev.Shelved) else "an object"
        return About(sheet.name, f"{where}. {phrases.defence_of(sheet)}, BODY {sheet.BODY}, DCV {sheet.DCV}.")
    shown = ", ".join(f"{key} {getattr(sheet, key)}" for key in ("STUN", "END", "BODY", "OCV", "DCV", "SPD", "PD"))
    where = f"in the bestiary, for {sheet.side}" if isinstance(event, ev.Shelved) else f"added to {sheet.side}"
    if isinstance(event, ev.CharacterAdded) and event.side_assumed:
        assumed = [
            each.character.name for each in t.events if isinstance(each, ev.CharacterAdded) and each.side_assumed
        ]
        them = phrases.group(assumed).replace(", ", ",") if len(assumed) > 1 else sheet.name
        them = f'"{them}"' if " " in them else them
        shown += f". No side was given, so the players get none of their numbers until `set {them} side=party`"
    return About(sheet.name, f"{where}. {shown}.")


@tells(ev.CharacterRemoved)
def _removed(event: ev.CharacterRemoved, t: Telling) -> Said:
    return None if isinstance(t.events[-1], ev.Shelved) else About(t.names[event.who], "off the roster.")


@tells(ev.SheetChanged)
def _sheet(event: ev.SheetChanged, t: Telling) -> Said:
    maximums = {key: f"full {key}" for key in ("STUN", "END", "BODY")}
    values: dict[str, Any] = {key: (old, new) for key, old, new in event.values}
    if event.metric:
        values |= {key: [distance(each, metric=True) for each in values[key]] for key in MODES if key in values}
    elif "OMCV" in values and values["OMCV"] == values.get("DMCV"):
        values = {"ECV" if key in MENTAL_VALUES else key: pair for key, pair in values.items()}
    changes = (
        f"{maximums.get(key, key)} {old} -> {new}" if old != new else f"in the {new}"
        for key, (old, new) in values.items()
    )
    return About(t.names[event.who], f"{', '.join(changes) or 'no change'}.")


def _defined(name: str, what: str, event: Any, describe: Callable[[Any], str]) -> Said:
    if event.new is None:
        return About(name, f"{what} discarded.")
    was = f" (was {describe(event.old)})" if event.old and event.old != event.new else ""
    wielded = f" At their STR it rolls {event.wielded}." if getattr(event, "wielded", "") else ""
    return About(name, f"{what}, {describe(event.new)}{was}.{wielded}")


@tells(ev.WeaponDefined, ev.ArmourDefined)
def _item(event: Any, t: Telling) -> Said:
    return _defined(t.names[event.who], (event.new or event.old).name, event, getattr(phrases, event.kind))


@tells(ev.DeadlyBlowDefined)
def _deadly_blow(event: ev.DeadlyBlowDefined, t: Telling) -> Said:
    return _defined(t.names[event.who], "Deadly Blow", event, phrases.deadly_blow)


@tells(ev.ReserveDefined)
def _reserve(event: Any, t: Telling) -> Said:
    return _defined(t.names[event.who], (event.new or event.old).name, event, magic.reserve)


@tells(ev.TraitSet)
def _trait(event: Any, t: Telling) -> Said:
    """Notes come many at a time from a file, and are then only counted."""
    given = (each.new for each in t.events if isinstance(each, ev.TraitSet) and each.who == event.who)
    notes = [new for new in given if new and new.kind == TraitKind.NOTE]
    if len(notes) > 1 and event.new in notes:
        return About(t.names[event.who], f"{len(notes)} new notes on the sheet.") if event.new == notes[0] else None
    trait = magic.trait(event.new or event.old).removesuffix(".")
    noted = "note, " if (event.new or event.old).kind == TraitKind.NOTE else ""
    return About(t.names[event.who], f"{noted}{trait}." if event.new else f"{noted}{trait}: discarded.")


@tells(ev.SkillSet)
def _skill(event: Any, t: Telling) -> Said:
    """New skills come many at a time from a file, and are told together."""
    if event.old:
        return _defined(t.names[event.who], event.old[0], event, lambda skill: f"{skill[1]}-")
    alike = (each for each in t.events if isinstance(each, ev.SkillSet) and each.who == event.who and not each.old)
    learned = [each.new for each in alike if each.new]
    listed = ", ".join(f"{skill} {roll}-" for skill, roll in learned)
    return About(t.names[event.who], f"{listed}.") if event.new == learned[0] else None
