"""Helper processes, which let plain Python use the cores that the GIL would leave idle.

They join a run when they are ready, and one that fails just leaves it: its batch is then played
again, in the end by the runner's own thread. So they can change only how long a run takes.

They are plain subprocesses. Those of multiprocessing would run the user's script again, and
loky's leave warnings and orphans behind when the program exits under a policy that is stuck.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from simstats.errors import InputError
from simstats.logs.parts import Columns, Part
from simstats.progress import Reporter
from simstats.simulation.setup import Setup
from simstats.simulation.workers import helper
from simstats.simulation.workers.control import Position
from simstats.simulation.workers.remote import Shipment
from simstats.simulation.workers.threads import ThreadPool, ThreadTask, Unable
from simstats.simulation.workers.worker import Outcome

START_SECONDS = 1.5  # the work that makes one more process worth starting
IDLE_SECONDS = 30  # that one is kept for the next run, as in a comparison
_idle: dict["Helper", threading.Timer] = {}
_lock = threading.Lock()


def _surroundings() -> tuple[str, dict[str, str]]:
    """The working folder and environment in which a process finds what this one does."""
    return str(Path.cwd()), {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}


class Helper:
    """One process, as the thread that feeds it sees it."""

    def __init__(self) -> None:
        self.surroundings = _, environment = _surroundings()
        self._shipment: Shipment | None = None
        self._is_ready = False
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", helper.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            # In a group of its own it gets no Ctrl-C, which is the runner's to act on.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def play(self, shipment: Shipment, part: Part, task: ThreadTask[Any] | None) -> Outcome:
        """Play a batch, keeping its task up to date."""
        try:
            if not self._is_ready:
                self._is_ready = self._receive() is None
            helper.send(self._process.stdin, (shipment is not self._shipment and shipment, part))
            self._shipment = shipment
            while isinstance(answer := self._receive(), Position):
                if task:
                    task.report(answer)
                if task and task.is_abandoned:
                    raise Unable("was stuck")
                helper.send(self._process.stdin, bool(task and task.stopped))
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Unable("has died") from None
        if isinstance(answer, str):
            raise Unable(answer)
        if answer.failure:
            raise Unable("")  # the runner's own thread will meet the failure, and knows its cause
        return answer

    def _receive(self) -> Any:
        return pickle.loads(pickle.load(self._process.stdout))

    def end(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # closes the pipes and waits
            pass


class Helpers:
    """The processes that share the batches of a pool's one thread."""

    def __init__(self, pool: ThreadPool, shipment: Shipment, reporter: Reporter) -> None:
        self._pool, self._shipment, self._reporter = pool, shipment, reporter
        self._has_complained = False

    def serve(self, process: Helper | None) -> None:
        """Play batches in a process, which is started if none is given, until the run ends."""
        try:
            process = ready = process or Helper()
            ready.play(self._shipment, Part(0, 0), None)  # unpacks, and replays the first deals
            self._pool.lend(lambda part, task: ready.play(self._shipment, part, task))
        except (Unable, OSError) as error:
            if process:
                process.end()
            if str(error) and not (self._has_complained or self._pool.is_closed):
                self._has_complained = True
                self._reporter.say(f"The run goes on with fewer cores: a helper process {error}.")
        else:
            _keep(ready)


def add_helpers(
    pool: ThreadPool, setup: Setup, rows: Columns, most: int, seconds: float, reporter: Reporter
) -> None:
    """Give a pool as many processes as are at hand, or worth starting for `seconds` of work."""
    helpers: list[Helper | None] = []
    while len(helpers) < most and (kept := _take()):
        helpers.append(kept)
    helpers += [None] * (int(min(most, seconds / START_SECONDS)) - len(helpers))
    if not helpers:
        return
    try:
        team = Helpers(pool, Shipment.of(setup, rows, pool.keep), reporter)
    except InputError as error:
        reporter.say(f"{error} The run uses one core.")
        for each in filter(None, helpers):
            _keep(each)
        return
    for process in helpers:
        threading.Thread(target=team.serve, args=[process], daemon=True).start()


def _keep(process: Helper) -> None:
    def expire() -> None:
        with _lock:
            if _idle.pop(process, None):
                process.end()

    with _lock:
        _idle[process] = timer = threading.Timer(IDLE_SECONDS, expire)
        timer.daemon = True
        timer.start()


def _take() -> Helper | None:
    with _lock:
        for process in _idle:
            if process.surroundings == _surroundings():
                _idle.pop(process).cancel()
                return process
    return None
