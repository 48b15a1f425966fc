"""Mind Control, Mental Illusions and Telepathy: taking hold, and breaking out."""

from bisect import bisect_right
from fractions import Fraction

from ledger.model.effects import Effect
from ledger.model.frozen import replace
from ledger.model.state import Character
from ledger.model.vocabulary import ASLEEP, KO, STUNNED, SpanUnit
from ledger.rules.effects import DAY, HOUR, MINUTE, TURN

LEVELS = (0, 10, 20, 30)
_POINTS_A_PENALTY = 5
_STEPS = (0, TURN, MINUTE, 5 * MINUTE, 20 * MINUTE, HOUR, 6 * HOUR, DAY)
"""The seconds after the first breakout roll at which each is due, with +1 more than the last."""


def level_reached(total: int, ego: int) -> int | None:
    return max((level for level in LEVELS if total >= ego + level), default=None)


def taking_hold(label: str, level: int, margin: int) -> Effect:
    return Effect(label, level=level, penalty=-(margin // _POINTS_A_PENALTY))


def _awaits_its_first_roll(effect: Effect) -> bool:
    return effect.level is not None and not (effect.unit or effect.steps)


def falling_due(character: Character) -> list[Effect]:
    """The effects whose first roll can be made now, and which do not yet say so."""
    has_a_phase = character.phase is not None and not character.has(STUNNED, KO, ASLEEP)
    if character.fighting and not has_a_phase:
        return []
    return [effect for effect in character.effects if _awaits_its_first_roll(effect) and not effect.due]


def holds_on(character: Character) -> list[Effect]:
    return [effect for effect in character.effects if effect.level is not None]


def breakouts_due(character: Character) -> list[Effect]:
    held = holds_on(character)
    if not held or character.has(KO, ASLEEP):
        return []
    return [effect for effect in held if effect.due or effect in falling_due(character)]


def after_a_roll(effect: Effect) -> Effect:
    """The first starts the clock."""
    if _awaits_its_first_roll(effect):
        return replace(effect, due=False, unit=SpanUnit.SECONDS, left=str(_STEPS[1]))
    return replace(effect, due=False)


def after_time(effect: Effect, seconds: Fraction) -> Effect:
    """Rolls do not pile up. After the last step, no more fall due."""
    since = _STEPS[effect.steps + 1] - Fraction(effect.left) + seconds
    steps = bisect_right(_STEPS, since) - 1
    effect = replace(effect, steps=steps, due=effect.due or steps > effect.steps)
    if steps + 1 == len(_STEPS):
        return replace(effect, unit=None, left="0")
    return replace(effect, left=str(_STEPS[steps + 1] - since))
