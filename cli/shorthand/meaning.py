"""What a GM in a hurry plainly means, where that takes more than a short form. A face shows what it understood."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile

from cli import catalogue
from cli.context import as_hero_errors
from cli.grammar import verb_for, words
from cli.grammar.words import scan
from cli.shorthand import naming, short
from ledger import names
from ledger.commands import SUBJECT_OF
from ledger.commands.attack.opening import friendly_fire
from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import Plan, plan
from ledger.engine import groups
from ledger.engine.command import ONE_PERSON, SEVERAL_PEOPLE
from ledger.engine.typed_dice import NOT_GIVEN
from ledger.errors import HeroError, Malformed
from ledger.model.state import Character, State
from ledger.model.vocabulary import TieKind
from ledger.rules import mind, ties
from ledger.rules.manoeuvres import HAYMAKER, MANOEUVRES
from projections.board_view import mook_name

_PLURALS = (("s", ""), ("es", ""), ("ves", "f"), ("ies", "y"), ("men", "man"))
_CAN: dict[str, list[Callable[[Character], object]]] = {
    "breakout": [mind.breakouts_due, mind.holds_on],
    "let-go": [ties.victims],
}


def as_a_command(typed: Sequence[str], state: State, up: Sequence[Character]) -> list[str]:
    """`kick troll 12`, `grab troll` and `fireball goblins`, as a short form or a command."""
    verb, parts = catalogue.known(typed[0]), short.read(typed, state)
    line = list(typed) if verb or parts else _by_its_means(typed, state, up)
    return _with_plurals_named(line, state)


def _by_its_means(typed: Sequence[str], state: State, up: Sequence[Character]) -> list[str]:
    """An item is that of whoever is up, or else of the only one who has it."""
    owned = [
        (each, item) for each in state.people for item in each.weapons if names.key(item.name) == names.key(typed[0])
    ]
    if not owned:
        is_a_manoeuvre = typed[0].lower() in MANOEUVRES and typed[1:]
        if is_a_manoeuvre and (typed[0].lower() != HAYMAKER or any(map(ties.haymaker_is_due, state.people))):
            return ["a", *typed[1:], "--as", typed[0].lower()]
        return list(typed)
    owned = [(owner, item) for owner, item in owned if owner in up] or owned
    (owner, item), rest = owned[0], typed[1:] or ["TARGET"]
    if item.is_sustained:
        line = ["sustain", owner.name, item.name, *typed[1:]]
    elif item.is_attack:
        caught = list(takewhile(lambda word: naming.is_someone(word, state), rest)) if item.area else []
        line = ["a", owner.name, *filter(None, [",".join(caught)]), *rest[len(caught) :], "--with", item.name]
    else:
        rolled = [
            each for word in rest for each in (["--roll", word] if word is rest[-1] and _is_bare_roll(rest) else [word])
        ]
        line = ["use", owner.name, item.name, *rolled]
    if len(owned) > 1 or not (typed[1:] or item.is_sustained):
        raise Malformed(f"The {item.name} is {owner.name}'s, and is not a command.", f"Give `{words.join(line)}`.")
    return line


def _is_bare_roll(rest: Sequence[str]) -> bool:
    return len(rest) > 1 and bool(short.ROLL.fullmatch(rest[-1])) and not rest[-2].startswith("-")


def _with_plurals_named(line: list[str], state: State) -> list[str]:
    """`goblins` is the living Goblins, wherever a name may stand and that word is nobody's."""
    parts = short.read(line, state)
    verb = parts.form.verb if parts else catalogue.known(line[0])
    if verb not in SUBJECT_OF:
        return line
    params, given = [each for each in verb_for(verb).params if not each.flag], scan(catalogue.find(verb), line[1:])
    people = sum(param.field in (*ONE_PERSON, *SEVERAL_PEOPLE) for param in params)
    takes_many = any(param.shape == "names" and param.field in SEVERAL_PEOPLE for param in params)
    could_be_names = given.arguments if takes_many and params[-1].shape == "names" else given.arguments[:people]
    named = {word: naming.as_one_word(them) for word in could_be_names if (them := _mooks_called(word, state))}
    return [line[0], *(named.get(word, word) for word in line[1:])]


def _mooks_called(word: str, state: State) -> list[Character]:
    singulars = {
        names.loose(word).removesuffix(end) + instead for end, instead in _PLURALS if word.lower().endswith(end)
    }
    if not singulars or naming.is_someone(word, state):
        return []
    alike = [each for each in state.people if each.alive and names.loose(mook_name(each.name)) in singulars]
    return [each for each in alike if each.fighting] or alike


