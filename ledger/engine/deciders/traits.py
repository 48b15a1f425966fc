"""`trait`: what makes a monster unlike a person."""

from ledger import limits
from ledger.commands.traits import GiveTrait
from ledger.engine import vitals
from ledger.engine.deciders import decides
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.vocabulary import TraitKind


@decides(GiveTrait)
def _give_trait(scene: Scene, command: GiveTrait) -> None:
    new = command.given()
    for who in command.actors:
        held = scene[who].traits
        old = next((each for each in held if each == new or each.kind == new.kind == TraitKind.REGENERATION), None)
        limits.within("The number of someone's traits", len(held) + (old is None), 1, limits.TRAITS)
        scene.emit(ev.TraitSet(who, new, old))
        vitals.follow_the_sheet(scene, who)
