"""A character as it is being worked out, with what the GM must be told about it."""

import re
import shlex
from collections.abc import Collection, Iterator
from typing import NamedTuple

import attrs

from cli.importers.hdc.items import Entry, Item, tidy
from cli.importers.reading import Reading
from ledger import limits, names
from ledger.commands.enlist import Recruit
from ledger.commands.roster import read_values
from ledger.model.sheet import Armour, Weapon
from ledger.rules.damage_classes import FIST, killing_dc, str_dice
from ledger.rules.dice import parse_dice

_ROOM_FOR_A_NUMBER = 8
_NO_MATTER = {
    *("FOCUS", "REALWEAPON", "REALARMOR", "MASS", "REQUIREDHANDS", "GESTURES", "INCANTATIONS", "RESTRAINABLE"),
    *("BEAM", "VISIBLE", "INVISIBLE", "PERSISTENT", "INHERENT", "ALWAYSON", "INDEPENDENT", "OIHID", "NOKB"),
}
"""Modifiers that change nothing that the ledger counts."""


def usable_name(text: str, otherwise: str) -> str:
    return tidy(text).lstrip("#- ")[: limits.NAME - _ROOM_FOR_A_NUMBER].strip() or otherwise


def describe(modifier: Entry) -> str:
    detail = modifier.text("COMMENTS") or modifier.text("OPTION_ALIAS")
    return f"{modifier.alias} ({detail[:60].strip('() ')})" if detail else modifier.alias


def _quoted(word: str) -> str:
    """Double quotes where they are safe, because every shell knows them."""
    if re.fullmatch(r"[\w.,:=+/-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'


class Attack(NamedTuple):
    weapon: Weapon
    is_gear: bool = False
    occasional: bool = False  # of use only in some situations, so never the default


class Draft:
    def __init__(self, name: str, edition: int, points_per_end: int, items: list[Item]) -> None:
        self.name = name
        self.edition = edition
        self.points_per_end = points_per_end
        self.items = items
        self.values: dict[str, int] = {}
        self.load: str | None = None
        self.skills: dict[str, tuple[str, int]] = {}
        self._attacks: list[Attack] = []
        self._armour: list[Armour] = []
        self._unequipped: list[str] = []
        self._names: set[str] = set()
        self._lines: dict[str, list[str]] = {"notes": [], "guessed": [], "left_out": [], "to_finish": []}

    def untaken(self, *kinds: str) -> Iterator[Item]:
        return (item for item in self.items if not item.taken and (not kinds or item.kind in kinds))

    def take(self, *kinds: str) -> Iterator[Item]:
        for item in self.untaken(*kinds):
            item.taken = True
            yield item

    def note(self, line: str) -> None:
        self._lines["notes"].append(line)

    def guess(self, line: str) -> None:
        self._lines["guessed"].append(line)

    def leave_out(self, line: str) -> None:
        self._lines["left_out"].append(line)

    def suggest(self, why: str, command: str, *words: str | int) -> None:
        """A command about this character, for the GM to paste."""
        typed = " ".join(_quoted(str(word)) for word in (command, self.name, *words))
        self._lines["to_finish"].append(f"{why}: hero {typed}")

    def report_modifiers(self, item: Item, name: str, applied: Collection[str | Entry]) -> None:
        """Tell of each modifier that matters and is not among those applied, which are given singly or by kind."""
        rest = [
            describe(each)
            for each in item.modifiers
            if each.kind not in _NO_MATTER and each.kind not in applied and each not in applied
        ]
        if rest:
            self.leave_out(f"{name}: {', '.join(dict.fromkeys(rest))}.")

    def new_name(self, label: str, role: str = "") -> str:
        """A name that no other weapon or armour of this character has. A role tells two parts of one thing apart."""
        stem = usable_name(label, "item")
        name = f"{stem} {role}" if role and names.key(stem) in self._names else stem
        number = 1
        while names.key(name) in self._names:
            number += 1
            name = f"{stem} {number}"
        self._names.add(names.key(name))
        return name

    def add_attack(self, attack: Attack, *, on: bool = True) -> None:
        self._attacks.append(attack)
        if not on:
            self._put_away(attack.weapon.name)

    def add_armour(self, piece: Armour, *, on: bool = True, why_off: str = "") -> None:
        self._armour.append(piece)
        if not on:
            self._put_away(piece.name, why_off)

    def _put_away(self, name: str, why: str = "") -> None:
        self._unequipped.append(name)
        self.suggest(f"{name} {why or 'is not carried or is switched off'}; to use it", "equip", name)

    def attacks(self) -> list[Attack]:
        """The likeliest first: an everyday attack, gear before powers, and then the hardest hitting."""

        def rank(attack: Attack) -> tuple[int, ...]:
            weapon, dice = attack.weapon, parse_dice(attack.weapon.damage)
            classes = killing_dc(dice) if weapon.killing else dice.whole
            classes += str_dice(self.values["STR"]).whole if weapon.hand and not attack.is_gear else 0
            seldom = weapon.area or weapon.no_defence or (weapon.ammo or limits.NUMBER) < 4
            return not self.is_everyday(attack), seldom, not attack.is_gear, -classes

        return sorted(self._attacks, key=rank)

    def is_everyday(self, attack: Attack) -> bool:
        weapon = attack.weapon
        return (weapon.hand or weapon.damage != "0") and not attack.occasional and weapon.name not in self._unequipped

    def finish(self) -> Reading:
        ranked = self.attacks()
        weapons = [attack.weapon for attack in ranked]
        if ranked and not self.is_everyday(ranked[0]):
            weapons.insert(0, attrs.evolve(FIST, name=self.new_name(FIST.name)))
        recruit = Recruit(
            self.name,
            read_values({**self.values, **({} if self.load is None else {"load": self.load})}),
            weapons=tuple(weapons),
            armour=tuple(self._armour),
            skills=tuple(self.skills.values()),
            unequipped=tuple(self._unequipped),
        )
        return Reading((recruit,), **{kind: tuple(dict.fromkeys(lines)) for kind, lines in self._lines.items()})
