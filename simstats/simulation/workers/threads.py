"""Workers on this machine's cores."""

import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol

from simstats.logs.parts import Part
from simstats.simulation.setup import Setup
from simstats.simulation.workers.worker import Control, Outcome, Worker


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool(Protocol):
    """Somewhere to play the batches of one set-up."""

    @property
    def size(self) -> int: ...

    def submit(self, part: Part, control: Control) -> Future[Outcome]: ...

    def close(self) -> None: ...


class ThreadPool:
    """Kernels release the GIL, so threads use every core.

    They are daemons, unlike those of concurrent.futures, so that a policy that never returns or a
    compile in progress cannot keep an interrupted program alive.
    """

    def __init__(self, setup: Setup, workers: int, keep: bool) -> None:
        # Plain Python holds the GIL, and need not be safe to run twice at once.
        self.size = 1 if any(player.is_plain_python for player in setup.players) else workers
        self._setup, self._keep = setup, keep
        self._tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._started = 0

    def submit(self, part: Part, control: Control) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        self._tasks.put((future, part, control))
        if self._started < self.size:
            self._started += 1
            threading.Thread(target=self._serve, daemon=True).start()
        return future

    def close(self) -> None:
        for _ in range(self._started):
            self._tasks.put(None)

    def _serve(self) -> None:
        worker = None
        for future, part, control in iter(self._tasks.get, None):
            try:
                if control.stopped:
                    future.set_result(Outcome(Part(part.start, part.start)))
                    continue
                worker = worker or Worker(self._setup)
                future.set_result(worker.play(part, control, self._keep))
            except BaseException as error:
                future.set_exception(error)


def interruptibly(job: Callable[[], Any]) -> Any:
    """Do a job on another thread, since Ctrl-C does not reach compiled code."""
    future: Future[Any] = Future()

    def work() -> None:
        try:
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future.result()
