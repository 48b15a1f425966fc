"""Fights, and the Segments and Turns within them."""

from typing import Self

import attrs

from ledger import names
from ledger.commands.campaign import start_or_end
from ledger.engine import acting, cautions, effects, items, ties, timeline, vitals
from ledger.engine.command import OF_DOSES, Command, decides
from ledger.engine.finding import match_side
from ledger.engine.scene import Scene
from ledger.errors import Malformed, Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.state import COMPOSURE, FRESH_SEGMENT, Id, State
from ledger.model.vocabulary import (
    ASLEEP,
    DYING,
    KO,
    RECOVERING,
    STUNNED,
    SURPRISED,
    Due,
    Hindrance,
    PhaseLeft,
    Purpose,
    RecoveryCause,
    TieChange,
    Update,
)
from ledger.rules import endurance, gear, hitting, mind, phases
from ledger.rules.current import current, hindered
from ledger.rules.dice import Dice
from ledger.rules.ties import victims, windup


@record
class Fight(Command):
    kind = "fight"
    rolls = OF_DOSES
    step: str
    title: str = ""
    actors: tuple[Id, ...] = ()
    won: str | None = None

    def normalise(self, state: State) -> Self:
        step = start_or_end(self.kind, self.step, bool(self.title or self.actors))
        if self.won and step == "start":
            raise Malformed("--won goes with `fight end`.", "Try `fight end --won party`.")
        return attrs.evolve(self, step=step, won=self.won and match_side(state, self.won))


@record
class Join(Command):
    kind = "join"
    actors: tuple[Id, ...]


@record
class Leave(Command):
    kind = "leave"
    actors: tuple[Id, ...]


@record
class Phase(Command):
    kind = "phase"
    rolls = (Purpose.PHASE, *OF_DOSES)


@decides(Fight)
def _fight(scene: Scene, command: Fight) -> None:
    if command.step == "end":
        _end_fight(scene, command.won)
        return
    chosen = [scene[who] for who in command.actors] or scene.living()
    if scene.state.fight_open:
        raise Refused(f"Fight {scene.state.fights} is still going on.", "`fight end` closes it.")
    for character in chosen:
        vitals.require_alive(scene, character.id)
        scene.set(character.id, fighting=True)
    scene.set(ev.CAMPAIGN, fight_open=True, fights=scene.state.fights + 1)
    scene.emit(ev.FightMarked(scene.state.fights, True, command.title))
    for character in chosen:
        cautions.warn_of_speed(scene, character)


def _end_fight(scene: Scene, won: str | None) -> None:
    acting.require_fight(scene, "fight end")
    _close_segment(scene)
    for character in scene.living():
        ties.end_windup(scene, character.id, TieChange.LEFT)
        effects.expire(scene, character.id, effects.ON_LEAVING_A_FIGHT)
    for who, character in scene.state.characters.items():
        if character.fighting:
            _stand_down(scene, who)
    scene.set(ev.CAMPAIGN, fight_open=False, turn=None, segment=None, turn_ends=False)
    scene.emit(ev.FightMarked(scene.state.fights, begins=False, won=won))
    for character in scene.living():
        _warn_if_dying(scene, character.id)
        if held := [scene[who].name for who in victims(character)]:
            scene.warn(f"{character.name} still holds {names.listing(held)}, until `let-go` or time passes.")


def _stand_down(scene: Scene, who: Id) -> None:
    scene.set(who, **COMPOSURE, **FRESH_SEGMENT, fighting=False, phase=None, owes_phase=False)
    vitals.mark(scene, who, remove=[RECOVERING, SURPRISED, STUNNED])


def _warn_if_dying(scene: Scene, who: Id) -> None:
    if scene[who].has(DYING):
        scene.warn(f"{scene[who].name} is dying, at {scene[who].body} BODY, and needs `stabilise` or `heal`.")


@decides(Join)
def _join(scene: Scene, command: Join) -> None:
    acting.require_fight(scene, command.kind)
    for who in command.actors:
        if scene[who].fighting:
            scene.warn(f"{scene[who].name} is in the fight already.")
            continue
        vitals.require_alive(scene, who)
        scene.set(who, fighting=True)
        scene.emit(ev.Updated(who, Update.JOIN))
        cautions.warn_of_speed(scene, scene[who])


@decides(Leave)
def _leave(scene: Scene, command: Leave) -> None:
    acting.require_fight(scene, command.kind)
    for who in command.actors:
        if not scene[who].fighting:
            scene.warn(f"{scene[who].name} is not in the fight.")
            continue
        effects.expire(scene, who, effects.ON_LEAVING_A_FIGHT)
        ties.end_windup(scene, who, TieChange.LEFT)
        ties.spoil_windups_at(scene, who, TieChange.GONE)
        _stand_down(scene, who)
        scene.emit(ev.Updated(who, Update.LEAVE))
        _warn_if_dying(scene, who)


