"""Who fell, in words."""

from collections.abc import Iterable

from ledger.model.vocabulary import DEAD, DYING, KO
from ledger.names import in_order_of_name
from projections.narration import phrases

WORDS: dict[str, str] = {DEAD: "dead", DYING: "dying", KO: "knocked out"}


def fallen(fates: Iterable[tuple[str, str]]) -> str:
    """From each name and its fate: `Grusk (dead); Goblin1-4, Odo (dying)`."""
    fates = sorted(fates, key=lambda each: in_order_of_name(each[0]))
    groups = ((word, [name for name, met in fates if met == fate]) for fate, word in WORDS.items())
    return "; ".join(f"{phrases.group(them)} ({word})" for word, them in groups if them)
