"""The story in other forms: a write-up, and a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from ledger.model import events as ev
from ledger.model.state import session_and_fight
from ledger.model.vocabulary import EffectChange
from projections import outcomes
from projections.audience.knowledge import band
from projections.narration import entries, layout, magic, phrases
from projections.narration.entries import Declared
from projections.scope import Frame


def _escaped(text: str) -> str:
    """Text that stays text in Markdown."""
    text = layout.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(" -> ", " → ").replace(">", "&gt;")
    return re.sub(r"[\\`*_\[\]#|~!${}]|(?<=\w):(?=//)|(?<=www)\.|@", r"\\\g<0>", text)


def markdown(frames: Iterable[Frame], declared: Declared) -> Iterator[str]:
    for entry, events, before, after in frames:
        for event in events:
            if entry.kind == "init":
                yield from (f"# {_escaped(after.title or 'The campaign')}", "")
            elif isinstance(event, ev.SessionMarked | ev.FightMarked) and event.begins:
                title = ": ".join(filter(None, (f"{event.kind.title()} {event.number}", _escaped(event.title))))
                yield from ("", f"{'##' if event.kind == 'session' else '###'} {title}", "")
        if after.turn and after.turn != before.turn:
            yield from ("", f"#### Turn {after.turn}", "")
        yield f"- **{entry.number}.** {_escaped(' '.join(entries.words(entry, events, declared)))}"
        for who, fields in outcomes.net_changes(events).items():
            yield f"  - *{_escaped(entry.names[who])}*: {_escaped(', '.join(entries.change_parts(fields)))}"
        if entry.note:
            yield f"  - Note: {_escaped(entry.note)}"
        if before.fight_open and not after.fight_open:
            yield ""


def _cell(value: object) -> object:
    """A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first."""
    if not isinstance(value, str):
        return value
    text = layout.printable(value)
    return "'" + text if text.lstrip()[:1] in tuple("=+-@＝＋－＠") else text


def table(frames: Iterable[Frame], declared: Declared) -> Iterator[str]:
    """A row for each character whose numbers or effects an entry changed, or one for an entry that changed none.

    The players' entries have no commands, and another side no numbers. Those cells are left empty.
    """

    def row(*cells: object) -> str:
        # Quoting all text keeps a semicolon in it from starting a cell where that is the separator.
        csv.writer(text := io.StringIO(), lineterminator="", quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, cells))
        return text.getvalue()

    numbers = ("stun", "end", "body", "lte_lost")
    heading = ("entry", "at", "clock", "session", "fight", "turn", "command", "text", "note", "character")
    rest = ("conditions", "effects", "declared")
    yield row(*heading, *(f"{field}{suffix}" for field in numbers for suffix in ("_change", "")), *rest)
    for entry, events, before, after in frames:
        session, fight = session_and_fight(before, after)
        when = (entry.number, entry.at, phrases.clock(after.hours), session or "", fight or "", after.turn or "")
        what = (declared(entry), " ".join(entries.words(entry, events, declared)), entry.note)
        called_out = int(any(isinstance(event, ev.Declared) for event in events)) if what[0] else ""
        affected = (each.who for each in events if isinstance(each, ev.EffectSet) and each.why != EffectChange.COUNTED)
        net = outcomes.net_changes(events)
        changed = {who: net.get(who, {}) for who in (*net, *affected) if who in after.characters}
        for who, fields in changed.items():
            now = after.characters[who]
            gains = {field: fields[field][1] - fields[field][0] if field in fields else 0 for field in numbers}
            values = ("" if band(now) else value for field in numbers for value in (gains[field], getattr(now, field)))
            effects = "; ".join(map(magic.in_full, now.effects))
            yield row(*when, *what, now.name, *values, " ".join(now.conditions), effects, called_out)
        if not changed:
            yield row(*when, *what, *[""] * (2 * len(numbers) + 3), called_out)
