"""Commands that make, change and remove characters."""

from collections.abc import Mapping
from typing import Self

import attrs
from attrs import Factory

from ledger import limits, names
from ledger.commands.base import Command
from ledger.engine import vitals
from ledger.engine.scene import Scene
from ledger.errors import Malformed, Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import Sheet
from ledger.model.state import Character, Id, State
from ledger.rules import characters, defence

Values = dict[str, str | int]


def read_values(typed: Mapping[str, str | int]) -> Values:
    return dict(characters.read_value(key, value) for key, value in typed.items())


def numbered(name: str, count: int | None) -> list[str]:
    """The names that `add` or `copy` makes."""
    if count is None:
        return names.expand_range(name)
    return [f"{name}{n}" for n in range(1, limits.within("--count", count, 1, limits.COUNT) + 1)]


def _require_free(scene: Scene, name: str, but: Id | None = None) -> None:
    for other in scene.state.characters.values():
        if names.key(other.name) == names.key(name) and other.id != but:
            raise Refused(
                f"{other.name} is already on the roster.",
                "Choose another name, `set` their values, or `remove` them first. "
                "A newer character file needs --update.",
            )


def _enrol(scene: Scene, model: Character, name: str) -> None:
    """Add someone unhurt, with the sheet and gear of `model`."""
    _require_free(scene, name)
    limits.within("The size of the roster", len(scene.state.characters) + 1, 0, limits.ROSTER)
    sheet = attrs.evolve(model.sheet, name=name)
    gear = ("weapons", "armour", "skills", "blows", "unequipped", "ocv_levels", "dcv_levels")
    character = Character(scene.new_id(), sheet, sheet.STUN, sheet.END, sheet.BODY, fighting=scene.state.fight_open)
    scene.emit(ev.CharacterAdded(attrs.evolve(character, **{field: getattr(model, field) for field in gear})))


def _warn_of(scene: Scene, character: Character, given: Values, *, new: bool = False) -> None:
    sheet = character.sheet
    figured = characters.combat_value(sheet.DEX)
    if "DCV" in given and figured + characters.SUSPICIOUS_DCV <= sheet.DCV:
        scene.warn(f"DCV {sheet.DCV} is far above the {figured} of DEX {sheet.DEX}. Type it plain, without the +10.")
    if new or "luck" in given:
        warn_of_luck(scene, character)
    if new or "SPD" in given:
        warn_of_speed(scene, character)


def _warn_of_figured(scene: Scene, sheet: Sheet, given: Values) -> None:
    primary: Values = {key: getattr(sheet, key) for key in characters.PRIMARY}
    old, new = (
        characters.figure("", primary | {key: each[key] for key in primary if key in each}) for each in ({}, given)
    )
    stale = [key for key in characters.FIGURED if getattr(old, key) != getattr(new, key) and key not in given]
    if stale:
        scene.warn(f"`set` figures nothing again, so {names.listing(stale)} did not change.")


def warn_of_luck(scene: Scene, character: Character) -> None:
    levels, allowed = character.sheet.luck, defence.LUCK_LEVELS_ALLOWED
    if scene.rules.luck_limits and levels > allowed:
        scene.warn(f"Only {allowed} of {character.name}'s {levels} levels of Combat Luck count.")


def warn_of_speed(scene: Scene, character: Character) -> None:
    sides, spd = scene.rules.phase_die, character.sheet.SPD
    if scene.rules.turn_order == "die" and spd > sides:
        scene.warn(
            f"{character.name}'s SPD {spd} is above the d{sides}: `rules phase-die={min(spd, 20)}` would count it."
        )


@record
class Add(Command):
    kind = "add"
    name: str
    values: Values = Factory(dict)
    side: str | None = None
    count: int | None = None

    def normalise(self, state: State) -> Self:
        values = read_values(self.values)
        if "name" in values:
            raise Malformed("The name comes first, without `name=`.", "Try `add Zosia STR=18`.")
        side = self.side and str(characters.read_value("side", self.side)[1])
        return attrs.evolve(self, name=names.clean_name(self.name), values=values, side=side)

    def decide(self, scene: Scene) -> None:
        sheet = characters.figure(self.name, self.values | ({"side": self.side} if self.side else {}))
        model = Character("", sheet, 0, 0, 0)
        for name in numbered(self.name, self.count):
            _enrol(scene, model, name)
        _warn_of(scene, model, self.values, new=True)


