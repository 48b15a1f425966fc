"""Play, undo, redo and every correction at random, against a plain model of the story."""

import random
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from cli.grammar import session_lines
from ledger import Campaign, audit
from ledger.model.state import State
from ledger.store import snapshots
from ledger.story import loading, order, resolving
from ledger.story.loading import rebuild_snapshots
from projections import readmodels, scope
from tests.games import Dealer, Game, anonymous, correction

SEEDS = st.integers(0, 2**32)


class Corrections(RuleBasedStateMachine):
    """The model is a list of (entry number, retracted), kept whole for each step that can be undone."""

    def __init__(self):
        super().__init__()
        self.every, snapshots.EVERY = snapshots.EVERY, 4  # so that short games cross many snapshots
        self.folder = tempfile.TemporaryDirectory()
        self.game = Game(self.folder.name)
        self.campaign = self.game.campaign
        self.past = [([(n, False) for n in range(1, self.campaign.journal.tip + 1)], self.campaign.state)]
        self.future = []

    def teardown(self):
        try:
            assert audit.verify(self.campaign.journal).drifted == []
        finally:
            snapshots.EVERY = self.every
            self.folder.cleanup()

    def type(self, line):
        written = self.game.attempt(line)
        if written is None:
            return
        row, story = written.row, list(self.past[-1][0])
        numbers = [number for number, _ in story]
        if row.kind in ("entry", "insert"):
            made = [entry.number for entry in written.entries] or [row.number]
            after = self.campaign.row(made[0]).target
            at = numbers.index(after) + 1 if after else len(story)
            story[at:at] = [(number, False) for number in made]
        if row.kind in ("retract", "reinstate"):
            story[numbers.index(row.target)] = (row.target, row.kind == "retract")
        cascaded = {each.new.number for each in written.restated if each.orphaned}
        assert "--cascade" in line or not cascaded
        self.past.append(([(number, out or number in cascaded) for number, out in story], written.after))
        self.future = []

    @rule(seed=SEEDS)
    def play(self, seed):
        dice = random.Random(seed)
        for _ in range(4):
            self.type(Dealer(dice, self.campaign.state).any_line())

    @rule(seed=SEEDS)
    def correct(self, seed):
        dice = random.Random(seed)
        for _ in range(2):
            self.type(correction(Dealer(dice, self.campaign.state), [number for number, _ in self.past[-1][0]]))

    @precondition(lambda self: self.campaign.position.story_state.flags)
    @rule()
    def accept(self):
        first = self.campaign.position.story_state.flags[0]
        self.type(f"accept {first}")
        assert first not in self.campaign.position.story_state.flags

    @precondition(lambda self: len(self.past) > 1)
    @rule(steps=st.integers(1, 3))
    def undo(self, steps):
        steps = min(steps, len(self.past) - 1)
        self.campaign.undo(steps)
        self.future += [self.past.pop() for _ in range(steps)]

    @rule(steps=st.integers(1, 3))
    def redo(self, steps):
        redone = self.game.attempt(f"redo --steps {steps}")
        assert (redone is not None) == (steps <= len(self.future))
        self.past += [self.future.pop() for _ in range(steps if redone else 0)]

    @invariant()
    def the_story_is_right(self):
        story, remembered = self.past[-1]
        journal, story_state = self.campaign.journal, self.campaign.position.story_state
        entries = list(order.entries(journal, journal.head))
        assert [(entry.number, entry.retracted) for entry in entries] == story
        assert list(order.entries_backward(journal, journal.head)) == entries[::-1]
        assert story_state.state == remembered
        assert (
            story_state
            == loading.load(journal, journal.head).story_state
            == loading.from_nothing(journal, journal.head)
        )

        state = State()
        for entry in (entry for entry in entries if not entry.retracted):
            fresh, state = resolving.again(entry, state)
            assert (fresh.events, fresh.flags) == (entry.events, entry.flags)
        assert state == story_state.state

    @invariant()
    def the_story_alone_gives_the_same_game(self):
        """Flagged or not: the export forces what was forced, and leaves unrolled what nobody rolled."""
        lines = session_lines.session(scope.select(self.campaign).frames())
        fresh = Game(self.folder.name, Campaign.in_memory(), [line for line in lines if line[:1] not in ("", "#")])
        assert anonymous(fresh.campaign.state) == anonymous(self.campaign.state)


TestCorrections = Corrections.TestCase
TestCorrections.settings = settings(max_examples=8, stateful_step_count=22)


def test_the_past_is_the_story_up_to_then(tmp_path):
    campaign = Game(tmp_path).play(random.Random(5), 300, corrections=0.25).campaign
    frames = list(scope.select(campaign).frames())
    assert len(frames) > 80
    for frame in frames[::3]:
        assert campaign.as_of(frame.entry.number).state == frame.after


def test_caches_rebuilt_on_disk_equal_the_fold(tmp_path):
    with Campaign.create(Path(tmp_path) / "game.db", seed=2) as campaign:
        game = Game(tmp_path, campaign).play(random.Random(6), 200, corrections=0.25)
        assert rebuild_snapshots(campaign.journal) > 5
        readmodels.rebuild(campaign)
        assert audit.verify(campaign.journal).drifted == []
        assert readmodels.verify(campaign)
        assert loading.load(campaign.journal, campaign.journal.head).story_state.state == game.campaign.state
