"""What happened. Each event has a permanent `kind`, its working, and the values that it changed."""

# ruff: noqa: F403  (every event is used as `events.Name`, whichever subject it is filed under)
from ledger.model.events.base import *
from ledger.model.events.clock import *
from ledger.model.events.deeds import *
from ledger.model.events.magic import *
from ledger.model.events.setup import *
