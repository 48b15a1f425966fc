"""What the board says. The terminal, the prompt, the report and the web pages each only lay it out."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ledger.model.effects import Tie
from ledger.model.sheet import OBJECTS
from ledger.model.state import DERIVED, MARKABLE, Character, Id, State
from ledger.model.vocabulary import BROKEN, DEAD, KO, PhaseLeft, TieKind, TraitKind
from ledger.names import gathered
from ledger.rules import gear, hitting, phases
from ledger.rules.current import current
from projections import board
from projections.narration import magic, phrases
from projections.narration.line import Line

if TYPE_CHECKING:
    from projections.audience.knowledge import Knowledge

GAUGES = ("STUN", "END", "BODY")
_CONDITIONS = (*DERIVED, *MARKABLE, BROKEN)
_FEWEST_GROUPED = 3


def heading(state: State) -> str:
    session = f"Session {state.sessions}" if state.session_open else ""
    parts = [state.title, phrases.clock(state.hours).capitalize(), session, phrases.moment(state)]
    return " · ".join(filter(None, parts))


def remarks(character: Character, state: State) -> list[Line]:
    """All that matters about someone besides their numbers. A condition's remark has the condition as its kind."""
    said = [
        phrases.condition(each) if each in (*DERIVED, *MARKABLE) or character.is_object else Line(each, "mark")
        for each in character.conditions
    ]
    if not character.alive:
        return said
    if character.is_object:
        upheld = (Line(f"while {effect.power} lasts", "object") for effect in character.effects if effect.power)
        return [*said, Line(phrases.defence_of(character.sheet), "defence"), *upheld]
    aimed = state.characters.get(character.aim_at or "")
    weapons = gear.weapons(character)
    ammunition = [
        f"{name} {phrases.charges(weapons[name], left)}" for name, left in board.ammunition(character).items()
    ]
    return said + [
        Line(text, kind)
        for present, kind, text in (
            *((True, "effect", magic.in_full(effect)) for effect in character.effects),
            *((True, "tie", _tie(tie, state)) for tie in character.ties),
            (state.fight_open and not character.fighting, "absent", "not in the fight"),
            (character.phase in phases.HELD, "holding", "holding"),
            (character.owes_phase, "owing", "owes a Phase"),
            (aimed, "aim", f"aim {character.aim:+} at {aimed and aimed.name}"),
            (character.feint, "feint", f"feint {character.feint:+}"),
            (character.blocking, "blocking", "blocking"),
            (character.suppress_with, "suppressing", "suppressing"),
            (character.lte_lost, "lte", f"LTE -{character.lte_lost}"),
            (character.fumbles, "fumble", "open fumble"),
            *((True, "sustaining", f"sustains {power}") for power in _only_sustained(character)),
            *((True, "ammunition", left) for left in ammunition),
            *((True, "reserve", f"{reserve} {left} END") for reserve, left in gear.reserves_left(character)),
        )
        if present
    ]


def _only_sustained(character: Character) -> list[str]:
    """Without the powers that show as an effect of the same name."""
    return [power for power, _ in character.sustained if power not in [each.label for each in character.effects]]


def _tie(tie: Tie, state: State) -> str:
    other = state.characters[tie.other].name if tie.other in state.characters else "someone"
    if tie.kind == TieKind.WINDUP:
        return f"haymaker due on {other}" if tie.ready else f"winding up at {other}"
    return f"holds {other}" if tie.kind == TieKind.HOLDS else f"held by {other}"


def dcv(character: Character, state: State) -> str:
    value = hitting.current_dcv(character).value
    return f"{value} ({value + 10})" if state.rules.dcv_display == "plus-ten" else str(value)


def gauges(character: Character) -> tuple[tuple[int, int] | None, ...]:
    """STUN, END and BODY, each with its maximum. An automaton or an object has neither of the first two."""
    most = current(character)
    if character.has_trait(TraitKind.NO_STUN) or character.is_object:
        return None, None, (character.body, most.BODY)
    return (character.stun, most.STUN), (character.end, most.END), (character.body, most.BODY)


class BoardRow(NamedTuple):
    """One character, or several identical mooks."""

    who: Id  # for a group, the first of them to act
    name: str
    side: str
    gauges: tuple[tuple[int, int] | None, ...]  # each of `GAUGES` and its maximum; None for one that they lack
    band: str  # how they look, if their numbers are withheld. The only gauge is then the band's place in `BANDS`
    dcv: str  # empty for the players
    remarks: tuple[Line, ...]  # everything besides the numbers, each with its kind
    short_remarks: tuple[Line, ...]  # the same, with effects and powers abbreviated
    acting: str  # "next" for whoever is up, "waiting" for the others with some of a Phase, or else empty
    to_act: bool  # they are among the board's `to_act`: not holding, passed over or unable to act
    members: tuple[Id, ...] = ()  # for a group, everyone that the row stands for

    def has(self, *conditions: str) -> bool:
        return any(remark.kind in conditions for remark in self.remarks)

    @property
    def out(self) -> bool:
        return self.has(KO, DEAD, BROKEN)

    @property
    def conditions(self) -> list[Line]:
        return [remark for remark in self.remarks if remark.kind in _CONDITIONS]

    def other_remarks(self, *without: str) -> list[Line]:
        """The remarks that are neither conditions nor of these kinds."""
        return [remark for remark in self.remarks if remark.kind not in (*_CONDITIONS, *without)]


