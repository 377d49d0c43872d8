"""Searches on several threads that share one memory, while the calling thread stays free."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from queue import SimpleQueue
from threading import current_thread, main_thread
from typing import Any, TypeVar, cast

from numba import typeof, types

from simstats.game.options import Rules
from simstats.games.tantrix.core.board import Board
from simstats.games.tantrix.loops.memory import new_table
from simstats.games.tantrix.loops.search import Search, board_value, new_search

Job = TypeVar("Job")
Result = TypeVar("Result")
POLL_SECONDS = 0.2  # on Windows, a wait with no time limit is deaf to Ctrl-C


class Team:
    def __init__(self, rules: Rules, workers: int, table_bytes: int) -> None:
        self.table = new_table(table_bytes)
        self.searches = [new_search(rules, self.table) for _ in range(workers)]

    def run(
        self,
        work: Callable[[Search, Job], Result],
        jobs: Iterable[Job],
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Generator[tuple[Job, Result], None, None]:
        """Each job with its result, as they finish. Leaving early stops the team for good."""
        if len(self.searches) == 1 and current_thread() is not main_thread():
            # Ctrl-C never reaches this thread, and the program would wait for a pool to finish.
            for job in jobs:
                yield job, work(self.searches[0], job)
                meanwhile()
        else:
            yield from self._run_in_pool(work, jobs, meanwhile)

    def _run_in_pool(
        self,
        work: Callable[[Search, Job], Result],
        jobs: Iterable[Job],
        meanwhile: Callable[[], None],
    ) -> Iterator[tuple[Job, Result]]:
        # Compile on this thread, where Ctrl-C can cut it short.
        cast(Any, board_value).compile((typeof(self.searches[0]), typeof(Board()), types.int64))
        idle: SimpleQueue[Search] = SimpleQueue()
        for search in self.searches:
            idle.put(search)

        def attempt(job: Job) -> tuple[Job, Result]:
            search = idle.get()
            try:
                return job, work(search, job)
            finally:
                idle.put(search)

        waiting, pool = iter(jobs), ThreadPoolExecutor(len(self.searches))
        running: set[Future[Any]] = set()
        try:
            while True:
                starting = islice(waiting, len(self.searches) - len(running))
                running |= {pool.submit(attempt, job) for job in starting}
                if not running:
                    return
                finished, running = wait(running, POLL_SECONDS, FIRST_COMPLETED)
                yield from (future.result() for future in finished)
                meanwhile()
        except BaseException:
            for search in self.searches:
                search.stop = True
            raise
        finally:
            pool.shutdown()