@record
class Copy(Command):
    kind = "copy"
    actor: Id
    name: str
    count: int | None = None

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, name=names.clean_name(self.name))

    def decide(self, scene: Scene) -> None:
        for name in numbered(self.name, self.count):
            _enrol(scene, scene[self.actor], name)
        _warn_of(scene, scene[self.actor], {}, new=True)


@record
class Set(Command):
    kind = "set"
    actors: tuple[Id, ...]
    values: Values = Factory(dict)
    side: str | None = None  # as typed; it is stored among the values

    def normalise(self, state: State) -> Self:
        values = self.values | ({"side": self.side} if self.side else {})
        if not values:
            raise Malformed("`set` needs at least one KEY=VALUE.", "Try `set Zosia load=30`.")
        return attrs.evolve(self, values=read_values(values), side=None)

    def decide(self, scene: Scene) -> None:
        for who in self.actors:
            was = scene[who]
            if "name" in self.values:
                _require_free(scene, str(self.values["name"]), but=who)
            largest = max((weapon.martial for weapon in was.weapons), default=0)
            if int(self.values.get("martial", largest)) < largest:
                scene.warn(f"{was.name} has a martial slot of {largest} Active Points, more than the Multipower.")
            values = ((key, getattr(was.sheet, key), new) for key, new in self.values.items())
            scene.emit(ev.SheetChanged(who, tuple(value for value in values if value[1] != value[2])))
            vitals.change(scene, who)
            if was.alive:
                vitals.change_lte(scene, who, 0)
            scene.emit_if_changed(ev.Updated(who, "capped"))
            _warn_of(scene, scene[who], self.values)
        _warn_of_figured(scene, was.sheet, self.values)


@record
class Remove(Command):
    kind = "remove"
    actors: tuple[Id, ...] = ()
    side: str | None = None

    def normalise(self, state: State) -> Self:
        if not self.actors and not self.side:
            raise Malformed("`remove` needs names, or --side SIDE.", "Try `remove Goblin1-6`.")
        sides = dict.fromkeys(character.sheet.side for character in state.characters.values())
        return attrs.evolve(self, side=self.side and names.match(self.side, sides, "side"))

    def decide(self, scene: Scene) -> None:
        of_side = [who for who, character in scene.state.characters.items() if character.sheet.side == self.side]
        leaving = dict.fromkeys([*(scene[who].id for who in self.actors), *of_side])
        if not leaving:
            raise Refused(f"Nobody is on the side '{self.side}'.", "`hero status` shows the sides.")
        for who in leaving:
            scene.emit(ev.CharacterRemoved(who))
        for character in scene.living():
            if character.aim_at in leaving:
                scene.set(character.id, aim=0, aim_at=None)
                scene.emit(ev.Updated(character.id, "aim-lost"))


@record
class Levels(Command):
    kind = "levels"
    actors: tuple[Id, ...]
    ocv: int = 0
    dcv: int = 0

    def decide(self, scene: Scene) -> None:
        for who in self.actors:
            was = scene[who]
            scene.set(who, ocv_levels=self.ocv, dcv_levels=self.dcv)
            detail = f"OCV {was.ocv_levels:+} -> {self.ocv:+}, DCV {was.dcv_levels:+} -> {self.dcv:+}"
            scene.emit(ev.Updated(who, "levels", detail))


@record
class Skill(Command):
    kind = "skill"
    actors: tuple[Id, ...]
    skill: str
    roll: int

    def normalise(self, state: State) -> Self:
        skill = ":".join(part.strip() for part in names.clean_name(self.skill, "A skill").split(":"))
        return attrs.evolve(self, skill=skill)

    def decide(self, scene: Scene) -> None:
        for who in self.actors:
            old = next((each for each in scene[who].skills if names.key(each[0]) == names.key(self.skill)), None)
            scene.emit(ev.SkillSet(who, (self.skill, self.roll), old))
