"""The prompt's welcome and hints, and the commands that it turns away."""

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
NOT_HERE = {
    "play": ("This is the prompt already.", "`help` says what it takes, and `quit` leaves."),
    "init": ("This campaign has already started.", "For another, `quit`, then `hero -f new.db init`."),
    "import": ("`import` makes a new campaign, and this one is open.", "`quit`, then `hero -f new.db import FILE`."),
    "serve": ("`serve` needs a terminal of its own.", "Run `hero serve` in another, and go on playing here."),
    "open": ("`open` needs a terminal of its own.", "Run `hero open` in another, and go on playing here."),
    "completion": ("`completion` is for your shell.", "Tab works here already."),
}
