"""What an undo, a redo or a correction did: the entries that changed, and everyone's totals."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from ledger.campaign import Campaign, Written
from ledger.entries import PLAY, Entry, Row
from ledger.model import events as ev
from ledger.model.state import State
from ledger.names import listing
from projections import outcomes
from projections.narration import entries, groups, layout, phrases
from projections.narration.entries import Declared
from projections.narration.line import label

if TYPE_CHECKING:
    from ledger.story.restating import Restated

_MOST_SHOWN = 25
_MOST_LINES = 60  # about later entries, before they are summed up
_DID = {
    "undo": "Undid",
    "redo": "Redid",
    "retract": "Retracted",
    "reinstate": "Reinstated",
    "amend": "Amended",
    "insert": "Inserted after",
    "accept": "Accepted",
}


def headline(row: Row, *, pending: bool = False) -> str:
    what = ", ".join(f"#{number}" for number in row.stepped[:_MOST_SHOWN] or (row.target,))
    more = f" and {len(row.stepped) - _MOST_SHOWN} more" if len(row.stepped) > _MOST_SHOWN else ""
    would = "Would insert after" if row.kind == "insert" else f"Would {row.kind}"
    return f"{would if pending else _DID[row.kind]} {what}{more}{': ' + row.reason if row.reason else '.'}"


def gist(entry: Entry, declared: Declared) -> str:
    if entry.kind != "phase":
        return entries.headline(entry, entry.events, declared)
    said = entries.words(entry, entry.events, declared)
    return next((line for line in said if line.kind == ev.SegmentOpened.kind), said[-1])


def told(
    campaign: Campaign, done: Written, declared: Declared, for_the_rest: str | None = None, *, pending: bool = False
) -> list[str]:
    """If it is told how the GM can see the rest, it sums up a long correction on one screen.

    A `pending` one still waits for the GM's yes.
    """
    lines = [headline(done.row, pending=pending)]
    for row in map(campaign.row, done.row.stepped[:_MOST_SHOWN]):
        lines.append(f"#{row.number} " + (gist(row.entries[0], declared) if row.kind == PLAY else headline(row)))
    if not done.restated:
        return entries.numbered(done.number, lines + totals(done.before, done.after))
    own, *later = done.restated
    if done.entries:
        lines += [f"#{entry.number} " + groups.brief(entry, entry.events, declared) for entry in done.entries]
        lines += groups.passed_over(done.passed_over)
    else:
        lines += _own(own, declared)
    if for_the_rest is None:
        lines += old_against_new(later, declared)
    elif len(shown := list(islice(old_against_new(later, declared, _MOST_SHOWN), _MOST_LINES + 1))) <= _MOST_LINES:
        lines += shown
    else:
        ending = _cut(totals(done.before, done.after), 9, "`status` shows everyone")
        summary = _summary(done, for_the_rest)
        return entries.numbered(done.number, _cut(lines, 5, "`explain REF` shows an entry") + summary + ending)
    return entries.numbered(done.number, lines + totals(done.before, done.after))


def _cut(lines: list[str], most: int, advice: str) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], f"  and {len(lines) - most + 1:,} more lines: {advice}."]


def _summary(done: Written, for_the_rest: str) -> list[str]:
    later = done.restated[1:]
    cascaded = [f"#{change.new.number}" for change in later if change.orphaned]
    flips = [f"#{change.new.number} {flip}" for change in later if (flip := _flip(change))]
    flagged = [f"#{change.new.number}" for change in done.restated if change.new.in_doubt]
    lines: list[str] = [f"{phrases.count(len(later), 'later entry', 'later entries')} restated. {for_the_rest}"]
    for heading, items, most in (
        ("Retracted with it", cascaded, 5),
        ("Verdicts flipped", flips, 2),
        ("Now dead", _dead_only_in(done.after, done.before), 4),
        ("No longer dead", _dead_only_in(done.before, done.after), 4),
        ("Flagged (see `flags`)", flagged, 4),
    ):
        if items:
            more = f" and {len(items) - most:,} more" if len(items) > most else ""
            lines.append(label(f"  {heading}: ") + f"{', '.join(items[:most])}{more}.")
    return lines


def _dead_only_in(these: State, those: State) -> list[str]:
    everyone = these.characters.values()
    return [each.name for each in everyone if not each.alive and those.characters.get(each.id, each).alive]


def _story(entry: Entry, declared: Declared) -> list[str]:
    """Without column alignment, which would make equal lines look different."""
    return entries.body(entry, entry.events, declared, aligned=False)


def _side(tag: str, lines: list[str]) -> list[str]:
    return list(layout.under(label(f"  {tag}  "), lines))


def _own(change: "Restated", declared: Declared) -> list[str]:
    if change.new.retracted:
        return _side("was", _story(change.new, declared))
    if change.old is None or change.old.retracted or change.new.accepted:
        return _side("now", _story(change.new, declared))
    return _side("was", _story(change.old, declared)) + _side("now", _story(change.new, declared))


def _flip(change: "Restated") -> str:
    if change.old is None or change.old.retracted or change.new.retracted:
        return ""
    old, new = outcomes.verdict(change.old), outcomes.verdict(change.new)
    return f"{old or 'no effect'} -> {new or 'no effect'}" if old != new else ""


def old_against_new(changes: Sequence["Restated"], declared: Declared, most: int | None = None) -> Iterator[str]:
    """Only the lines that differ. After `most` entries, only those with a flag or a flipped verdict are shown."""
    shown = 0
    for change in changes:
        assert change.old is not None
        number, flip = change.new.number, _flip(change)
        if most is not None and shown >= most and not (flip or change.new.in_doubt):
            continue
        old, new = _story(change.old, declared), _story(change.new, declared)
        if change.new.retracted:
            yield f"#{number} is retracted with it: " + gist(change.old, declared)
        elif old == new:
            continue
        else:
            yield f"#{number} changes{', VERDICT ' + flip if flip else ''}"
            if (unchanged := gist(change.new, declared)) in old:
                yield "  " + unchanged
            yield from _side("was", [line for line in old if line not in new])
            yield from _side("now", [line for line in new if line not in old])
        shown += 1
    if rest := len(changes) - shown:
        yield f"{phrases.count(rest, 'other entry', 'other entries')} restated; `explain REF` shows any."


def totals(before: State, after: State) -> list[str]:
    names = {who: character.name for who, character in (before.characters | after.characters).items()}
    lines = entries.changes(outcomes.difference(before, after), names)
    for words, these, those in (("Off", before, after), ("On", after, before)):
        if only := [names[who] for who in these.characters if who not in those.characters]:
            lines.append(f"{words} the roster: {phrases.group(only)}.")
    if before.hours != after.hours:
        lines.append(f"Clock: {phrases.clock(before.hours)} -> {phrases.clock(after.hours)}")
    if (before.fight_open, before.turn, before.segment) != (after.fight_open, after.turn, after.segment):
        lines.append(f"{phrases.moment(before) or 'No fight'} -> {phrases.moment(after) or 'no fight'}")
    return ["As things stand:", *("  " + line for line in lines)] if lines else ["Nobody's totals change."]


def confirmation_reason(done: Written) -> str:
    """What about a correction the GM should agree to first, if anything."""
    if not done.restated:
        return ""
    killed = _dead_only_in(done.after, done.before)
    flips = sum(bool(_flip(change)) for change in done.restated)
    raised = sum(
        c.new.in_doubt and not (c.old and c.old.in_doubt and c.old.flags == c.new.flags) for c in done.restated
    )
    parts = phrases.those(
        (flips, f"flips {phrases.count(flips, 'verdict')}"),
        (killed, f"kills {listing(killed)}"),
        (raised, f"raises {phrases.count(raised, 'flag')}"),
    )
    return listing(parts)
