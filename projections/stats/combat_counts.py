"""Counting what each character did and suffered, with weapons and with powers."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ledger.commands.attack.options import Attack
from ledger.errors import HeroError
from ledger.model import events as ev
from ledger.model.effects import Tie
from ledger.model.evolve import fold
from ledger.model.frozen import replace
from ledger.model.state import Id, Rules
from ledger.model.vocabulary import (
    DEAD,
    KO,
    STUNNED,
    Action,
    Cause,
    EffectChange,
    Measure,
    PayloadKind,
    RecoveryCause,
    TieChange,
    TieKind,
    Update,
    Verdict,
)
from ledger.numbers import distance, number
from ledger.rules import damage, hitting, knockback
from ledger.rules.current import current
from projections import outcomes
from projections.fights import DOWN
from projections.odds import expected_damage
from projections.odds.to_hit import chance_to_hit
from projections.scope import Frame
from projections.stats.figures import Cast, DamageTotal, DamageTotals, Figures, character


class CombatCounts:
    """Attacks, damage, END, Recoveries and conditions."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self.damage = DamageTotals()
        self._spoiled: set[Id] = set()  # those whose latest chosen Recovery has been counted as spoiled

    def see(self, frame: Frame, event: ev.Event) -> None:
        of = self._cast.of
        match event:
            case ev.Attacked():
                _count_attack(of(frame, event.who), event)
                for target in event.targets:
                    of(frame, target)
            case ev.Struck():
                self._count_hit(frame, event)
            case ev.EndSpent():
                figures = of(frame, event.who)
                figures.end_spent += hitting.total(event.terms) - event.short
                figures.stun_burned += event.burned
            case ev.Recovered():
                self._count_recovery(of(frame, event.who), event)
            case ev.RecoverySpoiled():
                self._spoil(of(frame, event.who), event.who)
            case ev.CharacterAdded():
                of(frame, event.character.id)
            case ev.SheetChanged() | ev.Acted() | ev.Checked():
                of(frame, event.who)
            case ev.CharacterRemoved():
                of(frame, event.who).removed = True
                self._spoiled.discard(event.who)
        for who, field, old, new in event.changes:
            if field == "conditions" and isinstance(old, tuple) and isinstance(new, tuple):
                figures, gained = of(frame, who), set(new).difference(old)
                figures.stunned += STUNNED in gained
                figures.knocked_out += KO in gained
                figures.killed += DEAD in gained
            elif field == "fighting":
                of(frame, who)

    def _count_hit(self, frame: Frame, hit: ev.Struck) -> None:
        if character(frame, hit.who).is_object:
            return
        target = self._cast.of(frame, hit.who)
        target.stun_taken += hit.stun
        target.body_taken += hit.body
        target.stun_stopped += damage.stopped(hit.rolled_stun, hit.steps, Measure.STUN)
        target.body_stopped += damage.stopped(hit.rolled_body, hit.steps, Measure.BODY)
        if hit.place:
            target.locations_taken[hit.place] += 1
        if hit.by:
            dealer = self._cast.of(frame, hit.by)
            dealer.stun_dealt += hit.stun
            dealer.body_dealt += hit.body
            if hit.place:
                dealer.locations_dealt[hit.place] += 1
        self.damage.add(DamageTotal(hit.by, hit.who, 1, hit.stun, hit.body))

    def _count_recovery(self, figures: Figures, recovery: ev.Recovered) -> None:
        figures.recoveries += 1
        if recovery.cause == RecoveryCause.ACTION:
            figures.recoveries_chosen += 1
            self._spoiled.discard(recovery.who)
        if recovery.spoiled:
            self._spoil(figures, recovery.who)

    def _spoil(self, figures: Figures, who: Id) -> None:
        """A Recovery that loses both its STUN and its END is spoiled once."""
        figures.recoveries_spoiled += who not in self._spoiled
        self._spoiled.add(who)


def _count_attack(figures: Figures, attack: ev.Attacked) -> None:
    figures.attacks += 1
    figures.hits += attack.hits > 0
    figures.shots_landed += attack.hits
    figures.criticals += attack.verdict == Verdict.CRITICAL
    figures.fumbles += attack.verdict == Verdict.FUMBLE
    figures.blocked += attack.verdict == Verdict.BLOCKED


class PhaseDie(NamedTuple):
    """Segments on the SPD chart are not counted here."""

    segments: int
    turns: int  # the 1s rolled
    open_segments: int  # a face that nobody's SPD reached
    expected_open: float
    longest_turn: int  # in Segments, finished or not: the longest wait for the free Recovery
    faces: dict[int, int]


