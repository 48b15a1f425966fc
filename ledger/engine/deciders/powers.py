"""Ongoing powers, and END spent on anything else."""

from ledger import names
from ledger.commands.powers import Release, Spend, Sustain
from ledger.engine import acting, vitals
from ledger.engine.deciders import decides
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.state import Character
from ledger.model.vocabulary import Update


def _without(character: Character, power: str) -> tuple[tuple[str, int], ...]:
    return tuple(each for each in character.sustained if names.key(each[0]) != names.key(power))


@decides(Sustain)
def _sustain(scene: Scene, command: Sustain) -> None:
    who, name = command.actor, scene[command.actor].name
    acting.require_able(scene, who, "sustain a power")
    acting.start_phase(scene, who)
    if _without(scene[who], command.power) != scene[who].sustained:
        raise Refused(f"{name} is already sustaining {command.power}.", "It is paid for each Phase until `release`.")
    scene.set(who, sustained=(*scene[who].sustained, (command.power, command.end)))
    scene.emit(ev.Updated(who, Update.SUSTAIN, f"{command.power}, at {command.end} END a Phase"))
    vitals.pay(scene, who, ((command.power, command.end),))


@decides(Release)
def _release(scene: Scene, command: Release) -> None:
    character = scene[command.actor]
    left = _without(character, command.power)
    if left == character.sustained:
        hint = names.suggest(command.power, dict(left)) or "They are sustaining nothing."
        raise Refused(f"{character.name} is not sustaining {command.power}.", hint)
    scene.set(character.id, sustained=left)
    scene.emit(ev.Updated(character.id, Update.RELEASE, command.power))


@decides(Spend)
def _spend(scene: Scene, command: Spend) -> None:
    vitals.require_alive(scene, command.actor)
    spent = [f"{amount} {what}" for what, amount in (("END", command.end), ("Long Term END", command.lte)) if amount]
    vitals.pay(scene, command.actor, (("spent", command.end),))
    if scene[command.actor].alive:
        vitals.change_lte(scene, command.actor, command.lte)
    scene.emit(ev.Updated(command.actor, Update.SPEND, names.listing(spent)))
