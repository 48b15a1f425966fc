"""The switches that a table may set, and the presets of them."""

from collections.abc import Mapping
from typing import Any

import attrs

from ledger import names
from ledger.errors import Refused
from ledger.model.state import Rules

_ON_OFF = {"on": True, "off": False}


def _choices(*values: int | str) -> dict[str, int | str]:
    return {str(value): value for value in values}


SWITCHES: dict[str, Mapping[str, int | str]] = {
    "turn-order": _choices("die", "chart"),
    "phase-die": _choices(*range(2, 21)),
    "free-recovery": _ON_OFF,
    "attack-roll": _choices("high", "low"),
    "criticals": _ON_OFF,
    "hit-locations": _choices("on", "armour-only", "off"),
    "stunning": _ON_OFF,
    "piercing": _choices("rolled", "half"),
    "killing-stun": _choices("roll", *range(1, 6)),
    "luck-limits": _ON_OFF,
    "healing": _choices("week", "month"),
    "aim-max": _choices(*range(1, 10)),
    "str-end": _choices(5, 10),
    "dcv-display": _choices("plain", "plus-ten"),
    "aim-called": _ON_OFF,
    "knockback": _ON_OFF | {"ground": "ground"},
    "edition": _choices(5, 6),
    "doubling": _ON_OFF,
    "martial-pool": _ON_OFF,
}

_SCIFI = Rules(criticals=False, piercing="half", luck_limits=False, healing="month")
_BOOK = attrs.evolve(_SCIFI, turn_order="chart", attack_roll="low", hit_locations="off", aim_max=1, martial_pool=False)
_CHAMPIONS = attrs.evolve(_BOOK, knockback="ground", str_end=10)
PRESETS = {
    "house": Rules(aim_called=True),
    "fantasy": Rules(turn_order="chart", free_recovery=False, aim_max=1, dcv_display="plus-ten"),
    "scifi": attrs.evolve(_SCIFI, aim_called=True),
    "book": _BOOK,
    "champions": _CHAMPIONS,
    "champions6": attrs.evolve(_CHAMPIONS, edition=6, doubling=False),
    "heroic6": attrs.evolve(_BOOK, edition=6, doubling=False, hit_locations="on"),
}
ABOUT_PRESETS = {
    "house": "the house rules: attacks roll high, with a phase die and criticals",
    "fantasy": "the house rules for fantasy, on the SPD chart",
    "scifi": "the house rules for science fiction, with no criticals",
    "book": "the 5th edition as it is written, where attacks roll low",
    "champions": "5th edition superheroes, with knockback",
    "champions6": "6th edition superheroes, with knockback",
    "heroic6": "6th edition heroes, with hit locations",
}


def read_switch(switch: str, value: str) -> tuple[str, str]:
    """A switch and its value, each as it is spelled in `SWITCHES`."""
    switch = names.match(switch.replace("_", "-"), SWITCHES, "switch")
    value = value.strip().lower().replace("armor", "armour")
    if value not in SWITCHES[switch]:
        raise Refused(f"{switch} cannot be '{value}'.", f"It may be {names.listing(SWITCHES[switch], 'or')}.")
    return switch, value


def switched(rules: Rules, switches: Mapping[str, str]) -> Rules:
    values: dict[str, Any] = {name.replace("-", "_"): SWITCHES[name][value] for name, value in switches.items()}
    return attrs.evolve(rules, **values)


def settings(rules: Rules) -> dict[str, str]:
    """Every switch and its value, as the GM would type them."""
    values = {switch: getattr(rules, switch.replace("-", "_")) for switch in SWITCHES}
    return {name: ("off", "on")[value] if isinstance(value, bool) else str(value) for name, value in values.items()}


def preset_of(rules: Rules) -> str | None:
    """An older campaign may have aim-called off or martial-pool on, and still goes by the name of its preset."""
    for name, preset in PRESETS.items():
        older = attrs.evolve(preset, martial_pool=True) if name == "book" else attrs.evolve(preset, aim_called=False)
        if rules in (preset, older):
            return name
    return None
