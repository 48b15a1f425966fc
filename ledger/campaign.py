"""A campaign: the one door through which entries are written. `docs/python.md` says which parts are public."""

import os
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import attrs

from ledger import names
from ledger.commands.base import Command
from ledger.commands.people import one_person
from ledger.engine import groups
from ledger.engine.cup import Ask, Cup
from ledger.engine.typed_dice import Die
from ledger.entries import PLAY, Entry, EntryOptions, Ref, Row, StoryState, read_label
from ledger.errors import Conflict, Refused
from ledger.model.state import Character, State
from ledger.progress import Track, untracked
from ledger.store import snapshots
from ledger.store.database import Database
from ledger.store.journal import Journal
from ledger.story import loading, moves, order, refs, resolving
from ledger.story.loading import Position
from ledger.written import NO_MARKS, Amendment, Written, of_a_group

if TYPE_CHECKING:
    from ledger.audit import Findings
    from ledger.story.corrections import CorrectionTarget
    from ledger.story.restating import Restated

__all__ = ["Amendment", "Campaign", "Written"]

ATTEMPTS = 200
"""How often an ordinary command is decided again when other writers get in first."""


class Campaign:
    def __init__(self, journal: Journal, seed: int | None = None) -> None:
        self.journal = journal
        self._random = random.SystemRandom() if seed is None else random.Random(seed)
        self._position: Position | None = None
        self._batches = 0

    # Opening and closing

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

    def close(self) -> None:
        if self.journal.database:
            self.journal.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Reading

    @property
    def position(self) -> Position:
        """The story's head and its state, with whatever other writers have added."""
        if not self._batches:
            self.journal.refresh()
        head = self.journal.head
        if self._position is None or self._position.head != head:
            self._position = loading.load(self.journal, head)
            if self._position.unsaved > 2 * snapshots.EVERY:  # the cache was lost
                self._save(self._position.story_state)
                if not self._batches:
                    self.journal.commit()
        return self._position

    @property
    def state(self) -> State:
        return _own_copy(self.position.story_state.state)

    @property
    def tip(self) -> int:
        """The number of the last row, as of the last look at `position`. Rows of an open batch count."""
        return self.journal.tip

    @property
    def last_committed(self) -> int:
        """The last row that this object itself put in the file, or 0."""
        return self.journal.written

    def tip_on_disk(self) -> int:
        """The number of the file's last row at this moment, even during a batch. It is 0 with no file."""
        return self.journal.database.tip() if self.journal.database else 0

    def row(self, number: int) -> Row:
        """One row of the record, from 1 to `tip`."""
        return self.journal.row(number)

    def character(self, name: str) -> Character:
        """Someone on the board, or in the bestiary by their full name."""
        state = self.state
        return state.anyone(one_person(state, name, shelved=True))

    def story(self) -> Iterator[Entry]:
        """The standing entries in order, each in its latest form."""
        return (entry for entry in order.entries(self.journal, self.position.head) if not entry.retracted)

    def newest_first(self) -> Iterator[Entry]:
        """The story from its end, retracted entries included. It reads only as far as the caller goes."""
        return order.entries_backward(self.journal, self.position.head)

    def flagged(self) -> Iterator[Entry]:
        """The entries whose flags are open, in the story's order. One walk back finds them all."""
        head, story_state, _ = self.position
        wanted = set(story_state.flags)
        places = (place for step in order.backward(self.journal, head) for place in step.places)
        found = list(islice((place for place in places if place.number in wanted), len(wanted)))
        return (order.entry_at(self.journal, place) for place in reversed(found))

    def find(self, ref: Ref) -> Entry:
        return refs.find(self.journal, self.position.head, ref)

    def as_of(self, ref: Ref) -> StoryState:
        """The game just after an entry."""
        entry = self.find(ref)
        return loading.advance(loading.split(self.journal, self.journal.head, entry.number)[0], [entry])

    # Keeping it safe

    def verify(self, track: Track = untracked) -> "Findings":
        from ledger import audit

        return audit.verify(self.journal, track)

    def check_receipt(self, receipt: str) -> int:
        """The last entry that a receipt vouches for."""
        from ledger import audit

        return audit.check_receipt(self.journal, receipt)

    def rebuild_snapshots(self, track: Track = untracked) -> int:
        from ledger.story.rebuilding import rebuild_snapshots

        return rebuild_snapshots(self.journal, track)

    def backup(self, path: Path, track: Track = untracked) -> Row:
        """Copy the file, and return the copy's last row."""
        from ledger import transfer

        if self.journal.database is None:
            raise Refused("A campaign in memory has no file to back up.", "`Campaign.create` makes one in a file.")
        return transfer.backup(self.journal.database, path, track)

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
        self, kind: str, /, rolls: Mapping[str, Any] | None = None, marks: EntryOptions = NO_MARKS, **fields: Any
    ) -> Written:
        """Write a command given by its name and fields, with typed rolls by purpose."""
        from ledger.engine.building import build, dice_for

        return self.play(build(kind, fields), self.cup(dice_for(kind, rolls or {})), marks)

    def play(self, command: Command, cup: Cup, marks: EntryOptions = NO_MARKS) -> Written:
        """If another writer gets in first, the command is decided again, with the same dice."""
        for _ in range(ATTEMPTS - 1):
            try:
                return self._play(command, cup, marks)
            except Conflict:
                continue
        return self._play(command, cup, marks)

    def _play(self, command: Command, cup: Cup, marks: EntryOptions) -> Written:
        with self.batch():
            return self._write_line(command, cup, marks, self.position.story_state.state, partial(self._append, marks))

    def _write_line(
        self,
        command: Command,
        cup: Cup,
        marks: EntryOptions,
        state: State,
        write: Callable[[Command, Cup, bool], Written],
    ) -> Written:
        """One entry, or one for each member of a group. `write` is told whether its row joins the one before."""
        group = groups.members(command, state, force=marks.force)
        if not group:
            return write(command, cup, False)
        start = self.tip
        return of_a_group(
            *groups.play_each(command, group, state, cup, lambda own, hand: write(own, hand, self.tip > start))
        )

    def _append(self, marks: EntryOptions, command: Command, cup: Cup, joined: bool) -> Written:
        """Within a batch. Nothing is staged if it is refused."""
        head, story_state, unsaved = self.position
        if (command.kind == "init") != (head == 0):
            raise Refused("This campaign has already started.", "`rules PRESET` changes its rules.")
        entry = marks.on(resolving.blank(self.journal.tip + 1))
        entry, state = resolving.declare(entry, command, story_state.state, cup)
        row = self.journal.stage(PLAY, parent=head or None, entries=(entry,), joined=joined)
        after = StoryState(state, (*story_state.flags, row.number) if entry.in_doubt else story_state.flags)
        self._position = Position(row.number, after, unsaved + 1)
        if unsaved + 1 >= snapshots.EVERY:
            self._save(after)
        return Written(row, _own_copy(story_state.state), _own_copy(state))

    def undo(self, steps: int = 1, reason: str = "", label: str | None = None) -> Written:
        return self._move("undo", moves.undo, steps, reason, label)

    def redo(self, steps: int = 1, reason: str = "", label: str | None = None) -> Written:
        return self._move("redo", moves.redo, steps, reason, label)

    def _move(
        self, kind: str, plan: Callable[[Journal, int], moves.Move], steps: int, reason: str, label: str | None
    ) -> Written:
        with self.batch():
            before = self.state
            row = self.journal.stage(kind, **_why(reason, label), **plan(self.journal, steps)._asdict())
            return Written(row, before, self.state)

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
        marks: EntryOptions = NO_MARKS,
        reason: str = "",
        *,
        cascade: bool = False,
    ) -> Written:
        from ledger.story import corrections

        def write(own: Command, hand: Cup, joined: bool) -> Written:
            revise = partial(corrections.insert, number=self.tip + 1, command=own, marks=marks, cup=hand)
            return self._correct(
                "insert", self.tip if joined else after, revise, reason, cascade=cascade, joined=joined
            )

        with self.batch():
            state = self.as_of(self.correctable(after).number).state if command.group else State()
            return self._write_line(command, cup, marks, state, write)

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
        joined: bool = False,
    ) -> Written:
        """Write one of `story.corrections`. A conflict is not retried, lest it strike another writer's entry."""
        from ledger.story import corrections

        with self.batch():
            head, before = self.position.head, self.state
            target = corrections.locate(self.journal, head, ref, retracted=kind == "reinstate")
            restated = revise(target)
            if not cascade:
                corrections.refuse_orphans(restated)
            entries = tuple(each.new for each in restated)
            row = self.journal.stage(
                kind, **_why(reason, label), parent=head, target=target.entry.number, entries=entries, joined=joined
            )
            self._save(loading.load(self.journal, row.number).story_state)
            return Written(row, before, self.state, restated)

    def _save(self, story_state: StoryState) -> None:
        self.journal.stage_snapshot(self.journal.head, story_state)
        self._position = Position(self.journal.head, story_state, 0)


def _is_unchanged(old: Entry, new: Entry) -> bool:
    """What is stored is compared as it reads, since an older format has other bytes for the same thing."""
    rest = attrs.evolve(new, args=old.args, outcome=old.outcome, accepted=old.accepted)
    return rest == old and new.command == old.command and new.events == old.events


def _own_copy(state: State) -> State:
    """The roster and the bestiary are the parts of a state that a caller could change, and so spoil the next entry."""
    return attrs.evolve(state, characters=dict(state.characters), bestiary=dict(state.bestiary))


def _why(reason: str, label: str | None) -> dict[str, Any]:
    return {"reason": names.clean_text(reason, "The reason"), "label": label and read_label(label)}
