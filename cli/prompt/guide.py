"""The prompt's welcome, hints and help."""

import textwrap

from cli import catalogue, terminal
from cli.prompt.short import FORMS

WELCOME = (
    "Give any command, or a short form. These act for whoever is up, or for a NAME:",
    "  p3       phase 3        a g1 13   attack Goblin1, having rolled 13 to hit",
    "  r        recover        m 3       move 3           c int 9   check INT",
    "  h        hold           s         stand            d NAME    dodge",
    "  u        undo           n         pass to the next in order",
    "  a g1 dcv7 15s5b   as a player calls it             a * party   mooks together",
    "  a g1 +bow         with that weapon, or `bow g1`    a g1 !      a Deadly Blow",
    "Dice are asked for as needed: 4,5,6 or 15, and 22/6 for total/BODY. Enter rolls.",
    "Tab completes. Ctrl-C abandons a line. `help` says more, and `quit` leaves.",
)
REMINDER = "p3 phase · a TARGET ROLL · r recover · h hold · n next · u undo · help · quit"
ROLLING = "Enter lets the program roll · Ctrl-C abandons the command"
CHOOSING = "Enter takes the answer in brackets · Ctrl-C abandons the command"
FUMBLING = "Tell it (--prone, --drop ITEM) · Enter or 2d6: table · `later` leaves it open"
HELP, LEAVING = ("help", "?", "--help", "-h"), ("quit", "exit", "q")
PASSING = ("n", "next")
OWN_WORDS = {"help": "Explain a command, or the short forms.", "quit": "Leave the prompt."}
NOT_HERE = {
    "play": ("This is the prompt already.", "`help` says what it takes, and `quit` leaves."),
    "init": ("This campaign has already started.", "For another, `quit`, then `hero -f new.db init`."),
    "import": ("`import` makes a new campaign, and this one is open.", "`quit`, then `hero -f new.db import FILE`."),
    "serve": ("`serve` needs a terminal of its own.", "Run `hero serve` in another, and go on playing here."),
    "completion": ("`completion` is for your shell.", "Tab works here already."),
}


def overview() -> list[str]:
    lines = [
        line
        for task, names in catalogue.TASKS.items()
        if (usable := [name for name in names if name not in NOT_HERE])
        for line in textwrap.wrap(f"{task}: {' '.join(usable)}", terminal.width(), subsequent_indent="  ")
    ]
    return [*lines, "`help COMMAND` explains one, and `help short` the short forms."]


def short_forms() -> list[str]:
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
