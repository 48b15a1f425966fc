"""Wind-ups and grabs: who has which, and what spoils them."""

from ledger.model.effects import Tie
from ledger.model.state import Character, Id
from ledger.model.vocabulary import ASLEEP, DEAD, GRABBED, KO, PRONE, STUNNED, Hindrance, TieKind
from ledger.rules.current import hindered

LOOSEN_A_GRIP = (STUNNED, KO, ASLEEP, DEAD)
_SPOIL_A_WINDUP = (*LOOSEN_A_GRIP, GRABBED, PRONE)


def of_kind(character: Character, kind: TieKind) -> list[Tie]:
    return [tie for tie in character.ties if tie.kind == kind]


def windup(character: Character) -> Tie | None:
    return next(iter(of_kind(character, TieKind.WINDUP)), None) if character.ties else None


def holder(character: Character) -> Id | None:
    """None too for someone who is only marked `grabbed`."""
    return next((tie.other for tie in of_kind(character, TieKind.HELD)), None)


def victims(character: Character) -> list[Id]:
    return [tie.other for tie in of_kind(character, TieKind.HOLDS)]


def in_arms(character: Character) -> list[Id]:
    """The victims who hamper their holder, as those of telekinesis do not."""
    return [tie.other for tie in of_kind(character, TieKind.HOLDS) if not tie.strength]


def hold_on(character: Character, victim: Id) -> Tie | None:
    return next((tie for tie in of_kind(character, TieKind.HOLDS) if tie.other == victim), None)


def upsets(character: Character) -> tuple[str, ...]:
    """All that is so of someone that would spoil their wind-up."""
    entangled = (Hindrance.ENTANGLED,) if hindered(character, Hindrance.ENTANGLED) else ()
    return tuple(map(str, (*filter(character.has, _SPOIL_A_WINDUP), *entangled)))


def haymaker_is_due(character: Character) -> bool:
    tie = windup(character)
    return tie is not None and tie.ready
