"""What `decide` works on: the state so far, the events so far, and the dice."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count

from ledger import limits
from ledger.engine.cup import Cup, DiceWanted, Unrolled
from ledger.errors import Missing, Refused
from ledger.model import events as ev
from ledger.model.evolve import RESHAPING, evolve
from ledger.model.frozen import replace, updated
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import DEAD, PURPOSES, Purpose
from ledger.rules.dice import Dice, Roll

_UPHOLD_EFFECTS = ("sustained", "conditions")
_change = partial(tuple.__new__, ev.Change)  # twice as quick as calling it


def ids_of(number: int, first: int = 0) -> Iterator[Id]:
    """The ids of the characters that an entry adds."""
    return (f"#{number}.{index}" for index in count(first))


class Scene:
    """Change values with `set`, then say why with `emit`: the event takes the changes made since the last.

    `state` is a draft, whose roster is edited in place. Each character in it is frozen, so one that was looked up
    earlier stays as it was. `settle` is called after any event that may have ended an effect's reason to be.
    """

    def __init__(
        self,
        state: State,
        cup: Cup,
        number: int,
        settle: Callable[["Scene"], None],
        *,
        force: bool = False,
        played: bool = False,
        ids: Iterable[Id] = (),
    ) -> None:
        self.state = replace(state, characters=dict(state.characters))
        self.rules = state.rules
        self.cup = cup
        self.events: list[ev.Event] = []
        self.excuses: list[str] = []  # refusals overridden only because the entry was played
        self.unrolled: list[str] = []
        self.force, self._played = force, played
        self.reaches_bestiary = False
        self.crumbling: list[Id] = []  # objects whose power has ended, which go when the command is done
        self._settle: Callable[[Scene], None] | None = settle
        self._unsettled = False
        self.hurting = ""  # the label of the effect whose dice are being rolled
        self._made: dict[Purpose, int] = {}
        self._ids = chain(ids, ids_of(number))
        self._changes: dict[tuple[Id, str], ev.Change] = {}

    def __getitem__(self, who: Id) -> Character:
        try:
            return self.state.characters[who]
        except KeyError:
            if self.reaches_bestiary and who in self.state.bestiary:
                return self.state.bestiary[who]
            raise Missing("It names a character who is not there.", "`hero status` shows the roster.") from None

    def everyone(self) -> list[Character]:
        """The bestiary too."""
        return list(self.state.everyone.values())

    def living(self) -> list[Character]:
        return [each for each in self.state.characters.values() if each.alive and not each.is_object]

    def fighters(self) -> list[Character]:
        return [each for each in self.state.characters.values() if each.fighting and DEAD not in each.conditions]

    def scratch(self) -> "Scene":
        """A copy on which to try something out. It has no dice, and waives what can be waived."""
        return Scene(self.state, Cup(), 0, self._settle or (lambda _: None), force=True)

    def new_id(self) -> Id:
        return next(self._ids)

    def set(self, who: Id, **values: ev.Value) -> None:
        roster = self.state.characters
        subject = roster.get(who) or (self.state if who == ev.CAMPAIGN else self[who])
        was, changes = subject.__dict__, self._changes
        if values.items() <= was.items():
            return
        for field, new in values.items():
            if (old := was[field]) != new:
                key = who, field
                changes[key] = _change((who, field, changes[key].old if key in changes else old, new))
                if field in _UPHOLD_EFFECTS:
                    self._unsettled = True
        if not isinstance(subject, Character):
            self.state = updated(subject, values)
        elif who in roster:
            roster[who] = updated(subject, values)
        else:
            self.state = replace(self.state, bestiary={**self.state.bestiary, who: updated(subject, values)})

    def emit(self, event: ev.Event) -> None:
        if event.kind in RESHAPING:
            self.state = evolve(self.state, event)
            self.rules = self.state.rules
            self._unsettled |= isinstance(event, ev.CharacterRemoved)
        if self._changes:
            changes = tuple([each for each in self._changes.values() if each.old != each.new])
            event, self._changes = updated(event, {"changes": changes}), {}
        self.events.append(event)
        if self._unsettled and self._settle:
            settle, self._settle = self._settle, None  # it emits events of its own
            settle(self)
            self._settle, self._unsettled = settle, False

    def emit_if_changed(self, event: ev.Event) -> None:
        if self._changes:
            self.emit(event)

    def warn(self, text: str) -> None:
        self.events.append(ev.Warned(text))

    def waivable(self, message: str, hint: str = "", *, of_actor: bool = False) -> None:
        """Refuse, unless the GM forces it. `of_actor` is for having no Phase, or being stunned or knocked out."""
        if not (self.force or (of_actor and self._played)):
            raise Refused(message, f"{hint}; --force overrides." if hint else "--force overrides.")
        if not self.force:
            self.excuses.append(message)
        self.events.append(ev.Forced(message))

    def roll(self, purpose: Purpose, dice: Dice, who: Id | None = None, index: int = 0, **about: bool) -> Roll:
        """`about` has any of the flags of a `DiceWanted`."""
        size = dice.size
        if not size:
            return dice.least
        if size > limits.DICE:
            limits.within(f"The number of {purpose} dice", size, 0, 3 * limits.DICE)
        roll, typed = self.cup.thrown(purpose, index, dice), False
        if roll is None:
            roll, typed = self.cup.roll(self.question(purpose, dice, who, index, **about))
        body = roll.body if PURPOSES[purpose].has_body else None
        self.events.append(ev.Rolled(purpose, str(dice), roll.total, roll.faces, body, index, typed, who))
        return roll

    def next_index(self, purpose: Purpose, owner: str, first: int = 0) -> int:
        """For dice that are given once for each roll that turns out to be made, starting at the place `first`."""
        index = self._made[purpose] = self._made.get(purpose, first - 1) + 1
        self.cup.claim([purpose], index, owner)
        return index

    def made(self, purpose: Purpose, who: Id) -> int:
        """How many such rolls someone has made in this entry."""
        return sum(isinstance(each, ev.Rolled) and (each.purpose, each.who) == (purpose, who) for each in self.events)

    def question(self, purpose: Purpose, dice: Dice | None, who: Id | None, index: int, **about: bool) -> DiceWanted:
        name = self[who].name if who else ""
        return DiceWanted(purpose, index, dice, name, self.events, self.state, self.hurting, None, "", **about)

    def declared(
        self, purpose: Purpose, dice: Dice | None, who: Id | None, index: int, **about: bool
    ) -> dict[Purpose, int | str]:
        """What was called out in place of a roll, which is recorded as such. It is empty if the roll is to be made."""
        called: dict[Purpose, int | str] = {}
        if self.cup.only_throws:
            return called
        question = self.question(purpose, dice, who, index, **about)
        for result, die in self.cup.declared(question).items():
            called[result] = die.word or die.total or 0
            self.events.append(ev.Declared(result, called[result], die.index))
        return called

    def unless_unrolled(self) -> "_Skipping":
        """Skip the rest of the block if it needs dice that nobody rolled. It must roll before it changes anything."""
        return _Skipping(self.unrolled)


class _Skipping:
    """Every hit goes through one, and this costs a third of what `contextmanager` does."""

    def __init__(self, unrolled: list[str]) -> None:
        self._unrolled = unrolled

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, Unrolled):
            self._unrolled.append(str(error))
        return isinstance(error, Unrolled)
