"""What the GM is told about the automatic backups: that one was made or failed, and which to restore after damage."""

import os
import shlex
from pathlib import Path
from typing import NamedTuple

from cli.context import DEFAULT_FILE, CommandContext
from cli.results import Result
from ledger import backups
from ledger.errors import HeroError, NoCampaign, Restorable
from projections.narration import phrases

_ELSEWHERE = "Your entries are in the campaign. `hero backup FILE` makes a copy elsewhere."


class BackedUp(NamedTuple):
    path: Path | None = None
    warnings: tuple[str, ...] = ()

    def added_to(self, result: Result) -> Result:
        said = [f"Backed up to {self.path}."] if self.path else []
        return result._replace(
            value=lambda: result.value() | {"backup": self.path and str(self.path)},
            lines=lambda: [*result.lines(), *said],
            warnings=[*result.warnings, *self.warnings],
        )


def back_up(context: CommandContext, *, only_if_due: bool = False) -> BackedUp:
    """It never fails, since the entries are in the campaign either way."""
    try:
        if only_if_due and not backups.is_due(context.campaign):
            return BackedUp()
        return BackedUp(backups.make(context.campaign, context.track))
    except KeyboardInterrupt:
        return BackedUp(warnings=("No backup was made, as it was stopped.",))
    except HeroError as error:
        cause = error.message.removesuffix(" Nothing was written.")
        remedy = hint_for(error, context.path) if isinstance(error, Restorable) else _ELSEWHERE
        return BackedUp(warnings=(f"No backup was made. {cause} {remedy}",))


def restoring(backup: Path, campaign: Path | None) -> str:
    """The command. At the prompt, which has its campaign already, that is None."""
    named = [] if campaign in (None, Path(os.environ.get("HERO_FILE") or DEFAULT_FILE)) else ["-f", _quoted(campaign)]
    return " ".join(["hero", *named, "restore", _quoted(backup)])


def _quoted(path: object) -> str:
    text = f"./{path}" if str(path).startswith("-") else str(path)
    if all(each.isalnum() or each in "-_./:" for each in text):
        return text
    return shlex.quote(text) if os.name == "posix" and set(text) & set('"$`!\\') else f'"{text}"'


def hint_for(error: HeroError, campaign: Path, *, at_prompt: bool = False) -> str:
    """An error's own hint. If a backup would help, the newest good one comes first."""
    if not isinstance(error, Restorable):
        return error.hint
    if (backup := backups.newest_good(campaign)) and backup.last:
        advice = (
            f"The newest good backup has {phrases.count(backup.last.number, 'entry', 'entries')}, up to "
            f"{phrases.when(backup.last.at)}: `{restoring(backup.path, None if at_prompt else campaign)}` restores it."
        )
    elif isinstance(error, NoCampaign):
        return error.hint
    else:
        advice = f"There is no good automatic backup of {campaign}. `hero restore FILE` takes one of your own."
    return f"{advice} {error.hint}".strip()


def in_full(error: HeroError, campaign: Path) -> str:
    """On one line, for the GM's pages."""
    return f"{error.message} {hint_for(error, campaign)}".strip()
