"""Winding up a haymaker, and letting someone go. `attack` lands the one, and begins a grab."""

from typing import Self

import attrs

from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import plan
from ledger.engine import acting, finding, items, ties
from ledger.engine.command import Command, decides
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.state import Id, State
from ledger.model.vocabulary import Action
from ledger.rules import phases
from ledger.rules.manoeuvres import HAYMAKER
from ledger.rules.ties import victims


@record
class Windup(Command):
    kind = "windup"
    takes_objects = ("target",)
    actor: Id
    target: Id
    weapon: str | None = None

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, weapon=finding.match_weapon(state.characters[self.actor], self.weapon))


@record
class LetGo(Command):
    kind = "let-go"
    actor: Id
    target: Id | None = None


@decides(Windup)
def _windup(scene: Scene, command: Windup) -> None:
    who, target = command.actor, command.target
    acting.require_fight(scene, command.kind)
    blow = plan(Attack(who, (target,), command.weapon, manoeuvre=HAYMAKER), scene[who], [scene[target]], scene.rules)
    if target == who:
        raise Refused(f"{scene[who].name} would be attacking themself.", "Check the two names.")
    acting.require_solid(scene, who)
    if not blow.weapon.mental:
        acting.require_free(scene, who, "wind up")
    acting.act(scene, who, Action.WINDUP, phases.FINAL)
    items.require_equipped(scene, who, blow.weapon.name)
    acting.require_target(scene, target)
    acting.linger(scene, who, blow.manoeuvre.dcv)
    scene.emit(ev.Acted(who, Action.WINDUP, target, f"{blow.manoeuvre.dcv} DCV"))
    if scene[who].fighting:
        ties.wind_up(scene, who, target, blow.weapon.name)


@decides(LetGo)
def _let_go(scene: Scene, command: LetGo) -> None:
    holder = scene[command.actor]
    freed = [who for who in victims(holder) if command.target in (None, who)]
    if not freed:
        whom = scene[command.target].name if command.target else "anyone"
        raise Refused(f"{holder.name} is not holding {whom}.", "`unmark NAME grabbed` frees someone who has no holder.")
    for victim in freed:
        ties.let_go(scene, holder.id, victim)
