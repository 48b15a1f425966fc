"""What an undo, a redo or a correction did: the entries that changed, and everyone's totals."""

from typing import TYPE_CHECKING

from ledger.campaign import Campaign, Written
from ledger.entries import PLAY, Entry, Row
from ledger.model.state import State
from ledger.names import listing
from projections import outcomes
from projections.narration import entries, layout, phrases
from projections.narration.entries import Declared
from projections.narration.line import label

if TYPE_CHECKING:
    from ledger.story.restating import Restated

_MOST_SHOWN = 25
_DID = {
    "undo": "Undid",
    "redo": "Redid",
    "retract": "Retracted",
    "reinstate": "Reinstated",
    "amend": "Amended",
    "insert": "Inserted after",
    "accept": "Accepted",
}


def headline(row: Row) -> str:
    what = ", ".join(f"#{number}" for number in row.stepped[:_MOST_SHOWN] or (row.target,))
    more = f" and {len(row.stepped) - _MOST_SHOWN} more" if len(row.stepped) > _MOST_SHOWN else ""
    return f"{_DID[row.kind]} {what}{more}{': ' + row.reason if row.reason else '.'}"


def gist(entry: Entry, declared: Declared) -> str:
    said = entries.words(entry, entry.events, declared)
    deeds = [line for line in said if line.kind not in ("forced", "warning")] or said
    return deeds[-1 if entry.kind == "phase" else 0]


def told(campaign: Campaign, done: Written, declared: Declared) -> list[str]:
    lines = [headline(done.row)]
    for row in map(campaign.row, done.row.stepped[:_MOST_SHOWN]):
        lines.append(f"#{row.number} " + (gist(row.entries[0], declared) if row.kind == PLAY else headline(row)))
    if done.restated:
        own, *later = done.restated
        lines += _own(own, declared) + _later(later, declared)
    return entries.numbered(done.number, lines + totals(done.before, done.after))


def _story(entry: Entry, declared: Declared) -> list[str]:
    """Without the alignment of its columns, which would make lines differ that do not."""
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


def _later(changes: list["Restated"], declared: Declared) -> list[str]:
    """Old against new, but only the lines that differ. Flags and flipped verdicts are never left out."""
    lines, shown = [], 0
    for change in changes:
        assert change.old is not None
        number, flip = change.new.number, _flip(change)
        if shown >= _MOST_SHOWN and not (flip or change.new.in_doubt):
            continue
        old, new = _story(change.old, declared), _story(change.new, declared)
        if change.orphaned:
            lines.append(f"#{number} is retracted with it: " + gist(change.old, declared))
        elif old == new:
            continue
        else:
            lines.append(f"#{number} changes{', VERDICT ' + flip if flip else ''}")
            if (unchanged := gist(change.new, declared)) in old:
                lines.append("  " + unchanged)
            lines += _side("was", [line for line in old if line not in new])
            lines += _side("now", [line for line in new if line not in old])
        shown += 1
    if rest := len(changes) - shown:
        lines.append(f"{phrases.count(rest, 'other entry', 'other entries')} restated; `explain REF` shows any.")
    return lines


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
    everyone = done.after.characters.values()
    killed = [each.name for each in everyone if not each.alive and done.before.characters.get(each.id, each).alive]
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
