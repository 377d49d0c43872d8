"""A thread pool for compiled searches, which leaves the calling thread free to hear Ctrl-C."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from threading import current_thread, main_thread
from typing import Generic, Protocol, TypeVar

POLL_SECONDS = 0.05  # on Windows, a wait with no time limit is deaf to Ctrl-C


class Stoppable(Protocol):
    """A thread's working memory. Its search ends soon after another thread sets `stop`."""

    stop: bool


Worker = TypeVar("Worker", bound=Stoppable)
Job = TypeVar("Job")
Result = TypeVar("Result")


class ThreadPool(Generic[Worker]):
    """Runs jobs on as many threads as it has workers, and lends each job an idle worker."""

    def __init__(self, workers: Sequence[Worker]) -> None:
        self.workers = workers

    def run(
        self,
        work: Callable[[Worker, Job], Result],
        jobs: Iterable[Job],
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Generator[tuple[Job, Result], None, None]:
        """Each job with its result, as they finish. Leaving early stops the jobs under way."""
        if len(self.workers) == 1 and current_thread() is not main_thread():
            # Ctrl-C never reaches this thread, and the program would wait for a pool to finish.
            for job in jobs:
                yield job, work(self.workers[0], job)
                meanwhile()
        else:
            yield from self._run_on_threads(work, jobs, meanwhile)

    def _run_on_threads(
        self,
        work: Callable[[Worker, Job], Result],
        jobs: Iterable[Job],
        meanwhile: Callable[[], None],
    ) -> Iterator[tuple[Job, Result]]:
        waiting, idle, threads = (
            iter(jobs),
            list(self.workers),
            ThreadPoolExecutor(len(self.workers)),
        )
        running: dict[Future[Result], tuple[Worker, Job]] = {}
        try:
            while True:
                for job in islice(waiting, len(idle)):
                    worker = idle.pop()
                    running[threads.submit(work, worker, job)] = worker, job
                if not running:
                    return
                for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                    worker, job = running.pop(future)
                    idle.append(worker)
                    yield job, future.result()
                meanwhile()
        finally:
            self._halt(running)
            threads.shutdown(wait=False)

    def _halt(self, running: Iterable[Future[Result]]) -> None:
        for worker in self.workers:
            worker.stop = True
        while wait(list(running), POLL_SECONDS).not_done:
            pass
        for worker in self.workers:
            worker.stop = False
