import random
import sqlite3
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from ledger.campaign import Campaign
from projections import readmodels
from projections.readmodels import catching_up
from projections.readmodels.rows import Batch
from projections.readmodels.search import search
from tests.magic_fight import MAGIC

SAMPLES = Path(__file__).parents[3] / "sample_sessions"
NAMES = ("Ash", "Birch", "Cedar", "Gob")


@pytest.fixture
def ambush(hero):
    hero.prepare("run", SAMPLES / "ambush.hero")
    hero.prepare("sql", "select 1")
    return hero


def rows(hero, sql):
    return [tuple(row.values()) for row in hero.json("sql", sql)]


def tamper(sql):
    with closing(sqlite3.connect("campaign.db")) as connection:
        connection.executescript(sql)


def found(hero, words):
    return [entry["entry"] for entry in hero.json("log --search", words)]


def test_the_tables_hold_the_story_without_what_was_undone(ambush):
    assert rows(ambush, "select number, title, session from fights") == [(1, "Ambush at Heron Ford", 1)]
    assert rows(ambush, "select target, roll, verdict, fight from attacks where weapon = 'spark'") == [
        ("Grusk", 7, "miss", 1),
        ("Grusk", 13, "hit", 1),
    ]
    assert rows(ambush, "select who, location, rolled_body, stun, body from damage where dealer = 'Goblin4'") == [
        ("Odo", "vitals", 6, 24, 12)
    ]
    assert rows(ambush, "select side, count(*), count(removed_seq) from characters group by side") == [
        ("party", 4, 0),
        ("raiders", 5, 5),
    ]


def test_a_recovery_that_is_spoiled_later_is_taken_back(hero):
    hero.ok("run", SAMPLES / "duel.hero")
    assert rows(hero, "select cause, stun, spoiled from recoveries where cause != 'ko'") == [
        ("action", 6, ""),
        ("taken back", -6, "STUN"),
    ]


def random_line(dice, tip):
    who, other = dice.sample(NAMES, 2)
    ref = dice.randint(max(2, tip - 25), tip)
    play = [
        *[f"attack {who} {other} --force", "phase"] * 3,
        *(f"recover {who} --force", f"hurt {who} 4d6 --by {other}", f"note word{tip}", "rest --hours 5"),
        *(f"add {who} --side {other}", f"add {other}", f"remove {who}", f"set {who} name={other}"),
        *(f"set {who} side={other}", "fight start", "fight start", "fight end", "session start", "session end"),
    ]
    corrections = [
        *(f"undo --steps {dice.randint(1, 4)}", "undo", "redo", "redo", f"retract {ref} --cascade", f"reinstate {ref}"),
        *(f"amend --cascade {ref} {dice.choice(play)}", f"insert --cascade {ref} {dice.choice(play)}") * 2,
    ]
    return dice.choice(dice.choice([play, corrections]))


@pytest.mark.parametrize("seed", range(2))
def test_they_equal_a_rebuild_after_any_mix_of_play_and_corrections(hero, monkeypatch, seed):
    monkeypatch.setattr(catching_up, "BATCH", 2)
    hero.script("add Ash\nadd Birch\nadd Cedar --side foes\nsession start\nfight start\nphase 2")
    dice, done = random.Random(seed), Counter()
    with Campaign.open("campaign.db") as campaign:
        for step in range(110):
            campaign.journal.refresh()
            line = random_line(dice, campaign.journal.tip)
            done[line.split()[0]] += hero(f"--seed {step} {line}").status == 0
            if dice.random() < 0.25:
                listed = readmodels.read(campaign, partial(column, "select entry from entries order by seq"))
                assert listed == [entry.number for entry in campaign.story()]
                assert readmodels.verify(campaign)
    assert all(done[kind] for kind in ("undo", "retract", "amend", "insert"))


def test_renames_and_removals_are_taken_back_with_their_entries(hero):
    hero.script("add Gob --side foes\nset Gob name=Nob side=party --label rename\nremove Nob\nadd Gob")
    cast = "select name, side, removed_seq from characters order by seq"
    assert rows(hero, cast) == [("Nob", "party", 4), ("Gob", "party", None)]
    hero.ok("undo --steps 3")
    assert rows(hero, cast) == [("Gob", "foes", None)]
    hero.ok("redo --steps 3")
    assert rows(hero, cast) == [("Nob", "party", 4), ("Gob", "party", None)]


