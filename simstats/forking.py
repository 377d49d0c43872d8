"""Sharing short jobs of plain Python among cores, where that costs no start-up and is safe."""

import gc
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

Answer = TypeVar("Answer")
# How many short jobs may run at once. Only the command line raises it: a library should not fork.
CORES = ContextVar("CORES", default=1)
MOST_PROCESSES = 6
_jobs: list[Callable[[], Any]] = []  # forked processes find them here, as they may not pickle


def do_all(
    jobs: Sequence[Callable[[], Answer]], meanwhile: Callable[[], None] = lambda: None
) -> list[Answer]:
    """The jobs' answers, in order. They are forked only on Linux, and with no other thread.

    `meanwhile` is called only if this process has to wait for others.
    """
    processes = min(CORES.get(), MOST_PROCESSES, len(jobs))
    if processes < 2 or sys.platform != "linux" or threading.active_count() > 1:
        return [job() for job in jobs]
    if len(jobs) == processes + 1:  # or the last would run alone, beside idle cores
        processes += 1
    _jobs[:] = jobs
    leave_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # or a collection in each process would copy all the memory that they share
    try:
        with multiprocessing.get_context("fork").Pool(processes, leave_ctrl_c) as pool:
            answers = pool.imap(_do, range(len(jobs)))
            meanwhile()
            return list(answers)
    finally:
        _jobs.clear()


def _do(index: int) -> Any:
    CORES.set(1)
    return _jobs[index]()
