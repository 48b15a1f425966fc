"""The board under the prompt, at every size."""

from contextlib import closing
from pathlib import Path

import pytest

from cli.context import CommandContext
from cli.prompt.table import Table
from projections.narration.layout import cells

TWENTY = """
add Wren DEX=18 SPD=4
add 李小龍
add "Ysolde of the Glass Tower"
add Odo
add "Goblin Archer" --side raiders --count 16
fight start
phase 2
attack Odo Wren --roll 3
adjust "Goblin Archer12" --body -12 --stun -30
mark 李 prone
mark 李 grabbed
mark 李 "[red]cursed"
"""


@pytest.fixture
def table(hero):
    """No two are alike, so none share a row."""
    hero.prepare_script(TWENTY + "".join(f'adjust "Goblin Archer{n}" --end -{n}\n' for n in range(1, 17) if n != 12))
    with closing(CommandContext(Path("campaign.db"))) as context:
        yield Table(context)


def test_twenty_fit_at_80_by_24_and_leave_room_to_read(table):
    title, head, *rows, notice = table.board(80, 24)
    assert title.startswith("── Turn 1, die 2 · Up: Wren · then Goblin Archer1")
    assert (head.split()[:3], len(rows), notice) == (["STUN", "END", "BODY"], 10, "Open fumbles: Odo")
    assert rows[0].startswith(">Wren      ████  20  20   10")
    assert "PRN GRAB+" in rows[1]
    assert " G.Arch…12 ░░░░ -10   0   -2 DYING KO" in rows[5]
    assert {cells(row.partition("│")[0]) for row in rows} == {39}


def test_a_tall_window_has_room_for_full_rows(table):
    lines = table.board(120, 50)
    assert [line.split()[0] for line in lines if "DCV" in line] == ["PARTY", "RAIDERS"]
    assert any(line.endswith("PRONE, GRABBED, [red]cursed") for line in lines)


def test_a_small_window_keeps_whoever_is_up_and_counts_the_rest(table):
    lines = table.board(40, 18)
    assert lines[2].startswith(">Wren")
    assert lines[-2] == " and 17 more: see `status`"


def test_it_never_outgrows_its_window(table):
    for columns in (1, 10, 39, 60, 73, 80, 81, 200):
        for rows in (1, 5, 9, 12, 24, 36, 60):
            lines = table.board(columns, rows)
            assert 1 <= len(lines) <= max(1, rows * 2 // 3)
            assert max(map(cells, lines)) < columns


def test_like_mooks_share_a_row_only_when_room_is_short(hero):
    hero.script("add Wren\nadd Goblin DEX=12 --count 40\nadd Wolf --count 6\nfight start\nphase 2\nadjust g7 --stun -5")
    with closing(CommandContext(Path("campaign.db"))) as context:
        table = Table(context)
        rows = [line.split("█")[0].rstrip() for line in table.board(80, 24)[2:]]
        assert rows == ["* Wren", "> Goblin x39", "* Goblin7", "* Wolf1-6"]
        table.handle("recover Goblin1-10")
        rows = [line.split("█")[0].rstrip() for line in table.board(80, 24)[2:]]
        assert (rows[1][:9], rows[-2]) == ("  Goblin ", "> Goblin11-40")
        assert len(table.board(100, 80)) == 2 + 47


def test_flags_are_shown(table):
    table.handle("retract 8")
    assert table.board(80, 24)[-1].startswith("Flagged: #9 (see `flags`)")


def test_an_empty_roster_says_what_to_do(hero):
    with closing(CommandContext(Path("campaign.db"))) as context:
        assert "`add NAME`" in Table(context).board(80, 24)[1]
