"""Commands that make, change and remove characters."""

from ledger import names
from ledger.commands.people import on_side
from ledger.commands.roster import Add, Copy, Levels, Remove, Set, Skill, Values, numbered
from ledger.engine import cautions, enrolling, items, vitals
from ledger.engine.deciders import decides
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.sheet import PARTY, Sheet
from ledger.model.state import Character
from ledger.model.vocabulary import KO, Measure, Update
from ledger.rules import characters, gear
from ledger.rules.current import combat_value

_IN_THE_PARTY = ("side", PARTY, PARTY)
"""It changes nothing, but is recorded: it is how the GM says that the players may see a sheet."""


def _warn_of(scene: Scene, character: Character, given: Values, *, new: bool = False) -> None:
    sheet = character.sheet
    figured = combat_value(sheet.DEX)
    if "DCV" in given and figured + characters.SUSPICIOUS_DCV <= sheet.DCV:
        scene.warn(f"DCV {sheet.DCV} is far above the {figured} of DEX {sheet.DEX}. Type it plain, without the +10.")
    if new or "luck" in given:
        cautions.warn_of_luck(scene, character)
    if new or "SPD" in given:
        cautions.warn_of_speed(scene, character)


def _warn_of_figured(scene: Scene, sheet: Sheet, given: Values) -> None:
    if stale := characters.refigured(sheet, given):
        scene.warn(f"`set` figures nothing again, so {names.listing(stale)} did not change. --refigure moves them too.")


@decides(Add)
def _add(scene: Scene, command: Add) -> None:
    sheet = characters.figure(command.name, command.values | ({"side": command.side} if command.side else {}))
    model = Character("", sheet, 0, 0, 0)
    assumed = scene.state.has_begun and not (command.names_a_side or command.shelve)
    enrolling.enrol(scene, model, numbered(command.name, command.count), shelve=command.shelve, side_assumed=assumed)
    _warn_of(scene, model, command.values, new=True)


@decides(Copy)
def _copy(scene: Scene, command: Copy) -> None:
    enrolling.enrol(scene, scene[command.actor], numbered(command.name, command.count), shelve=command.shelve)
    _warn_of(scene, scene[command.actor], {}, new=True)


@decides(Set)
def _set(scene: Scene, command: Set) -> None:
    for who in command.actors:
        was = scene[who]
        given = characters.changed(was.sheet, command.values)
        if command.refigure:
            given |= characters.refigured(was.sheet, given)
        if "name" in given:
            enrolling.require_free(scene, [str(given["name"])], but=who)
        largest = max((weapon.martial for weapon in was.weapons), default=0)
        if int(given.get("martial", largest)) < largest:
            scene.warn(f"{was.name} has a martial slot of {largest} Active Points, more than the Multipower.")
        values = ((key, getattr(was.sheet, key), new) for key, new in given.items())
        scene.emit(
            ev.SheetChanged(who, tuple(value for value in values if value[1] != value[2] or value == _IN_THE_PARTY))
        )
        if command.refigure and was.alive:
            _rise_with_the_maxima(scene, was)
        vitals.follow_the_sheet(scene, who)
        _warn_of(scene, scene[who], given)
    _warn_of_figured(scene, was.sheet, given)
    for key, typed in command.values.items():
        if isinstance(given.get(key), int) and isinstance(typed, str):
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
    enrolling.take_off(scene, leaving)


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
        scene.emit(ev.Updated(who, Update.LEVELS, detail))


@decides(Skill)
def _skill(scene: Scene, command: Skill) -> None:
    for who in command.actors:
        old = next((each for each in scene[who].skills if names.key(each[0]) == names.key(command.skill)), None)
        scene.emit(ev.SkillSet(who, (command.skill, command.roll), old))
