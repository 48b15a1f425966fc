"""`object`: a door, a wall, a Focus or a car on the board."""

from typing import Self

import attrs

from ledger import names
from ledger.commands import roster
from ledger.commands.effects import Upheld, require_sustained
from ledger.engine import effects, ties
from ledger.engine.command import decides, not_negative
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.effects import Effect
from ledger.model.frozen import record
from ledger.model.sheet import OBJECTS
from ledger.model.state import Character, State
from ledger.rules import characters, hitting

HELD_UP = "held up"
"""The label of the effect by which an object lasts only as long as a power."""


@record
class PlaceObject(Upheld):
    kind = "object"
    name: str
    defence: int
    body: int
    ed: int | None = None
    dcv: int | None = None

    def normalise(self, state: State) -> Self:
        not_negative(DEF=self.defence, BODY=self.body, ED=self.ed, DCV=self.dcv)
        return attrs.evolve(Upheld.normalise(self, state), name=names.clean_name(self.name))


@decides(PlaceObject)
def _place(scene: Scene, command: PlaceObject) -> None:
    """It takes the place of any object with its name, so a Force Wall goes up again with the same line."""
    require_sustained(scene, command)
    same = (each for each in scene.state.characters.values() if names.key(each.name) == names.key(command.name))
    ties.take_off(scene, [each.id for each in same if each.is_object])
    roster.require_free(scene, [command.name])
    roster.require_room(scene, 1, shelved=False)
    values = dict.fromkeys((*characters.PRIMARY, *characters.FIGURED, "running"), 0) | {
        "BODY": command.body,
        "PD": command.defence,
        "ED": command.defence if command.ed is None else command.ed,
        "DCV": hitting.AREA_DCV if command.dcv is None else command.dcv,
    }
    sheet = characters.figure(command.name, {**values, "side": OBJECTS, "species": "object"}, scene.rules)
    thing = Character(scene.new_id(), sheet, 0, 0, sheet.BODY, is_object=True)
    scene.emit(ev.CharacterAdded(thing))
    if command.actor:
        effects.begin(scene, thing.id, Effect(HELD_UP, sustained_by=command.actor, power=command.power or ""))
