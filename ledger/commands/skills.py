"""Making a skill check, for whichever command needs one."""

from ledger import events as ev
from ledger.commands.scene import Scene
from ledger.rules import hitting
from ledger.rules.dice import THREE_DICE
from ledger.state import Id, Tally


def check(scene: Scene, who: Id, terms: Tally, purpose: str = "check") -> ev.Checked:
    """Roll 3d6 against the sum of `terms`, the first of which is the skill."""
    roll = scene.roll(purpose, THREE_DICE, who).total
    margin = hitting.total(terms) - roll
    event = ev.Checked(who, terms[0][0], terms, roll, margin, hitting.check_verdict(roll, margin))
    if event.verdict == "fumble":
        open_fumble(scene, who, "skill", event.skill)
    scene.emit(event)
    return event


def open_fumble(scene: Scene, who: Id, column: str, what: str) -> None:
    scene.set(who, fumbles=(*scene[who].fumbles, (column, what)))
