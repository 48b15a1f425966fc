"""A story told entry by entry, under its headings and with its boards, or as the players' JSON."""

from collections.abc import Iterable, Iterator
from typing import Any

from cli import terminal
from cli.grammar.lines import as_declared
from cli.render import board, json_forms
from ledger.model import events as ev
from projections import board_view, fights, outcomes
from projections.audience.entry_view import Shown
from projections.audience.players import Players
from projections.board_view import Board
from projections.narration import entries, sentences
from projections.scope import Frame, Stretch


def _rule(text: str) -> list[str]:
    return ["", f"── {text} ".ljust(min(72, terminal.width()), "─")]


def _passage(frame: Frame, players: bool) -> list[str]:
    """One entry, under any heading that it opens, and with the board if it ends a fight."""
    entry, events, before, after = frame
    lines = []
    for event in events:
        if isinstance(event, ev.SessionMarked | ev.FightMarked) and event.begins:
            lines += _rule(f"{event.kind.title()} {event.number}")
    if after.turn and after.turn != before.turn:
        lines += _rule(f"Turn {after.turn}")
    lines += entries.told(entry, as_declared, events)
    if _ends_with_a_board(frame):
        lines += [
            *_rule(f"After fight {after.fights}"),
            *board.table(Board(after, (), players), fights.fighters(before, after)),
            "",
        ]
    return lines


def _ends_with_a_board(frame: Frame) -> bool:
    return frame.before.fight_open and not frame.after.fight_open


def passages(frames: Iterable[Frame]) -> Iterator[list[str]]:
    last = None
    for last in frames:
        yield _passage(last, players=False)
    if last and not _ends_with_a_board(last):
        yield [*_rule("At the end"), *board.board(last.after)]


def passages_for_players(players: Players, stretch: Stretch) -> Iterator[list[str]]:
    last = None
    for last in players.follow(stretch.entries()):
        yield _passage(last.frame, players=True)
    if last is None:
        yield ["The players know nothing of this."]
    elif not _ends_with_a_board(last.frame):
        yield [*_rule("At the end"), *board.players_board(board_view.for_the_players(players.knowledge))]


def as_players_json(shown: Shown) -> dict[str, Any]:
    entry, events, _, _ = shown.frame
    return {
        "entry": entry.number,
        "at": entry.at,
        "kind": entry.kind,
        "text": sentences.of(events, entry.names),
        "note": entry.note,
        "rolls": [json_forms.event(each, entry.names) for each in events if isinstance(each, ev.Rolled)],
        "totals": [
            {"name": entry.names[who], "field": field, "old": old, "new": new}
            for who, fields in outcomes.net_changes(events).items()
            for field, (old, new) in fields.items()
        ],
    }
