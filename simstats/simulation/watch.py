"""Keeping an eye on the game that a run waits for, in case a policy never returns."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from simstats.errors import PolicyError
from simstats.progress import Job, Reporter
from simstats.simulation.setup import Setup, command_line
from simstats.simulation.stopping import Goal
from simstats.simulation.workers.control import SLOW_GAME_SECONDS, Position
from simstats.simulation.workers.threads import POLL_SECONDS, Answer, Task, ThreadTask


class Watch:
    """Shows a run's progress, and times the game in hand."""

    def __init__(self, setup: Setup, seconds: float, reporter: Reporter, job: Job) -> None:
        self.reporter, self.job, self.slow_seconds = reporter, job, SLOW_GAME_SECONDS
        self._setup, self._seconds = setup, seconds
        self._position, self._since, self._lasted = Position(), 0.0, 0.0
        self._has_warned = False

    @classmethod
    @contextmanager
    def over(cls, setup: Setup, goal: Goal, reporter: Reporter, title: str) -> Iterator["Watch"]:
        """A watch with a progress display of its own."""
        with reporter.job(title, "games", "Compiling or starting") as job:
            yield cls(setup, goal.seconds, reporter, job)

    def follow(self, task: Task | ThreadTask[Any] | None) -> None:
        """Look at the task that everything else waits for."""
        earlier, now = self._position, time.monotonic()
        self._position = position = task.position if task else Position()
        if position.game is None or position._replace(seat=earlier.seat) != earlier:
            self._since = now
        self._lasted = now - self._since

    @property
    def is_overdue(self) -> bool:
        """Whether a user's code has spent all of the run's time on one game."""
        return bool(self._setup.users_code) and self._lasted > max(self._seconds, self.slow_seconds)

    def show(self, done: int, total: int, deadline: float = math.inf) -> None:
        """Show the games that are done, or else the one that holds them up."""
        if self._lasted < self.slow_seconds:
            self.job.advance(done, total, deadline)
            return
        self.job.show(self._delay())
        # With no progress display and no time limit, nothing else would ever be said.
        is_silent = self.reporter.console.quiet and self._seconds == math.inf
        if is_silent and self._setup.users_code and not self._has_warned:
            self._has_warned = True
            self.reporter.warn(self.delay_in_words() or "")

    def delay_in_words(self) -> str | None:
        """The game in hand, who is to move, and how to look into it. None if there is none."""
        if self._position.game is None:
            return None
        replay = command_line(self._setup.manifest, "replay", self._position.game)
        return f"{self._delay()}. To replay it: {replay}"

    def _delay(self) -> str:
        _, _, game, seat = self._position
        player = self._setup.player_at(game or 0, seat)
        rules = f"the game {self._setup.game.name} or " * bool(self._setup.game.code)
        rules += "".join({f"the {each.kind} {each.call} or " for each in self._setup.code.values()})
        return (
            f"Waiting for {rules}the policy {player.entry.label} in game {game}, seed "
            f"{self._setup.manifest.seed}, seat {seat}, which has lasted {self._lasted:.0f} s"
        )

    def result_of(self, task: ThreadTask[Answer]) -> Answer:
        """Wait for a job that comes before the run's own games."""
        try:
            while not task.wait(POLL_SECONDS):
                self.follow(task)
                self.show(0, 0)
                if self.is_overdue:
                    raise PolicyError(f"The time is up. {self.delay_in_words()}")
        except BaseException:
            task.abandon()
            raise
        self.follow(None)
        return task.result()
