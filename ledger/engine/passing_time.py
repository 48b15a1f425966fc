"""What hours and days do to everyone: doses come first, then effects run out, wounds heal, and STUN and END return."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from math import ceil
from operator import itemgetter

from ledger import limits, names
from ledger.engine import effects, hits, ties, vitals
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.state import Character, Id
from ledger.model.vocabulary import DEAD, DYING, KO, PRONE, STUNNED, SURPRISED, EffectChange, SpanUnit, Update
from ledger.rules import damage, endurance, gear, healing, traits
from ledger.rules.current import current
from ledger.rules.effects import HOUR, TURN, doses_left, labelled, next_dose, stops_time

HOURS_IN_A_DAY = 24
MOST_HOURS = HOURS_IN_A_DAY * limits.DAYS


class OutOfTime(Exception):
    """The clock has come to the moment at which a dose left someone dying or dead."""


Spend = Callable[[Scene, "Clock"], None]


def pass_time(scene: Scene, hours: Fraction, spend: Spend) -> None:
    """One command's worth of time, which will be at least so many hours. `spend` says how it goes."""
    dying = _require_peace(scene, hours)
    clock = Clock(scene)
    if any(effect.hurts for character in scene.living() for effect in character.effects):
        clock.deadline = _suffer_doses(scene, clock, _time_taken(scene, spend))
    for who in dying:
        vitals.change(scene, who, body=-_bled(scene[who], min(hours, clock.deadline or hours)))
        scene.emit_if_changed(ev.Updated(who, Update.BLEED))
    with suppress(OutOfTime):
        spend(scene, clock)
    clock.count_down_effects()


def _require_peace(scene: Scene, hours: Fraction) -> list[Id]:
    """Return those who bleed meanwhile."""
    if scene.state.fight_open:
        raise Refused("Time does not pass by the hour during a fight.", "`fight end` closes it.")
    dying = []
    for character in scene.living():
        who, name = character.id, character.name
        if hurting := [effect.label for effect in character.effects if stops_time(effect)]:
            hint = f"`lift {name} {hurting[0]}` ends it, or play its Turns out in a fight"
            scene.waivable(f"{name} is still being hurt by {names.listing(hurting)}.", hint)
            effects.end_those(scene, who, stops_time, EffectChange.LIFTED)
        if character.has(DYING) and not traits.regenerates_each_turn(character):
            dies = character.body - _bled(character, hours) <= damage.fatal_body(character)
            fate = "would not live through it" if dies else "loses 1 BODY each Turn"
            scene.waivable(
                f"{name} is dying, and {fate}.", f"`stabilise MEDIC {name}` or `heal` first, or `remove {name}`"
            )
            dying.append(who)
    return dying


def _bled(character: Character, hours: Fraction) -> int:
    return min(character.body - damage.fatal_body(character), _turns_in(hours))


def _time_taken(scene: Scene, spend: Spend) -> Fraction:
    """By trying it out, since the length of a journey is known only at its end."""
    trial = scene.scratch()
    clock = Clock(trial)
    spend(trial, clock)
    return clock.elapsed


def _suffer_doses(scene: Scene, clock: "Clock", hours: Fraction) -> Fraction | None:
    """All that fall within so many hours. If some leave anyone dying or dead, it stops there, and returns that time."""
    doses = [
        (when, character.id, effect.hurts, effect.label, nth, Fraction(effect.every) > TURN)
        for character in scene.living()
        for effect in character.effects
        if effect.hurts
        for nth in range(doses_left(effect) or 0)
        if (when := (next_dose(effect) + nth * Fraction(effect.every)) / HOUR) <= hours
    ]
    last_dosed: dict[Id, Fraction] = {}
    for when, at_once in groupby(sorted(doses, key=itemgetter(0)), itemgetter(0)):
        dosed = {}
        for _, who, hurts, label, nth, is_slow in at_once:
            if scene[who].alive:
                clock.run_ahead(who, when - Fraction(TURN, HOUR))  # a Turn is counted after its doses
                _recover_meanwhile(scene, who, _turns_in(when - last_dosed.get(who, 0)), is_slow=is_slow)
                last_dosed[who] = when
                if labelled(scene[who], label):  # it may have ended with someone's power
                    hits.suffer_dose(scene, who, hurts, label, nth)
                    dosed[who] = scene[who]
        if fallen := [each for each in dosed.values() if each.has(DYING, DEAD)]:
            scene.emit(ev.TimeStopped(tuple(each.id for each in fallen), str(when)))
            return Fraction(when)
    return None


