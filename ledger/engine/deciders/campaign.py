"""Commands about the campaign as a whole."""

from ledger import numbers
from ledger.commands.campaign import ChangeRules, DefineTerrain, Init, Note, Session
from ledger.engine import cautions
from ledger.engine.deciders import decides
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.vocabulary import Update
from ledger.rules import switches, travel


@decides(Init)
def _init(scene: Scene, command: Init) -> None:
    preset = command.preset or "house"
    scene.set(ev.CAMPAIGN, title=command.title)
    scene.emit(ev.RulesChosen(switches.switched(switches.PRESETS[preset], command.values), preset=preset))


@decides(ChangeRules)
def _change_rules(scene: Scene, command: ChangeRules) -> None:
    old = scene.rules
    new = switches.switched(switches.PRESETS[command.preset] if command.preset else old, command.values)
    for character in scene.living():
        scene.set(character.id, aim=min(character.aim, new.aim_max))
    scene.emit(ev.RulesChosen(new, old, command.preset))
    for character in scene.living():
        if (new.turn_order, new.phase_die) != (old.turn_order, old.phase_die):
            cautions.warn_of_speed(scene, character)
        if new.luck_limits != old.luck_limits:
            cautions.warn_of_luck(scene, character)


@decides(DefineTerrain)
def _define_terrain(scene: Scene, command: DefineTerrain) -> None:
    rate = numbers.amount(command.km_per_mu, "Kilometres per MU")
    old = travel.terrains(scene.state).get(command.name)
    scene.set(ev.CAMPAIGN, terrains=tuple((dict(scene.state.terrains) | {command.name: str(rate)}).items()))
    was = f"{numbers.decimal(old)} -> " if old else ""
    scene.emit(ev.Updated(ev.CAMPAIGN, Update.TERRAIN, f"{command.name}: {was}{numbers.decimal(rate)} km"))


@decides(Session)
def _session(scene: Scene, command: Session) -> None:
    if command.step == "end" and not scene.state.session_open:
        raise Refused("No session is open.", "`session start` begins one.")
    if scene.state.session_open:
        scene.set(ev.CAMPAIGN, session_open=False)
        scene.emit(ev.SessionMarked(scene.state.sessions, begins=False))
    if command.step == "start":
        scene.set(ev.CAMPAIGN, session_open=True, sessions=scene.state.sessions + 1)
        scene.emit(ev.SessionMarked(scene.state.sessions, True, command.title, command.date or ""))


@decides(Note)
def _note(scene: Scene, command: Note) -> None:
    scene.emit(ev.Noted(command.text))
