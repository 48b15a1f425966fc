"""Everyone whom a stretch of the story touches, and the figures kept for each."""

from collections import defaultdict

from ledger import names
from ledger.model.state import Character, Id
from projections.scope import Frame
from projections.stats.figures import Figures, combined


class Cast:
    """Someone who changes sides has figures under each, so that a side keeps what was done for it."""

    def __init__(self) -> None:
        self._figures: dict[tuple[Id, str], Figures] = {}
        self._latest: dict[Id, Figures] = {}

    def of(self, frame: Frame, who: Id) -> Figures:
        sheet = character(frame, who).sheet
        figures = self._figures.get((who, sheet.side))
        if figures is None:
            figures = self._figures[who, sheet.side] = Figures(sheet.name, sheet.side, (who,))
        figures.name = sheet.name
        self._latest[who] = figures
        return figures

    def characters(self) -> list[Figures]:
        """In the order that they were added, under their latest name and side."""
        parts = defaultdict(list)
        for (who, _), figures in self._figures.items():
            parts[who].append(figures)
        found = []
        for who in sorted(parts, key=lambda who: tuple(map(int, who[1:].split(".")))):
            latest = self._latest[who]
            found.append(latest if len(parts[who]) == 1 else combined(latest.name, latest.side, parts[who]))
            found[-1].removed = latest.removed
        return found

    def sides(self) -> list[Figures]:
        sides = names.gathered(self._figures.values(), lambda figures: figures.side)
        return [combined(members[0].side, members[0].side, members) for members in sides]


def character(frame: Frame, who: Id) -> Character:
    """As the entry left them, or as it found them if it removed them."""
    return frame.after.characters.get(who) or frame.before.characters[who]