class Board(NamedTuple):
    """The game at one moment, as the GM or the players see it."""

    state: State
    to_act: Sequence[Id]  # in order, from `phases.to_act` or the players' `Knowledge`. The first is up
    players: bool = False
    flags: Sequence[int] = ()
    passed: Sequence[Id] = ()  # those who could act, but whom the GM passed over at the prompt

    @property
    def heading(self) -> str:
        return heading(self.state)

    @property
    def waiting(self) -> list[Character]:
        return [self.state.characters[who] for who in self.to_act]

    @property
    def passed_over(self) -> list[Character]:
        return [self.state.characters[who] for who in self.passed]

    @property
    def holding(self) -> list[Character]:
        return phases.holding(self.state)

    @property
    def due(self) -> list[tuple[str, str]]:
        """Who, and what must be entered for them."""
        return [(each.name, what) for each in self.state.characters.values() for what in phases.due(each)]

    @property
    def fumbles(self) -> list[tuple[str, str]]:
        """Each open fumble: whose it is, and what they were using."""
        return [(each.name, what) for each in self.state.characters.values() for _, what in each.fumbles]

    def row(self, character: Character) -> BoardRow:
        looks, said = "", tuple(remarks(character, self.state))
        if self.players:
            from projections.audience.knowledge import band  # here, so that `status` does not load the filter

            looks = band(character)
            said = tuple(remark for remark in said if remark.kind != "defence")
        short = {"effect": map(magic.in_brief, character.effects), "sustaining": iter(_only_sustained(character))}
        return BoardRow(
            who=character.id,
            name=character.name,
            side=character.sheet.side,
            gauges=((character.stun, character.sheet.STUN),) if looks else gauges(character),
            band=looks,
            dcv="" if self.players else dcv(character, self.state),
            remarks=said,
            short_remarks=tuple(Line(next(short[r.kind]), r.kind) if r.kind in short else r for r in said),
            acting="next"
            if character.id in self.to_act[:1]
            else "waiting"
            if character.phase or phases.due(character)
            else "",
            to_act=character.id in self.to_act,
        )

    def rows(self, only: Iterable[Character] | None = None) -> list[BoardRow]:
        return [self.row(each) for each in (self.state.characters.values() if only is None else only)]

    def grouped(self, rows: Sequence[BoardRow]) -> list[BoardRow]:
        """Three or more identical mooks in the same state share a row: Goblin1-6, or Goblin x5 if there are gaps."""
        places = {who: at for at, who in enumerate(self.to_act)}
        alike: dict[object, list[BoardRow]] = {}
        for row in rows:
            state = row.gauges, row.dcv, row.remarks, bool(row.acting), row.to_act
            alike.setdefault((row.side, mook_name(row.name), state), []).append(row)
        shown = {row.who: row for row in rows}
        for them in (each for each in alike.values() if len(each) >= _FEWEST_GROUPED):
            first, name = min(them, key=lambda row: places.get(row.who, 0)), phrases.group([row.name for row in them])
            if "," in name:
                name = f"{mook_name(first.name).rstrip()} x{len(them)}"
            shown[them[0].who] = first._replace(name=name, members=tuple(row.who for row in them))
            for other in them[1:]:
                del shown[other.who]
        return list(shown.values())


def for_the_gm(state: State, flags: Sequence[int] = (), passed: Collection[Id] = ()) -> Board:
    able = [each.id for each in phases.to_act(state)]
    waiting = [who for who in able if who not in passed]
    return Board(state, waiting, flags=flags, passed=[who for who in able if who in passed])


def for_the_players(known: "Knowledge") -> Board:
    return Board(known.table, known.to_act, players=True)


def by_side(rows: Iterable[BoardRow]) -> list[list[BoardRow]]:
    """Objects come last."""
    return sorted(gathered(rows, lambda row: row.side), key=lambda side: side[0].side == OBJECTS)


def mook_name(name: str) -> str:
    """A name without its number, which is what identical mooks have in common."""
    return name.rstrip("0123456789") or name


def has_half_a_phase(character: Character) -> bool:
    return character.phase in (PhaseLeft.HALF, PhaseLeft.HELD_HALF)
