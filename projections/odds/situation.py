"""The game part way through an attack. The engine itself moves it on, so whatever follows in play follows here."""

from collections.abc import Callable, Sequence

from ledger.engine import effects
from ledger.engine.cup import Cup
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Character, Id, State

_Known = dict[tuple[Character, ...], "Situation"]


class Situation:
    """Two in which `people` stand alike are the very same object, so one is a cheap key."""

    def __init__(self, state: State, people: Sequence[Id], known: _Known | None = None) -> None:
        self.state, self._people = state, people
        self._known = {self._key(state): self} if known is None else known

    def __getitem__(self, who: Id) -> Character:
        return self.state.characters[who]

    def after(self, happening: Callable[[Scene], object]) -> "Situation":
        return self._of(played(self.state, happening).state)

    def with_character(self, character: Character) -> "Situation":
        return self._of(replace(self.state, characters=self.state.characters | {character.id: character}))

    def _key(self, state: State) -> tuple[Character, ...]:
        return tuple([state.characters[who] for who in self._people])

    def _of(self, state: State) -> "Situation":
        return self._known.setdefault(self._key(state), Situation(state, self._people, self._known))


def played(state: State, happening: Callable[[Scene], object]) -> Scene:
    """The scene after something that needs no dice, with any effects that it ends gone."""
    scene = Scene(state, Cup(), 0, effects.end_unsupported)
    happening(scene)
    scene.emit_if_changed(ev.Noted(""))
    return scene
