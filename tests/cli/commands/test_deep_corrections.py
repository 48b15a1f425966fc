"""A correction that reaches over hundreds of entries: what it prints, and what listing its flags costs."""

import re
import shutil

import pytest

from benchmarks.campaigns import generate
from ledger.store.database import Database

SIZE = 300
DEEP = "insert 2 rules book"


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    path = tmp_path_factory.mktemp("deep") / "deep.db"
    generate(path, SIZE)
    return path


@pytest.fixture
def long(bare, master):
    shutil.copy(master, "campaign.db")
    return bare


def test_it_is_summed_up_on_one_screen_with_a_way_to_the_rest(long):
    in_full = long.ok(DEEP, "--full", "--dry-run").splitlines()
    summary = long.ok(DEEP)
    assert len(summary.splitlines()) <= 23 < SIZE < len(in_full)
    assert all(part in summary for part in ("Verdicts flipped: #", "Flagged (see `flags`): #", "As things stand:"))
    rest = long.ok(re.search(r"restated\. `(.*?)`", summary)[1]).splitlines()
    assert [line for line in rest if " changes" in line] == [line for line in in_full if " changes" in line]


def test_full_is_only_for_a_correction(long):
    assert "is not one" in long.refused("explain 5 --full")


def test_flags_reads_the_log_once_however_many_there_are(long, monkeypatch):
    flagged = long.json(DEEP)["result"]["flagged"]
    counts, read = [], Database.read

    def counted(*asked):
        found = read(*asked)
        counts.append(len(found))
        return found

    monkeypatch.setattr(Database, "read", counted)
    assert [each["entry"] for each in long.json("flags")] == flagged
    assert len(flagged) > 50
    assert sum(counts) <= 2 * SIZE
