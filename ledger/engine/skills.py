"""Making a skill check, for whichever command needs one."""

from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.state import Id, Working
from ledger.model.vocabulary import FumbleOf, Purpose, Verdict
from ledger.rules import hitting
from ledger.rules.dice import THREE_DICE


def check(scene: Scene, who: Id, terms: Working, purpose: Purpose = Purpose.CHECK) -> ev.Checked:
    """Roll 3d6 against the sum of `terms`, the first of which is the skill."""
    roll = scene.roll(purpose, THREE_DICE, who).total
    margin = hitting.total(terms) - roll
    event = ev.Checked(who, terms[0][0], terms, roll, margin, hitting.check_verdict(roll, margin))
    if event.verdict == Verdict.FUMBLE:
        open_fumble(scene, who, FumbleOf.SKILL, event.skill)
    scene.emit(event)
    return event


def open_fumble(scene: Scene, who: Id, column: FumbleOf, what: str) -> None:
    scene.set(who, fumbles=(*scene[who].fumbles, (column, what)))
