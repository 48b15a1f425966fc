"""One character's sheet, the bestiary, and everyone's healing."""

from collections.abc import Sequence

from cli.render import board
from ledger.model.sheet import Weapon
from ledger.model.state import Character, State
from ledger.model.vocabulary import TraitKind
from ledger.names import in_order_of_name
from ledger.rules import characters, damage_classes, deadly_blow, gear, travel
from ledger.rules.current import current
from projections import board as figures
from projections.narration import layout, magic, phrases
from projections.narration.healing import prognosis


def sheet(character: Character, state: State) -> list[str]:
    values = character.sheet
    lines = [f"{values.name} ({values.side}, {values.species})"]
    for keys in (characters.PRIMARY, ("PD", "ED", "SPD", "REC", "END", "STUN"), ("OCV", "DCV", "ECV", "MD")):
        lines.append("  " + "  ".join(f"{key} {getattr(values, key)}" for key in keys))
    burden = travel.encumbrance(values)
    pace = f'Running {values.running}", load {values.load} kg: move {travel.move(values)}", BOMR {travel.bomr(values)}'
    costs = phrases.those((burden.dcv, f"{burden.dcv} DCV"), (burden.end, f"{burden.end} END a Turn"))
    lines.append("  " + ", ".join([pace, *costs]))
    extras = (
        (values.initiative, f"Initiative {values.initiative:+}"),
        (values.luck, f"Combat Luck {values.luck}"),
        (values.martial, f"Martial Arts {values.martial} Active Points"),
        (values.PowD, f"Power Defence {values.PowD}"),
        (values.FlashD, f"Flash Defence {values.FlashD}"),
        (values.KBR, f"Knockback Resistance {values.KBR}"),
        (values.xp, f"Experience {values.xp}"),
        (
            character.ocv_levels or character.dcv_levels,
            f"Levels {character.ocv_levels:+} OCV, {character.dcv_levels:+} DCV",
        ),
    )
    lines += [f"  {text}" for present, text in extras if present]
    reserves = dict(gear.reserves_left(character))
    for title, items in (
        ("Attacks", _attacks(character)),
        ("Powers", [_weapon(character, each) for each in character.weapons if each.is_power]),
        (
            "Reserves",
            [f"{each.name}: {magic.reserve(each)}; {reserves[each.name]} left" for each in character.reserves],
        ),
        ("Armour", _armour(character)),
        ("Traits", [magic.trait(each) for each in character.traits if each.kind != TraitKind.NOTE]),
        ("Notes", [each.text for each in character.traits if each.kind == TraitKind.NOTE]),
    ):
        if items:
            lines += [title, *(f"  {item}" for item in items)]
    if character.skills:
        lines += ["Skills", "  " + ", ".join(f"{skill} {roll}-" for skill, roll in character.skills)]
    if character.id in state.bestiary:
        return [*lines, f"In the bestiary: `spawn {character.name}` brings one on."]
    return [*lines, *board.table(state, [character])]


def bestiary(shelved: Sequence[Character]) -> list[str]:
    if not shelved:
        return ["The bestiary is empty: `hero add NAME ... --shelve` puts someone in it."]
    keys = ("STUN", "BODY", "OCV", "DCV", "SPD")
    rows = [
        (each.name, each.sheet.side, *(getattr(each.sheet, key) for key in keys), ", ".join(gear.items(each)))
        for each in sorted(shelved, key=lambda each: in_order_of_name(each.name))
    ]
    return layout.columns([("Name", "Side", *keys, "Gear"), *rows], right=range(2, 2 + len(keys)))


def _put_away(character: Character, item: str) -> str:
    return " (not equipped)" if item in character.unequipped else ""


def _weapon(character: Character, weapon: Weapon) -> str:
    ocv, dc, is_fist = (
        gear.ocv_levels(character, weapon),
        gear.dc_levels(character, weapon),
        weapon is damage_classes.FIST,
    )
    dice, reloads = (
        str(damage_classes.attack_dice(weapon, current(character).STR, levels=dc)[0]),
        gear.reloads_left(character, weapon),
    )
    parts = phrases.those(
        (True, f"{dice} normal" if is_fist else phrases.weapon(weapon, gear.reloads_left(character, weapon))),
        (ocv or dc, f"levels {ocv:+} OCV, {dc:+} DC"),
        (dice != weapon.damage and not is_fist, f"{dice} at this STR"),
        (reloads is not None, f"{phrases.count(reloads or 0, 'reload')} left"),
    )
    default = " (default)" if len(character.weapons) > 1 and weapon is gear.default_weapon(character) else ""
    return f"{weapon.name}{default}{_put_away(character, weapon.name)}: {'; '.join(parts)}"


def _attacks(character: Character) -> list[str]:
    lines = [_weapon(character, weapon) for weapon in gear.weapons(character).values() if not weapon.is_power]
    for blow in character.blows:
        left = deadly_blow.uses_left(character, blow)
        lines.append(f"Deadly Blow: {phrases.deadly_blow(blow)}{'' if left is None else f'; {left} left'}")
    return lines


def _armour(character: Character) -> list[str]:
    return [f"{piece.name}{_put_away(character, piece.name)}: {phrases.armour(piece)}" for piece in character.armour]


def healing(state: State) -> list[str]:
    patients = [each for each in state.characters.values() if figures.is_mending(each)]
    lines = [f"It is {phrases.clock(state.hours)}. Natural healing is REC BODY a {state.rules.healing}."]
    if not patients:
        return [*lines, "Nobody is wounded or short of Long Term END."]
    return lines + layout.columns(
        ("" if nth else each.name, text)
        for each in patients
        for nth, text in enumerate(prognosis(each, state, lambda percent: board.bar(percent, 100) + " "))
    )
