"""What every command works at: the campaign, and the GM in front of it.

The shell, the prompt and session files all run their commands on a `CommandContext`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli import catalogue, terminal
from cli.click_ext import SETTINGS
from ledger.errors import HeroError, Malformed

if TYPE_CHECKING:
    from ledger.campaign import Campaign, Written
    from projections.scope import Stretch


class CommandContext:
    def __init__(self, path: Path = Path(), seed: int | None = None, campaign: "Campaign | None" = None) -> None:
        self.path, self.seed = path, seed
        self._campaign = campaign
        self.last: Written | None = None  # what the latest writing command did
        self.script: Path | None = None  # the session file being run: nothing is asked or printed meanwhile
        self.stored = 0  # once closed: the last entry that was committed here
        self.read_line: Callable[[str], str] = terminal.read_line

    @property
    def campaign(self) -> "Campaign":
        if self._campaign is None:
            from ledger.campaign import Campaign

            self._campaign = Campaign.open(self.path, self.seed)
        return self._campaign

    @property
    def can_ask(self) -> bool:
        return self.script is None and terminal.is_interactive()

    def close(self) -> None:
        if self._campaign is not None:
            self.stored = self._campaign.last_committed
            self._campaign.close()
            self._campaign = None

    def execute(self, words: Sequence[str]) -> None:
        """Run one command, given without `hero`. Whatever goes wrong is raised as a `HeroError`."""
        command = catalogue.find(words[0])
        settings: dict[str, Any] = SETTINGS | ({"help_option_names": []} if self.script else {})
        with (
            as_hero_errors(),
            command.make_context(f"hero {command.name}", list(words[1:]), obj=self, **settings) as ctx,
        ):
            command.invoke(ctx)

    def show(self, as_json: bool, value: Callable[[], Any], lines: Callable[[], Iterable[str]]) -> None:
        """Print a command's answer in one of its two forms. Only that one is worked out."""
        if self.script:
            return
        if as_json:
            terminal.say_json(value())
        else:
            terminal.say(lines())

    def stretch(
        self, session: int | None, fight: int | None, first: str | None = None, last: str | None = None
    ) -> "Stretch":
        from projections import scope

        return scope.select(self.campaign, session, fight, first, last, terminal.track)


@contextmanager
def as_hero_errors() -> Iterator[None]:
    try:
        yield
    except click.exceptions.Exit:  # after --help
        pass
    except click.ClickException as error:
        ctx = getattr(error, "ctx", None)
        example = getattr(ctx and ctx.command, "example", None)
        hint = f"`{ctx.command_path if ctx else 'hero'} --help` explains."
        raise Malformed(error.format_message(), f"It goes like `hero {example}`; {hint}" if example else hint) from None
    except (click.Abort, KeyboardInterrupt):
        raise HeroError("Stopped. Nothing unfinished was written.") from None
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise HeroError(
            f"{where}{error.strerror or error}.", "Check the path, its permissions and the disk's space."
        ) from None
