"""Commands that make, change and remove characters."""

from collections.abc import Mapping, Sequence
from typing import Self

import attrs
from attrs import Factory

from ledger import limits, names
from ledger.engine import cautions, finding, items, ties, vitals
from ledger.engine.command import Command, SetUp, decides, not_negative
from ledger.engine.finding import match_side, on_side
from ledger.engine.scene import Scene
from ledger.errors import Malformed, Refused
from ledger.model import events as ev
from ledger.model.frozen import record, replace
from ledger.model.sheet import FOES, OBJECTS, PARTY, Sheet
from ledger.model.state import BELONGINGS, Character, Id, Rules, State
from ledger.model.vocabulary import KO, Measure, Update
from ledger.rules import characters, gear, traits
from ledger.rules.current import combat_value

Values = dict[str, str | int]


def read_values(typed: Mapping[str, str | int]) -> Values:
    return dict(characters.read_value(key, value) for key, value in typed.items())


def numbered(name: str, count: int | None) -> list[str]:
    """The names that `add` or `copy` makes."""
    if count is None:
        return names.expand_range(name)
    return [f"{name}{n}" for n in range(1, limits.within("--count", count, 1, limits.COUNT) + 1)]


@record
class Add(Command):
    kind = "add"
    name: str
    values: Values = Factory(dict)
    side: str | None = None
    count: int | None = None
    shelve: bool = False

    def normalise(self, state: State) -> Self:
        values = read_values(self.values)
        if "name" in values:
            raise Malformed("The name comes first, without `name=`.", "Try `add Zosia STR=18`.")
        side = self.side and str(characters.read_value("side", self.side)[1])
        if self.shelve and not (side or "side" in values):
            side = FOES
        return attrs.evolve(self, name=names.clean_name(self.name), values=values, side=side)

    def in_units(self, rules: Rules) -> Self:
        return replace(self, values=characters.in_units(self.values, rules))

    @property
    def names_a_side(self) -> bool:
        return bool(self.side) or "side" in self.values


@record
class Copy(SetUp):
    kind = "copy"
    takes_objects = ("actor",)
    actor: Id
    name: str
    count: int | None = None
    shelve: bool = False

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, name=names.clean_name(self.name))


@record
class Set(SetUp):
    kind = "set"
    takes_objects = ("actors",)
    actors: tuple[Id, ...]
    values: Values = Factory(dict)
    side: str | None = None  # as typed; it is stored among the values
    refigure: bool = False

    def normalise(self, state: State) -> Self:
        values = self.values | ({"side": self.side} if self.side else {})
        if not values:
            raise Malformed("`set` needs at least one KEY=VALUE.", "Try `set Zosia load=30`.")
        return attrs.evolve(self, values=dict(characters.read_change(*pair) for pair in values.items()), side=None)

    def in_units(self, rules: Rules) -> Self:
        return replace(self, values=characters.in_units(self.values, rules))


@record
class Remove(SetUp):
    kind = "remove"
    takes_objects = ("actors",)
    takes_the_dead = True
    actors: tuple[Id, ...] = ()
    side: str | None = None

    def normalise(self, state: State) -> Self:
        if not self.actors and not self.side:
            raise Malformed("`remove` needs names, or --side SIDE.", "Try `remove Goblin1-6`.")
        return attrs.evolve(self, side=self.side and match_side(state, self.side))


@record
class Levels(SetUp):
    kind = "levels"
    actors: tuple[Id, ...]
    ocv: int = 0
    dcv: int = 0
    weapon: str | None = None
    dc: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(dc=self.dc)
        if self.weapon and self.dcv:
            raise Refused("Levels with one weapon go on its OCV or its damage.", "Give --dcv in a `levels` of its own.")
        if self.dc and not self.weapon:
            raise Refused("--dc adds to the damage of one weapon, and none is named.", "Add --with WEAPON.")
        return attrs.evolve(self, weapon=finding.match_weapon(state.anyone(self.actors[0]), self.weapon))


@record
class Skill(SetUp):
    kind = "skill"
    actors: tuple[Id, ...]
    skill: str
    roll: int

    def normalise(self, state: State) -> Self:
        skill = ":".join(part.strip() for part in names.clean_name(self.skill, "A skill").split(":"))
        return attrs.evolve(self, skill=skill)


_OF_AN_OBJECT = ("name", "BODY", "PD", "ED", "DCV")
_IN_THE_PARTY = ("side", PARTY, PARTY)
"""It changes nothing, but is recorded: it is how the GM says that the players may see a sheet."""


def _warn_of(scene: Scene, character: Character, given: Values, *, new: bool = False) -> None:
    sheet = character.sheet
    figured = combat_value(sheet.DEX)
    if (
        "DCV" in given
        and scene.rules.edition == 5
        and not character.is_object
        and figured + characters.SUSPICIOUS_DCV <= sheet.DCV
    ):
        scene.warn(f"DCV {sheet.DCV} is far above the {figured} of DEX {sheet.DEX}. Type it plain, without the +10.")
    if new or "luck" in given:
        cautions.warn_of_luck(scene, character)
    if new or "SPD" in given:
        cautions.warn_of_speed(scene, character)


def _warn_of_figured(scene: Scene, sheet: Sheet, given: Values) -> None:
    if scene.rules.edition == 5 and sheet.side != OBJECTS and (stale := characters.refigured(sheet, given)):
        scene.warn(f"`set` figures nothing again, so {names.listing(stale)} did not change. --refigure moves them too.")


