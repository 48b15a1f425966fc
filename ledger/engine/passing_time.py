"""What hours and days do to everyone: effects run out first, then wounds heal, and STUN and END return."""

from collections.abc import Collection, Iterable
from fractions import Fraction

from ledger import names
from ledger.engine import effects, vitals
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.state import Id
from ledger.model.vocabulary import DYING, PRONE, STUNNED, SURPRISED, EffectChange, SpanUnit, Update
from ledger.rules import endurance, healing, traits
from ledger.rules.current import current
from ledger.rules.effects import HOUR

DAY = 24


def require_peace(scene: Scene) -> None:
    if scene.state.fight_open:
        raise Refused("Time does not pass by the hour during a fight.", "`fight end` closes it.")
    for character in scene.living():
        who, name = character.id, character.name
        if hurting := [effect.label for effect in character.effects if effect.hurts]:
            hint = f"`lift {name} {hurting[0]}` ends it, or play its Turns out in a fight"
            scene.waivable(f"{name} is still being hurt by {names.listing(hurting)}.", hint)
            effects.end_those(scene, who, lambda effect: effect.hurts, EffectChange.LIFTED)
        if character.has(DYING) and not traits.regenerates_each_turn(character):
            scene.waivable(
                f"{name} is dying, and would not live through it.", f"`stabilise MEDIC {name}` or `heal` first"
            )
            vitals.change(scene, who, body=-character.sheet.BODY - character.body)
            scene.emit(ev.Updated(who, Update.BLEED))


def run_out_effects(scene: Scene, hours: Fraction, people: Iterable[Id]) -> None:
    for who in list(people):
        if scene[who].effects:
            effects.end_those(scene, who, lambda effect: effect.sustained_by, EffectChange.LAPSED)
            effects.end_those(scene, who, lambda effect: effect.unit in effects.OF_A_FIGHT)
            effects.count_down(scene, who, SpanUnit.SECONDS, hours * HOUR)


def mend(scene: Scene, hours: Fraction, people: Iterable[Id], resting: Collection[Id], *, night: bool) -> None:
    """Move the clock on. The caller emits the event that says how the time was spent."""
    scene.set(ev.CAMPAIGN, hours=str(Fraction(scene.state.hours) + hours))
    for who in list(people):
        if scene[who].alive:
            _mend_one(scene, who, hours, resting=who in resting, night=night)


def _mend_one(scene: Scene, who: Id, hours: Fraction, *, resting: bool, night: bool) -> None:
    was = scene[who]
    wounds = healing.wounds(was)
    body, progress = wounds, Fraction(0)
    if wounds and not traits.regenerates_each_turn(was):
        body, progress = healing.mend(wounds, Fraction(was.body_progress), healing.body_rate(was, scene.rules) * hours)
    scene.set(who, body_progress=str(progress))
    if resting and was.lte_lost:
        regained, progress = healing.mend(was.lte_lost, Fraction(was.lte_progress), healing.lte_rate(was) * hours)
        scene.set(who, lte_lost=was.lte_lost - regained, lte_progress=str(progress))
    if resting and night:
        daily = {weapon.name for weapon in was.weapons if weapon.daily}
        scene.set(who, march_mu="0", march_load="0", march_far="0", blows_used=(), reloads=(), healed=())
        scene.set(who, fired=tuple(count for count in was.fired if count[0] not in daily))
    vitals.change(scene, who, stun=current(was).STUN - was.stun, body=body)
    vitals.mark(scene, who, remove=[STUNNED, PRONE, SURPRISED])
    scene.set(who, end=endurance.ceiling(scene[who]), sustained=(), drawn=())


def rest(scene: Scene, hours: Fraction) -> None:
    """A day at a time. Someone whom one day leaves just as they were is not looked at again."""
    days, over = divmod(hours, DAY)
    changing = scene.living()
    for span in [Fraction(DAY)] * days + ([over] if over else []):
        people = [character.id for character in changing]
        run_out_effects(scene, span, people)
        mend(scene, span, people, scene.state.characters.keys(), night=hours >= healing.NIGHT)
        scene.emit(ev.Rested(str(span), healing.period(scene.rules)))
        changing = [scene[was.id] for was in changing if scene[was.id] is not was]


def wait(scene: Scene, hours: Fraction) -> None:
    """A day at a time for as long as an effect is running out, since it may be on REC, and then the rest at once."""
    while hours:
        running = any(effect.unit == SpanUnit.SECONDS for each in scene.living() for effect in each.effects)
        span = min(hours, Fraction(DAY)) if running else hours
        run_out_effects(scene, span, scene.state.characters)
        mend(scene, span, scene.state.characters, resting=(), night=False)
        scene.emit(ev.Waited(str(span), healing.period(scene.rules)))
        hours -= span
