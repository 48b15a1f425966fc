"""When someone's wounds and lost Long Term END will be gone, for `healing` and for their page."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from ledger.model.state import Character, State
from ledger.model.vocabulary import DYING
from ledger.rules import effects, healing, traits
from ledger.rules.current import current
from projections.narration import magic, phrases


def prognosis(patient: Character, state: State, bar: Callable[[int], str] = lambda _: "") -> list[str]:
    """`bar` draws a percentage."""
    now, rec = Fraction(state.hours), current(patient).REC
    lines = list(_wounds(patient, state, bar)) if healing.wounds(patient) else []
    if patient.lte_lost:
        rest = healing.hours_to_rest(patient)
        when = f"after {phrases.duration(rest)} of rest, on {phrases.clock(now + rest)}" if rest else "never, at REC 0"
        lines.append(f"LTE lost {patient.lte_lost}. Back {when}.")
    if (trait := traits.regeneration(patient)) and trait.per_hours and healing.wounds(patient):
        lines.append(f"Also {magic.trait(trait)}, which is counted.")
    if rec != patient.sheet.REC:
        lines.append(f"That is at REC {rec}, which holds only while an effect does.")
    return lines


def _wounds(patient: Character, state: State, bar: Callable[[int], str]) -> Iterator[str]:
    body, hours = f"BODY {patient.body}/{current(patient).BODY}", healing.hours_to_heal(patient, state.rules)
    if hours is None:
        why = "DYING: `stabilise` or `heal` comes first" if patient.has(DYING) else "and REC 0 never heals"
        yield f"{body}, {why}."
    elif each_turn := traits.regenerates_each_turn(patient):
        yield f"{body}, and regenerates {each_turn} a Turn."
        outside = " outside a fight, where they do not bleed" if patient.has(DYING) else ""
        yield f"Whole after {magic.seconds(hours * effects.HOUR)}{outside}."
    else:
        percent = int(Fraction(patient.body_progress) * 100)
        next_point = phrases.duration(healing.hours_to_heal(patient, state.rules, points=1) or 0)
        yield f"{body}. Next point " + bar(percent) + f"{percent}%, in {next_point}."
        yield f"Whole in {phrases.duration(hours)}, on {phrases.clock(Fraction(state.hours) + hours)}."
