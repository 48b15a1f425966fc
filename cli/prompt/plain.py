"""The prompt with no board: for a pipe, or a terminal that cannot move its cursor."""

import sys

from cli import terminal
from cli.prompt import guide
from cli.prompt.table import Table
from ledger import limits


def run(table: Table) -> None:
    if table.asks:
        terminal.say([*guide.WELCOME, "This terminal cannot keep the board in view: `status` shows it."], err=True)
    while not table.finished and sys.stdin:
        try:
            if table.asks:
                terminal.say(table.watch.news())
                print(table.cue(), end=" ", file=sys.stderr, flush=True)
            line = sys.stdin.readline(limits.LINE + 2)
            if not line:
                return
            rest = line
            while len(rest) > limits.LINE and not rest.endswith("\n"):  # the tail of a long line is no command
                rest = sys.stdin.readline(limits.LINE + 2)
            table.handle(line.rstrip("\r\n").removeprefix("\ufeff"))
        except KeyboardInterrupt:
            if not table.asks:
                raise
            terminal.say([""], err=True)