class Pacing:
    """Segments, Turns, and how each Phase was used or lost."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._in_hand: set[Id] = set()  # those who have a Phase and have not used it yet
        self._waits: dict[Id, int] = {}
        self._faces = Counter[int]()
        self._open = self._this_turn = self._longest_turn = 0
        self._expected_open = 0.0

    def phase_die(self) -> PhaseDie:
        faces = dict(sorted(self._faces.items()))
        return PhaseDie(self._faces.total(), self._faces[1], self._open, self._expected_open, self._longest_turn, faces)

    def see(self, frame: Frame, event: ev.Event) -> None:
        match event:
            case ev.SegmentOpened():
                self._deal(frame, event)
            case ev.Acted() if event.who in self._in_hand and event.action != "hold":
                if event.action == "recover" and frame.before.characters[event.who].has(STUNNED, KO):
                    self._lose(frame, event.who)
                else:
                    self._in_hand.remove(event.who)
                    self._cast.of(frame, event.who).phases_used += 1
            case ev.Recovered():
                self._waits.pop(event.who, None)
            case ev.CharacterRemoved():
                self._lose(frame, event.who)
                self._waits.pop(event.who, None)
            case ev.TurnEnded() | ev.FightMarked():
                self._this_turn = 0
        for who, field, _, new in event.changes:
            if field == "phase" and new is None and not _acts(frame, who):
                self._lose(frame, who)
            elif field == "fighting":
                self._waits.pop(who, None)

    def _lose(self, frame: Frame, who: Id) -> None:
        if who not in self._in_hand:
            return
        self._in_hand.remove(who)
        figures, now = self._cast.of(frame, who), character(frame, who)
        was = frame.before.characters.get(who, now)
        if was.has(*DOWN) or now.has(*DOWN):
            figures.phases_out += 1
        elif was.has(STUNNED) or now.has(STUNNED):
            figures.phases_stunned += 1
        else:
            figures.phases_idle += 1

    def _deal(self, frame: Frame, opened: ev.SegmentOpened) -> None:
        dealt, die, fastest = dict(opened.order), opened.die, 0
        for who, fighter in frame.after.characters.items():
            if not (fighter.fighting and (fighter.alive or who in dealt)):
                continue
            figures = self._cast.of(frame, who)
            wait = self._waits[who] = self._waits.get(who, 0) + 1
            figures.longest_wait = max(figures.longest_wait, wait)
            figures.phases_aborted += who in opened.aborted
            if who in dealt:
                self._lose(frame, who)
                self._in_hand.add(who)
                figures.phases_dealt += 1
            if die:
                speed = min(current(fighter).SPD, die)
                fastest = max(fastest, speed)
                figures.die_segments += 1
                figures.die_turns += opened.last
                figures.die_phases += who in dealt or who in opened.aborted
                figures.expected_phases += speed / die
                figures.speed_sum += speed
        if die:
            self._faces[opened.segment] += 1
            self._open += not (dealt or opened.aborted)
            self._expected_open += 1 - fastest / die
            self._this_turn += 1
            self._longest_turn = max(self._longest_turn, self._this_turn)


def _acts(frame: Frame, who: Id) -> bool:
    """Whether they act in this entry. An earlier event, such as a draw on a reserve, may be what uses the Phase."""
    return any(isinstance(event, ev.Acted) and event.who == who and event.action != "hold" for event in frame.events)


class LuckCounts:
    """Compares each attack's result with its average. Results that were declared, and not rolled, are left out.

    While a player declares the damage of their hits, their misses are left out of the damage figures too. Otherwise
    only the misses would count, and they would look unlucky.
    """

    def __init__(self) -> None:
        self._calls_damage: dict[Id, bool] = {}  # as of their latest hit

    def rate(self, figures: Figures, frame: Frame, attack: ev.Attacked) -> None:
        """The chance to hit comes from the OCV and DCV on record, so every roll to hit has one."""
        at = next(at for at, event in enumerate(frame.events) if event is attack)
        following = takewhile(lambda event: not isinstance(event, ev.Attacked), frame.events[at + 1 :])
        hits = [event for event in following if isinstance(event, ev.Struck) and event.cause == Cause.ATTACK]
        if hits:
            self._calls_damage[attack.who] = any(hit.declared for hit in hits)
        if attack.declared:
            figures.declared_attacks += 1
            figures.declared_hits += attack.hits > 0
            return
        blocked = attack.verdict == Verdict.BLOCKED
        chance = 0.0 if blocked else _chance(hitting.total(attack.ocv), attack.dcv, frame.before.rules)
        figures.expected_hits += chance
        figures.hits_variance += chance * (1 - chance)
        expected = None if self._calls_damage.get(attack.who) else _expected(frame, attack, at)
        if expected is None:
            figures.unrated_attacks += 1
            return
        figures.expected_stun += expected[0]
        figures.expected_body += expected[1]
        figures.attack_stun += sum(hit.stun for hit in hits)
        figures.attack_body += sum(hit.body for hit in hits)


@lru_cache(maxsize=1024)
def _chance(ocv: int, dcv: int, rules: Rules) -> float:
    return float(chance_to_hit(ocv, dcv, rules))


def _expected(frame: Frame, attack: ev.Attacked, at: int) -> tuple[float, float] | None:
    """None if the attack still lacks dice, has too many outcomes to count, or is one that the rules now refuse."""
    command, state = frame.entry.command, frame.before
    if not isinstance(command, Attack) or any(flag.kind == "needs-dice" for flag in frame.entry.flags):
        return None
    if any(isinstance(event, ev.Acted) and event.action == Action.ROLL_WITH for event in frame.events):
        return None
    if any(isinstance(event, ev.Attacked) for event in frame.events[:at]):  # a later blow of a Sweep
        state = fold(state, frame.events[:at])
        command = replace(command, targets=attack.targets, blows=len(command.targets) * (command.blows or 1))
    try:
        stun, body = expected_damage(state, command)
    except HeroError:
        return None
    return float(stun), float(body)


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