@decides(Add)
def _add(scene: Scene, command: Add) -> None:
    sheet = characters.figure(
        command.name, command.values | ({"side": command.side} if command.side else {}), scene.rules
    )
    model = Character("", sheet, 0, 0, 0)
    assumed = scene.state.has_begun and not (command.names_a_side or command.shelve)
    enrol(scene, model, numbered(command.name, command.count), shelve=command.shelve, side_assumed=assumed)
    _warn_of(scene, model, command.values, new=True)


@decides(Copy)
def _copy(scene: Scene, command: Copy) -> None:
    enrol(scene, scene[command.actor], numbered(command.name, command.count), shelve=command.shelve)
    _warn_of(scene, scene[command.actor], {}, new=True)


@decides(Set)
def _set(scene: Scene, command: Set) -> None:
    if command.refigure and scene.rules.edition == 6:
        raise Refused("Nothing is figured in the 6th edition.", "Leave out --refigure, and give each value.")
    for who in command.actors:
        was = scene[who]
        given = characters.changed(was.sheet, command.values, scene.rules)
        if was.is_object and (command.refigure or not given.keys() <= set(_OF_AN_OBJECT)):
            raise Refused(f"{was.name} is an object.", f"It has only {names.listing(_OF_AN_OBJECT)} to set.")
        if command.refigure:
            given |= characters.refigured(was.sheet, given)
        if "name" in given:
            require_free(scene, [str(given["name"])], but=who)
        largest = max((weapon.martial for weapon in was.weapons), default=0)
        if scene.rules.martial_pool and int(given.get("martial", largest)) < largest:
            scene.warn(f"{was.name} has a martial slot of {largest} Active Points, more than the Multipower.")
        values = ((key, getattr(was.sheet, key), new) for key, new in given.items())
        changes = tuple(value for value in values if value[1] != value[2] or value == _IN_THE_PARTY)
        scene.emit(ev.SheetChanged(who, changes, scene.rules.metric))
        if command.refigure and was.alive:
            _rise_with_the_maxima(scene, was)
        vitals.follow_the_sheet(scene, who)
        _warn_of(scene, scene[who], given)
    _warn_of_figured(scene, was.sheet, given)
    for key, typed in command.values.items():
        if isinstance(given.get(key), int) and str(typed).startswith("+"):
            scene.warn(f"{key}={typed} sets it to {given[key]}. To add that much, give {key}+={given[key]}.")


def _rise_with_the_maxima(scene: Scene, was: Character) -> None:
    stun, end, body = (max(0, getattr(scene[was.id].sheet, key) - getattr(was.sheet, key)) for key in Measure)
    vitals.change(scene, was.id, stun=stun, body=body)
    if not was.has(KO):
        vitals.change_end(scene, was.id, end)


@decides(Remove)
def _remove(scene: Scene, command: Remove) -> None:
    of_side = on_side(scene.state, command.side or "", dead_too=True)
    leaving = dict.fromkeys([*(scene[who].id for who in command.actors), *of_side])
    if not leaving:
        raise Refused(f"Nobody is on the side '{command.side}'.", "`hero status` shows the sides.")
    shelved = [scene[who].name for who in leaving if who in scene.state.bestiary]
    ties.take_off(scene, leaving)
    for name in shelved:
        if copies := [each.name for each in scene.state.characters.values() if each.name.rstrip("0123456789") == name]:
            scene.warn(
                f"That is the bestiary's {name}, and not {names.listing(copies[:3], 'or')}. `undo` takes it back."
            )


@decides(Levels)
def _levels(scene: Scene, command: Levels) -> None:
    for who in command.actors:
        was = scene[who]
        if command.weapon:
            weapon = items.find_weapon(was, command.weapon)
            ocv, dc = gear.ocv_levels(was, weapon), gear.dc_levels(was, weapon)
            scene.set(who, item_ocv=gear.with_count(was.item_ocv, weapon.name, command.ocv))
            scene.set(who, item_dc=gear.with_count(was.item_dc, weapon.name, command.dc))
            detail = f"OCV {ocv:+} -> {command.ocv:+}, DC {dc:+} -> {command.dc:+}, with {weapon.name}"
        else:
            scene.set(who, ocv_levels=command.ocv, dcv_levels=command.dcv)
            detail = f"OCV {was.ocv_levels:+} -> {command.ocv:+}, DCV {was.dcv_levels:+} -> {command.dcv:+}"
        if 0 < (held := traits.levels_held(was)) < command.ocv + command.dcv and not command.weapon:
            scene.warn(f"{was.name} has only {held} levels to place.")
        scene.emit(ev.Updated(who, Update.LEVELS, detail))


@decides(Skill)
def _skill(scene: Scene, command: Skill) -> None:
    for who in command.actors:
        old = next((each for each in scene[who].skills if names.key(each[0]) == names.key(command.skill)), None)
        scene.emit(ev.SkillSet(who, (command.skill, command.roll), old))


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
            scene.emit(
                ev.CharacterAdded(
                    replace(character, fighting=scene.state.fight_open and not model.is_object), side_assumed
                )
            )


def require_room(scene: Scene, more: int, *, shelved: bool) -> None:
    what, held = ("bestiary", scene.state.bestiary) if shelved else ("roster", scene.state.characters)
    limits.within(f"The size of the {what}", min(len(held) + more, limits.ROSTER + 1), 0, limits.ROSTER)
