"""Making a skill check, or a roll against an attacker's OCV, for whichever command needs one."""

from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.sheet import Weapon
from ledger.model.state import Id, Working
from ledger.model.vocabulary import FumbleOf, Purpose, Verdict
from ledger.rules import gear, hitting
from ledger.rules.dice import THREE_DICE


def check(
    scene: Scene, who: Id, terms: Working, purpose: Purpose = Purpose.CHECK, index: int = 0, *, breakout: str = ""
) -> ev.Checked:
    """Roll 3d6 against the sum of `terms`, the first of which is the skill."""
    roll = scene.roll(purpose, THREE_DICE, who, index).total
    margin = hitting.total(terms) - roll
    event = ev.Checked(who, terms[0][0], terms, roll, margin, hitting.check_verdict(roll, margin), breakout=breakout)
    if event.verdict == Verdict.FUMBLE:
        open_fumble(scene, who, FumbleOf.SKILL, event.skill)
    scene.emit(event)
    return event


def parry(
    scene: Scene, who: Id, terms: Working, attacker: Id, versus: Weapon, purpose: Purpose, index: int = 0
) -> ev.Checked:
    """The roll of a block, or of rolling with a blow. The caller emits it."""
    roll = scene.roll(purpose, THREE_DICE, who, index).total
    against = gear.ocv_with(scene[attacker], versus, scene.rules)
    margin = hitting.margin(roll, hitting.total(terms), against, scene.rules)
    verdict = Verdict.SUCCESS if margin >= 0 else Verdict.FAILURE
    low, moved = scene.rules.attack_roll == "low", against != hitting.current_ocv(scene[attacker])
    skill = "Block" if purpose == Purpose.BLOCK else "Roll with a Punch"
    return ev.Checked(who, skill, terms, roll, margin, verdict, against, low, versus.name if moved else "")


def open_fumble(scene: Scene, who: Id, column: FumbleOf, what: str) -> None:
    scene.set(who, fumbles=(*scene[who].fumbles, (column, what)))
