"""Run one command line from a shell: ask its questions, show its result or error, and return its exit status."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from cli import catalogue, terminal
from cli.click_ext import INTEGER, SETTINGS, HelpWanted, HeroCommand, Strict, answering, file_name
from cli.context import DEFAULT_FILE, CommandContext, as_hero_errors
from cli.results import Dialogue, Outcome, Question
from ledger.errors import HeroError, Malformed, Restorable


class _Hero(Strict, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in catalogue.TASKS.values() for name in names]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click takes `-f` for a misspelt long option first, and looks for what was meant."""
        return super().parse_args(ctx, ["--file", *args[1:]] if args[:1] == ["-f"] else args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return None if ctx.resilient_parsing and not catalogue.known(cmd_name) else catalogue.find(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if isinstance(command, HeroCommand) and not ctx.resilient_parsing:
            command = command.narrowed_to(words)
        return name, command, words

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from cli.grammar.shared import HELP

        rest = {
            task: [name for name in names if name not in catalogue.FIRST] for task, names in catalogue.TASKS.items()
        }
        for task, names in {"The ten for a first evening": list(catalogue.FIRST), **rest}.items():
            with formatter.section(task):
                formatter.write_dl([(name, catalogue.find(name).get_short_help_str(62)) for name in names])
        with formatter.section("Every command that writes an entry also takes"):
            formatter.write_dl(HELP)


@click.group("hero", cls=_Hero, context_settings=SETTINGS, invoke_without_command=True)
@click.option(
    "-f",
    "--file",
    type=Path,  # click's own type, like its own --help and --version, would load gettext's locales at every start
    shell_complete=lambda *asked: file_name().shell_complete(*asked),
    envvar="HERO_FILE",
    default=DEFAULT_FILE,
    metavar="FILE",
    help="The campaign. Otherwise $HERO_FILE, or campaign.db.",
)
@click.option("--seed", type=INTEGER, metavar="N", help="Make the program's dice repeatable.")
@click.pass_context
def hero(ctx: click.Context, file: Path, seed: int | None) -> None:
    """An auditable combat log for the HERO System.

    Start with `hero open`, in a browser, or with `hero demo` and `hero init`. `hero COMMAND --help` gives an example
    of each command.
    """
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())
    context = ctx.ensure_object(CommandContext)
    context.path, context.seed = file, seed
    ctx.call_on_close(context.close)


def _version(ctx: click.Context) -> str:
    from importlib.metadata import version

    return f"heroledger {version('heroledger')}"


hero.params.append(answering(["--version"], _version, "Show the version and exit."))


@hero.result_callback()
@click.pass_obj
def _conclude(context: CommandContext, /, returned: Outcome | Dialogue | None, **_: Any) -> None:
    if returned is not None:
        terminal.show(context.finish(context.take(returned), _ask))


def _ask(question: Question) -> str:
    terminal.introduce(question)
    return terminal.read_line(question.text)


def run(args: Sequence[str] | None = None, **extra: Any) -> int:
    """Run one command line, and return its exit status."""
    context = CommandContext()
    try:
        with as_hero_errors():
            try:
                # Left to itself, click would expand * and ~ in a note on Windows.
                status = hero.main(args, "hero", standalone_mode=False, windows_expand_args=False, obj=context, **extra)
            except HelpWanted as wanted:
                click.echo(wanted.text)
                return 0
            return int(status or 0)
    except HeroError as error:
        if isinstance(error, Restorable):
            from cli.backing_up import hint_for

            error.hint = hint_for(error, context.path)
        if context.stored:  # the entry was saved, and the failure came while showing it
            error.hint = (
                f"Entry #{context.stored} was stored before that, so do not give it again. {error.hint}".strip()
            )
        terminal.complain(error)
        return 2 if isinstance(error, Malformed) else 1
