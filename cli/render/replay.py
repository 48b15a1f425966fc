"""A story told entry by entry, under its headings and with its boards."""

from collections.abc import Iterable, Iterator

from cli import terminal
from cli.grammar.lines import as_declared
from cli.render import board
from ledger.model import events as ev
from projections import board_view, fights
from projections.audience.players import Players
from projections.board_view import Board
from projections.narration import entries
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
