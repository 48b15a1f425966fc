"""Finding entries by their words. The words come from the narration, so any new kind of entry can be found."""

import re
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice

from ledger import names
from ledger.entries import Entry
from ledger.progress import Track, untracked
from ledger.story import order
from ledger.story.order import Place
from projections import outcomes
from projections.narration import entries, sentences
from projections.readmodels.catching_up import BATCH, Overtaken, position, writing_at
from projections.readmodels.models import Models


def search(
    models: Models, text: str, track: Track = untracked, besides: Mapping[int, str] | None = None
) -> list[Place]:
    """The entries that have all these words, in their notes, their narration or the text given for them in `besides`.

    Narrating is slow, so only a search does it, and keeps the words for the next.
    """
    wanted = [(_noting(models, word), _starts(word)) for word in names.clean_text(text).split()]
    if not wanted:
        return []
    mark, places = position(models), models.places(1, models.length)
    told = [words for (words,) in models.db.execute("SELECT words FROM _words ORDER BY seq")]
    untold = iter(track(places[len(told) :], len(places) - len(told), "Indexing the log's words"))
    for first in range(len(told), len(places), BATCH):
        told += [_words(order.entry_at(models.journal, place)) for place in islice(untold, BATCH)]
        with suppress(sqlite3.Error, Overtaken), writing_at(models, mark):  # it may be read-only, or done by another
            if models.db.execute("SELECT coalesce(max(seq), 0) FROM _words").fetchone()[0] == first:
                models.db.conn.executemany("INSERT INTO _words VALUES (?, ?)", enumerate(told[first:], first + 1))
    if besides:
        told = [
            words + _spaced(besides[n]) if n in besides else words for (n, _), words in zip(places, told, strict=False)
        ]
    return [
        place
        for place, words in zip(places, told, strict=False)
        if all(place.number in noted or (starts and all(each in words for each in starts)) for noted, starts in wanted)
    ]


def _noting(models: Models, word: str) -> set[int]:
    query = "SELECT entry FROM notes WHERE rowid IN (SELECT rowid FROM notes_fts WHERE notes_fts MATCH ?)"
    return {entry for (entry,) in models.db.execute(query, ('"{}"*'.format(word.replace('"', '""')),))}


def _split(text: str) -> list[str]:
    """Each word once, without case or accents."""
    return list(dict.fromkeys(re.findall(r"\w+", text.lower() if text.isascii() else names.loose(text))))


def _starts(word: str) -> list[str]:
    """What to look for among an entry's words. One that ends in a digit must be whole, or Orc1 would find Orc12."""
    return [f" {part} " if part[-1].isdigit() else f" {part}" for part in _split(word)]


def _words(entry: Entry) -> str:
    """The words of an entry, each with a space on either side."""
    if entry.retracted:
        return ""
    events = entry.events
    changed = (part for fields in outcomes.net_changes(events).values() for part in entries.change_parts(fields))
    told = [entry.kind, entry.label or "", *entry.names.values(), *sentences.of(events, entry.names), *changed]
    return _spaced(" ".join(told))


def _spaced(text: str) -> str:
    return f" {' '.join(_split(text))} "
