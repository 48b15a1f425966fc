"""Keeping plans, since a simulation or a sample of the odds makes the same few attacks thousands of times."""

from functools import lru_cache
from operator import itemgetter

from ledger.commands.attack import planning
from ledger.commands.attack.options import Attack
from ledger.model.frozen import partly
from ledger.model.state import Character, Rules

_PASSING = ("stun", "end", "body", "phase", "acted", "took_stun", "spent_end", "fired")
"""These change with every blow, and no plan depends on them. A kept plan is made without them, so that it cannot."""
_BEARING = [field for field in Character.__annotations__ if field not in _PASSING]
_bearing = itemgetter(*_BEARING)


def plan(attack: Attack, actor: Character, targets: list[Character], rules: Rules) -> planning.Plan:
    return _plan(attack, rules, *[_bearing(each.__dict__) for each in (actor, *targets)])


@lru_cache(maxsize=1024)
def _plan(attack: Attack, rules: Rules, *people: tuple[object, ...]) -> planning.Plan:
    actor, *targets = (partly(Character, zip(_BEARING, values, strict=True)) for values in people)
    return planning.plan(attack, actor, targets, rules)
