"""What is counted for each character, and how it is summed for a side or a group. See `docs/stats.md`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import attrs
from attrs import Factory

from ledger import names
from ledger.model.state import Character, Id
from projections.narration.phrases import count, those
from projections.scope import Frame

MOST_ROWS = 24


@attrs.define
class Figures:
    name: str
    side: str = ""
    ids: tuple[Id, ...] = ()  # everyone counted here
    removed: bool = False  # all of them left the roster

    # Phases. One that is neither used nor lost can still be used.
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
    criticals: int = 0  # of attacks only, as are fumbles. Checks are not counted
    fumbles: int = 0
    blocked: int = 0
    declared_attacks: int = 0  # whose hit or miss was called out, and not rolled
    declared_hits: int = 0

    # Damage past defences, from attacks, `hurt`, falls and effects. Stopped damage counts for the target.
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
    minds_tried: int = 0
    minds_held: int = 0

    # What effects and traits did to them
    effects: int = 0  # begun or added to
    stun_from_effects: int = 0  # part of what was taken
    body_from_effects: int = 0
    stun_reduced: int = 0  # by Damage Reduction, and part of what was stopped
    body_reduced: int = 0
    body_regenerated: int = 0  # at a Turn's end

    knocked_back: int = 0
    knockback_inches: int | float = 0
    knockback_metres: int = 0  # the part of that which was under the 6th edition
    escapes_tried: int = 0
    escapes: int = 0
    breakouts_tried: int = 0
    breakouts: int = 0
    armour_failed: int = 0  # to activate
    presence_attacks: int = 0
    other_actions: int = 0
    windups: int = 0
    haymakers_lost: int = 0
    grabs: int = 0  # that took hold
    dives: int = 0
    rolled_with: int = 0  # blows, whether or not that worked
    objects_broken: int = 0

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


class DamageTotal(NamedTuple):
    """All that one character did to another. `by` is None for falls, recoil, effects and `hurt` without `--by`."""

    by: Id | None
    to: Id
    hits: int
    stun: int
    body: int


class DamageTotals:
    def __init__(self) -> None:
        self._totals: dict[tuple[Id | None, Id], DamageTotal] = {}

    def add(self, new: DamageTotal) -> None:
        if old := self._totals.get((new.by, new.to)):
            new = DamageTotal(new.by, new.to, old.hits + new.hits, old.stun + new.stun, old.body + new.body)
        self._totals[new.by, new.to] = new

    def most_stun_first(self) -> list[DamageTotal]:
        return sorted(self._totals.values(), key=lambda total: (-total.stun, -total.body))


class Cast:
    """Everyone's figures. A character who changes sides has a set for each side, so that side totals stay right."""

    def __init__(self) -> None:
        self._figures: dict[tuple[Id, str], Figures] = {}
        self._latest: dict[Id, Figures] = {}

    def of(self, frame: Frame, who: Id) -> Figures:
        """An object is no fighter, so what is counted for one is thrown away."""
        sheet = character(frame, who).sheet
        if character(frame, who).is_object:
            return Figures(sheet.name)
        figures = self._figures.get((who, sheet.side))
        if figures is None:
            figures = self._figures[who, sheet.side] = Figures(sheet.name, sheet.side, (who,))
        figures.name = sheet.name
        self._latest[who] = figures
        return figures

    def characters(self) -> list[Figures]:
        """In the order that they were added, under their latest name and side."""
        parts = defaultdict(list)
        for (who, _), figures in self._figures.items():
            parts[who].append(figures)
        found = []
        for who in sorted(parts, key=lambda who: tuple(map(int, who[1:].split(".")))):
            latest = self._latest[who]
            found.append(latest if len(parts[who]) == 1 else combined(latest.name, latest.side, parts[who]))
            found[-1].removed = latest.removed
        return found

    def sides(self) -> list[Figures]:
        sides = names.gathered(self._figures.values(), lambda figures: figures.side)
        return [combined(members[0].side, members[0].side, members) for members in sides]


def character(frame: Frame, who: Id) -> Character:
    """The character after the entry, or before it if the entry removed them."""
    return frame.after.characters.get(who) or frame.before.characters[who]


def grouped(characters: Sequence[Figures], most: int = MOST_ROWS) -> list[Figures]:
    """Fit the characters into `most` rows, plus an `others` row for each side. No row mixes sides.

    Those who shared a name always share a row. If that is too many, Goblin1 and Goblin2 become Goblin: first those
    who have left the roster, then all.
    """
    labels: list[Callable[[Figures], str]] = [
        lambda each: each.name,
        lambda each: _stem(each.name) if each.removed else each.name,
        lambda each: _stem(each.name),
    ]
    for label in labels:
        groups = _by(label, characters)
        if len(groups) <= most:
            return [_row(label(group[0]), group) for group in groups]
    rows = [_row(_stem(group[0].name), group) for group in groups]
    busiest = sorted(rows, key=lambda row: (row.removed, -row.phases_dealt - row.attacks))
    kept = {row.ids for row in busiest[:most]}
    rest = _by(lambda _: "", busiest[most:])
    return [row for row in rows if row.ids in kept] + [_row("others", group) for group in rest]


def _stem(name: str) -> str:
    return re.sub(r"(?<=\D)[0-9]+$", "", name).rstrip()


def _by(label: Callable[[Figures], str], characters: Sequence[Figures]) -> list[list[Figures]]:
    groups = defaultdict(list)
    for each in characters:
        groups[names.key(label(each)), names.key(each.side)].append(each)
    return list(groups.values())


def _row(name: str, group: list[Figures]) -> Figures:
    return group[0] if len(group) == 1 else combined(name, group[0].side, group)


def hurts_between(rows: Sequence[Figures], hurts: Sequence[DamageTotal]) -> list[DamageTotal]:
    """Sum the damage between rows, with the most STUN first. A row is identified by the first of its `ids`."""
    first = {who: row.ids[0] for row in rows for who in row.ids}
    totals = DamageTotals()
    for hurt in hurts:
        totals.add(hurt._replace(by=hurt.by and first[hurt.by], to=first[hurt.to]))
    return totals.most_stun_first()


def left_out_of_luck(called: int, unrated: int = 0) -> list[str]:
    """What the terminal and the report say under their figures for luck."""
    return those(
        (called, f"This leaves out {count(called, 'attack')} whose hit or miss was called out."),
        (unrated, f"STUN and BODY leave out {count(unrated, 'attack')} whose damage cannot be rated."),
    )
