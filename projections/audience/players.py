"""Who the report is for. Whatever the players may not know is taken out here, before anything is worded or drawn."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import attrs

from ledger.campaign import Campaign
from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.sheet import Sheet
from ledger.model.state import DERIVED, MARKABLE, Character, Id, State
from ledger.names import key
from ledger.story import order
from projections import outcomes, readmodels
from projections.audience import retelling
from projections.scope import Frame, Stretch

PARTY = "party"
BANDS = ("down", "badly hurt", "hurt", "unhurt")
"""All that the players learn of another side's numbers."""
_BLANK: dict[str, Any] = {field.name: 0 for field in attrs.fields(Sheet) if field.type is int}
_BLANK["STUN"] = len(BANDS) - 1
_SETS_SINCE_A_SECRET_ONE = """
    SELECT seq FROM entries WHERE command = 'set' AND seq < ?1
    AND seq >= (SELECT min(seq) FROM entries WHERE command = 'set' AND secret AND seq < ?1) ORDER BY seq
"""


class Shown(NamedTuple):
    frame: Frame
    changes: outcomes.Net
    highlights: list[tuple[Id, str]]  # who, and one of critical, fumble, ko and dead


class Audience:
    """The GM, who sees everything."""

    players = False

    def show(self, frames: Iterable[Frame]) -> Iterator[Shown]:
        for frame in frames:
            net = outcomes.net_changes(frame.events)
            yield Shown(frame, net, _highlights(frame.events, net))

    def exact(self, character: Character) -> bool:
        """Whether these are someone's own numbers. If not, their STUN is a place in `BANDS`."""
        return True


