"""Putting someone on the board or in the bestiary, and taking them off."""

from collections.abc import Collection, Sequence

from ledger import limits, names
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.sheet import Sheet
from ledger.model.state import BELONGINGS, Character, Id
from ledger.model.vocabulary import Update


def require_free(scene: Scene, wanted: Sequence[str], but: Id | None = None) -> None:
    taken = {names.key(other.name): other for other in scene.everyone() if other.id != but}
    for name in wanted:
        if other := taken.get(names.key(name)):
            place = "in the bestiary" if other.id in scene.state.bestiary else "on the roster"
            raise Refused(
                f"{other.name} is already {place}.",
                "Choose another name, `set` their values, or `remove` them first. "
                "A newer character file needs --update.",
            )


def unhurt(model: Character, who: Id, sheet: Sheet) -> Character:
    """Someone fresh, with this sheet and the gear, traits and levels of `model`."""
    kept = {field: getattr(model, field) for field in BELONGINGS}
    return Character(who, sheet, sheet.STUN, sheet.END, sheet.BODY, **kept)


def enrol(
    scene: Scene, model: Character, new_names: Sequence[str], *, shelve: bool = False, side_assumed: bool = False
) -> None:
    require_free(scene, new_names)
    require_room(scene, len(new_names), shelved=shelve)
    for name in new_names:
        character = unhurt(model, scene.new_id(), replace(model.sheet, name=name))
        if shelve:
            scene.emit(ev.Shelved(character))
        else:
            scene.emit(ev.CharacterAdded(replace(character, fighting=scene.state.fight_open), side_assumed))


def require_room(scene: Scene, more: int, *, shelved: bool) -> None:
    what, held = ("bestiary", scene.state.bestiary) if shelved else ("roster", scene.state.characters)
    limits.within(f"The size of the {what}", min(len(held) + more, limits.ROSTER + 1), 0, limits.ROSTER)


def take_off(scene: Scene, leaving: Collection[Id]) -> None:
    for who in leaving:
        scene.emit(ev.CharacterRemoved(who))
    for character in scene.living():
        if character.aim_at in leaving:
            scene.set(character.id, aim=0, aim_at=None)
            scene.emit(ev.Updated(character.id, Update.AIM_LOST))
