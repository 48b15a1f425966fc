"""Older rows are read in today's shapes, and a newer format is refused by its number."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec import Raw

from ledger import Campaign
from ledger.entries import Entry
from ledger.store import rows, snapshots, upcasts
from ledger.store.upcasts import Upcasts
from tests.formats import freeze


@pytest.fixture
def first_format(bare):
    shutil.copy(freeze.FOLDER / "1" / "campaign.db", "campaign.db")
    return bare


def version_of(path):
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute("PRAGMA user_version").fetchone()[0]


def stored_rows():
    with closing(sqlite3.connect("campaign.db")) as sql:
        return [text for (text,) in sql.execute("SELECT json FROM record ORDER BY entry")]


def test_each_hit_of_format_1_gets_steps_that_end_in_its_stored_damage(first_format):
    stored = [
        fields
        for row in map(json.loads, stored_rows())
        for entry in row.get("entries", ())
        for kind, fields in entry.get("outcome", ())
        if kind == "damage"
    ]
    with Campaign.open("campaign.db") as campaign:
        entries = (entry for row in campaign.journal.rows() for entry in row.entries)
        hits = [event for entry in entries for event in entry.events if event.kind == "damage"]
    assert any(fields.get("stun_defence") for fields in stored)
    for fields, hit in zip(stored, hits, strict=True):
        assert "steps" not in fields
        ends = {measure: amount for _, measure, amount, _ in hit.steps}
        assert ends == {"STUN": fields["stun"], "BODY": fields["body"]}
        stopped = {measure: int(by) for what, measure, _, by in hit.steps if what == "defence"}
        assert stopped == {"STUN": fields.get("stun_defence", 0), "BODY": fields.get("body_defence", 0)}


def test_a_hit_of_format_1_keeps_its_doubling_and_its_location():
    hit = {"who": "#2.0", "cause": "hurt", "dice": "6d6", "rolled_stun": 22, "rolled_body": 6, "stun": 80, "body": 1}
    hit |= {"doubled": True, "stun_defence": 4, "body_defence": 3, "stun_times": "2", "body_times": "1/2"}
    stored = Entry(3, "", "hurt", Raw(b"{}"), Raw(json.dumps([["damage", hit]])))
    assert upcasts.upcast(stored, 1).events[0].steps == (
        ("doubled", "STUN", 44, "2"),
        ("defence", "STUN", 40, "4"),
        ("defence", "BODY", 3, "3"),
        ("location", "STUN", 80, "2"),
        ("location", "BODY", 1, "1/2"),
    )


def test_a_campaign_stays_in_format_1_until_it_is_played_on(first_format):
    before = stored_rows()
    for line in ("status", "stats", "verify", "rebuild", "backup old.db", "export -o old.jsonl"):
        first_format.ok(line)
    first_format.ok("-f imported.db import old.jsonl")
    assert {version_of(path) for path in ("campaign.db", "old.db", "imported.db")} == {1}
    first_format.ok("note Onward")
    assert (version_of("campaign.db"), stored_rows()[:-1]) == (rows.FORMAT, before)
    first_format.ok("restore old.db")
    assert version_of("campaign.db") == 1


def test_an_upcast_reaches_commands_events_and_every_cache(hero, monkeypatch):
    """The next format is imagined to store notes in capitals."""
    hero.script("note rain\n" * snapshots.EVERY)
    assert hero.json("sql 'select distinct text from notes'") == [{"text": "rain"}]
    receipt = hero.json("receipt")

    def in_capitals(fields):
        return fields | {"text": fields["text"].upper()}

    monkeypatch.setitem(upcasts.UPCASTS, rows.FORMAT, Upcasts({"note": in_capitals}, {"note": in_capitals}))
    monkeypatch.setattr(rows, "FORMAT", rows.FORMAT + 1)
    with Campaign.open("campaign.db") as campaign:
        entry = campaign.find("last")
    assert (entry.command.text, entry.events[0].text) == ("RAIN", "RAIN")
    assert hero.json("sql 'select distinct text from notes'") == [{"text": "RAIN"}]
    assert hero.json("verify")["read_models"]
    assert hero.json("receipt") == receipt


def test_read_models_of_another_shape_of_state_are_not_used(hero, monkeypatch):
    hero.ok("fights")
    assert hero.json("verify")["read_models"]
    monkeypatch.setattr(snapshots, "SCHEMA", snapshots.SCHEMA + 1)
    assert not hero.json("verify")["read_models"]
    hero.ok("fights")
    assert hero.json("verify")["read_models"]


@pytest.mark.parametrize("line", ["status", "note Older", "-f b.db import new.jsonl", "-f b.db restore new.db"])
def test_rows_of_a_newer_format_are_refused_by_its_number(hero, monkeypatch, line):
    with monkeypatch.context() as later_release:
        later_release.setattr(rows, "FORMAT", rows.FORMAT + 1)
        for step in ("note Newer", "export -o new.jsonl", "backup new.db"):
            hero.ok(step)
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert f"in format {rows.FORMAT + 1}, and this heroledger reads only up to format {rows.FORMAT}" in hero.refused(
        line
    )
    assert {file: file.read_bytes() for file in Path().iterdir()} == before
