"""The dice of one entry: those typed, those kept from an earlier form of it, and those still to be got."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ledger import names
from ledger.engine.typed_dice import SET_ASIDE, Die, as_stun_and_body, fit, read_answer, read_die
from ledger.errors import BadRoll, HeroError, Refused
from ledger.model.events import Event
from ledger.model.frozen import replace
from ledger.model.state import State
from ledger.model.vocabulary import PURPOSES, Purpose
from ledger.rules.dice import Dice, Roll


class DiceWanted(NamedTuple):
    """A roll that a command turns out to need. `dice` is None for a critical's choice, and for a declared figure."""

    purpose: Purpose
    nth: int
    dice: Dice | None
    who: str = ""
    so_far: Sequence[Event] = ()
    state: State | None = None  # as things stand, for the names in `so_far`
    effect: str = ""  # the label of the effect that the dice are for
    problem: HeroError | None = None  # what was wrong with the last answer
    member: str = ""  # whose turn it is in a group's line
    needs_body: bool = False
    killing: bool = False
    routine: bool = False  # the program rolls it, unless the GM has asked to roll everything


Ask = Callable[[DiceWanted], str | None]
"""Answers with a typed roll, or with None to have it generated."""
Throw = Callable[[int], int]
"""One face of a die with so many sides."""


class Unrolled(Exception):
    """A roll is needed that nobody has made, and none may be generated."""

    def __init__(self, question: DiceWanted) -> None:
        super().__init__(f"{question.purpose} ({question.dice})" if question.dice else question.purpose)


Slot = tuple[Purpose, int]
"""What a die is for, and which hit, blow or contestant."""


def _replaced_by(die: Die) -> list[Slot]:
    """The slots of the results that may be called out in a roll's place. The GM's verdict serves every blow."""
    instead = PURPOSES[die.purpose].declared_by
    if die.purpose == Purpose.HITS_DCV:
        instead = (Purpose.VERDICT,)
    return [(each, 0 if each == Purpose.VERDICT else die.index) for each in instead]


def _clashes(die: Die, slot: Slot) -> bool:
    """Only the DCV hit may come with a typed roll that it stands for, which then settles a natural 3 or 18."""
    return not (slot[0] == Purpose.HITS_DCV and die.typed)


def _require_agreement(given: Mapping[Slot, Die]) -> None:
    if (Purpose.VERDICT, 1) in given:
        raise BadRoll("An attack cannot both hit and miss.", "Give --hit or --miss, once.")
    for die in given.values():
        for declared in (given[slot] for slot in _replaced_by(die) if slot in given and _clashes(die, slot)):
            if declared.purpose == Purpose.VERDICT:
                raise BadRoll(f"--{declared.word} settles the attack by itself.", "Leave out --roll and --hits-dcv.")
            raise BadRoll("--stun and --body stand for the dice, which are given too.", "Give one or the other.")


def _outlasting(kept: Iterable[Die], given: Mapping[Slot, Die]) -> Iterator[Die]:
    """The kept dice that no given result takes the place of, and the kept results that no given dice do."""
    displaced = {slot for die in given.values() for slot in _replaced_by(die) if _clashes(die, slot)}
    for die in kept:
        if die.purpose == Purpose.DEADLY and die.total == 0 and (Purpose.BODY, 0) in given:
            continue  # it spoke of the damage that was called out before
        replaced = any(slot in given and _clashes(die, slot) for slot in _replaced_by(die))
        if not (replaced or (die.purpose, die.index) in displaced):
            yield die