@decides(Phase)
def _phase(scene: Scene, command: Phase) -> None:
    acting.require_fight(scene, command.kind)
    was, rules = scene.state, scene.rules
    _close_segment(scene)
    by_die = rules.turn_order == "die"
    segment = scene.roll(Purpose.PHASE, Dice(1, sides=rules.phase_die)).total if by_die else _next_on_chart(scene)
    if was.segment is not None:
        timeline.segments_go_by(scene, phases.segments_between(0 if was.turn_ends else was.segment, segment, rules))
    turn = (was.turn or 0) + (was.turn is None or was.turn_ends)
    scene.set(ev.CAMPAIGN, turn=turn, segment=segment, turn_ends=phases.ends_turn(segment, rules))
    order, holding, aborted, landing = [], [], [], []
    fighters = scene.fighters()
    for character in phases.in_order(fighters):
        who = character.id
        if was.turn_ends or was.segment is None:  # otherwise nothing has happened since the last one closed
            scene.set(who, **FRESH_SEGMENT)
        if character.ties and windup(character):
            landing.append(who)
        elif not phases.is_dealt(current(character).SPD, segment, rules):
            if character.phase in phases.HELD:
                holding.append(who)
        elif character.owes_phase:
            scene.set(who, owes_phase=False)
            aborted.append(who)
        else:
            scene.set(who, phase=PhaseLeft.DEALT, feint=0, blocks=0)
            order.append((who, phases.acting_dex(character)))
    held = [each.id for each in fighters if each.effects and mind.breakouts_due(scene[each.id])]
    due = [(who, Due.BREAKOUT) for who in held] + [(who, Due.HAYMAKER) for who in landing]
    sides = rules.phase_die if by_die else None
    out, last = tuple([who for who, _ in order if scene[who].has(KO, ASLEEP)]), scene.state.turn_ends
    scene.emit(
        ev.SegmentOpened(turn, segment, sides, tuple(order), tuple(holding), tuple(aborted), out, last, tuple(due))
    )
    for who in held:
        effects.note_breakouts(scene, who)
    for who in landing:
        ties.fall_due(scene, who)
    for character in fighters:
        if character.suppress_with:
            _keep_suppressing(scene, character.id, character.suppress_with)


def _next_on_chart(scene: Scene) -> int:
    state, segment = scene.state, phases.LAST_SEGMENT
    if state.segment is not None:
        # While a haymaker is to land, no Segment is skipped.
        speeds = (phases.LAST_SEGMENT if windup(each) else current(each).SPD for each in scene.fighters())
        segment = phases.next_on_chart(0 if state.turn_ends else state.segment, speeds)
    if any(die.total != segment for die in scene.cup.given(Purpose.PHASE)):
        raise Refused(
            f"This campaign uses the SPD chart, where no die is rolled: Segment {segment} is next.",
            "Give a bare `phase`, or `rules turn-order=die`.",
        )
    return segment


def _keep_suppressing(scene: Scene, who: Id, name: str) -> None:
    shooter = scene[who]
    weapon, shots = items.find_weapon(shooter, name), shooter.suppress_shots
    cost = endurance.for_attack(weapon, current(shooter).STR, shots, scene.rules)
    left = gear.shots_left(shooter, weapon)
    runs_dry = (left is not None and left < shots) or (
        weapon.reserve and items.reserve_left(shooter, weapon) < weapon.end * shots
    )
    stuck = name in shooter.unequipped or hindered(shooter, Hindrance.ENTANGLED)
    if runs_dry or stuck or not vitals.can_pay(scene, who, hitting.total(cost)):
        scene.set(who, suppress_with=None, suppress_shots=0)
        scene.emit(ev.Updated(who, Update.CEASE_FIRE, name))
        return
    items.fire(scene, who, weapon, shots)
    scene.emit(ev.Updated(who, Update.KEEP_FIRING, f"{shots} shots of the {name}"))
    vitals.pay(scene, who, cost)


def _close_segment(scene: Scene) -> None:
    if scene.state.segment is None:
        return
    ties.close_the_segment(scene)
    unused = phases.in_order([character for character in scene.fighters() if character.phase == PhaseLeft.DEALT])
    for character in unused:
        who = character.id
        acting.start_phase(scene, who)
        if character.has(STUNNED):
            vitals.mark(scene, who, remove=[STUNNED])
            scene.emit(ev.Updated(who, Update.UNSTUNNED))
        elif character.has(KO) and character.stun >= endurance.RECOVERS_EACH_PHASE and not character.took_stun:
            vitals.recover(scene, who, RecoveryCause.KO)
    for character in scene.fighters():
        if character.phase not in phases.HELD:
            scene.set(character.id, phase=None, feint=0, **FRESH_SEGMENT)
        else:
            scene.set(character.id, **FRESH_SEGMENT)
    able = (each for each in unused if not (each.has(STUNNED, KO, ASLEEP) or hindered(each, Hindrance.NO_ACTION)))
    idle = tuple(character.id for character in able)
    scene.emit(ev.SegmentClosed(tuple(character.id for character in unused), idle))
    timeline.close_segment(scene)
    if scene.state.turn_ends:
        scene.emit(ev.TurnEnded(scene.state.turn or 1))
        timeline.for_everyone(scene, timeline.TURN_ENDS)
