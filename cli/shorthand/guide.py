"""The words that are not commands, and what `help` says."""

import textwrap
from collections.abc import Collection, Sequence

from cli import catalogue, terminal
from cli.context import CommandContext
from cli.results import Outcome, Result
from cli.shorthand.short import FORMS

HELP, LEAVING = ("help", "?", "--help", "-h"), ("quit", "exit", "q")
PASSING = ("n", "next")
OWN_WORDS = {"help": "Explain a command, or the short forms.", "quit": "Leave the prompt."}


def help_on(topic: Sequence[str], context: CommandContext, not_here: Collection[str]) -> Outcome:
    word = topic[0].lower() if topic else "help"
    if word in ("short", *PASSING, *FORMS):
        return Result(False, dict, _short_forms)
    if word in (*OWN_WORDS, *LEAVING):
        return Result(False, dict, lambda: _overview(not_here))
    return context.execute([word, "--help"])


def _overview(not_here: Collection[str]) -> list[str]:
    lines = [
        line
        for task, names in catalogue.TASKS.items()
        if (usable := [name for name in names if name not in not_here])
        for line in textwrap.wrap(f"{task}: {' '.join(usable)}", terminal.width(), subsequent_indent="  ")
    ]
    return [*lines, "`help COMMAND` explains one, and `help short` the short forms."]


def _short_forms() -> list[str]:
    return [
        *(f"{f'{key} {form.usage}':48}{form.verb}" for key, form in FORMS.items()),
        "In `a`: +spark is --with spark, @head is --called head, and -2 is --ocv -2.",
        "x3 is --shots 3, ! is --deadly, and !4 gives that blow's dice too.",
        "ROLL may be dcv7, hit or miss, and DAMAGE 15s5b. A burst repeats the last two.",
        "With --as sweep, give a ROLL for each blow: a g1 g2 --as sweep 13 12.",
        "A weapon, power or manoeuvre will do for `a`: kick troll 12, grab troll.",
        "Other actions take +ITEM and +2 too: escape +claws, presence g1-5 +2.",
        "At a question, one line can answer several: 7 chest; 15s5b head.",
        "Any action without its NAME is for whoever is up. With * for NAME, the like",
        "mooks who come next act too. `n` passes to the next, and writes nothing.",
    ]
