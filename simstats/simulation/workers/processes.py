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
from functools import partial
from pathlib import Path
from typing import Any

from simstats.errors import InputError
from simstats.logs.parts import Columns, Part
from simstats.plugins.fingerprints import state_hash
from simstats.progress import Reporter
from simstats.simulation.setup import Setup
from simstats.simulation.workers import helper
from simstats.simulation.workers.control import Position
from simstats.simulation.workers.remote import Shipment
from simstats.simulation.workers.threads import ThreadTask, Unable, WorkerPool
from simstats.simulation.workers.worker import Outcome

START_SECONDS = 1.5  # the work that makes one more process worth starting
PROCESS_BYTES = 300 * 10**6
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


class Sharing:
    """The helpers of one run. It is made before any game is played, to see what those change."""

    def __init__(self, setup: Setup, workers: int, reporter: Reporter) -> None:
        self._setup, self._reporter = setup, reporter
        self._most = workers - 1 if setup.has_plain_python else 0
        self._state = state_hash(setup.users_code) if self._most else None
        self._has_complained = False

    def add_helpers(self, pool: WorkerPool, rows: Columns, seconds: float) -> None:
        """Give a pool the processes that are at hand, or worth starting for `seconds` of work.

        `rows` are those of the first deals. There are none if they could not be repeated.
        """
        wanted = int(min(self._most, seconds / START_SECONDS))
        if not (rows and self._most and (wanted or _idle)):
            return
        try:
            if self._state != state_hash(self._setup.users_code):
                raise InputError("Your code changes its own data.")  # elsewhere, that would be lost
            shipment = Shipment.of(self._setup, rows, pool.keep)
        except InputError as error:
            if wanted:
                self._reporter.say(f"{error} The run uses one core.")
            return
        wanted = min(wanted, _room_for(shipment))
        for number in range(self._most):
            if (process := _take()) or number < wanted:
                job = partial(self._serve, pool, shipment, process)
                threading.Thread(target=job, daemon=True).start()

    def _serve(self, pool: WorkerPool, shipment: Shipment, process: Helper | None) -> None:
        """Play batches in a process, which is started if none is given, until the run ends."""
        try:
            process = process or Helper()
            process.play(shipment, Part(0, 0), None)  # unpacks, and replays the first deals
            pool.lend(partial(process.play, shipment))
        except (Unable, OSError) as error:
            if process:
                process.end()
            if str(error) and not (self._has_complained or pool.is_closed):
                self._has_complained = True
                self._reporter.say(f"The run goes on with fewer cores: a helper process {error}.")
        else:
            _keep(process)


def _room_for(shipment: Shipment) -> int:
    """How many more processes fit in half of the memory that is free."""
    import psutil

    return psutil.virtual_memory().available // 2 // (PROCESS_BYTES + 3 * len(shipment.packed))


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
