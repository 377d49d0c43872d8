"""Telling the user how a long job is going, on standard error."""

import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

SECONDS_BETWEEN_LINES = 5  # where there is no terminal to draw a bar on

_watcher: ContextVar[Callable[[int, int], None]] = ContextVar("watcher")


@contextmanager
def watching(watcher: Callable[[int, int], None]) -> Iterator[None]:
    """Tell a function of each advance of this thread's commands. It can stop one by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


class Reporter:
    """The way to the user while a command works. Only warnings pass if it is not `visible`."""

    def __init__(self, visible: bool) -> None:
        self.console = Console(stderr=True, quiet=not visible, markup=False, highlight=False)

    def say(self, message: str) -> None:
        self.console.print(message, soft_wrap=True, emoji=False)

    def warn(self, message: str) -> None:
        """For what must be said even if progress is not shown."""
        if self.console.quiet:
            warnings.warn(message, stacklevel=2)
        self.say(message)

    @contextmanager
    def job(self, title: str, unit: str, waiting: str) -> Iterator["Job"]:
        text = TextColumn("{task.description}", markup=False)
        live = self.console.is_terminal or self.console.is_jupyter
        with Progress(
            SpinnerColumn(),
            BarColumn(bar_width=14),
            text,
            console=self.console,
            transient=True,
            redirect_stdout=False,
            disable=self.console.quiet or not live,
        ) as bar:
            yield Job(self, bar, title, unit, waiting)


class Job:
    """One piece of work's progress: a bar on a terminal, and elsewhere a line now and then."""

    def __init__(self, reporter: Reporter, bar: Progress, title: str, unit: str, waiting: str):
        self._reporter, self._bar = reporter, bar
        self._title, self._unit, self._waiting = title, unit, waiting
        self._task = bar.add_task(f"{waiting}: {title}", total=None)
        self._began = time.monotonic()
        self._next_line = self._began + 1
        self._under_way: tuple[float, int] | None = None

    def advance(self, done: int, total: int, deadline: float = float("inf")) -> None:
        """The rate is measured from the first advance, so it leaves out compiling."""
        if watcher := _watcher.get(None):
            watcher(done, total)
        now = time.monotonic()
        if done and self._under_way is None:
            self._under_way = now, done
        if self._under_way is None or done <= self._under_way[1] or now <= self._under_way[0]:
            text = f"{self._waiting} ({now - self._began:.0f} s): {self._title}"
        else:
            rate = (done - self._under_way[1]) / (now - self._under_way[0])
            left = max(0, min((total - done) / rate, deadline - now))
            total = max(1, done + round(left * rate))
            text = (
                f"{done:,} {self._unit}, {rate:,.0f}/s, {timedelta(seconds=round(left))} left: "
                f"{self._title}"
            )
            self._bar.update(self._task, completed=done, total=total)
        self.show(text)

    def show(self, text: str) -> None:
        """Say how the job stands."""
        self._bar.update(self._task, description=text)
        now = time.monotonic()
        if self._bar.disable and now >= self._next_line:
            self._next_line = now + SECONDS_BETWEEN_LINES
            self._reporter.say(text)

    def restart_clock(self) -> None:
        """Forget the rate so far, after progress that was read rather than made."""
        self._under_way = None
