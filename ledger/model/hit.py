"""The working of one hit, as the rules give it and the log keeps it."""

from typing import NamedTuple

from ledger.model.vocabulary import HitStep, Measure
from ledger.numbers import Exact


class Step(NamedTuple):
    """One thing done to a hit's STUN or to its BODY."""

    label: HitStep
    measure: Measure
    result: int
    by: Exact = ""  # the defence subtracted, or the factor; empty where the result is simply set
