"""A character as it is being worked out, with what the GM must be told about it."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterator
from textwrap import wrap
from typing import NamedTuple

import attrs

from cli.importers.hdc.items import Item, Node, tidy
from cli.importers.reading import Reading
from ledger import limits, names
from ledger.commands.recruits import Recruit
from ledger.commands.roster import read_values
from ledger.model.sheet import MODES, Armour, DeadlyBlow, Reserve, Trait, Weapon
from ledger.model.state import Rules, Terms
from ledger.model.vocabulary import TraitKind
from ledger.numbers import half_up
from ledger.rules.damage_classes import FIST, killing_dc, str_dice
from ledger.rules.dice import parse_dice

_ROOM_FOR_A_NUMBER = 8
_MOST_NOTES = limits.TRAITS // 2
_ADDING_UP = (TraitKind.LEVELS, TraitKind.NEGATION)


def usable_name(text: str, otherwise: str) -> str:
    return tidy(text).lstrip("#- ")[: limits.NAME - _ROOM_FOR_A_NUMBER].strip() or otherwise


def _quoted(word: str) -> str:
    """Double quotes where they are safe, because every shell knows them."""
    if re.fullmatch(r"[\w.,:=+/-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'


def _command(*words: str | int) -> str:
    return " ".join(_quoted(str(word)) for word in words)


class BoughtAttack(NamedTuple):
    """A weapon or a power, and the purchase that it came from."""

    weapon: Weapon
    item: Item
    points: int = 0  # its price before modifiers
    occasional: bool = False  # of use only in some situations, so never the default
    magazine: Node | None = None  # the same for all that share their ammunition
    made_with: str = ""  # a manoeuvre's weapon


@attrs.define
class Upkeep:
    """A sustained power, as its parts are gathered. `item` is the first of them."""

    name: str
    item: Item
    changes: Counter[str] = attrs.Factory(Counter)
    points: int = 0
    end: int = 0
    desolid: bool = False
    invisible: bool = False


class SheetDraft:
    """`edition` is the file's, and `rules` are the campaign's. Every distance in `values` is in metres."""

    def __init__(self, name: str, edition: int, rules: Rules, points_per_end: int, items: list[Item]) -> None:
        self.name = name
        self.edition = edition
        self.rules = rules
        self.points_per_end = points_per_end
        self.items = items
        self.values: dict[str, int] = {}
        self.load: str | None = None
        self.skills: dict[str, tuple[str, int]] = {}
        self.attacks: list[BoughtAttack] = []
        self.upkeeps: dict[Item, Upkeep] = {}
        self.blows: list[DeadlyBlow] = []
        self.traits: list[Trait] = []
        self.reserves: list[Reserve] = []
        self.item_ocv: Counter[str] = Counter()
        self.item_dc: Counter[str] = Counter()
        self._armour: list[Armour] = []
        self._unequipped: list[str] = []
        self._names: set[str] = set()
        self._lines: dict[str, list[str]] = {"notes": [], "guessed": [], "left_out": [], "to_finish": []}
        self._for_the_sheet: list[str] = []

    def untaken(self, *kinds: str) -> Iterator[Item]:
        left = (item for item in self.items if not (item.taken_as or item.holds_items))
        return (item for item in left if not kinds or item.kind in kinds)

    def take(self, *kinds: str) -> Iterator[Item]:
        for item in self.untaken(*kinds):
            item.take()
            yield item

    def add_to(self, key: str, amount: int) -> None:
        if amount:
            self.values[key] = self.values.get(key, 0) + amount

    def add_trait(self, trait: Trait) -> None:
        """Levels of one scope add up, and so does Negation of one type."""
        for at, held in enumerate(self.traits):
            if trait.kind in _ADDING_UP and attrs.evolve(held, amount=trait.amount) == trait:
                total = limits.within(f"The total of `{trait.kind}`", int(held.amount) + int(trait.amount))
                self.traits[at] = attrs.evolve(trait, amount=str(total))
                return
        self.traits.append(trait)

    def _typed(self, key: str, amount: int) -> str | int:
        """A way to move has the file's unit. Knockback Resistance can have none, so it is in the campaign's."""
        if key in MODES:
            return f"{amount}m" if self.edition == 6 else f"{amount // 2}in"
        return half_up(amount, 2) if key == "KBR" and not self.rules.metric else amount

    def change(self, key: str, amount: int) -> str:
        """As `power --gives` takes it."""
        return f"{key}{'+' if amount > 0 else '-'}{self._typed(key, limits.within(key, abs(amount)))}"

    def note(self, line: str) -> None:
        self._lines["notes"].append(line)

    def guess(self, line: str) -> None:
        self._lines["guessed"].append(line)

    def remind(self, line: str) -> None:
        """Explain how to play something that was imported. The note is also kept on the sheet."""
        self.note(line)
        self._for_the_sheet.append(line)

    def leave_out(self, line: str) -> None:
        self._lines["left_out"].append(line)
        self._for_the_sheet.append(line)

    def suggest(self, why: str, command: str, *words: str | int) -> None:
        """Offer a command for the GM to paste, whose first word after its own is the character's name."""
        self.suggest_for(why, lambda name: (command, name, *words))

    def suggest_for(self, why: str, words: Callable[[str], tuple[str | int, ...]]) -> None:
        """The copy on the sheet says NAME, so that it survives a rename."""
        self._lines["to_finish"].append(f"{why}: hero {_command(*words(self.name))}")
        self._for_the_sheet.append(f"{why}: `{_command(*words('NAME'))}`.")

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

    def add_attack(self, attack: BoughtAttack, *, on: bool = True) -> None:
        self.attacks.append(attack)
        if not on:
            self._put_away(attack.weapon.name)

    def add_armour(self, piece: Armour, *, on: bool = True, why_off: str = "") -> None:
        self._armour.append(piece)
        if not on:
            self._put_away(piece.name, why_off)

    def _put_away(self, name: str, why: str = "") -> None:
        self._unequipped.append(name)
        self.suggest(f"{name} {why or 'is not carried or is switched off'}; to use it", "equip", name)

    def ranked(self) -> list[BoughtAttack]:
        """The attacks, best default first: everyday ones, then gear before powers, then the hardest hitting."""

        def rank(attack: BoughtAttack) -> tuple[int, ...]:
            weapon, dice, is_gear = attack.weapon, parse_dice(attack.weapon.damage), attack.item.is_gear
            classes = killing_dc(dice) if weapon.killing else dice.whole
            classes += str_dice(weapon.telekinesis).whole
            classes += str_dice(self.values["STR"]).whole if weapon.hand and not is_gear else 0
            seldom = any((weapon.area, weapon.no_defence, weapon.vs, weapon.doses, (weapon.ammo or limits.NUMBER) < 4))
            return weapon.is_power, not self._is_everyday(attack), seldom, not is_gear, -classes

        return sorted(self.attacks, key=rank)

    def _is_everyday(self, attack: BoughtAttack) -> bool:
        weapon = attack.weapon
        hurts = weapon.hand or weapon.telekinesis or weapon.damage != "0"
        return bool(hurts) and not attack.occasional and weapon.name not in self._unequipped

    def finish(self) -> Reading:
        ranked = self.ranked()
        followers = {attack.weapon.then for attack in ranked}  # each must be defined before what it follows
        weapons = list(_sharing_ammunition(sorted(ranked, key=lambda attack: attack.weapon.name not in followers)))
        values = {key: self._typed(key, amount) for key, amount in self.values.items()}
        if ranked and not (ranked[0].weapon.is_power or self._is_everyday(ranked[0])):
            weapons.insert(0, attrs.evolve(FIST, name=self.new_name(FIST.name)))
        recruit = Recruit(
            self.name,
            read_values({**values, **({} if self.load is None else {"load": self.load})}),
            weapons=tuple(weapons),
            armour=tuple(self._armour),
            skills=tuple(self.skills.values()),
            unequipped=tuple(dict.fromkeys(self._unequipped)),
            traits=(*dict.fromkeys(self.traits), *_notes(self._for_the_sheet)),
            reserves=tuple(self.reserves),
            item_ocv=_within_limits(self.item_ocv),
            item_dc=_within_limits(self.item_dc),
            blows=tuple(self.blows),
        )
        limits.within("The number of traits and notes", len(recruit.traits), 0, limits.TRAITS)
        return Reading((recruit,), **{kind: tuple(dict.fromkeys(lines)) for kind, lines in self._lines.items()})


def _within_limits(levels: Counter[str]) -> Terms:
    return tuple((name, limits.within(f"The levels with {name}", count)) for name, count in levels.items() if count)


def _sharing_ammunition(ranked: list[BoughtAttack]) -> Iterator[Weapon]:
    """Give shared ammunition to the first weapon that uses it, since the others must refer back to it."""
    holders: dict[Node, str] = {}
    for attack in ranked:
        weapon = attack.weapon
        holder = holders.setdefault(attack.magazine, weapon.name) if attack.magazine else weapon.name
        if holder != weapon.name:
            weapon = attrs.evolve(weapon, ammo=None, clips=None, daily=False, ammo_from=holder)
        yield weapon


def _notes(lines: list[str]) -> list[Trait]:
    """One note for each line. Lines past the limit are joined, to leave room for the GM's own traits."""
    lines = list(dict.fromkeys(lines))
    texts = (part for line in (*lines[:_MOST_NOTES], " ".join(lines[_MOST_NOTES:])) for part in wrap(line, limits.TEXT))
    return [Trait(TraitKind.NOTE, text=names.clean_text(text)) for text in texts]
