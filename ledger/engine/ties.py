"""Beginning and ending wind-ups and grabs."""

from collections.abc import Collection

from ledger.engine import vitals
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.effects import Tie
from ledger.model.frozen import replace
from ledger.model.state import Character, Id
from ledger.model.vocabulary import GRABBED, TieChange, TieKind, Update
from ledger.rules import ties


def _all(scene: Scene) -> list[tuple[Id, Tie]]:
    return [(each.id, tie) for each in scene.state.characters.values() if each.ties for tie in each.ties]


def _change(scene: Scene, who: Id, old: Tie, new: Tie | None, why: TieChange) -> None:
    """It may have ended already, as a consequence of something else."""
    if old in scene[who].ties:
        scene.emit(ev.Tied(who, new, old, why))


# Wind-ups


def wind_up(scene: Scene, who: Id, target: Id, weapon: str) -> None:
    new = Tie(TieKind.WINDUP, target, weapon, despite=ties.upsets(scene[who]))
    scene.emit(ev.Tied(who, new, ties.windup(scene[who]), TieChange.BEGUN))


def fall_due(scene: Scene, who: Id) -> None:
    if tie := ties.windup(scene[who]):
        _change(scene, who, tie, replace(tie, ready=True), TieChange.DUE)


def end_windup(scene: Scene, who: Id, why: TieChange) -> None:
    if tie := ties.windup(scene[who]):
        _change(scene, who, tie, None, why)


def spoil_windups_at(scene: Scene, target: Id, why: TieChange = TieChange.MOVED) -> None:
    for who, tie in _all(scene):
        if (tie.kind, tie.other) == (TieKind.WINDUP, target):
            _change(scene, who, tie, None, why)


# Grabs


def grab(scene: Scene, holder: Id, victim: Id, weapon: str, telekinesis: int) -> None:
    """Record who holds someone who has just been marked `grabbed`. It takes the place of any earlier holder."""
    earlier = ties.holder(scene[victim])
    if earlier and earlier != holder:
        _untie(scene, earlier, victim, TieChange.RELEASED)
    if earlier != holder:
        scene.emit(ev.Tied(victim, Tie(TieKind.HELD, holder), None, TieChange.BEGUN))
    hold = Tie(TieKind.HOLDS, victim, weapon, telekinesis, ready=scene.state.segment is not None)
    scene.emit(ev.Tied(holder, hold, ties.hold_on(scene[holder], victim), TieChange.BEGUN))
    end_unsupported(scene)


def settle(scene: Scene, holder: Id, hold: Tie) -> None:
    """Its free squeeze or throw is no longer to be had."""
    _change(scene, holder, hold, replace(hold, ready=False), TieChange.SETTLED)


def let_go(scene: Scene, holder: Id, victim: Id, why: TieChange = TieChange.RELEASED) -> None:
    vitals.mark(scene, victim, remove=[GRABBED])
    _untie(scene, holder, victim, why)


def _untie(scene: Scene, holder: Id, victim: Id, why: TieChange) -> None:
    if hold := ties.hold_on(scene[holder], victim):
        _change(scene, holder, hold, None, why)
    _change(scene, victim, Tie(TieKind.HELD, holder), None, why)


def part(scene: Scene, who: Id, others: Collection[Id] | None = None) -> None:
    """End every grab that someone is in, or only those with these `others`."""
    for tie in scene[who].ties:
        if tie.kind != TieKind.WINDUP and (others is None or tie.other in others):
            let_go(scene, *((who, tie.other) if tie.kind == TieKind.HOLDS else (tie.other, who)))


# What ends either


def displace(scene: Scene, who: Id) -> None:
    """Someone is knocked back or shoved."""
    part(scene, who)
    spoil_windups_at(scene, who)


def close_the_segment(scene: Scene) -> None:
    for who, tie in _all(scene):
        if tie.ready and tie.kind == TieKind.HOLDS:
            settle(scene, who, tie)
        elif tie.ready:
            _change(scene, who, tie, None, TieChange.TOO_LATE)


def end_unsupported(scene: Scene) -> None:
    """End the ties that someone is in no state to keep up, and those with someone who is not there."""
    for who, tie in _all(scene):
        if tie in scene[who].ties and (why := _fault(scene[who], tie, scene.state.characters.get(tie.other))):
            if tie.kind == TieKind.WINDUP:
                _change(scene, who, tie, None, why)
            else:
                let_go(scene, who, tie.other, why)


def _fault(owner: Character, tie: Tie, other: Character | None) -> TieChange | None:
    if other is None or (tie.kind == TieKind.WINDUP and not other.alive):
        return TieChange.GONE
    if tie.kind == TieKind.WINDUP:
        return TieChange.UPSET if set(ties.upsets(owner)).difference(tie.despite) else None
    if tie.kind == TieKind.HOLDS and not other.has(GRABBED):
        return TieChange.RELEASED
    return TieChange.UPSET if tie.kind == TieKind.HOLDS and owner.has(*ties.LOOSEN_A_GRIP) else None


def take_off(scene: Scene, leaving: Collection[Id]) -> None:
    """Take characters off the board, and with them whatever others had to do with them."""
    for who in leaving:
        if who in scene.state.characters and scene[who].ties:
            part(scene, who)
        scene.emit(ev.CharacterRemoved(who))
    for character in scene.living():
        if character.aim_at in leaving:
            scene.set(character.id, aim=0, aim_at=None)
            scene.emit(ev.Updated(character.id, Update.AIM_LOST))
