"""The built-in fumble table: 2d6 on the column for what was fumbled. The middle is mild, and the ends are not."""

from typing import NamedTuple

from ledger.model.vocabulary import FumbleOf
from ledger.rules.dice import Dice

DICE = Dice(2)


class Mishap(NamedTuple):
    text: str
    prone: bool = False
    drops: bool = False  # the weapon that was fumbled
    strap: bool = False  # a piece of worn armour


def _column(*mishaps: Mishap) -> dict[int, Mishap]:
    return dict(zip(range(2, 13), mishaps, strict=True))


TABLE: dict[str, dict[int, Mishap]] = {
    FumbleOf.MELEE: _column(
        Mishap("Swings at the air, spins right round and goes down empty-handed.", prone=True, drops=True),
        Mishap("Twists too far, and something that was holding things together snaps.", strap=True),
        Mishap("The blow lands on something solid and jars the fingers open.", drops=True),
        Mishap("A heel finds the one loose stone on the field.", prone=True),
        Mishap("Signals the blow so plainly that the foe has time to look bored."),
        Mishap("Overreaches, and needs two hops to stay upright."),
        Mishap("Sweat in the eyes: a fine blow, at nobody."),
        Mishap("A wet palm lets go at the top of the swing.", drops=True),
        Mishap("Lunges past the foe and measures the ground.", prone=True),
        Mishap("Snags on their own harness and tears it loose.", strap=True),
        Mishap("Trips over their own attack, which goes on without them.", prone=True, drops=True),
    ),
    FumbleOf.RANGED: _column(
        Mishap("It kicks like a mule: shooter one way, weapon the other.", prone=True, drops=True),
        Mishap("The shot catches a buckle on its way out.", strap=True),
        Mishap("It jams, tangles or fizzles, and must be readied again.", drops=True),
        Mishap("The shot parts an ally's hair. There will be words."),
        Mishap("Lets fly a moment early, into the ground."),
        Mishap("Goes high and wide, and tells everyone where the shooter is."),
        Mishap("Hits something breakable that belongs to somebody."),
        Mishap("Fumbles the grip while lining up.", drops=True),
        Mishap("Steps back for a better angle, on to nothing.", prone=True),
        Mishap("A ricochet comes home and cuts a strap.", strap=True),
        Mishap("Dives away from their own wild shot and lets go of everything.", prone=True, drops=True),
    ),
    FumbleOf.SKILL: _column(
        Mishap("Fails loudly, then falls over what is left of the attempt.", prone=True),
        Mishap("Strains at the wrong moment, and a fastening gives way.", strap=True),
        Mishap("Breaks or loses something that the job needs."),
        Mishap("Makes enough noise to be noticed by the wrong person."),
        Mishap("Takes twice as long to get nowhere."),
        Mishap("Gets it wrong, and is quite sure that it is right."),
        Mishap("Undoes the progress made so far."),
        Mishap("Leaves unmistakable traces of having tried."),
        Mishap("Concentrates on the hands and forgets about the feet.", prone=True),
        Mishap("Makes it harder for whoever tries next."),
        Mishap("Achieves the exact opposite, before witnesses."),
    ),
}
