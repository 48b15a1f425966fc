"""Counting powers, effects and manoeuvres, and the tables that show them."""

from collections.abc import Callable, Sequence

from ledger.model import events as ev
from ledger.model.effects import Tie
from ledger.model.vocabulary import (
    Action,
    Cause,
    EffectChange,
    Measure,
    PayloadKind,
    TieChange,
    TieKind,
    Update,
    Verdict,
)
from ledger.numbers import distance, number
from ledger.rules import damage, hitting, knockback
from projections import outcomes
from projections.scope import Frame
from projections.stats.figures import Cast, Figures, character


def see(cast: Cast, frame: Frame, event: ev.Event) -> None:
    of = cast.of
    match event:
        case ev.Attacked():
            own = character(frame, event.who).weapons
            of(frame, event.who).powers_used += any(each.is_power and each.name == event.weapon for each in own)
        case ev.PowerUsed():
            of(frame, event.who).powers_used += 1
        case ev.Fizzled():
            of(frame, event.who).fizzles += 1
        case ev.Affected(does=PayloadKind.AID):
            of(frame, event.by).points_aided += hitting.total(event.terms)
        case ev.Affected(does=PayloadKind.DRAIN):
            of(frame, event.by).points_drained += hitting.total(event.terms)
        case ev.Healed(by=str(healer)):
            of(frame, healer).stun_healed += outcomes.gain(event, event.who, "stun")
            of(frame, healer).body_healed += outcomes.gain(event, event.who, "body")
        case ev.EffectSet(why=EffectChange.BEGUN):
            of(frame, event.who).effects += 1
        case ev.Struck(by=str(dealer)) if outcomes.breaks(event):
            of(frame, dealer).objects_broken += 1
        case ev.Struck():
            _count_hit(of(frame, event.who), event)
        case ev.Tied(new=Tie(kind=TieKind.HOLDS), why=TieChange.BEGUN):
            of(frame, event.who).grabs += 1
        case ev.Tied(new=None, old=Tie(kind=TieKind.WINDUP)):
            of(frame, event.who).haymakers_lost += event.why != TieChange.LANDED
        case ev.Acted(action=Action.WINDUP):
            of(frame, event.who).windups += 1
        case ev.Acted(action=Action.DIVE):
            of(frame, event.who).dives += 1
        case ev.Acted(action=Action.ROLL_WITH):
            of(frame, event.who).rolled_with += 1
        case ev.Updated(what=Update.REGENERATE):
            of(frame, event.who).body_regenerated += outcomes.gain(event, event.who, "body")
        case ev.KnockedBack() if knockback.knocks_down(event.inches):
            figures = of(frame, event.who)
            figures.knocked_back += 1
            figures.knockback_inches += number(event.inches)
            figures.knockback_metres += hitting.total(event.terms) if event.metric else 0
        case ev.Swayed():
            of(frame, event.by).minds_tried += 1
            of(frame, event.by).minds_held += event.held
        case ev.Checked() if event.breakout:
            of(frame, event.who).breakouts_tried += 1
            of(frame, event.who).breakouts += event.verdict in hitting.SUCCEEDS
        case ev.ArmourTried(works=False):
            of(frame, event.who).armour_failed += 1
        case ev.EscapeTried():
            figures = of(frame, event.helper or event.who)
            figures.escapes_tried += 1
            figures.escapes += event.verdict == Verdict.SUCCESS
        case ev.Impressed():
            first = next(each for each in frame.events if isinstance(each, ev.Impressed))
            of(frame, event.by).presence_attacks += event is first
        case ev.Acted(action=Action.ACT):
            of(frame, event.who).other_actions += 1


def _count_hit(target: Figures, hit: ev.Struck) -> None:
    target.stun_reduced += damage.reduced(hit.rolled_stun, hit.steps, Measure.STUN)
    target.body_reduced += damage.reduced(hit.rolled_body, hit.steps, Measure.BODY)
    if hit.cause == Cause.EFFECT:
        target.stun_from_effects += hit.stun
        target.body_from_effects += hit.body


def _pair(stun: int, body: int) -> str:
    return f"{stun} STUN, {body} BODY" if stun or body else ""


Columns = dict[str, Callable[[Figures], int | str]]
TABLES: dict[str, Columns] = {
    "Powers": {
        "Used": lambda f: f.powers_used,
        "Fizzles": lambda f: f.fizzles,
        "Aided": lambda f: f.points_aided,
        "Drained": lambda f: f.points_drained,
        "Minds held": lambda f: f.minds_tried and f"{f.minds_held} of {f.minds_tried}",
        "Healed": lambda f: _pair(f.stun_healed, f.body_healed),
    },
    "Effects and traits": {
        "Effects": lambda f: f.effects,
        "Hurt by them": lambda f: _pair(f.stun_from_effects, f.body_from_effects),
        "Reduced": lambda f: _pair(f.stun_reduced, f.body_reduced),
        "Armour failed": lambda f: f.armour_failed,
        "Regenerated": lambda f: f.body_regenerated,
    },
    "Manoeuvres": {
        "Wind-ups": lambda f: f.windups and f"{f.windups} ({f.haymakers_lost} lost)",
        "Grabs": lambda f: f.grabs,
        "Dives": lambda f: f.dives,
        "Rolled with": lambda f: f.rolled_with,
        "Things broken": lambda f: f.objects_broken,
    },
    "Other deeds": {
        "Escapes": lambda f: f.escapes_tried and f"{f.escapes} of {f.escapes_tried}",
        "Breakouts": lambda f: f.breakouts_tried and f"{f.breakouts} of {f.breakouts_tried}",
        "Presence": lambda f: f.presence_attacks,
        "Acts": lambda f: f.other_actions,
        "Knocked back": lambda f: (
            f.knocked_back and f"{f.knocked_back} ({distance(f.knockback_inches, metric=bool(f.knockback_metres))})"
        ),
    },
}


def tables(rows: Sequence[tuple[str, Figures]]) -> list[list[list[str]]]:
    """Each table as its headings and then its rows. Empty rows, columns and tables are left out."""
    found = []
    for title, columns in TABLES.items():
        used = {heading: cell for heading, cell in columns.items() if any(cell(figures) for _, figures in rows)}
        cells = ((label, [cell(figures) for cell in used.values()]) for label, figures in rows)
        if body := [[label, *(str(each or "-") for each in row)] for label, row in cells if any(row)]:
            found.append([[title, *used], *body])
    return found
