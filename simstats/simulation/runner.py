"""Playing a set-up until its goal is met, going on from whatever its log already holds.

Batches are played side by side but taken in, and written, strictly in order. So a log is always an
unbroken run of games from 0, and results and errors do not depend on the number of workers.
"""

import math
import time
from collections import deque
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from simstats.errors import InputError
from simstats.logs.parts import DamagedLog, Part, deals_stored
from simstats.logs.reading import missing_words, slice_deals
from simstats.logs.summary import Summary
from simstats.logs.writing import LogWriter, open_log
from simstats.progress import Job, Reporter
from simstats.simulation.batching import batches
from simstats.simulation.setup import Setup
from simstats.simulation.stopping import Goal
from simstats.simulation.workers.threads import Pool, ThreadPool
from simstats.simulation.workers.worker import Control, Outcome

POLL_SECONDS = 0.1
GRACE_SECONDS = 0.4  # for stopped batches to hand in their finished games


@dataclass(frozen=True)
class Resources:
    workers: int
    scheduler: str | None
    reporter: Reporter


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with a message that says what was kept."""


@dataclass
class Finished:
    summary: Summary
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def simulate(
    setup: Setup,
    goal: Goal,
    resources: Resources,
    folder: Path | None,
    title: str,
    *,
    automatic: bool = False,
) -> Finished:
    manifest = setup.manifest
    goal.watched(manifest)
    if manifest.details and folder is None:
        raise InputError("A detail table needs a log to go in. Give --out too.")
    manifest.alpha = goal.alpha
    manifest.games_wanted = 0 if goal.open_ended else goal.deals * manifest.rotations
    with ExitStack() as stack:
        pool = stack.enter_context(closing(_make_pool(setup, resources, folder is not None)))
        log = stack.enter_context(open_log(folder, manifest)) if folder else None
        job = stack.enter_context(resources.reporter.job(title, "games", "Compiling or starting"))
        return _Run(setup, goal, pool, log, job, resources.reporter).to_the_end()


def _make_pool(setup: Setup, resources: Resources, keep: bool) -> Pool:
    if resources.scheduler is None:
        return ThreadPool(setup, resources.workers, keep)
    from simstats.simulation.workers.cluster import ClusterPool

    return ClusterPool(setup, resources.scheduler, keep, resources.reporter)


class _Run:
    def __init__(
        self,
        setup: Setup,
        goal: Goal,
        pool: Pool,
        log: LogWriter | None,
        job: Job,
        reporter: Reporter,
    ) -> None:
        self.setup, self.goal, self.pool, self.log = setup, goal, pool, log
        self.job, self.reporter = job, reporter
        self.result = Finished(Summary(setup.manifest))
        self.summary, self.rotations = self.result.summary, setup.manifest.rotations
        self.stored = deque(log.parts if log else ())
        self.stored_deals = deals_stored(setup.manifest, self.stored)
        self.in_flight: deque[tuple[Part, Future[Outcome], Control]] = deque()
        self.deadline, self.expected = math.inf, goal.deals

    def to_the_end(self) -> Finished:
        try:
            for look in self.goal.looks():
                self._reach(look)
                if self.summary.deals < look or self.goal.ends_at(self.summary):
                    break
                self.expected = self.goal.deals_expected(self.summary)
        except KeyboardInterrupt:
            self._wind_down()
            raise Interrupted(self._what_was_kept()) from None
        finally:
            for _, _, control in self.in_flight:
                control.stop()
        self.setup.manifest.games_wanted = self.summary.games
        if self.goal.precision is not None and not self.goal.is_precise(self.summary):
            self.result.notes.append(
                f"The wanted precision was not reached in {self.summary.games:,} games."
            )
        return self.result

    def _reach(self, deals: int) -> None:
        """Bring the summary up to a number of deals, unless time runs out."""
        while self.summary.deals < deals and not self._out_of_time():
            start = self.summary.deals
            if self.stored and self.stored[0].start <= start:
                self._read_stored(deals)
                continue
            span = Part(start, min(deals, self.stored[0].start if self.stored else deals))
            if self.log and start < self.stored_deals:
                gap = Part(start, self.stored[0].start if self.stored else self.stored_deals)
                self._repairing(missing_words(self.log.folder, gap, self.rotations))
            self._play(span)

    def _read_stored(self, deals: int) -> None:
        assert self.log is not None
        part = self.stored[0]
        try:
            columns = self.log.read(part)
        except DamagedLog as damage:
            self._repairing(str(damage))
            self.log.discard(self.stored.popleft())
            self._play(Part(part.start, min(part.stop, deals)))
            return
        rows = slice_deals(columns, part, self.summary.deals, deals, self.rotations)
        self.summary.extend(Summary.of(rows, self.setup.manifest))
        self.log.count_in(part)
        if part.stop <= deals:
            self.stored.popleft()
        self.job.restart_clock()
        self._show_progress()

    def _repairing(self, problem: str) -> None:
        self.reporter.warn(f"{problem}, so its games are played again.")

    def _play(self, span: Part) -> None:
        waiting = batches(self.setup, span)
        while True:
            while len(self.in_flight) < 2 * self.pool.size and (part := next(waiting, None)):
                control = Control()
                self.in_flight.append((part, self.pool.submit(part, control), control))
            if not self.in_flight:
                return
            if wait([self.in_flight[0][1]], POLL_SECONDS).done:
                self._take_in(self.in_flight[0][1].result())
            self._show_progress()
            if self._out_of_time():
                self._wind_down()
                return

    def _take_in(self, outcome: Outcome) -> None:
        if outcome.summary and outcome.part.start == self.summary.deals:
            if self.log:
                self.log.add(outcome.part, outcome.files)
            self.summary.extend(outcome.summary)
        self.in_flight.popleft()
        if outcome.failure:
            raise outcome.failure

    def _wind_down(self) -> None:
        """Stop every batch, and keep the finished games that follow on without a gap."""
        for _, _, control in self.in_flight:
            control.stop()
        wait([future for _, future, _ in self.in_flight], GRACE_SECONDS)
        while (
            self.in_flight and self.in_flight[0][1].done() and not self.in_flight[0][1].exception()
        ):
            self._take_in(self.in_flight[0][1].result())

    def _out_of_time(self) -> bool:
        """The clock starts with the first game played, so compiling does not use up the budget."""
        if self.deadline == math.inf and self._games_played() > self.stored_deals * self.rotations:
            self.deadline = time.monotonic() + self.goal.seconds
        return time.monotonic() > self.deadline and self.summary.deals > 0

    def _games_played(self) -> int:
        return self.summary.games + sum(control.games_done for _, _, control in self.in_flight)

    def _show_progress(self) -> None:
        self.job.advance(self._games_played(), self.expected * self.rotations, self.deadline)

    def _what_was_kept(self) -> str:
        if self.log is None:
            return f"Interrupted after {self.summary.games:,} games. With --out they would be kept."
        return (
            f"Interrupted. {self.log.manifest.games:,} games are kept in {self.log.folder}. "
            "Run the same command again to resume."
        )