def test_they_are_rewritten_only_from_the_earliest_changed_entry(hero, monkeypatch):
    hero.script("\n".join(f"note number {n}" for n in range(2, 11)))
    hero.ok("sql", "select 1")
    written, add = [], Batch.add
    monkeypatch.setattr(Batch, "add", lambda batch, seq, *rest: (written.append(seq), add(batch, seq, *rest)))

    def rewritten_after(*lines):
        written.clear()
        for line in lines:
            hero.ok(line)
        hero.ok("sql", "select 1")
        return written

    assert rewritten_after() == []
    assert rewritten_after("note more") == [11]
    assert rewritten_after("undo") == []
    assert rewritten_after("amend 9 note changed") == [9, 10]
    assert rewritten_after("retract 10", "retract 8") == [8, 9, 10]
    assert min(rewritten_after("insert 7 note forgotten")) >= 7
    assert written[-4:] == [8, 9, 10, 11]


@pytest.mark.parametrize(
    "damage",
    [
        "drop table attacks",
        "drop table notes_fts",
        "drop table _position",
        "drop trigger notes_ai",
        "alter table fights rename column title to name",
        "alter table damage add column extra",
        "update _position set hash = 'of another log'",
        "update _position set version = 0",
        "delete from _position",
        "delete from _story where seq > 40",
        "update _checkpoints set state = x'00'",
    ],
)
def test_a_dropped_or_misshapen_table_heals(ambush, damage):
    tamper(damage)
    assert ambush.json("stats --fight 1")["sides"][0]["attacks"] == 12
    ambush.ok("note The rabbit returns.")
    assert len(found(ambush, "rabbit")) == 2
    assert ambush.json("verify")["read_models"] is True


@pytest.mark.parametrize(
    ("damage", "report"),
    [
        ("update attacks set roll = 18", "The read model `attacks` does not match"),
        ("delete from rolls where purpose = 'phase'", "The read model `rolls` does not match"),
        ("insert into notes_fts (notes_fts) values ('delete-all')", "The index of notes does not match"),
    ],
)
def test_altered_rows_are_reported_and_a_rebuild_mends_them(ambush, damage, report):
    tamper(damage)
    error = ambush.refused("verify")
    assert report in error
    assert "hero rebuild" in error
    ambush.ok("rebuild")
    assert ambush.json("verify")["read_models"] is True


def test_a_read_only_campaign_is_answered_without_writing(hero):
    hero.ok("note Reeds.")
    with Campaign.open("campaign.db", read_only=True) as campaign:
        assert [place.number for place in readmodels.read(campaign, partial(search, text="reed"))] == [2]
        assert readmodels.verify(campaign) is False


def test_search_finds_notes_remarks_and_fumbles(hero):
    hero.script(
        "add Odo\nnote The ferry ropes were cut at the café.\n"
        'check Odo DEX --roll 18 --note "On a slippery rope"\nfumble Odo He finds a rabbit hole.'
    )
    assert found(hero, "ROPE") == [3, 4]
    assert found(hero, "cafe ferr") == [3]
    assert found(hero, "rabbits") == [5]
    assert found(hero, "rope rabbit") == []
    assert [found(hero, odd) for odd in ('"', "rope OR rabbit", "*", "NEAR(", "")] == [[]] * 5


def test_search_finds_what_the_log_tells(hero):
    hero.script(
        "add Zoë\nadd Orc --count 12\nweapon Zoë halberd 2d6 --killing\n"
        'attack Zoë Orc1 --roll 13 --damage 6 --location head --note "By the ferry"\n'
        "attack Zoë Orc12 --roll 5\nattack Orc2 Zoë --roll 3"
    )
    assert found(hero, "halberd") == [4, 5, 6]
    assert (found(hero, "zoe miss"), found(hero, "fumble"), found(hero, "orc1 attack")) == ([6], [7], [5])
    assert found(hero, "HEAD halb ferries") == [5]
    assert found(hero, "alberd") == []


def test_search_finds_a_condition(hero):
    hero.script("add Ann\nhurt Ann 1d6 --damage 3 --location 10\nhurt Ann 4d6 --damage 14/4 --location 10")
    assert found(hero, "stunned") == [4]


def test_a_former_name_finds_the_whole_of_someone(hero):
    def of(name):
        return [entry["entry"] for entry in hero.json("log --who", name)]

    hero.script("add Stranger\nadd Bo\nset Stranger name=Vex\nset Vex name=Queen\nmark Queen prone")
    assert of("Stranger") == of("strang") == of("Vex") == of("Queen") == [2, 4, 5, 6]
    hero.ok("add Stranger")
    assert of("Stranger") == [7]
    hero.ok("undo --steps 4")
    assert "no character called" in hero.refused("log --who Vex")


