"""Noticing that the campaign's file has changed. It is open only during a look, so it can be copied or restored."""

import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from cli.backing_up import in_full
from ledger import files
from ledger.campaign import Campaign
from ledger.errors import HeroError
from ledger.model.state import State
from ledger.progress import Track, untracked
from projections.board_view import Board
from projections.live.following import Follower, LiveView

_POLL_SECONDS = 0.05
_SETTLING_SECONDS, _RECHECK_SECONDS = 2.5, 0.25
"""Keep checking after a change: two close writes can share a timestamp, which on FAT is good to two seconds."""


class LiveState(NamedTuple):
    gm: LiveView
    players: LiveView
    revision: int = 0  # goes up whenever a finished fight or session may have changed
    notice: str = ""  # for the GM
    unreadable: bool = False  # the file cannot be read, so the views are the last good ones


_NOTHING = LiveView(Board(State(), ()), (), {})


class Watch:
    def __init__(self, path: Path, track: Track = untracked, *, at_once: bool = True) -> None:
        """The first look may build caches. Unless it is `at_once`, it is left to `follow`, and needs no file yet."""
        self.path, self._track = path, track
        self.on_change: Callable[[], None] = lambda: None
        self.has_looked = threading.Event()
        self.scene = LiveState(_NOTHING, _NOTHING)
        self._follower, self._followed = Follower(), path
        if at_once:
            self.scene = self._next(self.scene)
            self.has_looked.set()

    def move_to(self, path: Path) -> None:
        """Follow another campaign, from the next look on."""
        self.path = path

    def follow(self, before_a_look: Callable[[], None] = lambda: None) -> Iterator[str]:
        """Look whenever the file changes, for ever. It yields what the GM should be told."""
        stamp, changed, looked = None, 0.0, 0.0
        while True:
            was, stamp, now = stamp, files.stamp(self.path), time.monotonic()
            if stamp != was:
                changed = now
            is_settling = now < changed + _SETTLING_SECONDS or self.scene.unreadable
            if stamp != was or (is_settling and now > looked + _RECHECK_SECONDS):
                looked = now
                before_a_look()
                if notice := self.look():
                    yield notice
            time.sleep(_POLL_SECONDS)

    def look(self) -> str:
        """Bring `scene` up to date, and give anything new that the GM should be told."""
        was, path = self.scene, self.path
        if path != self._followed:
            self._follower, self._followed = Follower(), path
            was = LiveState(_NOTHING, _NOTHING, was.revision + 1)
        is_awaited = was.gm is _NOTHING  # a campaign that is still to be made is no news
        try:
            now = self._next(was)
        except HeroError as error:
            notice = in_full(error, self.path)
            now = (
                was if notice == was.notice else was._replace(revision=was.revision + 1, notice=notice, unreadable=True)
            )
        self.scene = now
        self.has_looked.set()
        if now is was:
            return ""
        self.on_change()
        if is_awaited:
            return ""
        return now.notice or (f"{self.path} can be read again." if was.unreadable else "")

    def _next(self, was: LiveState) -> LiveState:
        with Campaign.open(self._followed) as campaign:
            news, tip = self._follower.look(campaign, self._track), campaign.tip
        if news is None:
            return LiveState(was.gm, was.players, was.revision + 1) if was.unreadable else was
        revision = was.revision if news.only_added and not was.unreadable else was.revision + 1
        notice = f"{self.path} was replaced. The pages now follow this one, from its last entry, #{tip}."
        return LiveState(news.gm, news.players, revision, notice if news.replaced else "")