def _recover_meanwhile(scene: Scene, who: Id, turns: int, *, is_slow: bool) -> None:
    """Or doses that are hours apart would add up to a knockout, and any would kill someone who regenerates."""
    vitals.change(scene, who, body=traits.regenerates_each_turn(scene[who]) * turns)
    if is_slow:
        vitals.change(scene, who, stun=endurance.after_turns(scene[who], turns)[0] - scene[who].stun)
        for character in scene.living():
            scene.set(character.id, sustained=())
    scene.emit_if_changed(ev.Updated(who, Update.BETWEEN_DOSES))


def _turns_in(hours: Fraction) -> int:
    return hours * HOUR // TURN


class Clock:
    """It counts someone's effects down only when one of them is due to fade or end, and once more when time stops.

    So a long span costs no more than what happens in it.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.elapsed = Fraction(0)  # hours
        self.deadline: Fraction | None = None  # no more than these hours may pass
        self._counted: dict[Id, Fraction] = {}  # how many of those each one's effects have been counted down by
        self._due: dict[Id, Fraction] = {}  # when the first of them next changes
        self._next_due: Fraction | None = None
        for who in [each.id for each in scene.state.characters.values() if each.effects or each.ties]:
            ties.part(scene, who)
            effects.expire(scene, who, effects.AS_TIME_PASSES)
            self._schedule(who, self.elapsed)
        self._next_due = min(self._due.values(), default=None)

    def _schedule(self, who: Id, now: Fraction) -> None:
        timed = [Fraction(each.left) for each in self._scene[who].effects if each.unit == SpanUnit.SECONDS]
        self._counted[who] = now
        if timed:
            self._due[who] = now + min(timed) / HOUR
        else:
            self._due.pop(who, None)

    def count_down_effects(self, people: Iterable[Id] | None = None) -> None:
        for who in list(self._due if people is None else people):
            self._count_down(who, self.elapsed)
        self._next_due = min(self._due.values(), default=None)

    def run_ahead(self, who: Id, until: Fraction) -> None:
        """Doses are suffered before the clock moves, and must not meet a defence that will have run out by then."""
        if who in self._due and self._due[who] <= until:
            self._count_down(who, until)

    def _count_down(self, who: Id, until: Fraction) -> None:
        if until > self._counted[who]:
            effects.count_down(self._scene, who, SpanUnit.SECONDS, (until - self._counted[who]) * HOUR)
            self._schedule(who, until)

    def advance(self, hours: Fraction) -> list[Id]:
        """Move the clock on, and return those whose effects faded or ended. The caller says how the time was spent."""
        self.elapsed += hours
        due = []
        if self._next_due is not None and self._next_due <= self.elapsed:
            due = [who for who, when in self._due.items() if when <= self.elapsed]
            self.count_down_effects(due)
        self._scene.set(ev.CAMPAIGN, hours=str(Fraction(self._scene.state.hours) + hours))
        return due

    def allowed(self, hours: Fraction) -> Fraction:
        """As many of these hours as may still pass, which is more than none."""
        if self.deadline is None:
            return hours
        if self.elapsed >= self.deadline:
            raise OutOfTime
        return min(hours, self.deadline - self.elapsed)

    def quiet_days(self, most: int, length: Fraction | int = HOURS_IN_A_DAY) -> int:
        """How many days of this length can go by before the one on which an effect changes."""
        ends = (when for when in (self._next_due, self.deadline) if when is not None)
        return min([most, *(max(0, ceil((when - self.elapsed) / length) - 1) for when in ends)])

    def rest(self, hours: Fraction) -> None:
        """A day at a time. Someone whom one day leaves just as they were is not looked at until an effect changes."""
        scene, hours = self._scene, self.allowed(hours)
        days, over = divmod(hours, HOURS_IN_A_DAY)
        changing = list(scene.state.characters)
        for span in [Fraction(HOURS_IN_A_DAY)] * days + ([over] if over else []):
            people = {who: scene[who] for who in (*changing, *self.advance(span))}
            restore(scene, span, people, scene.state.characters.keys(), night=hours >= healing.NIGHT)
            scene.emit(ev.Rested(str(span), healing.period(scene.rules)))
            changing = [who for who, was in people.items() if scene[who] is not was]

    def wait(self, hours: Fraction) -> None:
        """In one step, but split at each day on which an effect changes, since that may change someone's REC."""
        scene, hours = self._scene, self.allowed(hours)
        while hours:
            quiet = self.quiet_days(ceil(hours / HOURS_IN_A_DAY))
            span = min(hours, Fraction(HOURS_IN_A_DAY * max(1, quiet)))
            self.advance(span)
            restore(scene, span, scene.state.characters, resting=(), night=False)
            scene.emit(ev.Waited(str(span), healing.period(scene.rules)))
            hours -= span


