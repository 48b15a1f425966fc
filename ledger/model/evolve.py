"""From events to state. This only assigns: every judgement was made, and stored, when the event was."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Character, Id, State


def evolve(state: State, event: ev.Event) -> State:
    return fold(state, (event,))


def fold(state: State, events: Iterable[ev.Event]) -> State:
    draft = _Draft(state)
    edits = draft.edits
    for event in events:
        if event.kind in RESHAPING:
            RESHAPING[event.kind](draft, event)
        for who, field, _, new in event.changes:
            if who in edits:
                edits[who][field] = new
            else:
                edits[who] = {field: new}
    return draft.frozen()


class _Draft:
    """Gathers assignments, so that a long fold builds each frozen character once."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.characters = dict(state.characters)
        self.bestiary = state.bestiary
        self._copy: dict[Id, Character] | None = None  # of the bestiary, made only if it changes
        self.edits: dict[Id, dict[str, Any]] = {}

    def get(self, who: Id, field: str) -> Any:
        return self.edits.get(who, {}).get(field, getattr(self.characters.get(who) or self.bestiary[who], field))

    def put(self, who: Id, field: str, value: object) -> None:
        self.edits.setdefault(who, {})[field] = value

    def own_bestiary(self) -> dict[Id, Character]:
        if self._copy is None:
            self.bestiary = self._copy = dict(self.bestiary)
        return self._copy

    def home_of(self, who: Id) -> dict[Id, Character]:
        return self.characters if who in self.characters else self.own_bestiary()

    def frozen(self) -> State:
        campaign = self.edits.pop(ev.CAMPAIGN, {})
        for who, fields in self.edits.items():
            home = self.home_of(who)
            home[who] = replace(home[who], **fields)
        return replace(self.state, characters=self.characters, bestiary=self.bestiary, **campaign)


def _choose_rules(draft: _Draft, event: ev.RulesChosen) -> None:
    draft.put(ev.CAMPAIGN, "rules", event.new)


def _add(draft: _Draft, event: ev.CharacterAdded) -> None:
    draft.characters[event.character.id] = event.character


def _shelve(draft: _Draft, event: ev.Shelved) -> None:
    draft.own_bestiary()[event.character.id] = event.character


def _remove(draft: _Draft, event: ev.CharacterRemoved) -> None:
    del draft.home_of(event.who)[event.who]
    draft.edits.pop(event.who, None)


def _change_sheet(draft: _Draft, event: ev.SheetChanged) -> None:
    values = {key: new for key, _, new in event.values}
    draft.put(event.who, "sheet", replace(draft.get(event.who, "sheet"), **values))


def _define(field: str, draft: _Draft, event: Any) -> None:
    """Put `new` in the place of `old`. Without an old one it goes last; without a new one the place goes."""
    items = list(draft.get(event.who, field))
    at = items.index(event.old) if event.old in items else len(items)
    items[at : at + 1] = [] if event.new is None else [event.new]
    draft.put(event.who, field, tuple(items))


def _set_effect(draft: _Draft, event: ev.EffectSet) -> None:
    effects = {effect.label: effect for effect in draft.get(event.who, "effects")} | {event.label: event.new}
    draft.put(event.who, "effects", tuple(filter(None, effects.values())))


RESHAPING: dict[str, Callable[[_Draft, Any], None]] = {
    ev.RulesChosen.kind: _choose_rules,
    ev.CharacterAdded.kind: _add,
    ev.CharacterRemoved.kind: _remove,
    ev.SheetChanged.kind: _change_sheet,
    ev.WeaponDefined.kind: partial(_define, "weapons"),
    ev.ArmourDefined.kind: partial(_define, "armour"),
    ev.DeadlyBlowDefined.kind: partial(_define, "blows"),
    ev.SkillSet.kind: partial(_define, "skills"),
    ev.ReserveDefined.kind: partial(_define, "reserves"),
    ev.TraitSet.kind: partial(_define, "traits"),
    ev.Tied.kind: partial(_define, "ties"),
    ev.Shelved.kind: _shelve,
    ev.EffectSet.kind: _set_effect,
}
"""The events that do more than their `changes` say."""
