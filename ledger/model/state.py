"""The game at one moment. It holds no history: that is the log's job."""

from collections.abc import Mapping
from itertools import compress
from operator import is_not
from typing import Any

from attrs import Factory

from ledger.model.effects import Effect, Tie
from ledger.model.frozen import record
from ledger.model.sheet import Armour, DeadlyBlow, Reserve, Sheet, Trait, Weapon
from ledger.model.vocabulary import (
    ASLEEP,
    DEAD,
    DYING,
    FLYING,
    GRABBED,
    KO,
    PRONE,
    RECOVERING,
    RESTRAINED,
    STABLE,
    STUNNED,
    SURPRISED,
    TermKind,
    TraitKind,
)
from ledger.numbers import Exact

Id = str
"""A character's identity: the entry that made them and an index, as in `#12.0`."""

Terms = tuple[tuple[str, int], ...]
"""Names, each with a number."""
Term = tuple[str, int, TermKind]
Working = tuple[Term, ...]
"""The terms that add up to an OCV, a DCV or the roll that a check needs."""

DERIVED = (STUNNED, KO, RECOVERING, DYING, STABLE, DEAD)
MARKABLE = (PRONE, SURPRISED, GRABBED, RESTRAINED, ASLEEP, FLYING)


@record
class Rules:
    turn_order: str = "die"
    phase_die: int = 6
    free_recovery: bool = True
    attack_roll: str = "high"
    criticals: bool = True
    hit_locations: str = "on"
    stunning: bool = True
    piercing: str = "rolled"
    killing_stun: int | str = "roll"
    luck_limits: bool = True
    healing: str = "week"
    aim_max: int = 3
    str_end: int = 5
    dcv_display: str = "plain"
    aim_called: bool = False
    knockback: bool | str = False  # or `ground`
    edition: int = 5
    doubling: bool = True
    martial_pool: bool = True

    def __hash__(self) -> int:
        """Every attack's caches are keyed by the rules, and a process meets very few sets of them."""
        return self.edition

    @property
    def metric(self) -> bool:
        return self.edition == 6


@record
class Character:
    id: Id
    sheet: Sheet
    stun: int
    end: int
    body: int
    conditions: tuple[str, ...] = ()
    fumbles: tuple[tuple[str, str], ...] = ()  # open ones, oldest first: a `FumbleOf`, and with what

    # Gear and training
    weapons: tuple[Weapon, ...] = ()
    armour: tuple[Armour, ...] = ()
    skills: Terms = ()
    blows: tuple[DeadlyBlow, ...] = ()
    unequipped: tuple[str, ...] = ()
    preferred: str | None = None  # the default weapon, if it is not to be the first
    fired: Terms = ()  # shots since each weapon was loaded
    blows_used: Terms = ()  # by weapon; "" is the Deadly Blow for all the rest
    ocv_levels: int = 0
    dcv_levels: int = 0
    sustained: Terms = ()  # each power and its END, in the order begun
    item_ocv: Terms = ()  # levels with one weapon
    item_dc: Terms = ()
    traits: tuple[Trait, ...] = ()
    reserves: tuple[Reserve, ...] = ()
    drawn: Terms = ()  # the END gone from each reserve
    effects: tuple[Effect, ...] = ()  # in the order begun
    ties: tuple[Tie, ...] = ()
    is_object: bool = False  # a door or a wall: it has only BODY, a DCV, and its PD and ED, which are resistant

    # Over days
    lte_lost: int = 0
    body_progress: Exact = "0"
    lte_progress: Exact = "0"
    march_mu: Exact = "0"
    march_load: Exact = "0"  # this march's LTE for the load, before rounding
    march_far: Exact = "0"  # and for distance
    reloads: Terms = ()  # of each weapon with clips, since a night's rest
    healed: tuple[tuple[Id, str, int, int], ...] = ()  # since then: a healer, their power, its best STUN and BODY

    # Over a fight
    fighting: bool = False
    phase: str | None = None  # a `PhaseLeft`
    owes_phase: bool = False
    lingering: int = 0
    swept: bool = False  # their DCV is halved for a Sweep
    feint: int = 0
    aim: int = 0
    aim_at: Id | None = None
    blocks: int = 0  # successes in a row
    suppress_with: str | None = None
    suppress_shots: int = 0
    ko_turns: int = 0

    # Over a Segment
    acted: bool = False
    took_stun: bool = False
    spent_end: bool = False
    regained_stun: int = 0
    regained_end: int = 0
    blocking: tuple[Id, ...] = ()
    coordinated_stun: int = 0  # taken from coordinated hits
    absorbed: Terms = ()  # the points that each Absorption has taken in

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def alive(self) -> bool:
        return DEAD not in self.conditions

    def has(self, *conditions: str) -> bool:
        """Whether any of these conditions holds."""
        return bool(self.conditions) and not {*conditions}.isdisjoint(self.conditions)

    def has_trait(self, kind: TraitKind) -> bool:
        return bool(self.traits) and any(trait.kind == kind for trait in self.traits)

    @property
    def marks(self) -> tuple[str, ...]:
        """The GM's own words among the conditions, which no rule reads."""
        return tuple(word for word in self.conditions if word not in (*DERIVED, *MARKABLE))


