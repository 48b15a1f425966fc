"""Work done by other processes, which stop when this one does."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from threading import Thread, current_thread, main_thread
from typing import TypeVar

from ledger.errors import HeroError

T = TypeVar("T")
_MOST_WORKERS = 61  # Windows can wait on no more


@contextmanager
def elsewhere(jobs: Sequence[Callable[[], T]], cores: int) -> Iterator[list[Future[T]]]:
    """Start the jobs on so many cores. If the block fails or is interrupted, they are stopped at once."""
    others = set(multiprocessing.active_children())
    cores = min(cores, len(jobs), _MOST_WORKERS)
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _start_worker, gc.get_threshold()) as pool:
        try:
            with _deaf_to_ctrl_c():  # the workers start here, and inherit that
                futures = [pool.submit(job) for job in jobs[:cores]]
            yield futures + [pool.submit(job) for job in jobs[cores:]]
        except BrokenProcessPool:
            raise HeroError("A process that was sharing the work was stopped from outside.", "Try again.") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:  # or the pool would finish its work first
                worker.terminate()
            raise


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    if current_thread() is not main_thread():  # only that one may set a handler
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _start_worker(*thresholds: int) -> None:
    """A worker leaves Ctrl-C to its parent, collects garbage as seldom, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*thresholds)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
