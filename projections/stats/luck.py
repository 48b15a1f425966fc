"""What each attack came to, beside what it was worth on average as things stood just before it."""

from functools import lru_cache

from ledger.commands.attack import Attack
from ledger.errors import HeroError
from ledger.model import events as ev
from ledger.model.state import Rules
from ledger.model.vocabulary import Cause, Verdict
from ledger.rules import hitting
from ledger.rules.dice import THREE_DICE
from projections.odds import ROLLS, expected_damage
from projections.odds.counting import throws
from projections.scope import Frame
from projections.stats.figures import Figures


def rate(figures: Figures, frame: Frame, attack: ev.Attacked) -> None:
    """The chance to hit comes from the OCV and DCV on record, so every attack has one."""
    chance = (
        0.0 if attack.verdict == Verdict.BLOCKED else _chance(hitting.total(attack.ocv), attack.dcv, frame.before.rules)
    )
    figures.expected_hits += chance
    figures.hits_variance += chance * (1 - chance)
    expected = _expected(frame)
    if expected is None:
        figures.unrated_attacks += 1
        return
    figures.expected_stun += expected[0]
    figures.expected_body += expected[1]
    for event in frame.events:
        if isinstance(event, ev.Struck) and event.cause == Cause.ATTACK:
            figures.attack_stun += event.stun
            figures.attack_body += event.body


@lru_cache(maxsize=1024)
def _chance(ocv: int, dcv: int, rules: Rules) -> float:
    def lands(roll: int) -> bool:
        return hitting.verdict(roll, hitting.margin(roll, ocv, dcv, rules), rules) in hitting.LANDS

    return sum(ways for roll, ways in throws(THREE_DICE).items() if lands(roll.total)) / ROLLS


def _expected(frame: Frame) -> tuple[float, float] | None:
    """None if the attack still lacks dice, has too many outcomes to count, or is one that the rules now refuse."""
    command = frame.entry.command
    if not isinstance(command, Attack) or any(flag.kind == "needs-dice" for flag in frame.entry.flags):
        return None
    try:
        stun, body = expected_damage(frame.before, command)
    except HeroError:
        return None
    return float(stun), float(body)
