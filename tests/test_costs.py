"""What an ordinary command may read and import. `make bench` has the times."""

import shutil
import subprocess
import sys

import pytest

from benchmarks.campaigns import generate
from ledger import Campaign, codec
from ledger.store import snapshots
from ledger.store.database import Database
from ledger.store.journal import PAGE

SIZE = 2_000
ATTACK = "attack Wren Orc1 --roll 12 --damage 4 --location 10 --force"
AT_THE_TABLE = [ATTACK, "phase 3", "status", "undo", "log --last 20"]


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "long.db"
    generate(path, SIZE)
    return path


@pytest.fixture
def long(bare, master):
    shutil.copy(master, "campaign.db")
    return bare


@pytest.fixture
def rows_read(monkeypatch):
    counts, read = [], Database.read

    def counted(*asked):
        found = read(*asked)
        counts.append(len(found))
        return found

    monkeypatch.setattr(Database, "read", counted)
    monkeypatch.setattr(Database, "_scan", lambda *_: counts.append(SIZE) or [])  # it scans the whole log
    return counts


@pytest.mark.parametrize("line", AT_THE_TABLE)
def test_an_ordinary_command_reads_only_back_to_a_snapshot(long, rows_read, line):
    long.ok(line)
    assert 0 < sum(rows_read) <= snapshots.EVERY + 2 * PAGE


@pytest.mark.parametrize("line", [f"retract {SIZE - 50}", f"status --as-of {SIZE - 50}"])
def test_a_correction_reads_only_what_it_reaches_back_over(long, rows_read, line):
    long.ok(line)
    assert 50 < sum(rows_read) <= 50 + 2 * snapshots.EVERY + 2 * PAGE


@pytest.mark.parametrize("line", ["stats --fight 3", "report --fight 3 -o fight.html", "replay --fight 3"])
def test_an_old_fight_is_read_by_itself(long, request, line):
    long.ok("fights")
    rows_read = request.getfixturevalue("rows_read")
    long.ok(line)
    assert 0 < sum(rows_read) <= SIZE / 5


def test_a_second_search_reads_only_what_it_finds(long, request):
    long.ok("log --search critical")
    rows_read = request.getfixturevalue("rows_read")
    assert len(long.json("log --search", "wren critical")) > 0
    assert 0 < sum(rows_read) <= SIZE / 5


def test_the_bestiary_is_decoded_only_for_a_command_that_reads_it(long, monkeypatch):
    with Campaign.open("campaign.db") as campaign:
        monster = next(iter(campaign.state.bestiary.values()))
    monkeypatch.setattr(snapshots, "_latest", snapshots._LatestBestiary())  # as in a new process
    decoded, decode = [], codec.decode
    monkeypatch.setattr(codec, "decode", lambda data, cls: decoded.append(cls) or decode(data, cls))
    long.ok(ATTACK)
    assert dict[str, type(monster)] not in decoded
    long.ok(f"set {monster.name} STR=31")
    assert dict[str, type(monster)] in decoded
    with Campaign.open("campaign.db") as campaign:
        assert campaign.state.bestiary[monster.id].sheet.STR == 31 != monster.sheet.STR


@pytest.mark.parametrize("line", AT_THE_TABLE)
def test_an_ordinary_command_imports_nothing_heavy(long, line):
    program = "import sys; from cli.shell.hero import run; run(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", program, *line.split()], capture_output=True, text=True, check=True)
    modules = set(done.stderr.split())
    assert "ledger.campaign" in modules
    assert not modules & {"rich", "sqlite_utils", "prompt_toolkit", "jinja2", "defusedxml", "wcwidth", "difflib"}
    assert not modules & {"starlette", "uvicorn", "segno", "importlib.metadata"}
    assert not modules & {"ledger.story.corrections", "ledger.commands.gear", "cli.grammar.setup", "projections.scope"}
