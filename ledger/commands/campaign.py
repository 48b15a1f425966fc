"""Commands about the campaign as a whole."""

from typing import Self

import attrs
from attrs import Factory

from ledger import names, numbers
from ledger.engine import cautions, effects
from ledger.engine.command import Command, decides
from ledger.engine.scene import Scene
from ledger.errors import Malformed, Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.state import State
from ledger.model.vocabulary import Update
from ledger.rules import switches, travel


def _preset(typed: str | None) -> str | None:
    return typed and names.match(typed, switches.PRESETS, "preset")


def _switches(typed: dict[str, str]) -> dict[str, str]:
    return dict(switches.read_switch(*pair) for pair in typed.items())


@record
class Init(Command):
    kind = "init"
    preset: str | None = None
    title: str = ""
    values: dict[str, str] = Factory(dict)  # switches, as for `rules`

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, preset=_preset(self.preset), values=_switches(self.values))


@record
class ChangeRules(Command):
    kind = "rules"
    preset: str | None = None
    values: dict[str, str] = Factory(dict)

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, preset=_preset(self.preset), values=_switches(self.values))


@record
class DefineTerrain(Command):
    kind = "terrain"
    name: str
    km_per_mu: str

    def normalise(self, state: State) -> Self:
        if not numbers.amount(self.km_per_mu, "Kilometres per MU"):
            raise Refused("A terrain of 0 km per MU could never be crossed.", "Road is 2, and mountains 0.25.")
        return attrs.evolve(self, name=names.key(names.clean_name(self.name, "A terrain")))


def start_or_end(what: str, step: str, has_title: bool) -> str:
    step = {"begin": "start", "stop": "end"}.get(step.lower(), step.lower())
    if step not in ("start", "end") or (step == "end" and has_title):
        raise Malformed(f"`{what}` takes `start`, with a title if you like, or a bare `end`.", f"Try `{what} start`.")
    return step


@record
class Session(Command):
    kind = "session"
    step: str
    title: str = ""
    date: str | None = None

    def normalise(self, state: State) -> Self:
        step = start_or_end(self.kind, self.step, bool(self.title))
        if self.date is not None and step == "end":
            raise Malformed("--date goes with `session start`.", "`amend REF --date DATE` gives it to an earlier one.")
        return attrs.evolve(self, step=step, date=None if self.date is None else numbers.calendar_date(self.date))


@record
class Note(Command):
    kind = "note"
    text: str

    def normalise(self, state: State) -> Self:
        if not self.text:
            raise Malformed("The note is empty.", "Try `note The bridge is down`.")
        return self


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
        effects.follow_the_edition(scene, character.id)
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
