"""Bounds on input, each well above real use. `docs/typing.md` lists them."""

from ledger.errors import Refused

NUMBER = 10_000
DECIMALS = 3
DICE = 200
COUNT = 200
ROSTER = 1_000
SHOTS = 100
EFFECTS = 24
DOSES = 100
TRAITS = 200
STRETCHES = 100
DAYS = 3_660
NAME = 120
TEXT = 4_000
LINE = 10_000
SESSION_LINE = 500_000  # room for an exported attack on a whole roster of the longest names
FILE_BYTES = 32 * 2**20
XML_DEPTH = 60
TRIALS = 100_000
SIMULATED_FIGHTERS = 100
SIMULATED_WORK = 2_000_000  # trials times combatants, over all that one command simulates


def within(what: str, value: int, least: int = -NUMBER, most: int = NUMBER) -> int:
    if not least <= value <= most:
        raise Refused(f"{what} cannot be {value}.", f"Give a number from {least:,} to {most:,}.")
    return value
