"""The events that are each one row of a table."""

from collections.abc import Mapping
from typing import Any

from ledger.model import events as ev
from ledger.model.state import Id
from ledger.model.vocabulary import Action, EffectChange, Measure, PowerKind, Update
from ledger.rules import damage, hitting, knockback
from projections.narration import magic
from projections.outcomes import gain

Row = tuple[str, tuple[Any, ...]]
"""Its table, and its values from the one after `fight`."""


def row_of(event: ev.Event, names: Mapping[Id, str]) -> Row | None:
    match event:
        case ev.Rolled():
            faces = ",".join(map(str, event.faces))
            return "rolls", (names.get(event.who or ""), event.purpose, event.dice, faces, event.total, event.typed)
        case ev.Attacked():
            targets, ocv = ", ".join(names[who] for who in event.targets), hitting.total(event.ocv)
            working = (event.roll, ocv, event.dcv, event.margin, event.verdict, event.hits)
            how = (event.declared, event.manoeuvre, event.thrown)
            return "attacks", (*_named(names, event.who), targets, event.weapon, *working, *how)
        case ev.Struck():
            blow = (event.cause, event.place, event.killing, event.rolled_stun, event.rolled_body)
            reduced = (
                damage.reduced(event.rolled_stun, event.steps, Measure.STUN),
                damage.reduced(event.rolled_body, event.steps, Measure.BODY),
            )
            taken = (event.stun, event.body, event.declared, event.effect or None, *reduced)
            return "damage", (*_named(names, event.who, event.by), *blow, *taken)
        case ev.Recovered():
            gains = (gain(event, event.who, "stun"), gain(event, event.who, "end"))
            return "recoveries", (*_named(names, event.who), event.cause, *gains, ",".join(event.spoiled))
        case ev.RecoverySpoiled():
            losses = (-event.amount, 0) if event.what == "STUN" else (0, -event.amount)
            return "recoveries", (*_named(names, event.who), "taken back", *losses, event.what)
        case ev.Noted():
            return "notes", ("note", None, event.text)
        case ev.FumbleResolved():
            return "notes", ("fumble", names[event.who], event.text)
    return _of_magic(event, names) or _of_a_deed(event, names)


def _of_magic(event: ev.Event, names: Mapping[Id, str]) -> Row | None:
    match event:
        case ev.Affected():
            amounts = (hitting.total(event.terms), None, None)
            return "powers", (*_named(names, event.by, event.who), event.power, event.does, *amounts)
        case ev.Healed():
            gains = (None, gain(event, event.who, "stun"), gain(event, event.who, "body"))
            return "powers", (*_named(names, event.by, event.who), event.power or None, PowerKind.HEALS, *gains)
        case ev.EffectSet() if event.why != EffectChange.COUNTED:
            now = (magic.does(event.new), magic.left(event.new), event.new.points) if event.new else (None,) * 3
            return "effects", (*_named(names, event.who), event.label, event.why, *now)
    return None


def _of_a_deed(event: ev.Event, names: Mapping[Id, str]) -> Row | None:
    def deed(who: Id, target: Id | None, kind: str, detail: str | None, amount: int | None = None) -> Row:
        return "deeds", (*_named(names, who, target), kind, detail, amount)

    match event:
        case ev.Fizzled():
            return deed(event.who, None, "fizzle", event.item)
        case ev.EscapeTried():
            return deed(event.helper or event.who, event.who, "escape", event.verdict, event.body)
        case ev.Impressed():
            return deed(event.by, event.who, "presence", event.outcome, event.total)
        case ev.Acted(action=Action.ACT):
            return deed(event.who, None, "act", event.detail)
        case ev.KnockedBack() if knockback.knocks_down(inches := hitting.total(event.terms)):
            return deed(event.who, None, "knockback", None, inches)
        case ev.Updated(what=Update.REGENERATE):
            return deed(event.who, None, "regeneration", None, gain(event, event.who, "body"))
    return None


def _named(names: Mapping[Id, str], *people: Id | None) -> list[str | None]:
    """Each one's name and then their id."""
    return [cell for who in people for cell in (who and names[who], who)]
