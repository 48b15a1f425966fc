"""Fitting a long campaign's cast on a page, by counting its mooks together."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from ledger import names
from projections.stats.combat_counts import Hurt
from projections.stats.figures import Figures, combined

MOST_ROWS = 24


def grouped(characters: Sequence[Figures], most: int = MOST_ROWS) -> list[Figures]:
    """At most `most` rows, and one more a side for the rest. Nobody is left out, and no row mixes sides.

    Those who shared a name always share a row. If that is too many, Goblin1 and Goblin2 become Goblin: first those
    who have left the roster, then all.
    """
    labels: list[Callable[[Figures], str]] = [
        lambda each: each.name,
        lambda each: _stem(each.name) if each.removed else each.name,
        lambda each: _stem(each.name),
    ]
    for label in labels:
        groups = _by(label, characters)
        if len(groups) <= most:
            return [_row(label(group[0]), group) for group in groups]
    rows = [_row(_stem(group[0].name), group) for group in groups]
    busiest = sorted(rows, key=lambda row: (row.removed, -row.phases_dealt - row.attacks))
    kept = {row.ids for row in busiest[:most]}
    rest = _by(lambda _: "", busiest[most:])
    return [row for row in rows if row.ids in kept] + [_row("others", group) for group in rest]


def _stem(name: str) -> str:
    return re.sub(r"(?<=\D)[0-9]+$", "", name).rstrip()


def _by(label: Callable[[Figures], str], characters: Sequence[Figures]) -> list[list[Figures]]:
    groups = defaultdict(list)
    for each in characters:
        groups[names.key(label(each)), names.key(each.side)].append(each)
    return list(groups.values())


def _row(name: str, group: list[Figures]) -> Figures:
    return group[0] if len(group) == 1 else combined(name, group[0].side, group)


def hurts_between(rows: Sequence[Figures], hurts: Sequence[Hurt]) -> list[Hurt]:
    """The hurts summed by row, with the most STUN first. A row goes by the first of its `ids`."""
    first = {who: row.ids[0] for row in rows for who in row.ids}
    summed: dict[tuple[str | None, str], Hurt] = {}
    for hurt in hurts:
        pair = (hurt.by and first[hurt.by], first[hurt.to])
        was = summed.get(pair) or Hurt(*pair, 0, 0, 0)
        summed[pair] = Hurt(*pair, was.hits + hurt.hits, was.stun + hurt.stun, was.body + hurt.body)
    return sorted(summed.values(), key=lambda hurt: (-hurt.stun, -hurt.body))
