"""`hero play`: the prompt for the table. `hero --help` imports this module, so the rest loads only when it runs."""

import os
import sys
from contextlib import nullcontext, redirect_stdout

import click

from cli import terminal
from cli.click_ext import command
from cli.context import CommandContext
from cli.results import Result
from ledger.errors import HeroError


@command("play", "play")
@click.option("--auto", is_flag=True, help="Ask for no dice: the program rolls what was not typed.")
def play(context: CommandContext, auto: bool, as_json: bool) -> Result:
    """Run the game from a prompt, with the board in view.

    It takes every command, and short forms of the commonest: `help` there lists them. It asks for each roll that was
    not typed, and Enter lets the program roll. `quit` leaves.
    """
    from cli.backing_up import back_up
    from cli.prompt.table import Table, run_without_a_board

    table = Table(context, asks=terminal.is_interactive(), auto=auto)
    terminal.warn(back_up(context, only_if_due=True).warnings)
    try:
        with redirect_stdout(sys.stderr) if as_json else nullcontext():
            if table.asks and sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "unknown"):
                from cli.prompt.screen import Screen

                Screen(table).run()
            else:
                run_without_a_board(table)
    finally:
        table.watch.news()  # so that the backup is of the file that is there now
        backed_up = back_up(context, only_if_due=True)
    if table.failures and not table.asks:
        terminal.warn(backed_up.warnings)
        raise HeroError(
            f"{table.failures} of the lines failed. The others went through.",
            "`hero run FILE` writes all of a file or nothing.",
        )
    return backed_up.added_to(Result(as_json, lambda: {"entries": table.watch.seen}, list))