def restore(scene: Scene, hours: Fraction, people: Iterable[Id], resting: Collection[Id], *, night: bool) -> None:
    turns = _turns_in(hours)
    for who in list(people):
        if scene[who].alive and not scene[who].is_object:
            if who in resting:
                _rest(scene, who, hours, night=night)
            _heal(scene, who, hours, turns)
            _recover(scene, who, turns, in_full=night and who in resting)


def _rest(scene: Scene, who: Id, hours: Fraction, *, night: bool) -> None:
    was = scene[who]
    if was.lte_lost:
        regained, progress = healing.regain(was.lte_lost, Fraction(was.lte_progress), healing.lte_rate(was) * hours)
        scene.set(who, lte_lost=was.lte_lost - regained, lte_progress=str(progress))
    if night:
        daily = {weapon.name for weapon in was.weapons if weapon.daily}
        scene.set(who, march_mu="0", march_load="0", march_far="0", blows_used=(), reloads=(), healed=())
        scene.set(who, fired=tuple(count for count in was.fired if count[0] not in daily))


def _heal(scene: Scene, who: Id, hours: Fraction, turns: int) -> None:
    was = scene[who]
    if not (wounds := healing.wounds(was)):
        return
    if each_turn := traits.regenerates_each_turn(was):
        vitals.change(scene, who, body=each_turn * turns)
    elif not was.has(DYING):
        body, progress = healing.regain(
            wounds, Fraction(was.body_progress), healing.body_rate(was, scene.rules) * hours
        )
        scene.set(who, body_progress=str(progress))
        vitals.change(scene, who, body=body)


def _recover(scene: Scene, who: Id, turns: int, *, in_full: bool) -> None:
    was = scene[who]
    stun, end = (current(was).STUN, endurance.ceiling(was)) if in_full else endurance.after_turns(was, turns)
    if stun != was.stun:
        vitals.change(scene, who, stun=stun - was.stun)
    vitals.mark(scene, who, remove=[STUNNED, SURPRISED] if scene[who].has(KO) else [STUNNED, SURPRISED, PRONE])
    scene.set(who, end=end, sustained=(), drawn=_still_drawn(was, turns))


def _still_drawn(character: Character, turns: int) -> tuple[tuple[str, int], ...]:
    drawn = character.drawn
    for reserve in character.reserves:
        left = max(0, (gear.lookup(drawn, reserve.name) or 0) - reserve.rec * turns)
        drawn = gear.with_count(drawn, reserve.name, left)
    return drawn
