"""The players' knowledge at any point of the story, from a cache of it that lives beside the read models.

The story up to some entry is settled by the latest row that gave any of its entries their form. A checkpoint is sealed
with that row's hash and with this package's source, so none outlives a correction, an undo or a change to the filter.
"""

import sqlite3
import zlib
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import resources

from ledger import codec
from ledger.campaign import Campaign
from ledger.model.frozen import replace
from ledger.model.state import Id, added_by
from ledger.progress import Track, untracked
from ledger.store import rows
from ledger.store.journal import Journal
from ledger.story import order
from ledger.story.order import Place
from projections import readmodels
from projections.audience.knowledge import Knowledge
from projections.audience.players import knowing
from projections.readmodels.models import Models

EVERY = 100
_TABLE = "_players_knowledge"
_CREATION = f"CREATE TABLE IF NOT EXISTS {_TABLE} (seq INTEGER PRIMARY KEY, seal TEXT, data BLOB)"


def at_the_start(campaign: Campaign, track: Track = untracked) -> Knowledge:
    return Knowledge(leavers=readmodels.read(campaign, Models.early_leavers, track))


def knowledge_before(campaign: Campaign, number: int | None, track: Track = untracked) -> Knowledge:
    """Just before an entry of the story, or with None after the last."""

    def way_there(models: Models) -> tuple[int, int, Knowledge, list[Place]]:
        length = models.length if number is None else models.seq_of(number) - 1
        start, latest, known = _nearest(models, length)
        return start, latest, known, models.places(start + 1, length)

    start, latest, known, places = readmodels.read(campaign, way_there, track)
    journal, made = campaign.journal, []
    for seq, place in track(enumerate(places, start + 1), len(places), "Recalling what the players know"):
        known, latest = knowing(known, order.entry_at(journal, place)), max(latest, place.source)
        if seq % EVERY == 0:
            data = zlib.compress(codec.encode(replace(known, leavers={})), 1)
            made.append((seq, _seal(journal, seq, latest, known.leavers, data), data))
    if journal.database:
        journal.database.keep(_TABLE, _CREATION, made)
    return known


def _nearest(models: Models, length: int) -> tuple[int, int, Knowledge]:
    """A checkpoint that still holds: how many entries it covers, their latest row, and its knowledge."""
    seq, stride, leavers = length - length % EVERY, EVERY, models.early_leavers()
    while seq > 0:
        with suppress(sqlite3.Error, zlib.error, *codec.UNREADABLE):  # it is missing or damaged
            seal, data = models.db.execute(f"SELECT seal, data FROM {_TABLE} WHERE seq = ?", (seq,)).fetchone()
            (latest,) = models.db.execute("SELECT max(source) FROM _story WHERE seq <= ?", (seq,)).fetchone()
            if seal == _seal(models.journal, seq, latest, leavers, data):
                return seq, latest, replace(codec.decode(zlib.decompress(data), Knowledge), leavers=leavers)
        seq, stride = seq - stride, 2 * stride
    return 0, 0, Knowledge(leavers=leavers)


def _seal(journal: Journal, seq: int, latest: int, leavers: dict[Id, int], data: bytes) -> str:
    """Someone who leaves the party later changes what was known from the entry that added them."""
    added = sorted(pair for pair in leavers.items() if added_by(pair[0]) <= latest)
    return sha256(f"{_version()}:{seq}:{journal.row(latest).hash}:{added}:".encode() + data).hexdigest()


@cache
def _version() -> str:
    sources = sorted(file.read_bytes() for file in resources.files(__package__).iterdir() if file.name.endswith(".py"))
    return f"{rows.FORMAT}:{sha256(b''.join(sources)).hexdigest()}"
