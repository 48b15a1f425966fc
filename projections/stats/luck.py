"""Counting what each attack could have been expected to do."""

from functools import lru_cache
from itertools import takewhile

from ledger.commands.attack.options import Attack
from ledger.errors import HeroError
from ledger.model import events as ev
from ledger.model.evolve import fold
from ledger.model.frozen import replace
from ledger.model.state import Id, Rules
from ledger.model.vocabulary import (
    Action,
    Cause,
    Verdict,
)
from ledger.rules import hitting
from projections.odds import expected_damage
from projections.odds.to_hit import chance_to_hit
from projections.scope import Frame
from projections.stats.figures import Figures


class LuckCounts:
    """Compares each attack's result with its average. Results that were declared, and not rolled, are left out.

    While a player declares the damage of their hits, their misses are left out of the damage figures too. Otherwise
    only the misses would count, and they would look unlucky.
    """

    def __init__(self) -> None:
        self._calls_damage: dict[Id, bool] = {}  # as of their latest hit

    def rate(self, figures: Figures, frame: Frame, attack: ev.Attacked) -> None:
        """The chance to hit comes from the OCV and DCV on record, so every roll to hit has one."""
        at = next(at for at, event in enumerate(frame.events) if event is attack)
        following = takewhile(lambda event: not isinstance(event, ev.Attacked), frame.events[at + 1 :])
        hits = [event for event in following if isinstance(event, ev.Struck) and event.cause == Cause.ATTACK]
        if hits:
            self._calls_damage[attack.who] = any(hit.declared for hit in hits)
        if attack.declared:
            figures.declared_attacks += 1
            figures.declared_hits += attack.hits > 0
            return
        blocked = attack.verdict == Verdict.BLOCKED
        chance = 0.0 if blocked else _chance(hitting.total(attack.ocv), attack.dcv, frame.before.rules)
        figures.expected_hits += chance
        figures.hits_variance += chance * (1 - chance)
        expected = None if self._calls_damage.get(attack.who) else _expected(frame, attack, at)
        if expected is None:
            figures.unrated_attacks += 1
            return
        figures.expected_stun += expected[0]
        figures.expected_body += expected[1]
        figures.attack_stun += sum(hit.stun for hit in hits)
        figures.attack_body += sum(hit.body for hit in hits)


@lru_cache(maxsize=1024)
def _chance(ocv: int, dcv: int, rules: Rules) -> float:
    return float(chance_to_hit(ocv, dcv, rules))


def _expected(frame: Frame, attack: ev.Attacked, at: int) -> tuple[float, float] | None:
    """None if the attack still lacks dice, has too many outcomes to count, or is one that the rules now refuse."""
    command, state = frame.entry.command, frame.before
    if not isinstance(command, Attack) or any(flag.kind == "needs-dice" for flag in frame.entry.flags):
        return None
    if any(isinstance(event, ev.Acted) and event.action == Action.ROLL_WITH for event in frame.events):
        return None
    if any(isinstance(event, ev.Attacked) for event in frame.events[:at]):  # a later blow of a Sweep
        state = fold(state, frame.events[:at])
        command = replace(command, targets=attack.targets, blows=len(command.targets) * (command.blows or 1))
    try:
        stun, body = expected_damage(state, command)
    except HeroError:
        return None
    return float(stun), float(body)
