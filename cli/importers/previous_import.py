"""Find each character's previous import, so that `add --update` can tell the file's changes from the GM's."""

from collections.abc import Iterator
from itertools import dropwhile

import attrs

from ledger import names
from ledger.campaign import Campaign
from ledger.commands.enlist import Enlist, Former
from ledger.commands.recruits import Recruit
from ledger.commands.roster import numbered
from ledger.engine.command import Command
from ledger.entries import Entry, Ref
from ledger.model.sheet import MODES
from ledger.rules import characters


def with_previous_imports(
    command: Command, campaign: Campaign, after: Ref | None = None, *, replacing: bool = False, side_typed: bool = False
) -> Command:
    """Attach the previous imports to an update. It goes at the end, or else follows or replaces the entry `after`."""
    if not (isinstance(command, Enlist) and command.update and command.former == ()):
        return command
    state, earlier = campaign.state, campaign.newest_first()
    if after is not None:
        number = campaign.find(after).number
        state, earlier = campaign.as_of(after).state, dropwhile(lambda entry: entry.number != number, earlier)
        if replacing:
            next(earlier, None)
    listed = {names.key(name) for each in command.recruits for name in numbered(each.name, each.count)}
    wanted = {who: each.name for who, each in state.everyone.items() if names.key(each.name) in listed}
    found = _latest(campaign, wanted, earlier)
    return attrs.evolve(command, former=tuple(map(_without_side, found) if side_typed else found))


def _without_side(former: Former) -> Former:
    """Drop the old side, so that a side typed with the update counts as a change even if it is the same."""
    values = {key: value for key, value in former.recruit.values.items() if key != "side"}
    return attrs.evolve(former, recruit=attrs.evolve(former.recruit, values=values))


def _as_it_came_in(recruit: Recruit, campaign: Campaign, entry: Entry) -> Recruit:
    """The 5th edition rounded an odd metre to an inch, and that must not be taken for a correction by hand."""
    metres = {key: value for key, value in recruit.values.items() if key in MODES and str(value).endswith("m")}
    if not metres or campaign.state.rules.edition == 5:
        return recruit
    then = characters.figure(recruit.name, metres, campaign.as_of(entry.number).state.rules)
    played = characters.as_typed({key: getattr(then, key) for key in metres}, campaign.state.rules)
    return attrs.evolve(recruit, values=recruit.values | played)


def _latest(campaign: Campaign, wanted: dict[str, str], newest_first: Iterator[Entry]) -> Iterator[Former]:
    """Characters are followed by their ids, as they may have been renamed since."""
    for entry in newest_first:
        if not wanted:
            return
        if entry.kind == "enlist" and not entry.retracted and isinstance(command := entry.command, Enlist):
            called = {names.key(name): who for who, name in entry.names.items()}
            for recruit in command.recruits:
                made = (called.get(names.key(name), "") for name in numbered(recruit.name, recruit.count))
                if found := tuple(wanted.pop(who) for who in made if who in wanted):
                    yield Former(found, _as_it_came_in(recruit, campaign, entry))
