"""Aiming an action: what a tap on each character means, their chance to be hit, and the line that results."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from cli.context import as_hero_errors
from cli.grammar import verb_for, words
from cli.shorthand import naming
from cli.web.console import offers
from cli.web.console.fields import as_words
from cli.web.console.selection import Selection
from ledger.commands.attack.options import Attack
from ledger.commands.choices import plain_actions
from ledger.commands.powers import Use
from ledger.engine import is_legal
from ledger.engine.command import Command
from ledger.errors import HeroError
from ledger.model.frozen import replace
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Id
from ledger.rules import gear, mind
from ledger.rules.manoeuvres import MANOEUVRES
from projections.board_view import Board, mook_name
from projections.narration import phrases
from projections.odds import Odds, odds_of_a_hit


class Tap(NamedTuple):
    query: str
    is_target: bool = False
    chosen: bool = False
    chance: str = ""


class Targeting:
    def __init__(self, board: Board, selection: Selection) -> None:
        self._state = state = board.state
        named = [state.characters[who] for who in selection.who if who in state.characters]
        self.actors = named or board.waiting[:1]
        self.is_up = bool(self.actors) and self.actors[0].id in board.to_act[:1]
        self.together = naming.together(board.waiting) if self.is_up else []
        self._sides = {each.sheet.side for each in state.people}
        at = tuple(each for each in selection.at if each in state.characters or each in self._sides)
        self.selection = selection._replace(who=tuple(each.id for each in self.actors), at=at)

    @cached_property
    def offers(self) -> offers.Offers:
        is_able = self.actors and not self.actors[0].is_object
        return offers.for_actors(self._state, self.actors) if is_able else offers.Offers([], [], [])

    @cached_property
    def group(self) -> list[Character]:
        """Whoever is up, and the identical mooks after them, split by whether they can attack: the stunned cannot."""
        are_able = [not offers.why_no_attack(self._state, each) for each in self.together]
        return [each for each, is_able in zip(self.together, are_able, strict=True) if is_able == are_able[0]]

    @cached_property
    def purpose(self) -> tuple[str, str]:
        """Unless the selection says otherwise, it is the first attack on offer, which is the usual weapon's."""
        if self.selection.do:
            return self.selection.do, self.selection.item
        return "attack", next((each.selection.item for each in self.offers.items if each.selection.do == "attack"), "")

    @property
    def weapon(self) -> Weapon | None:
        return gear.weapons(self.actors[0]).get(self.purpose[1]) if self.actors else None

    @property
    def targets(self) -> list[Character]:
        return [self._state.characters[who] for who in self.selection.at if who in self._state.characters]

    @property
    def title(self) -> str:
        """Who acts."""
        word = naming.as_one_word(self.actors)
        return f"{mook_name(self.actors[0].name)} x{len(self.actors)}" if self.actors[1:] and "," in word else word

    @property
    def target_names(self) -> list[str]:
        return [each.name for each in self.targets] or list(self.selection.at)

    @cached_property
    def _commands(self) -> dict[Id, Command]:
        """The plain form of the action, for each character that the engine would let it be aimed at."""
        if not self.actors or self.selection.pane not in ("", "options"):
            return {}
        plain = (each for each in plain_actions(self._state, self.actors[0].id) if offers.purpose(each) == self.purpose)
        legal = filter(None, (offers.allowed(self._state, each) for each in plain))
        return {target: each for each in legal if (target := offers.aimed_at(each))}

    @cached_property
    def _options(self) -> list[str]:
        is_usual = not self.weapon or self.weapon.name == gear.default_weapon(self.actors[0]).name
        return [*([] if is_usual else ["--with", self.purpose[1]]), *as_words(self.selection.options)]

    @cached_property
    def _attack(self) -> Attack | None:
        """With its options, and aimed at the attacker for now. It is None if they are wrong, which the pane says."""
        if self.purpose[0] != "attack":
            return None
        who, verb = self.actors[0].id, verb_for("attack")
        with suppress(HeroError), as_hero_errors():
            fields = verb.fields(verb.parse([who, who, *self._options])) if self._options else {}
            return replace(Attack(who, (who,)), **fields).bind(self._state)
        return None

    @property
    def takes_several(self) -> bool:
        manoeuvre = MANOEUVRES.get(self.selection.option("--as"))
        is_across = (
            (manoeuvre and manoeuvre.sweeps) or self.selection.option("--spread") or self.selection.option("--shots")
        )
        return bool(self.actors[1:] or (self.weapon and self.weapon.area) or is_across)

    def tap(self, character: Character) -> Tap:
        """Until an action is chosen, only a foe is a target, and anyone else is chosen to act."""
        who, selection = character.id, self.selection
        if who not in self._commands or not (selection.do or self._is_a_foe(character)):
            return Tap(Selection(who=(who,)).query(), chosen=who in selection.at)
        chosen = who in selection.at or character.sheet.side in selection.at
        others = tuple(each.id for each in self.targets if each.id != who) if self.takes_several else ()
        at = others if who in selection.at and self.takes_several else (*others, who)
        return Tap(selection.query(at=at), True, chosen, self._chance((who, *others)))

    def _is_a_foe(self, character: Character) -> bool:
        """Anyone may be, to someone under a mental power."""
        return character.sheet.side != self.actors[0].sheet.side or bool(mind.holds_on(self.actors[0]))

    def tap_on_side(self, side: str) -> str:
        """The query that aims at all of a side, if the action can be."""
        is_open = self.takes_several and any(self._state.characters[who].sheet.side == side for who in self._commands)
        is_own = bool(self.actors) and side == self.actors[0].sheet.side
        return self.selection.query(at=(side,)) if is_open and side in self._sides and not is_own else ""

    @property
    def prospect(self) -> str:
        """The chance to hit, and the roll that does."""
        found = self._odds(tuple(each.id for each in self.targets))
        if not (found and found.hits_on) or found.plan.free:
            return ""
        rolls = found.hits_on
        needs = f"{rolls[-1]} or less" if self._state.rules.attack_roll == "low" else f"{rolls[0]} or more"
        return f"{phrases.percent(float(found.hit))}: {needs}"

    def _chance(self, targets: tuple[Id, ...]) -> str:
        found = self._odds(targets)
        return phrases.percent(float(found.hit)) if found else ""

    def _odds(self, targets: tuple[Id, ...]) -> Odds | None:
        if self._attack and targets:
            with suppress(HeroError):
                aimed = replace(self._attack, targets=targets[:1] if self.actors[1:] else targets)
                return odds_of_a_hit(self._state, aimed)
        return None

    @property
    def manoeuvres(self) -> list[str]:
        """Those that the engine would allow with this weapon, given a velocity or a second blow."""
        if not (self._attack and self.targets):
            return list(MANOEUVRES)
        plain = Attack(self._attack.actor, (self.targets[0].id,), self._attack.weapon)
        tried = {
            name: replace(plain, manoeuvre=name, velocity="1" if each.dc_per else None, blows=2 * each.sweeps or None)
            for name, each in MANOEUVRES.items()
        }
        return [name for name, attack in tried.items() if is_legal(self._state, attack)]

    @property
    def line(self) -> str:
        """It is empty until there is a target."""
        if not (self.actors and self.selection.at):
            return ""
        if self.purpose[0] == "attack":
            people = [naming.as_one_word(self.actors), *self.target_names]
            return words.join(["attack", *words.in_order(people, self._options)])
        command = next((self._commands[each.id] for each in self.targets if each.id in self._commands), None)
        if isinstance(command, Use):
            command = replace(command, targets=tuple(each.id for each in self.targets))
        return offers.line_of(command, self._state) if command else ""