def by_whoever_is_tied(typed: Sequence[str], parts: short.Parts, state: State, up: Sequence[Character]) -> short.Parts:
    """A haymaker that is due, or a squeeze or a throw of someone held, needs neither name: `a 9`, `squeeze 7/2`."""
    manoeuvre, roster = parts.manoeuvre, {each.name: each.id for each in state.people}
    named = [[roster[name] for name in names.candidates(word, roster)] for word in parts.arguments]
    actors = [*up, *state.people] if manoeuvre or parts.arguments else up
    for actor, tie in ((each, tie) for each in actors for tie in each.ties):
        is_due = tie.kind == TieKind.WINDUP and tie.ready and manoeuvre in (None, HAYMAKER)
        is_held = tie.kind == TieKind.HOLDS and manoeuvre is not None and MANOEUVRES[manoeuvre].wrestles
        is_theirs = named in ([[actor.id]], [[actor.id], [tie.other]])
        is_implied = named in ([], [[tie.other]]) and (actor in up or (manoeuvre and tie.ready))
        if (is_due or is_held) and (is_theirs or is_implied):
            options = (short.read(typed, state, free=is_held and tie.ready) or parts).options
            return parts._replace(
                arguments=[actor.name, state.characters[tie.other].name],
                options=options + ["--as", HAYMAKER] * (not manoeuvre),
            )
    return parts


def for_whoever_can(line: list[str], state: State, up: Sequence[Character]) -> list[str]:
    """`breakout` and `let-go` without a name are for the one who can, whether or not they are up."""
    verb = catalogue.known(line[0])
    if not verb or verb not in _CAN:
        return line
    able = [each for can in _CAN[verb] for each in (*up, *state.people) if can(each)]
    arguments = scan(catalogue.find(verb), line[1:]).arguments
    if able and not (arguments and naming.is_someone(arguments[0], state)):
        return [verb, able[0].name, *line[1:]]
    return line


def _attacks(line: Sequence[str], state: State) -> list[Attack]:
    """Those that a line would make, or wind up. There are none if it is wrong, which the command itself will say."""
    name = catalogue.known(line[0])
    with suppress(HeroError), as_hero_errors():
        if name in ("attack", "windup") and not {"--help", "-h"} & {*line}:
            verb = verb_for(name)
            fields = verb.fields(verb.parse(line[1:]))
            typed = Attack(**fields) if name == "attack" else Attack(fields["actor"], (fields["target"],))
            group = groups.members(typed, state)
            return [each.bind(state) for each in (typed.for_members(state, group) if group else [typed])]
    return []


def friends_attacked(line: Sequence[str], state: State) -> str:
    """A sentence that names them. It is empty if there are none, or if the line says not to ask."""
    if {"--force", "--auto", "--dry-run"} & {*line}:
        return ""
    return next(filter(None, (friendly_fire(state, attack) for attack in _attacks(line, state))), "")


def with_stun_and_body(line: list[str], state: State) -> list[str]:
    """In `a g1 14 27 8`, the last two are STUN and BODY if they cannot be damage and a location.

    For a mental power they are its total and its level.
    """
    at = next((at for at in range(len(line) - 3) if (line[at], line[at + 2]) == ("--damage", "--location")), None)
    if at is None or not re.fullmatch(r"[0-9]+ [0-9]+", pair := f"{line[at + 1]} {line[at + 3]}"):
        return line
    planned, rest = _plan_of(line, state), line[at + 4 :]
    if planned is None or planned.blows or planned.changes.shots > 1:
        return line
    if planned.weapon.mind and int(line[at + 3]) in mind.LEVELS:
        return [*line[: at + 2], "--level", *line[at + 3 :]]
    place = []
    if rest[:3] == ["--damage", NOT_GIVEN, "--location"]:
        place, rest = rest[2:4], rest[4:]
    elif rest[:1] == ["--damage"] and rest[1].isdecimal() and not planned.weapon.then:
        place, rest = ["--location", rest[1]], rest[2:]
    stun, body = map(int, pair.split())
    if not place and _is_damage_and_location(stun, body, planned, state):
        return line
    is_a_roll = not planned.harm.killing and planned.dice.can_show(stun, body)
    return [*line[:at], "--damage", f"{stun}/{body}" if is_a_roll else f"{stun}s{body}b", *place, *rest]


def _plan_of(line: Sequence[str], state: State) -> Plan | None:
    for attack in _attacks(line, state)[:1]:
        with suppress(HeroError):
            targets = [state.characters[who] for who in attack.targets]
            return plan(attack, state.characters[attack.actor], targets, state.rules)
    return None


def _is_damage_and_location(total: int, location: int, planned: Plan, state: State) -> bool:
    dice, harm = planned.dice, planned.harm
    is_enough = dice.size == 1 or not harm.needs_normal_body(state.rules)  # a total alone
    is_located = harm.is_located(state.rules) and 3 <= location <= 18
    return is_enough and is_located and dice.least.total <= total <= dice.greatest.total
