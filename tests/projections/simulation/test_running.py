"""Sharing the trials among cores, and stopping part way."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from projections import workers
from projections.simulation import running
from tests.projections.simulation.fights import fight, tally

BRAWL = "add Ann SPD=3 STR=20 --count 2\nadd Orc STR=20 --count 3 --side foes"


@pytest.fixture(autouse=True)
def always_shared(monkeypatch):
    monkeypatch.setattr(running, "_SECONDS_ALONE", 0)


def figures(found):
    return found.trials, found.wins("party"), found.mean_turns, list(found.prospects())


def test_a_seed_gives_the_same_answer_on_any_number_of_cores():
    brawl = fight(BRAWL, foes="sensible")
    assert figures(tally(brawl, 70, cores=1)) == figures(tally(brawl, 70, cores=3))


def test_ctrl_c_leaves_the_trials_so_far_and_no_process():
    def interrupted(items, total, what):
        yield from islice(items, 45)
        raise KeyboardInterrupt

    brawl = fight(BRAWL)
    (found,) = running.run([brawl], 5_000, ["1"], interrupted, cores=2)
    assert figures(found) == figures(tally(brawl, 45))
    assert multiprocessing.active_children() == []


def test_no_more_workers_are_asked_for_than_windows_allows(monkeypatch):
    asked = []

    def pool(size, *_):
        asked.append(size)
        return ThreadPoolExecutor(1)

    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool)
    with workers.elsewhere([int] * 200, cores=128) as futures:
        assert [each.result() for each in futures] == [0] * 200
    assert asked == [61]
