"""Putting monsters by for later, and bringing them on."""

import itertools
import re

from ledger import names
from ledger.commands.bestiary import Shelve, Spawn
from ledger.engine import cautions, enrolling
from ledger.engine.deciders import decides
from ledger.engine.scene import Scene
from ledger.errors import Missing, Refused
from ledger.model import events as ev
from ledger.model.frozen import replace


@decides(Shelve)
def _shelve(scene: Scene, command: Shelve) -> None:
    leaving = [scene[who] for who in command.actors]
    for character in leaving:
        if character.id in scene.state.bestiary:
            raise Refused(f"{character.name} is in the bestiary already.", f"`spawn {character.name}` brings one on.")
    enrolling.require_room(scene, len(leaving), shelved=True)
    enrolling.take_off(scene, command.actors)
    for character in leaving:
        scene.emit(ev.Shelved(enrolling.unhurt(character, character.id, character.sheet)))


@decides(Spawn)
def _spawn(scene: Scene, command: Spawn) -> None:
    shelved = {names.key(each.name) for each in scene.state.bestiary.values()}
    for who, count in zip(command.actors, command.counts, strict=True):
        model = scene[who]
        if who not in scene.state.bestiary:
            raise Missing(f"{model.name} is not in the bestiary.", "`shelve` puts them there.", who)
        model = replace(model, sheet=replace(model.sheet, side=command.side or model.sheet.side))
        numbered = (
            names.clean_name(f"{model.name}{n}") for n in itertools.count(_highest_number(scene, model.name) + 1)
        )
        free = (name for name in numbered if names.key(name) not in shelved)
        enrolling.enrol(scene, model, list(itertools.islice(free, count)))
        cautions.warn_of_speed(scene, model)


def _highest_number(scene: Scene, name: str) -> int:
    numbered = re.compile(re.escape(names.key(name)) + "([0-9]{1,9})")
    found = (numbered.fullmatch(names.key(character.name)) for character in scene.state.characters.values())
    return max((int(each[1]) for each in found if each), default=0)
