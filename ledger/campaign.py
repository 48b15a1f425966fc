"""A campaign: the one door through which entries are written. `docs/python.md` says which parts are public."""

import os
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import attrs

from ledger import names
from ledger.engine import groups
from ledger.engine.command import Command
from ledger.engine.cup import Ask, Cup
from ledger.engine.groups import PassedOver
from ledger.engine.typed_dice import Die
from ledger.entries import PLAY, Entry, Marks, Ref, Row, SidesNamed, StoryState, read_label
from ledger.errors import Conflict, Refused
from ledger.model.frozen import record
from ledger.model.state import State
from ledger.reader import CampaignReader, own_copy
from ledger.store import snapshots
from ledger.store.database import Database
from ledger.store.journal import Journal
from ledger.story import loading, resolving, sides
from ledger.story.loading import Position

if TYPE_CHECKING:
    from ledger.story.corrections import CorrectionTarget
    from ledger.story.restating import Restated

NO_MARKS = Marks()


@record
class Written:
    """What a write did."""

    row: Row
    _states: tuple[State, State]  # the campaign's own, which are copied only for a caller who asks
    restated: Sequence["Restated"] = ()
    entries: Sequence[Entry] = ()  # for a group's line, each member's. `row` is then the last one's
    passed_over: Sequence[PassedOver] = ()

    @property
    def number(self) -> int:
        return self.row.number

    @cached_property
    def before(self) -> State:
        return own_copy(self._states[0])

    @cached_property
    def after(self) -> State:
        return own_copy(self._states[1])

    @property
    def ends_session(self) -> bool:
        before, after = self._states
        return before.session_open and not after.session_open


@record
class Amendment:
    """What `amend` is to make of an entry."""

    command: Command | None  # None changes only the marks, so nothing is played again
    cup: Cup
    marks: Marks = NO_MARKS
    unset: tuple[str, ...] = ()  # the entry's own marks that go

    def apply(self, target: "CorrectionTarget") -> list["Restated"]:
        from ledger.story import corrections

        return corrections.amend(target, self.command, self.marks, self.cup, self.unset)


if TYPE_CHECKING:
    from ledger.story.corrections import CorrectionTarget
    from ledger.story.restating import Restated

__all__ = ["Amendment", "Campaign", "Written"]

ATTEMPTS = 200
"""How often an ordinary command is decided again when other writers get in first."""