class Cup:
    """A `given` die that does not fit is refused; a `kept` one counts as missing.

    A given die goes by its place on the line. A kept die that has an owner goes only to a roll for that owner.
    A result that is given takes the place of the dice that were kept for it, and the other way round.
    """

    def __init__(
        self, given: Iterable[Die] = (), kept: Iterable[Die] = (), throw: Throw | None = None, ask: Ask | None = None
    ) -> None:
        self._given = {(die.purpose, die.index): die for die in given}
        if self._given:
            _require_agreement(self._given)
        self.kept: Sequence[Die] = tuple(kept)
        self._is_addressed = False
        self._unclaimed: dict[tuple[Purpose, str], Die] = {}
        self._dice: dict[Slot, Die] = {}
        if self.kept or self._given:
            self._arrange()
        self._owners: dict[Slot, str] = {}
        self._throw, self._ask = throw, ask
        self.only_throws = not (self._given or self.kept or ask)  # nothing was typed or kept, and nobody is asked
        self._declined: set[Slot] = set()
        self._hands: dict[int, Cup] = {}

    def _arrange(self) -> None:
        self._unclaimed = {(die.purpose, die.owner): die for die in self.kept if die.owner}
        self._dice = {}
        self._place(die for die in self.kept if not die.owner)

    def _place(self, kept: Iterable[Die]) -> None:
        lasting = _outlasting(kept, self._given) if self._given else kept
        self._dice |= {(die.purpose, die.index): die for die in lasting} | self._given

    def address(self, with_owners: Callable[[Sequence[Die]], Sequence[Die]]) -> None:
        """Say whom the kept dice are for, before any is used. A command that is tried again finds it done."""
        if not self._is_addressed:
            was, self.kept, self._is_addressed = self.kept, with_owners(self.kept), True
            if self.kept is not was:
                self._arrange()

    def claim(self, purposes: Iterable[Purpose], index: int, owner: str) -> None:
        """Say whom the rolls with this index are for. They get the dice that were kept for that owner."""
        for purpose in purposes:
            self._owners[purpose, index] = owner
            if kept := self._unclaimed.pop((purpose, owner), None):
                self._place([replace(kept, index=index)])

    @property
    def dice(self) -> tuple[Die, ...]:
        """All that is to be stored. The dice of an owner who had no roll are set aside, for a later correction."""
        if not (self._owners or self._unclaimed):
            return tuple(self._dice.values())
        order = {(die.purpose, die.owner or die.index): nth for nth, die in enumerate(self.kept)}
        placed = [replace(die, owner=self._owners.get(slot, "")) for slot, die in self._dice.items()]
        placed.sort(key=lambda die: order.get((die.purpose, die.owner or die.index), len(order)))
        return (*placed, *(replace(die, index=SET_ASIDE) for die in self._unclaimed.values()))

    def held(self, purpose: Purpose, index: int = 0) -> Die | None:
        return self._dice.get((purpose, index))

    def given(self, purpose: Purpose | None = None) -> list[Die]:
        return [die for die in self._given.values() if purpose in (die.purpose, None)] if self._given else []

    def vet(self, purpose: Purpose, dice: Dice | None, most: int = 1, *, needs_body: bool = False) -> None:
        """Refuse typed dice that are impossible, even if they turn out not to be needed. A bare total is possible."""
        for die in self._given.values():
            if die.purpose != purpose:
                continue
            if die.index >= most:
                given = names.listing(str(each) for each in self.given(purpose))
                raise BadRoll(
                    f"There are more {purpose} rolls than this can use: it takes at most {most}, and has {given}.",
                    "Give one for each hit, and `--shots N` for autofire. STUN and BODY as counted go like 15s5b.",
                )
            if dice is not None:
                fit(die, dice, needs_body=needs_body, bare_will_do=True)

    def vet_repeats(self, besides: Collection[Purpose] = ()) -> None:
        """`besides` may repeat in this command, though they do not as a rule."""
        for purpose, index in self._given:
            if index and not (PURPOSES[purpose].repeats or purpose in besides):
                raise BadRoll(f"There is more than one {purpose} roll, and only one can be used.", "Give it once.")

    def hand(self, nth: int, who: str, serving_all: Iterable[Die]) -> "Cup":
        """The cup of a group's nth member: the nth of each die. It is the same cup each time that it is asked for."""
        if nth not in self._hands:
            own = [replace(die, index=0) for die in self._given.values() if die.index == nth]
            ask = self._ask
            asks = ask and (lambda question: ask(question._replace(member=who)))
            self._hands[nth] = Cup([*serving_all, *own], (), self._throw, asks)
        return self._hands[nth]

    def declared(self, question: DiceWanted) -> dict[Purpose, Die]:
        """What was called out in place of a roll, if anything. Whoever is asked may answer with either."""
        slots = [
            (each, 0 if each == Purpose.VERDICT else question.nth) for each in PURPOSES[question.purpose].declared_by
        ]
        if (
            self._ask
            and question.dice
            and question.dice.size
            and not any(slot in self._dice for slot in slots)
            and not self._fits(question)
        ):
            self._answer(question)
        return {slot[0]: self._dice[slot] for slot in slots if slot in self._dice}

    def roll(self, question: DiceWanted) -> tuple[Roll, bool]:
        """The roll, and whether it was typed."""
        dice, slot = question.dice, (question.purpose, question.nth)
        assert dice is not None
        if roll := self._fits(question) or (self._answer(question, dice_only=True) and self._fits(question)):
            return roll, self._dice[slot].typed
        if self._throw is None:
            raise Unrolled(question)
        return self._generate(slot, dice, self._throw), False

    def thrown(self, purpose: Purpose, index: int, dice: Dice) -> Roll | None:
        """A short cut to `roll`, where the program is sure to throw the dice itself."""
        slot = purpose, index
        if self._throw is None or self._ask or slot in self._dice:
            return None
        return self._generate(slot, dice, self._throw)

    def _generate(self, slot: Slot, dice: Dice, throw: Throw) -> Roll:
        faces = tuple(map(throw, [dice.sides] * dice.size))
        self._dice[slot] = Die(*slot, faces=faces, typed=False)
        return dice.read(faces)

    def leaves_out(self, purpose: Purpose) -> bool:
        """Whether it was said, by a total of 0, that these dice are no part of the damage that was called out."""
        die = self.held(purpose)
        return die is not None and die.total == 0

    def leave_out(self, purpose: Purpose) -> None:
        self._dice[purpose, 0] = Die(purpose, total=0)

    def ask_again_without(self, purpose: Purpose, question: DiceWanted, refusal: Refused) -> Refused:
        """Damage that was called out must not count these dice. It is asked for again, if anyone can be asked."""
        if self._ask:
            for declared in (Purpose.STUN, Purpose.BODY, Purpose.NORMAL_BODY):
                self._dice.pop((declared, question.nth), None)
                self._given.pop((declared, question.nth), None)
            self.leave_out(purpose)
            self._ask(question._replace(problem=Refused(refusal.message)))  # the command starts again with the answer
        return refusal

    def figure(self, question: DiceWanted, refusal: Refused) -> int:
        """A number that only a player knows, so that the program can never roll for it."""
        slot = question.purpose, question.nth
        if slot in self._dice or self._answer(question):
            return self._dice[slot].total or 0
        raise Unrolled(question) if self._throw is None else refusal

    def critical_choice(self, question: DiceWanted) -> str:
        """`max`, the default, or a location."""
        slot = question.purpose, question.nth
        return (self._dice[slot].word or "max") if slot in self._dice or self._answer(question) else "max"

    def _fits(self, question: DiceWanted) -> Roll | None:
        slot = question.purpose, question.nth
        if slot not in self._dice or question.dice is None:
            return None
        try:
            return fit(self._dice[slot], question.dice, needs_body=question.needs_body)
        except Refused:
            if slot in self._given:
                raise
            return None

    def _answer(self, question: DiceWanted, *, dice_only: bool = False) -> bool:
        """Ask until there is an answer that will do, and keep it. Nobody is asked twice for what they left blank."""
        slot = question.purpose, question.nth
        if self._ask is None or slot in self._declined:
            return False
        while text := self._ask(question):
            try:
                if question.dice and not dice_only and Purpose.STUN in PURPOSES[question.purpose].declared_by:
                    text = as_stun_and_body(text, question.dice, killing=question.killing)
                answer = (read_die(*slot, text),) if dice_only else read_answer(*slot, text)
                if question.dice and answer[0].purpose == question.purpose:
                    fit(answer[0], question.dice, needs_body=question.needs_body)
            except HeroError as problem:
                question = question._replace(problem=problem)
            else:
                if answer[0].purpose != question.purpose:
                    self._dice.pop(slot, None)
                self._dice |= {(die.purpose, die.index): die for die in answer}
                return True
        self._declined.add(slot)
        return False
