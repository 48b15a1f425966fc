"""What a power would do to one target. The engine plays each roll that its dice can show."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ledger.commands.attack import payloads
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.evolve import evolve
from ledger.model.sheet import MODES, Weapon
from ledger.model.state import Id, State
from ledger.model.vocabulary import Measure, PayloadKind, Update
from ledger.rules import hitting, mind
from ledger.rules.current import current
from ledger.rules.dice import Dice, Roll
from ledger.rules.powers import needs_normal_body
from projections import outcomes
from projections.odds.counting import require_few, throws
from projections.odds.endings import Ending, Endings, played

POINTS, SEGMENTS, HELD = "points", "Segments", "held"
_HELD_AT = {level: f"{HELD} at +{level}" for level in mind.LEVELS[1:]}


class Spread(NamedTuple):
    """How much of one thing a power does to one target. A miss or a fizzle is 0."""

    who: Id
    of: str  # points, the characteristic that they change, Segments, BODY, STUN, or a hold on the mind as 1
    chances: dict[int, Fraction]  # of each amount, from the least

    @property
    def mean(self) -> Fraction:
        return sum((amount * chance for amount, chance in self.chances.items()), Fraction(0))

    @property
    def any(self) -> Fraction:
        return 1 - self.chances.get(0, Fraction(0))


def rolls_of(power: Weapon, dice: Dice, plain: Fraction, critical: Fraction = Fraction(0)) -> dict[Roll, Fraction]:
    """The chance of each roll, given those of rolling the dice and of a critical, which is the greatest."""
    require_few(dice.size)
    ways = throws(dice, with_body=needs_normal_body(power))
    each = plain / sum(ways.values())
    chances = defaultdict(Fraction, {roll: count * each for roll, count in ways.items()})
    chances[dice.greatest] += critical
    return {roll: chance for roll, chance in chances.items() if chance}


def worked(
    state: State,
    by: Id,
    power: Weapon,
    who: Id,
    rolls: Mapping[Roll, Fraction],
    weakness: int = 0,
    level: int | None = None,
) -> tuple[Endings, list[Spread]]:
    toll = Endings(state.characters[who])
    measures = [*_measures(power), *(_HELD_AT.values() if power.mind and level is None else ())]
    chances: dict[str, dict[int, Fraction]] = {of: defaultdict(Fraction) for of in measures}
    apply = partial(payloads.apply_power, by=by, power=power, who=who, weakness=weakness, level=level)
    for roll, chance in rolls.items():
        scene = played(state, partial(apply, roll=roll))
        toll.endings[Ending.of(scene[who])] += chance
        for of, amount in _amounts(state, scene, power):
            if amount and of in chances:
                chances[of][amount] += chance
    for each in chances.values():
        if nothing := Fraction(1) - sum(each.values()):
            each[0] = nothing
    return toll, [Spread(who, of, dict(sorted(each.items()))) for of, each in chances.items()]


_MEASURES: dict[PayloadKind, tuple[str, ...]] = {
    PayloadKind.DAMAGE: (),  # it is counted hit by hit, in `attacks`
    PayloadKind.AID: (POINTS,),
    PayloadKind.DRAIN: (POINTS,),
    PayloadKind.HEALS: (Measure.STUN, Measure.BODY),
    PayloadKind.HEALS_BODY: (Measure.BODY,),
    PayloadKind.FLASH: (SEGMENTS,),
    PayloadKind.ENTANGLE: (Measure.BODY,),
    PayloadKind.MIND: (POINTS, HELD),
    PayloadKind.EFFECT_ONLY: (POINTS,),
    PayloadKind.GIVES: (),  # it has no roll
}


def _measures(power: Weapon) -> list[str]:
    return list(filter(None, (*_MEASURES[power.does], power.characteristic)))


def _amounts(before: State, scene: Scene, power: Weapon) -> Iterator[tuple[str, int]]:
    for event in scene.events:
        if isinstance(event, ev.Healed):
            yield from ((Measure.STUN, event.stun), (Measure.BODY, event.body))
        elif isinstance(event, ev.Affected):
            yield _measures(power)[0], hitting.total(event.terms)
        elif isinstance(event, ev.EffectSet) and event.new and (key := power.characteristic):
            was, now = before.characters[event.who], evolve(before, event).characters[event.who]
            moved = getattr(current(now), key) - getattr(current(was), key)
            yield key, int(2 * moved if key in MODES and before.rules.metric else moved)
        elif isinstance(event, ev.Updated) and event.what == Update.RESTORED:
            yield power.characteristic, outcomes.gain(event, event.who, power.characteristic.lower())
        elif isinstance(event, ev.Swayed) and event.held:
            yield HELD, 1
            yield from ((of, 1) for level, of in _HELD_AT.items() if level <= (event.level or 0))
