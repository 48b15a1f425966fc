"""The options that give dice, or results called out in their place, which several commands share."""

from cli.grammar.params import Param, option


def roll(purpose: str, help: str = "The 3d6, as faces or a total.", *, repeats: bool = False) -> Param:
    return option("--roll", "R", help, "dice" if repeats else "die", purpose)


BURN = option("--burn", "R", "The STUN burned, if END runs short.", "dice")
DAMAGE = option("--damage", "D", "Faces (a half die last), TOTAL/BODY, or a killing total.", "dice")
MULTIPLIER = option("--multiplier", "N", "The result of 1d6-1, where locations do not set it.", "dice")
DECLARED = (
    option("--stun", "N", "In place of the dice: the STUN as counted, before defences.", "dice"),
    option("--body", "N", "And the BODY. One of the two that is left out is 0.", "dice"),
)
HIT = (
    DAMAGE,
    *DECLARED,
    option("--normal-body", "N", "With those, for a killing attack that pierces or Penetrates.", "dice", "normal-body"),
    option("--location", "LOCATION", "The roll, or the location's name.", "dice"),
    MULTIPLIER,
)
TO_HIT = (
    roll("attack", repeats=True),
    option("--hits-dcv", "N", "In place of the roll: the DCV that the player says they hit.", "dice", "hits-dcv"),
    option("--hit", "", "It hits, by the GM's word.", "verdict", "verdict"),
    option("--miss", "", "It misses, by the GM's word.", "verdict", "verdict"),
)
LIMITS = (
    option("--activation-roll", "R", "The 3d6, if it has an activation roll.", "dice", "activation"),
    option("--skill-roll", "R", "The 3d6, if it requires a skill roll.", "dice", "skill"),
)
AT_TURNS_END = (DAMAGE._replace(help="For each effect that hurts as a Turn ends, in roster order."), MULTIPLIER)
