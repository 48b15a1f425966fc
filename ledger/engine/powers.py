"""What a power does to one target, once its dice are rolled."""

from ledger import names
from ledger.engine import effects, vitals
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.sheet import Weapon
from ledger.model.state import Id
from ledger.rules import hitting, powers
from ledger.rules.dice import Roll


def apply(scene: Scene, by: Id, power: Weapon, roll: Roll, who: Id, *, in_full: bool = False) -> None:
    """`in_full` lifts the limit on a repeated Healing."""
    if not scene[who].alive:
        return
    if power.heals or power.heals_body:
        _heal(scene, by, power, roll, who, in_full=in_full)
        return
    terms = powers.working(power, roll, scene[who])
    scene.emit(ev.Affected(who, by, power.name, power.does[0], terms))
    if effect := powers.effect_of(power, hitting.total(terms), scene[who]):
        effects.begin(scene, who, effect)


def _heal(scene: Scene, by: Id, power: Weapon, roll: Roll, who: Id, *, in_full: bool) -> None:
    """Until a night's rest, the same healer's same power gives only what exceeds its best."""
    stun, body = powers.healing(power, roll)
    bests = {(healer, name): (most_stun, most_body) for healer, name, most_stun, most_body in scene[who].healed}
    source = by, names.key(power.name)
    best = bests.get(source, (0, 0))
    bests[source] = max(best[0], stun), max(best[1], body)
    if any(best) and in_full:
        scene.waivable(f"{scene[who].name} has had {scene[by].name}'s {power.name} since their last night's rest.")
        best = (0, 0)
    scene.set(who, healed=tuple((*each, *most) for each, most in bests.items()))
    stun, body = max(0, stun - best[0]), max(0, body - best[1])
    vitals.change(scene, who, stun=stun, body=body)
    scene.emit(ev.Healed(who, stun, body, by, power.name, best))
