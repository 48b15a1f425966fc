"""A line that named a side follows that side, when a correction changes who is on it."""

from ledger import names
from ledger.engine.command import SEVERAL_PEOPLE, Command
from ledger.engine.finding import Finder, on_side
from ledger.entries import Entry, Flag, SidesNamed
from ledger.errors import Refused
from ledger.model.frozen import replace
from ledger.model.state import Id, State
from ledger.model.vocabulary import FlagKind


def named_in(command: Command, state: State, earlier: Entry) -> tuple[SidesNamed, ...]:
    """In a command as typed. One that amends an `earlier` entry, and leaves its people alone, keeps that entry's."""
    kept = {each.field: each for each in earlier.sides if earlier.kind == command.kind}
    found = []
    for field in (*command.side_fields(state), *kept):
        if field in kept and getattr(command, field) == getattr(earlier.command, field):
            found.append(_as_settled(kept[field], command, state))
        elif field in SEVERAL_PEOPLE and (named := _named(command, field, state)):
            found.append(named)
    return tuple(dict.fromkeys(found))


def _as_settled(named: SidesNamed, command: Command, state: State) -> SidesNamed:
    """The GM has gone over the entry, so whoever it now leaves out or keeps in is meant."""
    members, stored = _members(named, command, state), _words(command, named.field)
    others = tuple(dict.fromkeys([*named.others, *(who for who in stored if who not in members)]))
    can_leave_out = bool(named.line) if named.field == command.group else not command.takes_newcomers(state)
    return replace(named, others=others, line=tuple(members) if can_leave_out else ())


def _words(command: Command, field: str) -> tuple[str, ...]:
    held = getattr(command, field)
    return (held,) if isinstance(held, str) else tuple(held)


def _members(named: SidesNamed, command: Command, state: State) -> list[Id]:
    return [who for side in named.sides for who in on_side(state, side, dead_too=command.takes_the_dead)]


def of_group(command: Command, state: State, group: tuple[Id, ...], *, is_first: bool) -> tuple[SidesNamed, ...]:
    """For one member's entry. The first of the line also keeps who was in it."""
    named = _named(command, command.group, state)
    dealt = filter(None, (_named(command, field, state) for field in command.side_fields(state)))
    return (*([replace(named, line=group if is_first else ())] if named else []), *dealt)


def _named(command: Command, field: str, state: State) -> SidesNamed | None:
    sides, others = Finder(state, shelved=command.sets_up).sides_and_others(_words(command, field))
    return SidesNamed(field, sides, others) if sides else None


def followed(entry: Entry, command: Command, state: State) -> tuple[Command, list[Flag]]:
    """A stored command for those who are now on its sides, and a flag for any newcomer whom it cannot take in.

    Anyone who is not there at all stays named, for the caller to deal with. It is refused if nobody is left.
    """
    flags = []
    for named in entry.sides:
        if named.field == command.group and not named.line:
            continue
        members, stored = _members(named, command, state), _words(command, named.field)
        accounted_for, staying = {*stored, *named.line}, {*members, *named.others}
        newcomers = [who for who in members if who not in accounted_for]
        if named.field != command.group:
            if not command.reaches_whole_side(state):
                staying |= {who for side in named.sides for who in on_side(state, side, dead_too=True)}
                newcomers = []
            now = [who for who in stored if who in staying or who not in state.characters]
            if command.takes_newcomers(state):
                now, newcomers = [*now, *newcomers], []
            if not now:
                gone = names.listing(state.characters[who].name for who in stored)
                raise Refused(f"{gone} {'is' if len(stored) == 1 else 'are'} no longer on the side {_listed(named)}.")
            command = command.naming(named.field, tuple(now))
        if newcomers:
            flags.append(_left_out([state.characters[who].name for who in newcomers], named))
    return command, flags


def require_still_in_group(entry: Entry, command: Command, state: State) -> None:
    for named in (each for each in entry.sides if each.field == command.group):
        member = state.characters.get(_words(command, named.field)[0])
        if member and member.sheet.side not in named.sides and member.id not in named.others:
            raise Refused(f"{member.name} is no longer on the side {_listed(named)}.")


def _listed(named: SidesNamed) -> str:
    return names.listing((f"'{side}'" for side in named.sides), "or")


def _left_out(people: list[str], named: SidesNamed) -> Flag:
    they = "is" if len(people) == 1 else "are"
    text = f"{names.listing(people)} {they} now on the side {_listed(named)}, and had no part in this line."
    return Flag(FlagKind.LEFT_OUT, f"{text} `insert` gives them one, and `accept` clears this.")
