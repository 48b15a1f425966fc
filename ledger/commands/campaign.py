"""Commands about the campaign as a whole."""

from typing import Self

import attrs
from attrs import Factory

from ledger import names, numbers
from ledger.commands.base import Command
from ledger.commands.roster import warn_of_luck, warn_of_speed
from ledger.engine.scene import Scene
from ledger.errors import Malformed, Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.state import State
from ledger.rules import switches, travel


def _preset(typed: str | None) -> str | None:
    return typed and names.match(typed, switches.PRESETS, "preset")


@record
class Init(Command):
    kind = "init"
    preset: str | None = None
    title: str = ""

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, preset=_preset(self.preset))

    def decide(self, scene: Scene) -> None:
        preset = self.preset or "house"
        scene.set(ev.CAMPAIGN, title=self.title)
        scene.emit(ev.RulesChosen(switches.PRESETS[preset], preset=preset))


@record
class ChangeRules(Command):
    kind = "rules"
    preset: str | None = None
    values: dict[str, str] = Factory(dict)

    def normalise(self, state: State) -> Self:
        values = dict(switches.read_switch(*pair) for pair in self.values.items())
        return attrs.evolve(self, preset=_preset(self.preset), values=values)

    def decide(self, scene: Scene) -> None:
        old = scene.rules
        new = switches.switched(switches.PRESETS[self.preset] if self.preset else old, self.values)
        for character in scene.living():
            scene.set(character.id, aim=min(character.aim, new.aim_max))
        scene.emit(ev.RulesChosen(new, old, self.preset))
        for character in scene.living():
            if (new.turn_order, new.phase_die) != (old.turn_order, old.phase_die):
                warn_of_speed(scene, character)
            if new.luck_limits != old.luck_limits:
                warn_of_luck(scene, character)


@record
class DefineTerrain(Command):
    kind = "terrain"
    name: str
    km_per_mu: str

    def normalise(self, state: State) -> Self:
        if not numbers.amount(self.km_per_mu, "Kilometres per MU"):
            raise Refused("A terrain of 0 km per MU could never be crossed.", "Road is 2, and mountains 0.25.")
        return attrs.evolve(self, name=names.key(names.clean_name(self.name, "A terrain")))

    def decide(self, scene: Scene) -> None:
        rate = numbers.amount(self.km_per_mu, "Kilometres per MU")
        old = travel.terrains(scene.state).get(self.name)
        scene.set(ev.CAMPAIGN, terrains=tuple((dict(scene.state.terrains) | {self.name: str(rate)}).items()))
        was = f"{numbers.decimal(old)} -> " if old else ""
        scene.emit(ev.Updated(ev.CAMPAIGN, "terrain", f"{self.name}: {was}{numbers.decimal(rate)} km"))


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

    def normalise(self, state: State) -> Self:
        step = start_or_end(self.kind, self.step, bool(self.title))
        return attrs.evolve(self, step=step)

    def decide(self, scene: Scene) -> None:
        if self.step == "end" and not scene.state.session_open:
            raise Refused("No session is open.", "`session start` begins one.")
        if scene.state.session_open:
            scene.set(ev.CAMPAIGN, session_open=False)
            scene.emit(ev.SessionMarked(scene.state.sessions, begins=False))
        if self.step == "start":
            scene.set(ev.CAMPAIGN, session_open=True, sessions=scene.state.sessions + 1)
            scene.emit(ev.SessionMarked(scene.state.sessions, True, self.title))


@record
class Note(Command):
    kind = "note"
    text: str

    def normalise(self, state: State) -> Self:
        if not self.text:
            raise Malformed("The note is empty.", "Try `note The bridge is down`.")
        return self

    def decide(self, scene: Scene) -> None:
        scene.emit(ev.Noted(self.text))