class Players(Audience):
    """Their frames hold states and events that are already fit to show. One instance serves one pass."""

    players = True

    def __init__(self, campaign: Campaign, stretch: Stretch) -> None:
        self._unseen: set[Id] = set()  # brought in by a secret entry, and yet to show themselves
        self._untitled = False
        self._masks: dict[Id, dict[str, Any]] = {}  # a name or side, as it was before a secret change
        self._marks: set[tuple[Id, str]] = set()  # the GM's own marks, where they were made in the open
        self._seen: dict[Id, tuple[Character, Character]] = {}
        self._turned = _openly_moved_away(stretch)
        if stretch.start != State():
            self._recall(campaign, stretch)

    def exact(self, character: Character) -> bool:
        return key(character.sheet.side) == PARTY and character.id not in self._turned

    def show(self, frames: Iterable[Frame]) -> Iterator[Shown]:
        for frame in frames:
            if frame.entry.secret:
                self._keep_quiet(frame)
                continue
            told = self._retold(frame)
            if (net := self._changes(told.before, told.after)) or told.events:
                yield Shown(told, net, _highlights(frame.events, net))

    def _recall(self, campaign: Campaign, stretch: Stretch) -> None:
        """Look up the secrets from before the stretch that its first state would give away."""
        with readmodels.current(campaign) as models:

            def entry(seq: int) -> Entry:
                return order.entry_at(campaign.journal, models.places(seq, seq)[0])

            self._untitled = entry(1).secret
            origins = {who: models.seq_of(int(who[1:].partition(".")[0])) for who in stretch.start.characters}
            self._unseen = {who for who, seq in origins.items() if entry(seq).secret}
            for (seq,) in models.db.execute(_SETS_SINCE_A_SECRET_ONE, (models.seq_of(stretch.places[0].number),)):
                change = entry(seq)
                self._track_masks(change.events, secret=change.secret)

    def _track_masks(self, events: Iterable[ev.Event], *, secret: bool) -> None:
        for event in events:
            if isinstance(event, ev.SheetChanged):
                was = {field: old for field, old, _ in event.values if field in ("name", "side")}
                mask = self._masks.get(event.who, {})
                self._masks[event.who] = was | mask if secret else {f: mask[f] for f in mask.keys() - was}

    def _changes(self, before: State, after: State) -> outcomes.Net:
        net = outcomes.difference(before, after)
        for who, fields in net.items():
            if not (self.exact(before.characters[who]) and self.exact(after.characters[who])):
                net[who] = {field: pair for field, pair in fields.items() if field == "conditions"}
        return {who: fields for who, fields in net.items() if fields}

    def _keep_quiet(self, frame: Frame) -> None:
        self._untitled |= frame.entry.kind == "init"
        for event in frame.events:
            if isinstance(event, ev.CharacterAdded):
                self._unseen.add(event.character.id)
            elif isinstance(event, ev.Updated) and event.what == "join":
                self._unseen.update([] if self.exact(frame.after.characters[event.who]) else [event.who])
        self._track_masks(frame.events, secret=True)

    def _retold(self, frame: Frame) -> Frame:
        for event in frame.events:
            self._unseen.difference_update(retelling.on_stage(event))
        before = self._state(frame.before)
        for event in frame.events:
            self._track_marks(event)
        self._track_masks(frame.events, secret=False)
        after = self._state(frame.after)
        cast = before.characters | after.characters
        names = {who: cast[who].name for who in frame.entry.names if who in cast}
        own = {who for who in names if all(self.exact(s.characters.get(who, cast[who])) for s in (before, after))}
        events = retelling.for_players(frame.events, names, own)
        entry = attrs.evolve(frame.entry, names=names, label=None, flags=(), accepted=False, dice=())
        return Frame(entry, events, before, after)

    def _track_marks(self, event: ev.Event) -> None:
        if isinstance(event, ev.Updated) and event.what in ("mark", "inflicted"):
            self._marks.add((event.who, event.detail))
        elif isinstance(event, ev.Updated) and event.what == "unmark":
            self._marks.discard((event.who, event.detail))

    def _state(self, state: State) -> State:
        known = {who: self._cached(each) for who, each in state.characters.items() if who not in self._unseen}
        return attrs.evolve(state, characters=known, title="" if self._untitled else state.title)

    def _cached(self, character: Character) -> Character:
        seen = self._seen.get(character.id)
        if seen is None or seen[0] is not character:
            seen = self._seen[character.id] = character, self._public(character)
        return seen[1]

    def _public(self, real: Character) -> Character:
        """Built up from what may be shown, so that a field added to `Character` is not given away."""
        sheet = attrs.evolve(real.sheet, **self._masks.get(real.id, {}))
        conditions = tuple(c for c in real.conditions if c in (*DERIVED, *MARKABLE) or (real.id, c) in self._marks)
        shown = Character(real.id, sheet, 0, 0, 0, conditions, fighting=real.fighting, phase=real.phase)
        if self.exact(shown):
            return attrs.evolve(shown, stun=real.stun, end=real.end, body=real.body, lte_lost=real.lte_lost)
        blank = Sheet(sheet.name, sheet.side, **_BLANK)
        return attrs.evolve(shown, sheet=blank, stun=_band(real))


def _openly_moved_away(stretch: Stretch) -> set[Id]:
    """Those whom `set` takes out of the party for good. Most were put in it by default, and never belonged."""
    sides = {
        event.who: new
        for entry in stretch.entries()
        if entry.kind in ("set", "enlist") and not entry.secret
        for event in entry.events
        if isinstance(event, ev.SheetChanged)
        for field, _, new in event.values
        if field == "side"
    }
    return {who for who, side in sides.items() if side != PARTY}


def _highlights(events: Iterable[ev.Event], net: outcomes.Net) -> list[tuple[Id, str]]:
    rolls = (each for each in events if isinstance(each, ev.Attacked | ev.Checked))
    found: list[tuple[Id, str]] = [(roll.who, roll.verdict) for roll in rolls if roll.verdict in ("critical", "fumble")]
    for who, fields in net.items():
        old, new = fields.get("conditions", ((), ()))
        found += [(who, what) for what in ("dead", "ko") if what in new and what not in old][:1]
    return found


def _band(character: Character) -> int:
    if character.has("ko", "dying", "dead"):
        return 0
    left = min(character.stun / max(1, character.sheet.STUN), character.body / max(1, character.sheet.BODY))
    return 3 if left >= 1 else 2 if left > 0.5 else 1
