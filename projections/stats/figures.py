"""What is counted for a character, a side or everyone. `docs/analysis.md` states each measure."""

from collections import Counter
from collections.abc import Iterable

import attrs
from attrs import Factory

from ledger.model.state import Id


@attrs.define
class Figures:
    name: str
    side: str = ""
    ids: tuple[Id, ...] = ()  # everyone counted here
    removed: bool = False  # all of them left the roster

    # Phases. One that is neither used nor lost is still in hand.
    phases_dealt: int = 0
    phases_used: int = 0
    phases_stunned: int = 0
    phases_out: int = 0  # knocked out, asleep or killed
    phases_idle: int = 0  # let pass, or held and never used
    phases_aborted: int = 0  # given up in advance, and so never dealt

    # An attack is one roll to hit, as each blow of a Sweep is. A burst of autofire is at most one of `hits`.
    attacks: int = 0
    hits: int = 0
    shots_landed: int = 0
    criticals: int = 0
    fumbles: int = 0
    blocked: int = 0
    declared_attacks: int = 0  # whose hit or miss was called out, and not rolled
    declared_hits: int = 0

    # Damage past defences, from attacks, `hurt`, falls and effects. What is stopped is the target's.
    stun_dealt: int = 0
    body_dealt: int = 0
    stun_taken: int = 0
    body_taken: int = 0
    stun_stopped: int = 0
    body_stopped: int = 0
    locations_dealt: Counter[str] = Factory(Counter)
    locations_taken: Counter[str] = Factory(Counter)

    end_spent: int = 0
    stun_burned: int = 0
    recoveries: int = 0
    recoveries_chosen: int = 0  # taken as an action
    recoveries_spoiled: int = 0
    longest_wait: int = 0  # the most Segments of one fight without a Recovery
    stunned: int = 0
    knocked_out: int = 0
    killed: int = 0

    # What they did with powers. A fizzle is neither a use nor an attack.
    powers_used: int = 0
    fizzles: int = 0
    points_aided: int = 0
    points_drained: int = 0
    stun_healed: int = 0
    body_healed: int = 0

    # What effects and traits did to them
    effects: int = 0  # begun or added to
    stun_from_effects: int = 0  # part of what was taken
    body_from_effects: int = 0
    stun_reduced: int = 0  # by Damage Reduction, and part of what was stopped
    body_reduced: int = 0
    body_regenerated: int = 0  # at a Turn's end

    knocked_back: int = 0
    knockback_inches: int = 0
    escapes_tried: int = 0
    escapes: int = 0
    presence_attacks: int = 0
    other_actions: int = 0

    # Luck. `attack_stun` and `attack_body` are what was dealt by the attacks that the expected damage covers.
    expected_hits: float = 0.0
    hits_variance: float = 0.0
    attack_stun: int = 0
    attack_body: int = 0
    expected_stun: float = 0.0
    expected_body: float = 0.0
    unrated_attacks: int = 0  # rolled, but left out of those four

    # Under the phase die only
    die_segments: int = 0
    die_turns: int = 0  # the 1s rolled
    die_phases: int = 0  # dealt or aborted
    expected_phases: float = 0.0
    speed_sum: int = 0  # over `die_segments`

    @property
    def phases_lost(self) -> int:
        return self.phases_stunned + self.phases_out + self.phases_idle

    @property
    def phases_per_turn(self) -> float | None:
        """Phases of an unfinished Turn count too. Leaving them out would favour short Turns, and read low."""
        return self.die_phases / self.die_turns if self.die_turns else None

    @property
    def expected_phases_per_turn(self) -> float | None:
        """SPD, or the die's size if that is less."""
        return self.speed_sum / self.die_segments if self.die_segments else None

    @property
    def rolled_attacks(self) -> int:
        return self.attacks - self.declared_attacks

    @property
    def rolled_hits(self) -> int:
        return self.hits - self.declared_hits

    @property
    def luck(self) -> float:
        """How far `rolled_hits` is above `expected_hits`, in standard deviations."""
        return float((self.rolled_hits - self.expected_hits) / self.hits_variance**0.5) if self.hits_variance else 0.0


_SUMMED = [
    field.name
    for field in attrs.fields(Figures)
    if field.name not in ("name", "side", "ids", "removed", "longest_wait")
]


def combined(name: str, side: str, parts: Iterable[Figures]) -> Figures:
    """Several characters' figures as one."""
    parts = list(parts)
    whole = Figures(name, side, tuple(dict.fromkeys(who for part in parts for who in part.ids)))
    whole.removed = bool(parts) and all(part.removed for part in parts)
    whole.longest_wait = max((part.longest_wait for part in parts), default=0)
    for field in _SUMMED:
        setattr(whole, field, sum((getattr(part, field) for part in parts), getattr(whole, field)))
    return whole