class Campaign(CampaignReader):
    def __init__(self, journal: Journal, seed: int | None = None) -> None:
        super().__init__(journal)
        self._random = random.SystemRandom() if seed is None else random.Random(seed)

    # Opening

    @classmethod
    def create(
        cls, path: str | os.PathLike[str], rules: str | None = None, title: str = "", seed: int | None = None
    ) -> Self:
        """Start a campaign in a new file."""
        with cls.creating(Path(path)) as campaign:
            campaign.enter("init", preset=rules, title=title)
        return cls.open(path, seed)

    @classmethod
    def in_memory(cls, rules: str | None = None, title: str = "", seed: int | None = None) -> Self:
        campaign = cls.empty(seed)
        campaign.enter("init", preset=rules, title=title)
        return campaign

    @classmethod
    def empty(cls, seed: int | None = None) -> Self:
        """A campaign in memory that is still to be given its `init`."""
        return cls(Journal(), seed)

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator[Self]:
        """An empty campaign, to be given its `init`. The file appears only if the block succeeds."""
        with Database.creating(path) as database:
            yield cls(Journal(database))

    @classmethod
    def open(cls, path: str | os.PathLike[str], seed: int | None = None, *, read_only: bool = False) -> Self:
        database = Database(Path(path), read_only=read_only)
        try:
            database.check_end()
            journal = Journal(database)
        except BaseException:
            database.close()
            raise
        return cls(journal, seed)

    # Writing

    @contextmanager
    def batch(self, *, keep: bool = True) -> Iterator[None]:
        """Commit all that the block writes in one transaction, or nothing if it raises. `keep=False` is a dry run."""
        position, tip = self.position, self.journal.tip
        self._batches += 1
        kept = False
        try:
            yield
            if keep and self._batches == 1:
                self.journal.commit()
            kept = keep
        finally:
            self._batches -= 1
            if not kept:
                self.journal.discard(tip)
                self._position = position

    def cup(self, given: Iterable[Die] = (), kept: Iterable[Die] = (), ask: Ask | None = None) -> Cup:
        return Cup(given, kept, partial(self._random.randint, 1), ask)

    def enter(
        self, kind: str, /, rolls: Mapping[str, Any] | None = None, marks: Marks = NO_MARKS, **fields: Any
    ) -> Written:
        """Write a command given by its name and fields, with typed rolls by purpose."""
        from ledger.commands.from_python import build, dice_for

        return self.play(build(kind, fields), self.cup(dice_for(kind, rolls or {})), marks)

    def play(self, command: Command, cup: Cup, marks: Marks = NO_MARKS) -> Written:
        """If another writer gets in first, the command is decided again, with the same dice."""
        for _ in range(ATTEMPTS - 1):
            try:
                return self._play(command, cup, marks)
            except Conflict:
                continue
        return self._play(command, cup, marks)

    def _play(self, command: Command, cup: Cup, marks: Marks) -> Written:
        with self.batch():
            state, each = self._own_state, list[Written]()
            group = groups.members(command, state, force=marks.force)
            if not group:
                return self._append(command, cup, marks)

            def write(own: Command, hand: Cup) -> State:
                named = sides.of_group(command, state, group, is_first=not each)
                each.append(self._append(own, hand, marks, named, joined=bool(each)))
                return each[-1].after

            passed_over = groups.play_each(command, group, state, cup, write)
            entries = [written.row.entries[0] for written in each]
            return Written(each[-1].row, (state, self._own_state), (), entries, passed_over)

    def _append(
        self, command: Command, cup: Cup, marks: Marks, group: tuple[SidesNamed, ...] = (), *, joined: bool = False
    ) -> Written:
        """Within a batch. Nothing is staged if it is refused."""
        head, story_state, unsaved = self.position
        if (command.kind == "init") != (head == 0):
            raise Refused("This campaign has already started.", "`rules PRESET` changes its rules.")
        entry = marks.on(resolving.blank(self.journal.tip + 1))
        entry, state = resolving.declare(entry, command, story_state.state, cup, group)
        row = self.journal.stage(PLAY, parent=head or None, entries=(entry,), joined=joined)
        after = StoryState(state, (*story_state.flags, row.number) if entry.in_doubt else story_state.flags)
        self._position = Position(row.number, after, unsaved + 1)
        if unsaved + 1 >= snapshots.EVERY:
            self._save(after)
        return Written(row, (story_state.state, state))

    def undo(self, steps: int = 1, reason: str = "", label: str | None = None) -> Written:
        return self._move("undo", steps, reason, label)

    def redo(self, steps: int = 1, reason: str = "", label: str | None = None) -> Written:
        return self._move("redo", steps, reason, label)

    def _move(self, kind: str, steps: int, reason: str, label: str | None) -> Written:
        from ledger.story import moves

        plan = moves.undo if kind == "undo" else moves.redo
        with self.batch():
            before = self._own_state
            row = self.journal.stage(kind, **_why(reason, label), **plan(self.journal, steps)._asdict())
            return Written(row, (before, self._own_state))

    def retract(self, ref: Ref, reason: str = "", *, cascade: bool = False, label: str | None = None) -> Written:
        from ledger.story import corrections

        return self._correct("retract", ref, corrections.retract, reason, label, cascade=cascade)

    def reinstate(self, ref: Ref, reason: str = "", *, cascade: bool = False, label: str | None = None) -> Written:
        from ledger.story import corrections

        return self._correct("reinstate", ref, corrections.reinstate, reason, label, cascade=cascade)

    def accept(self, ref: Ref, reason: str = "", *, label: str | None = None) -> Written:
        from ledger.story import corrections

        return self._correct("accept", ref, corrections.accept, reason, label)

    def amend(
        self, ref: Ref, amendment: Callable[[Entry], Amendment], reason: str = "", *, cascade: bool = False
    ) -> Written:
        """`amendment` is given the entry as it stands. One that would change nothing is refused."""

        def revise(target: "CorrectionTarget") -> list["Restated"]:
            restated = amendment(target.entry).apply(target)
            if _is_unchanged(target.entry, restated[0].new):
                number = target.entry.number
                raise Refused(
                    f"Entry {number} is like that already, so nothing was written.", f"`explain {number}` shows it."
                )
            return restated

        return self._correct("amend", ref, revise, reason, cascade=cascade)

    def insert(
        self,
        after: Ref,
        command: Command,
        cup: Cup,
        marks: Marks = NO_MARKS,
        reason: str = "",
        *,
        cascade: bool = False,
    ) -> Written:
        from ledger.story import corrections

        with self.batch():
            before, head, fields = self._own_state, self.position.head, _why(reason, None)
            target = corrections.locate(self.journal, head, after)
            insertion = corrections.Insertion(target, self.tip + 1, marks)
            state = insertion.state
            group = groups.members(command, state, force=marks.force)

            def write(own: Command, hand: Cup) -> State:
                return insertion.add(own, hand, sides.of_group(command, state, group, is_first=not insertion.entries))

            passed_over = groups.play_each(command, group, state, cup, write) if group else []
            if not group:
                insertion.add(command, cup)
            restated, after = insertion.restated(), target.entry.number
            for entry in insertion.entries[:-1]:  # only a group's last row holds what its line changes
                self.journal.stage("insert", **fields, parent=self.journal.head, target=after, entries=(entry,))
                after, fields["joined"] = entry.number, True
            row = self._stage_correction("insert", after, restated, fields, cascade=cascade)
            return Written(row, (before, self._own_state), restated, insertion.entries if group else (), passed_over)

    def correctable(self, ref: Ref) -> Entry:
        """The entry that a REF means, if a correction can name it."""
        from ledger.story import corrections

        entry = self.find(ref)
        corrections.require_correctable(entry)
        return entry

    def _correct(
        self,
        kind: str,
        ref: Ref,
        revise: Callable[["CorrectionTarget"], list["Restated"]],
        reason: str = "",
        label: str | None = None,
        *,
        cascade: bool = False,
    ) -> Written:
        """Write a correction. A conflict is not retried, since it might then strike another writer's entry."""
        from ledger.story import corrections

        with self.batch():
            head, before = self.position.head, self._own_state
            target = corrections.locate(self.journal, head, ref, retracted=kind == "reinstate")
            restated = revise(target)
            row = self._stage_correction(kind, target.entry.number, restated, _why(reason, label), cascade=cascade)
            return Written(row, (before, self._own_state), restated)

    def _stage_correction(
        self, kind: str, target: int, restated: list["Restated"], fields: dict[str, Any], *, cascade: bool
    ) -> Row:
        from ledger.story import corrections

        if not cascade:
            corrections.refuse_orphans(restated)
        entries = tuple(each.new for each in restated)
        row = self.journal.stage(kind, **fields, parent=self.journal.head, target=target, entries=entries)
        self._save(loading.load(self.journal, row.number).story_state)
        return row


def _is_unchanged(old: Entry, new: Entry) -> bool:
    """What is stored is compared as it reads, since an older format has other bytes for the same thing."""
    rest = attrs.evolve(new, args=old.args, outcome=old.outcome, accepted=old.accepted, dice=old.dice)
    dice = [[attrs.evolve(die, owner="") for die in each.dice] for each in (old, new)]
    return rest == old and dice[0] == dice[1] and new.command == old.command and new.events == old.events


def _why(reason: str, label: str | None) -> dict[str, Any]:
    return {"reason": names.clean_text(reason, "The reason"), "label": label and read_label(label)}
