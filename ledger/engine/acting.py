"""Who may act, and what acting does to their Phase."""

from ledger.engine import ties, timeline, vitals
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model.state import Id
from ledger.model.vocabulary import ASLEEP, DEAD, KO, STUNNED, Action, Hindrance, PhaseLeft, TieChange
from ledger.rules import phases
from ledger.rules.current import hindered
from ledger.rules.defence import is_desolid
from ledger.rules.phases import Cost, to_act

_BARS = {
    DEAD: ("dead", "`undo` or `adjust` can bring them back"),
    KO: ("knocked out", "At -10 STUN or better, `recover {name}` helps them wake"),
    ASLEEP: ("asleep", "`unmark {name} asleep` wakes them"),
    STUNNED: ("stunned", "`recover {name}` clears it with this Phase"),
}
_NEED_FREEDOM = (Action.MOVE, Action.DODGE, Action.BLOCK, Action.SUPPRESS, Action.DIVE, Action.ROLL_WITH)
_ABORTED_TO = (Action.DODGE, Action.BLOCK, Action.DIVE, Action.ACT)
_VERBS = {Action.USE: "use a power", Action.WINDUP: "wind up", Action.ROLL_WITH: "roll with a blow"}


def require_fight(scene: Scene, what: str) -> None:
    if not scene.state.fight_open:
        raise Refused(f"`{what}` needs a fight, and none is open.", "`fight start` begins one.")


def require_able(scene: Scene, who: Id, verb: str, despite: tuple[str, ...] = ()) -> None:
    character = scene[who]
    if not character.conditions:
        return
    name = character.name
    for condition, (state, hint) in _BARS.items():
        if condition in character.conditions and condition not in despite:
            scene.waivable(f"{name} is {state} and cannot {verb}.", hint.format(name=name), of_actor=True)
            return


def require_in_fight(scene: Scene, who: Id) -> None:
    if scene.state.fight_open and not scene[who].fighting:
        scene.waivable(f"{scene[who].name} is not in this fight.", f"`join {scene[who].name}` brings them in")


def require_target(scene: Scene, who: Id) -> None:
    if scene[who].is_object:
        return
    if scene[who].alive:
        require_in_fight(scene, who)
    else:
        vitals.require_alive(scene, who)


def require_free(scene: Scene, who: Id, verb: str) -> None:
    if entangle := hindered(scene[who], Hindrance.ENTANGLED):
        name = scene[who].name
        message = f"{name} is entangled in {entangle.label} and cannot {verb}."
        scene.waivable(message, f"`escape {name}` tries to break it", of_actor=True)


def require_solid(scene: Scene, who: Id) -> None:
    if is_desolid(scene[who]):
        message = f"{scene[who].name} is desolid, and cannot attack."
        scene.waivable(message, "It takes Affects Physical World", of_actor=True)


def start_phase(scene: Scene, who: Id) -> None:
    """Start a dealt Phase, if there is one."""
    if scene[who].phase == PhaseLeft.DEALT:
        timeline.start_phase(scene, who)


def act(scene: Scene, who: Id, action: Action, cost: Cost | None, despite: tuple[str, ...] = ()) -> None:
    """Take an action's share of the Phase; a `cost` of None needs none. The caller emits `Acted`."""
    verb = _VERBS.get(action, action)
    require_able(scene, who, verb, despite)
    if scene[who].effects and (effect := hindered(scene[who], Hindrance.NO_ACTION)):
        message = f"{scene[who].name} is {effect.label} and cannot {verb}."
        scene.waivable(message, "It lasts until their Phase has gone by", of_actor=True)
    if action in _NEED_FREEDOM:
        require_free(scene, who, verb)
    character = scene[who]
    if character.fighting:
        if cost and phases.left(character) not in cost.leaves:
            _refuse_for_phase(scene, who, verb, cost)
        start_phase(scene, who)
        character = scene[who]
        left = cost.leaves.get(character.phase or "") if cost else character.phase
        scene.set(who, phase=left, acted=True, feint=character.feint if left else 0)
    elif character.alive:
        require_in_fight(scene, who)
    if character.aim_at and action not in (Action.AIM, Action.HOLD):
        scene.set(who, aim=0, aim_at=None)


def _refuse_for_phase(scene: Scene, who: Id, action: str, cost: Cost) -> None:
    character = scene[who]
    if character.phase is not None:
        message = f"{character.name} needs {cost.needs} to {action}, and has a {phases.left(character)} one."
        hint = "`phase` opens the next Segment"
    else:
        message = f"{character.name} has no Phase to {action} with."
        up = [each.name for each in to_act(scene.state) if each.phase]
        hint = "`phase` opens the next Segment"
        if up:
            hint = f"Still to act: {', '.join(up)}. {hint}"
        if action in _ABORTED_TO:
            hint += ", or --abort gives up their next Phase"
    scene.waivable(message, hint, of_actor=True)


def act_or_abort(scene: Scene, who: Id, action: Action, cost: Cost = phases.FINAL, *, abort: bool) -> bool:
    """Take an action that may be aborted to, and say whether it was."""
    character = scene[who]
    if not (abort and scene.state.fight_open) or character.phase is not None:
        act(scene, who, action, cost)
        return False
    if character.acted or character.owes_phase:
        why = "already acted in this Segment" if character.acted else "already given up their next Phase"
        scene.waivable(f"{character.name} cannot abort: they have {why}.", of_actor=True)
    act(scene, who, action, None)
    if character.fighting:
        scene.set(who, owes_phase=True, blocks=0)
        timeline.start_phase(scene, who)  # the one that they give up
        ties.end_windup(scene, who, TieChange.ABORTED)
    return True


def linger(scene: Scene, who: Id, dcv: int) -> None:
    if dcv and scene[who].fighting and scene[who].alive:
        scene.set(who, lingering=scene[who].lingering + dcv)
