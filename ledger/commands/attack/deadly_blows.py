"""A Deadly Blow in play: declaring it, trying it, and adding its dice to the first hit."""

from ledger import names
from ledger.commands.attack.options import Attack
from ledger.engine import skills
from ledger.engine.scene import Scene
from ledger.errors import BadRoll, Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import DeadlyBlow, Weapon
from ledger.model.state import Character, Id, Working
from ledger.model.vocabulary import OPEN, SHEET, SURPRISED, DeadlyForm, Purpose
from ledger.rules import damage, deadly_blow, gear, hitting
from ledger.rules.damage import Counted, DamageKind
from ledger.rules.defence import Exposure, Protection
from ledger.rules.dice import THREE_DICE, Dice, Roll, parse_dice


@record
class Deadly:
    """One that has been declared."""

    blow: DeadlyBlow
    dice: Dice
    check: Working = ()  # for the anatomy form
    helpless: bool = False

    def failure(self, margin: int) -> str:
        """Why it cannot work at this margin, before damage and any check are rolled."""
        if self.blow.form == DeadlyForm.SKILL and margin < deadly_blow.SKILL_MARGIN:
            return f"it needs a margin of {deadly_blow.SKILL_MARGIN}"
        if self.blow.form == DeadlyForm.ANATOMY and not self.helpless:
            return "the target is neither surprised nor at DCV 0"
        return ""


def declare(attack: Attack, actor: Character, targets: list[Character], weapon: Weapon, *, harmless: bool) -> Deadly:
    blow = deadly_blow.for_weapon(actor, weapon.name)
    if blow is None:
        raise Refused(f"{actor.name} has no Deadly Blow for the {weapon.name}.", "`deadly-blow` defines one.")
    if not weapon.killing or harmless:
        raise Refused("A Deadly Blow adds only to an attack that does killing damage.", "Leave out --deadly.")
    if deadly_blow.uses_left(actor, blow) == 0:
        raise Refused(f"{actor.name}'s Deadly Blow has no uses left.", "A night's rest, 8 hours, brings them back.")
    for target in targets:
        if blow.versus and target.sheet.species not in blow.versus:
            raise Refused(
                f"{actor.name}'s Deadly Blow works only on {names.listing(blow.versus, 'or')}, "
                f"and {target.name} is {target.sheet.species}.",
                f"Leave out --deadly, or `set {target.name} species=...`.",
            )
    if blow.form != DeadlyForm.ANATOMY:
        return Deadly(blow, parse_dice(blow.damage))
    if len(targets) > 1:
        raise Refused("A Deadly Blow by anatomy needs a single target.", "Leave out --deadly.")
    target = targets[0]
    skill = f"anatomy:{attack.anatomy or target.sheet.species}"
    roll = gear.skill_roll(actor, skill)
    if roll is None:
        raise Refused(
            f"A Deadly Blow by anatomy needs the skill {skill}, which {actor.name} lacks.",
            "For a related species, add --anatomy SPECIES --anatomy-mod N.",
        )
    surprised = attack.surprise or attack.ambush or target.has(SURPRISED)
    helpless = surprised or hitting.current_dcv(target, attack.target_dcv).value == 0
    check = hitting.terms((skill, roll, SHEET), ("GM", attack.anatomy_mod, OPEN))
    return Deadly(blow, parse_dice(blow.damage), check, helpless)


def begin(scene: Scene, who: Id, deadly: Deadly | None, harm: DamageKind) -> None:
    """Check any dice that were typed for it, and count its use."""
    if deadly is None:
        if scene.cup.held(Purpose.DEADLY) or scene.cup.held(Purpose.ANATOMY):
            scene.warn("A Deadly Blow was rolled but not declared: it counts only with --deadly.")
        return
    dice = None if scene.cup.leaves_out(Purpose.DEADLY) else deadly.dice
    scene.cup.vet(Purpose.DEADLY, dice, needs_body=harm.needs_normal_body(scene.rules))
    scene.cup.vet(Purpose.ANATOMY, THREE_DICE)
    if deadly.blow.uses is not None:
        used, slot = dict(scene[who].blows_used), deadly.blow.weapon or ""
        scene.set(who, blows_used=tuple((used | {slot: used.get(slot, 0) + 1}).items()))


@record
class Attempt:
    """A Deadly Blow, and the hit that it would add to."""

    deadly: Deadly
    attack: ev.Attacked
    harm: DamageKind
    dice: Dice  # the attack's own
    exposure: Exposure
    location: int | None

    def added_to(self, scene: Scene, own: Roll, *, maximum: bool) -> Roll | None:
        """The roll with the Blow's dice, or None if it fails."""
        if self._failure(scene, own):
            return None
        extra, who, needs_body = self.deadly.dice, self.attack.who, self.harm.needs_normal_body(scene.rules)
        added = extra.greatest if maximum else scene.roll(Purpose.DEADLY, extra, who, needs_body=needs_body)
        return deadly_blow.joined(own, added)

    def is_counted_in(self, scene: Scene, counted: Counted) -> bool:
        """Whether damage that was called out has the Blow's dice in it. If the Blow fails it must not."""
        dice, left_out, failure = self.deadly.dice, scene.cup.leaves_out(Purpose.DEADLY), ""
        own_at_most = min(self.dice.greatest.total, counted.body - (0 if left_out or scene.force else dice.least.total))
        with scene.unless_unrolled():
            failure = self._failure(scene, Roll(own_at_most, counted.normal_body))
        if left_out and not failure:
            if scene.cup.given(Purpose.DEADLY):
                message = f"The Deadly Blow succeeds, so the damage must count its {dice}."
                raise BadRoll(message, "Leave out --deadly-roll 0.")
            scene.unrolled.append(f"{Purpose.DEADLY} ({dice})")
        elif failure and (left_out or scene.force):
            scene.cup.leave_out(Purpose.DEADLY)
            scene.emit(ev.Declared(Purpose.DEADLY, 0))
        elif failure:
            self._require_damage_without(scene, failure)
        return not (left_out or failure)

    def _require_damage_without(self, scene: Scene, failure: str) -> None:
        message = f"The Deadly Blow fails, as {failure}, so the damage must be given without its {self.deadly.dice}."
        try:
            scene.waivable(message, of_actor=True)
        except Refused:
            check = scene.cup.held(Purpose.ANATOMY)
            same_check = f", and --anatomy-roll {check}" if check and not check.typed else ""
            refusal = BadRoll(message, f"Give that damage, with --force to say that it leaves them out{same_check}.")
            needs_body = self.harm.needs_normal_body(scene.rules)
            question = scene.question(Purpose.DAMAGE, self.dice, self.attack.who, 0, needs_body=needs_body)
            raise scene.cup.ask_again_without(Purpose.DEADLY, question, refusal) from None

    def _failure(self, scene: Scene, own: Roll) -> str:
        """Try the Blow, and say why it adds nothing if it does not."""
        deadly, who = self.deadly, self.attack.who
        failure = deadly.failure(self.attack.margin)
        if deadly.check and not failure:
            protection = Protection.of(scene[self.attack.targets[0]], self.exposure)
            stack = damage.layers_met(protection, self.harm, self.location, scene.rules)
            if not deadly_blow.gets_through(own, self.harm, stack, scene.rules):
                failure = "the blow does not get past the armour"
            elif skills.check(scene, who, deadly.check, Purpose.ANATOMY).verdict not in hitting.SUCCEEDS:
                failure = "the anatomy check fails"
        scene.emit(ev.DeadlyBlowTried(who, deadly.blow.form, str(deadly.dice), failure))
        return failure
