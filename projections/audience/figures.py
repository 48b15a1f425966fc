"""Whether the figures in an event are those of the sheet that the players hold.

If they are not, a secret entry changed the sheet, and the figures would give the change away.
"""

from ledger.model import events as ev
from ledger.model.state import Character, Terms
from ledger.model.vocabulary import HitStep
from ledger.names import key
from ledger.rules import characters, defence, effects, gear, healing, travel
from ledger.rules.current import current
from projections.audience.knowledge import Knowledge

_PLAIN_STEPS = (HitStep.DOUBLED, HitStep.DEFENCE, HitStep.LOCATION, HitStep.PENETRATING, HitStep.RAISED_TO_BODY)
"""Any other step of a hit comes of something that the players may not know the target has."""


def accounted_for(event: ev.Event, known: Knowledge) -> bool:
    """False too if the sheet is another side's."""
    if isinstance(event, ev.Travelled):
        paces = (_own(known, who) and travel.bomr(current(known.people[who].character)) for who, *_ in event.marchers)
        same_ground = travel.terrains(known.table).get(event.terrain) == event.km_per_mu
        return same_ground and list(paces) == [bomr for _, bomr, *_ in event.marchers]
    character = _own(known, getattr(event, "who", ""))
    if character is None:
        return False
    match event:
        case ev.Attacked():
            return _attack(event, character)
        case ev.Struck():
            return _defences(event, character)
        case ev.Checked():
            return _check(event, character)
        case ev.Recovered():
            return event.rec == current(character).REC
        case ev.PowerUsed():
            return event.power in gear.weapons(character)
        case ev.DeadlyBlowTried():
            return any((blow.form, blow.damage) == (event.form, event.dice) for blow in character.blows)
    return False


def _own(known: Knowledge, who: str) -> Character | None:
    return known.people[who].character if who and known.owns(who) else None


def _agree(terms: Terms, on_the_sheet: dict[str, int]) -> bool:
    """The terms that are not on a sheet, such as range, come from the entry itself."""
    return all(on_the_sheet.get(name, value) == value for name, value in terms)


def _attack(event: ev.Attacked, character: Character) -> bool:
    weapon, sheet = gear.weapons(character).get(event.weapon), current(character)
    if weapon is None:
        return False
    terms = {"OCV": sheet.OCV, "ECV": sheet.ECV, "levels": character.ocv_levels, weapon.name: weapon.ocv}
    hindrances = {name.partition(", ")[2] for name, _ in event.ocv} - {""}  # as in "halved, flash"
    return _agree(event.ocv, terms | {f"levels with {weapon.name}": gear.ocv_levels(character, weapon)}) and all(
        effects.labelled(character, label) for label in hindrances
    )


def _defences(event: ev.Struck, character: Character) -> bool:
    sheet = current(character)
    luck = (defence.LUCK_PER_LEVEL * levels for levels in (sheet.luck, min(sheet.luck, defence.LUCK_LEVELS_ALLOWED)))
    sizes = {
        sheet.PD,
        sheet.ED,
        sheet.MD,
        *luck,
        *(size for piece in character.armour for size in (piece.pd, piece.ed)),
    }
    return all(size in sizes for _, size in event.layers) and all(step.label in _PLAIN_STEPS for step in event.steps)


def _check(event: ev.Checked, character: Character) -> bool:
    rolls = {"paramedics": healing.UNSKILLED_PARAMEDICS}
    rolls |= {key(name): roll for name, roll in characters.rolls(character).items()}
    skill, roll = event.terms[0]
    activations = {("Activation", weapon.activation) for weapon in character.weapons}
    return rolls.get(key(skill)) == roll or (skill, roll) in activations


def knows_skill(character: Character, skill: str) -> bool:
    return skill in (*characters.PRIMARY, "Paramedics") or gear.skill_roll(character, skill) is not None