def test_search_follows_corrections(hero):
    hero.ok("note A heron.")
    assert found(hero, "heron") == [2]
    hero.ok("amend 2 note A crane.")
    assert (found(hero, "heron"), found(hero, "crane")) == ([], [2])
    hero.ok("retract 2")
    assert found(hero, "crane") == []
    hero.script("add Ann\nweapon Ann pike 1d6")
    assert found(hero, "pike") == [6]
    hero.ok("amend 6 weapon Ann flail 1d6")
    assert (found(hero, "pike"), found(hero, "flail")) == ([], [6])
    assert hero.json("verify")["read_models"] is True


@pytest.mark.parametrize("harm", ["head = NULL", "head = 'x'", "head = -1", "hash = NULL", "complete = NULL"])
def test_a_damaged_position_is_made_anew(hero, harm):
    hero.script("add Ann\nfight start")
    listed = hero.json("fights")
    with closing(sqlite3.connect("campaign.db", isolation_level=None)) as connection:
        connection.execute(f"UPDATE _position SET {harm}")
    assert hero.json("fights") == listed


@pytest.mark.parametrize("source", ["NULL", "'x'", "99"])
def test_a_damaged_story_table_is_not_blamed_on_the_log(hero, source):
    hero.script("add Ann\nfight start")
    hero.ok("fights")
    with closing(sqlite3.connect("campaign.db", isolation_level=None)) as connection:
        connection.execute(f"UPDATE _story SET source = {source}")
    assert "`hero rebuild`" in hero.refused("log --fight 1")


def column(query, models):
    return [value for (value,) in models.db.execute(query)]


@pytest.mark.parametrize("interruptions", [1, 99])
def test_a_reader_has_one_view_though_another_moves_the_tables_on(hero, interruptions):
    hero.ok("add Ann")
    added = []

    def twice(models):
        first = column("SELECT name FROM characters", models)
        if len(added) < interruptions:
            added.append(hero.ok(f"add Bob{len(added)}") + hero.ok("fights"))
        return first, column("SELECT name FROM characters", models)

    with Campaign.open("campaign.db") as campaign:
        first, second = readmodels.read(campaign, twice)
    assert first == second
    assert first[:2] == ["Ann", "Bob0"]


def test_called_results_powers_effects_and_deeds_have_their_rows(hero):
    hero.script("add Ash\nadd Gob STUN=40 --side foes" + MAGIC)
    assert rows(hero, "select weapon, roll, declared from attacks") == [
        ("wither", None, "verdict"),
        ("web", 12, None),
        ("maul", None, "verdict"),
    ]
    assert rows(hero, "select cause, declared, effect, stun, stun_reduced from damage where cause != 'hurt'") == [
        ("attack", 1, None, 7, 7),
        ("effect", 0, "venom", 3, 3),
    ]
    assert rows(hero, "select target, power, does, amount, stun, body from powers") == [
        ("Ash", "might", "aid", 5, None, None),
        ("Gob", "wither", "drain", 4, None, None),
        ("Gob", "web", "entangle", 1, None, None),
        ("Gob", "cure", "heals", None, 6, 2),
    ]
    assert rows(hero, "select what, does, points from effects where label = 'wither'") == [
        ("begun", "DEX-1", -4),
        ("ran-out", None, None),
    ]
    assert rows(hero, "select who, kind, detail, amount from deeds") == [
        ("Ash", "fizzle", "might", None),
        ("Gob", "escape", "success", 4),
        ("Gob", "knockback", None, 4),
        ("Ash", "presence", "unmoved", 3),
        ("Ash", "act", "bars the door", None),
        ("Gob", "regeneration", None, 1),
    ]


def test_a_journey_adds_up_though_its_like_days_are_told_as_one(hero):
    hero.script("add Ash --count 3\ntravel --km 4000 --terrain road --days 400")
    [(km, legs, told)] = rows(hero, "select sum(km), sum(legs), count(*) from journeys")
    assert (km, legs) == (4000, 400)
    assert told < 10


def test_the_bestiary_follows_shelving_and_is_taken_back_with_it(hero):
    hero.script("add Gob\nshelve Gob\nset Gob name=Nob\nremove Nob")
    both = "select name, removed_seq from characters union all select name, removed_seq from bestiary"
    assert rows(hero, both) == [("Gob", 3), ("Nob", 5)]
    hero.ok("undo --steps 2")
    assert rows(hero, both) == [("Gob", 3), ("Gob", None)]
    hero.ok("undo")
    assert rows(hero, both) == [("Gob", None)]
