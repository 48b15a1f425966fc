"""`replay` and `demo`: the story told again."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from cli import terminal
from cli.click_ext import command, file_name, scoped
from cli.context import CommandContext
from cli.grammar.words import quote
from cli.importers import session as session_files
from cli.render import json_forms
from cli.render.replay import as_players_json, passages, passages_for_players
from cli.results import Pause, Result
from ledger import names, numbers
from ledger.campaign import Campaign
from projections.audience.players import Players
from projections.audience.views import players_at
from projections.scope import Stretch


def in_memory(path: Path, seed: int | None) -> CommandContext:
    """A context in which a session file has been played, with no file of its own."""
    context = CommandContext(Path(), seed, Campaign.in_memory(seed=seed))
    session_files.run(context, path)
    return context


def _told(stretch: Stretch, players: Players | None, pause: Pause, as_json: bool, ending: Sequence[str] = ()) -> Result:
    def value() -> Iterator[object]:
        if players:
            return map(as_players_json, players.follow(stretch.entries()))
        return map(json_forms.logged, stretch.entries())

    def lines() -> Iterator[str | Pause]:
        if pause.for_key:
            yield "Any key shows the next entry; q stops."
        for passage in passages_for_players(players, stretch) if players else passages(stretch.frames()):
            yield from passage
            yield pause
        yield from ending

    return Result(as_json, value, lines)


def _pause(step: bool, delay: str | None) -> Pause:
    return Pause(step, float(numbers.amount(delay or 0, "--delay")))


_STEP = click.option("--step", is_flag=True, help="Wait for a key after each entry.")
_DELAY = click.option("--delay", metavar="S", help="Wait so many seconds after each entry.")


@command("replay", "replay --fight 2 --step")
@click.argument("file", required=False, type=file_name())
@scoped
@click.option("--from", "first", metavar="REF", help="Start at this entry.")
@click.option("--to", "last", metavar="REF", help="Stop after this entry.")
@click.option("--players", is_flag=True, help="Tell only what the players know.")
@_STEP
@_DELAY
def replay(
    context: CommandContext,
    file: Path | None,
    session: int | None,
    fight: int | None,
    first: str | None,
    last: str | None,
    players: bool,
    step: bool,
    delay: str | None,
    as_json: bool,
) -> Result:
    """Tell the story again, Turn by Turn.

    With FILE, a session file is played in memory, and no campaign is needed.
    """
    source = context if file is None else in_memory(file, context.seed)
    stretch = source.stretch(session, fight, first, last)
    audience = players_at(source.campaign, stretch, terminal.track) if players else None
    return _told(stretch, audience, _pause(step, delay), as_json)


@command("demo", "demo firefight")
@click.argument("sample", default="ambush", metavar="[SAMPLE]")
@_STEP
@_DELAY
def demo(context: CommandContext, sample: str, step: bool, delay: str | None, as_json: bool) -> Result:
    """Replay a bundled sample.

    SAMPLE is ambush, barrow, heist, trek, duel or firefight.
    """
    samples = session_files.samples()
    path = samples[names.match(sample, samples, "sample")]
    ending = [
        "",
        f"That was a session file, played in memory: {path}",
        f"The other samples: {', '.join(f'`hero demo {name}`' for name in samples if name != path.stem)}.",
        "To get its report, to open in a browser:",
        "  hero -f demo.db init",
        f"  hero -f demo.db run {quote(str(path))}",
        "  hero -f demo.db report -o demo.html",
    ]
    return _told(in_memory(path, context.seed).stretch(None, None), None, _pause(step, delay), as_json, ending)
