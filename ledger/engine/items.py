"""Finding a character's weapons and armour, and meeting the limits on their use."""

from collections.abc import Sequence

from ledger import names
from ledger.engine import skills
from ledger.engine.scene import Scene
from ledger.errors import Missing, Refused
from ledger.model import events as ev
from ledger.model.sheet import Delivery, Limits, Weapon
from ledger.model.state import Character, Id
from ledger.model.vocabulary import SHEET, Purpose, Update, Verdict
from ledger.rules import gear, hitting
from ledger.rules.dice import THREE_DICE


def find_item(character: Character, name: str, among: list[str] | None = None) -> str:
    """An item that a stored command names, as it is spelled now."""
    known = gear.items(character) if among is None else among
    for item in known:
        if names.key(item) == names.key(name):
            return item
    raise Missing(f"{character.name} has no {name}.", names.suggest(name, known), character.id)


def find_weapon(character: Character, name: str) -> Weapon:
    weapons = gear.weapons(character)
    return weapons[find_item(character, name, list(weapons))]


def require_equipped(scene: Scene, who: Id, item: str) -> None:
    if item in scene[who].unequipped:
        name = scene[who].name
        scene.waivable(f"{name}'s {item} is not equipped.", f"`equip {name} {item}` readies it")


def check_burst(weapon: Delivery, shots: int) -> None:
    if shots > max(1, weapon.autofire):
        most = f"at most {weapon.autofire} shots" if weapon.autofire > 1 else "one shot"
        raise Refused(f"The {weapon.name} fires {most} at a time, not {shots}.", "`weapon --autofire N` sets that.")


def require_supplies(scene: Scene, who: Id, weapon: Limits, shots: int) -> None:
    """The ammunition and the reserve for so many shots."""
    character = scene[who]
    name, left = character.name, gear.shots_left(character, weapon)
    if left is not None and shots > left:
        held = f"has only {left} of the {shots} shots needed" if left else "is empty"
        scene.waivable(f"{name}'s {weapon.name} {held}.", f"`reload {name} {weapon.name}` fills it")
    if weapon.reserve and (stored := reserve_left(character, weapon)) < weapon.end * shots:
        message = f"{name}'s {weapon.reserve} has {stored} END, and the {weapon.name} needs {weapon.end * shots}."
        scene.waivable(message, "It regains its REC at each Turn's end")


def require_supplies_for_all(scene: Scene, who: Id, weapons: Sequence[Limits]) -> None:
    """For a shot of each. Two weapons may draw on the same ammunition or reserve."""
    for weapon in dict.fromkeys(weapons):
        require_supplies(scene, who, weapon, weapons.count(weapon))
    if len(set(weapons)) > 1:
        trial = scene.scratch()
        for weapon in weapons:
            fire(trial, who, weapon, 1)
        if short := next((event for event in trial.events if isinstance(event, ev.Forced)), None):
            scene.waivable(f"There is not enough for every blow: by the last, {short.text}")


def reserve_left(character: Character, weapon: Limits) -> int:
    return gear.lookup(gear.reserves_left(character), weapon.reserve or "") or 0


def use_up(scene: Scene, who: Id, weapon: Limits, shots: int) -> None:
    """Spend ammunition and a reserve's END, as far as they go."""
    character = scene[who]
    source, left = gear.magazine(character, weapon), gear.shots_left(character, weapon)
    if source and left is not None:
        fired = dict(character.fired)
        scene.set(who, fired=tuple((fired | {source.name: fired.get(source.name, 0) + min(shots, left)}).items()))
    if weapon.reserve and (cost := min(stored := reserve_left(character, weapon), weapon.end * shots)):
        drawn = (gear.lookup(character.drawn, weapon.reserve) or 0) + cost
        scene.set(who, drawn=gear.with_count(character.drawn, weapon.reserve, drawn))
        scene.emit(ev.Updated(who, Update.DRAW, f"{weapon.reserve} {stored} -> {stored - cost} END"))


def fire(scene: Scene, who: Id, weapon: Limits, shots: int) -> None:
    if weapon.ammo is not None or weapon.ammo_from or weapon.reserve:
        require_supplies(scene, who, weapon, shots)
        use_up(scene, who, weapon, shots)


def works(scene: Scene, who: Id, weapon: Limits, targets: tuple[Id, ...] = (), among: Sequence[Limits] = ()) -> bool:
    """Make its activation roll and then its skill roll, if it has them. If either fails it fizzles.

    `among` are all the weapons of the line, if it has several. Their dice are given in that order.
    """
    if not (weapon.activation is not None or weapon.requires or weapon.reminder or scene.cup.given()):
        return True
    skill = gear.required_check(scene[who], weapon)
    earlier = among[: among.index(weapon)] if among else ()
    scene.cup.vet(Purpose.ACTIVATION, THREE_DICE, len(among) or 1)
    scene.cup.vet(Purpose.SKILL, THREE_DICE, len(among) or 1)
    if weapon.reminder:
        scene.emit(ev.Updated(who, Update.REMINDER, f"{weapon.name}: {weapon.reminder.removesuffix('.')}"))
    passed = True
    if weapon.activation is not None:
        roll = scene.roll(Purpose.ACTIVATION, THREE_DICE, who, sum(bool(each.activation) for each in earlier)).total
        passed, terms = hitting.activates(roll, weapon.activation), (("Activation", weapon.activation, SHEET),)
        verdict = Verdict.SUCCESS if passed else Verdict.FAILURE
        scene.emit(ev.Checked(who, "Activation", terms, roll, weapon.activation - roll, verdict))
    if passed and skill:
        index = sum(bool(each.requires) for each in earlier)
        passed = skills.check(scene, who, skill, Purpose.SKILL, index).verdict in hitting.SUCCEEDS
    if not passed:
        scene.emit(ev.Fizzled(who, weapon.name, targets))
    return passed


def drop(scene: Scene, who: Id, item: str) -> None:
    scene.set(who, unequipped=tuple(sorted({*scene[who].unequipped, item})))
