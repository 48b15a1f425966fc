import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from projections.readmodels import models
from projections.readmodels.schema import TABLES

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")


@pytest.fixture
def ambush(hero):
    hero.prepare("run", ROOT / "sample_sessions" / "ambush.hero")
    return hero


def dump():
    with closing(sqlite3.connect("campaign.db")) as connection:
        return list(connection.iterdump()), connection.execute("PRAGMA user_version").fetchone()


def test_the_manuals_queries_give_the_answers_it_prints(ambush):
    worked = re.findall(r"```sql\n(.*?)```\n\n```\n(.*?)```", PAGE, re.DOTALL)
    assert len(worked) == 3
    assert [ambush.ok("sql", sql) for sql, _ in worked] == [answer for _, answer in worked]


def test_the_manual_lists_every_table_and_column():
    rows = re.findall(r"^\| `(\w+)` \| [^|]+ \| (.*) \|$", PAGE, re.MULTILINE)
    documented = {table: re.findall(r"`(\w+)`", columns) for table, columns in rows}
    assert documented == {name: list(columns) for name, columns in TABLES.items() if not name.startswith("_")}


def test_json_rows_keep_columns_of_one_name_apart(hero):
    assert hero.json("sql", "select 1 as a, 2 as a, 1e999 as big, x'ff00' as blob, null as none") == [
        {"a": 1, "a_2": 2, "big": "inf", "blob": "(2 bytes)", "none": None}
    ]


def test_an_empty_table_is_a_plain_answer(hero):
    assert hero.ok("sql", "select title from fights") == "title\n(0 rows)\n"


def test_table_valued_functions_can_be_read(ambush):
    sixes = "select count(*) as n from rolls, json_each('[' || faces || ']') where purpose = 'attack' and value = 6"
    assert ambush.json("sql", sixes) == [{"n": 4}]  # one of Grusk's, and Goblin4's critical
    assert ambush.json("sql", "select name from pragma_table_info('notes') limit 1") == [{"name": "seq"}]


def test_it_cannot_write_attach_or_change_a_setting(ambush):
    ambush.ok("sql", "select 1")
    before = dump()
    for sql in (
        "delete from attacks",
        "update characters set name = 'x'",
        "with one as (select 1) insert into notes (seq) select * from one",
        "insert into notes_fts (notes_fts) values ('delete-all')",
        "delete from stored_events",
        "drop table fights",
        "alter table fights rename to brawls",
        "create table mine (a)",
        "create temp table mine (a)",
        "attach 'other.db' as other",
        "vacuum into 'other.db'",
        "pragma query_only = off",
        "pragma user_version = 9",
        "pragma journal_mode = off",
        "begin exclusive",
    ):
        assert "`sql` can only read" in ambush.refused("sql", sql), sql
    assert "one statement at a time" in ambush.refused("sql", "select 1; delete from attacks")
    assert dump() == before
    assert not Path("other.db").exists()


@pytest.mark.parametrize(
    ("sql", "cause", "hint"),
    [
        ("selec 1", 'near "selec": syntax error', "The tables are sessions, fights,"),
        ("select * from authorized", "no such table: authorized", "The tables are sessions, fights,"),
        ("select nope from notes", "no such column: nope", "`notes` has seq, entry, fight, kind, who, text."),
        ("/* nothing */", "There is no query there", "select * from fights"),
    ],
)
def test_bad_sql_gets_its_cause_and_a_hint(hero, sql, cause, hint):
    error, advice = hero.refused("sql", sql).splitlines()
    assert cause in error
    assert hint in advice


def test_an_endless_query_is_stopped(hero, monkeypatch):
    monkeypatch.setattr(models, "MOST_STEPS", 300_000)
    monkeypatch.setattr(models, "MOST_ROWS", 10)
    endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select {} from n"
    assert "takes too long" in hero.refused("sql", endless.format("count(*)"))
    assert "more than 10 rows" in hero.refused("sql", endless.format("i"))
