"""Finding the characters and belongings that typed words mean: names, lists with commas, ranges and sides."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ledger import names
from ledger.errors import Refused
from ledger.model.state import Character, Id, State
from ledger.rules import gear


class Finder:
    """With `shelved`, the full name of someone in the bestiary will do too. With `dead_too`, a side has its dead."""

    def __init__(self, state: State, *, shelved: bool = False, dead_too: bool = False) -> None:
        self._state, self._shelved, self._dead_too = state, shelved, dead_too

    @cached_property
    def _board(self) -> dict[str, Id]:
        return {character.sheet.name: who for who, character in self._state.characters.items()}

    @cached_property
    def _bestiary(self) -> dict[str, Id]:
        return {names.key(character.name): who for who, character in self._state.bestiary.items()}

    @cached_property
    def _exact(self) -> dict[str, Id]:
        return {names.key(name): who for name, who in self._board.items()} | (self._bestiary if self._shelved else {})

    @cached_property
    def _sides(self) -> set[str]:
        return {character.sheet.side for character in self._state.people}

    def one(self, typed: str) -> Id:
        found = self.several((typed,))
        if len(found) != 1:
            raise Refused(f"'{typed}' must be one character here.", "Give a single name.")
        return found[0]

    def several(self, typed: Iterable[str]) -> tuple[Id, ...]:
        return tuple(dict.fromkeys(self.each(typed)))

    def each(self, typed: Iterable[str]) -> list[Id]:
        """Someone who is named twice is here twice."""
        found: list[Id] = []
        for text in typed:
            is_id = text in self._state.characters or (self._shelved and text in self._state.bestiary)
            if who := text if is_id else self._board.get(text):
                found.append(who)
            else:
                found += (who for word in self._split(text) for who in self._meant(word))
        return found

    def sides_and_others(self, typed: Iterable[str]) -> tuple[tuple[str, ...], tuple[Id, ...]]:
        """The sides among some words, and, if there are any, those whom the other words name."""
        words = [word for text in typed for word in ([text] if text in self._board else self._split(text))]
        sides = {word: names.key(word) for word in words if self.is_side(word)}
        others = self.several(word for word in words if word not in sides) if sides else ()
        return tuple(dict.fromkeys(sides.values())), others

    def is_side(self, word: str) -> bool:
        """Whether a word stands for a side, as it does unless it fits just one character."""
        if word in self._board:
            return False
        key = names.key(word)
        return key not in self._exact and key in self._sides and len(self._fits(word)) != 1

    def _fits(self, word: str) -> list[str]:
        return names.candidates(word, self._board)

    def _meant(self, word: str) -> list[Id]:
        if word in self._state.characters:
            return [word]
        if who := self._exact.get(names.key(word)):
            return [who]
        if self.is_side(word):
            return self._members(names.key(word))
        if (who := self._bestiary.get(names.key(word))) and len(self._fits(word)) != 1:
            name, copies = self._state.bestiary[who].name, names.listing(self._fits(word)[:12], "or")
            hint = f"Name one on the board: {copies}. " if copies else ""
            raise Refused(f"{name} is in the bestiary, and not in play.", f"{hint}`spawn {name}` brings one on.")
        return [self._board[names.match(word, self._board, "character", self._if_unknown(word))]]

    def _members(self, side: str) -> list[Id]:
        members = on_side(self._state, side, dead_too=self._dead_too)
        if not members:
            raise Refused(f"Nobody on the side '{side}' is alive.", f"Name them, or give `remove {side}`.")
        return members

    def _if_unknown(self, typed: str) -> str:
        """What else may have been meant by a word that is nobody's name."""
        if names.candidates(typed, self._bestiary):
            return "Someone in the bestiary goes by their full name, and `spawn` brings them into play."
        if not self._board:
            return "Nobody is on the roster yet: `hero add NAME` adds someone."
        if typed.isdigit():
            return f"A roll goes after its option, as in `--roll {typed}`."
        return ""

    def _split(self, text: str) -> Iterator[str]:
        """Commas and ranges make several names, unless they are part of somebody's."""
        parts = names.clean_text(text).split(",")
        longest = 1 + max((name.count(",") for name in self._exact), default=0) if len(parts) > 1 else 1
        while parts:
            lengths = range(min(longest, len(parts)), 0, -1)
            taken = next((n for n in lengths if names.key(",".join(parts[:n])) in self._exact), 0)
            if taken:
                yield ",".join(parts[:taken])
            elif parts[0].strip():
                yield from names.expand_range(parts[0].strip())
            del parts[: taken or 1]


def on_side(state: State, side: str, *, dead_too: bool = False) -> list[Id]:
    return [each.id for each in state.people if each.sheet.side == side and (dead_too or each.alive)]


def match_side(state: State, typed: str) -> str:
    return names.match(typed, dict.fromkeys(each.sheet.side for each in state.people), "side")


def one_character(state: State, typed: str) -> Character:
    """Someone on the board, or in the bestiary by their full name."""
    return state.anyone(Finder(state, shelved=True).one(typed))


def several_people(state: State, typed: Iterable[str]) -> tuple[Id, ...]:
    return Finder(state).several(typed)


def match_weapon(character: Character, typed: str | None) -> str | None:
    if typed is None:
        return None
    return names.match(typed, gear.weapons(character), f"weapon of {character.name}'s")


def match_item(character: Character, typed: str) -> str:
    return names.match(typed, gear.items(character), f"item of {character.name}'s", "`weapon` or `armour` defines one.")


def match_sustained(character: Character, typed: str) -> str:
    """A power that they sustain, or else the word itself, for the rules to refuse."""
    found = names.candidates(typed, dict(character.sustained))
    return found[0] if len(found) == 1 else names.clean_name(typed, "A power")