BELONGINGS = (
    *("weapons", "armour", "skills", "blows", "traits", "reserves", "unequipped", "preferred"),
    *("ocv_levels", "dcv_levels", "item_ocv", "item_dc", "is_object"),
)
"""The fields that go with a sheet, so that a copy has them too."""


def _defaults(*fields: str) -> dict[str, Any]:
    return {field: getattr(Character, field) for field in fields}


COMPOSURE = _defaults(
    "aim", "aim_at", "feint", "lingering", "swept", "sustained", "blocks", "suppress_with", "suppress_shots"
)
"""What is lost on being stunned, knocked out or put to sleep, and at the end of a fight."""
FRESH_SEGMENT = _defaults(
    "acted", "took_stun", "spent_end", "regained_stun", "regained_end", "blocking", "coordinated_stun", "absorbed"
)


@record
class State:
    title: str = ""
    rules: Rules = Rules()
    characters: dict[Id, Character] = Factory(dict)
    terrains: tuple[tuple[str, Exact], ...] = ()  # the GM's own, in km per MU
    hours: Exact = "0"
    sessions: int = 0  # begun so far
    session_open: bool = False
    fights: int = 0
    fight_open: bool = False
    turn: int | None = None
    segment: int | None = None
    turn_ends: bool = False  # when the open Segment closes
    bestiary: Mapping[Id, Character] = Factory(dict)  # a snapshot's is decoded only when it is read

    @property
    def has_begun(self) -> bool:
        """Whether there has been a fight or a game session."""
        return bool(self.fights or self.sessions)

    @property
    def people(self) -> list[Character]:
        """Those on the board who are not objects."""
        return [each for each in self.characters.values() if not each.is_object]

    @property
    def everyone(self) -> dict[Id, Character]:
        """Those on the board and those in the bestiary."""
        return {**self.characters, **self.bestiary}

    def anyone(self, who: Id) -> Character:
        """Someone on the board or in the bestiary."""
        return self.characters.get(who) or self.bestiary[who]


def changed_between(before: State, after: State) -> list[Id]:
    """Who came, went or may have changed. A reader that looks only at them costs no more in a crowd."""
    was, now = before.characters, after.characters
    if was is now:
        return []
    if list(was) == list(now):  # a character is frozen, so one that is the same object is unchanged
        return list(compress(now, map(is_not, was.values(), now.values())))
    return [who for who in now | was if was.get(who) is not now.get(who)]


def added_by(who: Id) -> int:
    """The number of the entry that made someone."""
    return int(who[1:].partition(".")[0])


def session_and_fight(before: State, after: State) -> tuple[int | None, int | None]:
    """Those that an entry belongs to. The entries that begin and end one are part of it."""
    return (
        after.sessions if before.session_open or after.session_open else None,
        after.fights if before.fight_open or after.fight_open else None,
    )
