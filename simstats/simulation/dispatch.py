"""The loop that hands out batches and takes them in.

Batches are played side by side but taken in, and written, strictly in order. So a log is always an
unbroken run of games from 0, and results and errors do not depend on the number of workers.
"""

import math
import time
from collections import deque
from dataclasses import dataclass, field

from simstats.errors import PolicyError
from simstats.logs.parts import DamagedLog, Part, deals_stored
from simstats.logs.reading import missing_words, slice_deals
from simstats.logs.summary import Summary
from simstats.logs.writing import LogWriter
from simstats.simulation.batching import batches
from simstats.simulation.setup import Setup
from simstats.simulation.stopping import Goal
from simstats.simulation.watch import Watch
from simstats.simulation.workers.threads import POLL_SECONDS, Pool, Task
from simstats.stats.wording import counted

GRACE_SECONDS = 0.4  # after Ctrl-C, for batches to hand in their finished games


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with a message that says what was kept."""


@dataclass
class Finished:
    """A run's summary, with what its reader must be told."""

    summary: Summary
    notes: list[str] = field(default_factory=list)  # known only to this run
    warnings: list[str] = field(default_factory=list)  # those that the log gives too


class Run:
    """One set-up on its way to a goal. `most` limits the deals in a batch."""

    def __init__(
        self,
        setup: Setup,
        goal: Goal,
        pool: Pool,
        log: LogWriter | None,
        watch: Watch,
        most: int | None,
    ) -> None:
        self.setup, self.goal, self.pool, self.log = setup, goal, pool, log
        self.watch, self.most = watch, most
        self.result = Finished(Summary(setup.manifest))
        self.summary, self.rotations = self.result.summary, setup.manifest.rotations
        self.stored = deque(log.parts if log else ())
        self.stored_deals = deals_stored(setup.manifest, self.stored)
        self.in_flight: deque[tuple[Part, Task]] = deque()
        self.deadline, self.expected = math.inf, goal.deals

    def to_the_end(self) -> Finished:
        """Read and play until the goal is met or the time is up."""
        try:
            while self.summary.deals < self.goal.deals:
                self._reach(look := self.goal.next_look(self.summary))
                if self.summary.deals < look or self.goal.ends_at(self.summary):
                    break
                self.expected = self.goal.deals_expected(self.summary)
        except KeyboardInterrupt:
            if stuck := self._wind_down(GRACE_SECONDS):
                stuck.abandon()
            raise Interrupted(self._what_was_kept()) from None
        finally:
            for _, task in self.in_flight:
                task.stop()
        self.setup.manifest.games_wanted = self.summary.games
        if self.goal.precision is not None and not self.goal.is_precise(self.summary):
            games = counted(self.summary.games, "game")
            self.result.notes.append(f"The wanted precision was not reached in {games}.")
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
        self.watch.job.restart_clock()
        self._show_progress()

    def _repairing(self, problem: str) -> None:
        self.watch.reporter.warn(f"{problem}, so its games are played again.")

    def _play(self, span: Part) -> None:
        waiting = batches(self.setup, span, self.most)
        while True:
            while len(self.in_flight) < 2 * self.pool.size and (part := next(waiting, None)):
                self.in_flight.append((part, self.pool.submit(part)))
            if not self.in_flight:
                return
            if self.in_flight[0][1].wait(POLL_SECONDS):
                self._take_in()
            self.watch.follow(self.in_flight[0][1] if self.in_flight else None)
            self._show_progress()
            if self._out_of_time():
                self._end_on_time()
                return

    def _take_in(self) -> None:
        outcome = self.in_flight[0][1].result()
        if outcome.summary:
            if self.log:
                self.log.add(outcome.part, outcome.files)
            self.summary.extend(outcome.summary)
        self.in_flight.popleft()
        if outcome.failure:
            raise outcome.failure

    def _end_on_time(self) -> None:
        """Keep what is finished, and name a game that held the run up."""
        delay = self.watch.delay_in_words() if self.watch.is_overdue else None
        if stuck := self._wind_down(GRACE_SECONDS if delay else self.watch.slow_seconds):
            self.watch.follow(stuck)
            delay = delay or self.watch.delay_in_words()
            stuck.abandon()
        if not self.summary.deals:
            raise PolicyError(f"The time is up, and no game is kept. {delay or ''}".strip())
        if delay:
            self.result.notes.append(f"The time is up, and the run ends before this game. {delay}")

    def _wind_down(self, seconds: float) -> Task | None:
        """Stop every batch, and keep the games that follow on without a gap.

        Gives the next batch, if that has not ended in time.
        """
        for _, task in self.in_flight:
            task.stop()
        end = time.monotonic() + seconds
        while self.in_flight and self.in_flight[0][0].start == self.summary.deals:
            task = self.in_flight[0][1]
            if task.wait(POLL_SECONDS):
                self._take_in()
            elif time.monotonic() > end:
                return task
            else:
                self.watch.follow(task)
        return None

    def _out_of_time(self) -> bool:
        """The clock starts with the first game played, so compiling does not use up the budget."""
        now = time.monotonic()
        if self.deadline == math.inf and self._games_played() > self.stored_deals * self.rotations:
            self.deadline = now + self.goal.seconds
        if self.watch.is_overdue:
            self.deadline = -math.inf
            return True
        has_a_deal = self.summary.deals or (
            self.in_flight and self.in_flight[0][1].position.deals_done
        )
        return now > self.deadline and bool(has_a_deal)

    def _games_played(self) -> int:
        return self.summary.games + sum(task.position.games_done for _, task in self.in_flight)

    def _show_progress(self) -> None:
        self.watch.show(self._games_played(), self.expected * self.rotations, self.deadline)

    def _what_was_kept(self) -> str:
        if self.log is None:
            games = counted(self.summary.games, "game")
            return f"Interrupted after {games}. With --out the games would be kept."
        return (
            f"Interrupted. {self.log.folder} keeps {counted(self.log.manifest.games, 'game')}. "
            "Run the same command again to resume."
        )
