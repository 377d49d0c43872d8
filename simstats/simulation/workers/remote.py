"""Playing a batch in another process, which must first show that it plays as this one does."""

import math
import pickle
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import uuid4

from simstats.errors import PolicyError
from simstats.logs.parts import Columns, Part
from simstats.plugins.loading import describe
from simstats.simulation.setup import Setup
from simstats.simulation.workers.checks import difference_from
from simstats.simulation.workers.control import SLOW_GAME_SECONDS, Position
from simstats.simulation.workers.threads import ThreadTask, WorkerPool
from simstats.simulation.workers.worker import Outcome

HEARTBEAT_SECONDS = 0.2

# Tells the runner how far a batch has got, and answers whether it is to stop.
Exchange = Callable[[Position], bool]
_this_thread = threading.local()


class UnfitWorker(Exception):
    """A worker cannot play a set-up as the runner would. The message goes on from its name."""


@dataclass(frozen=True)
class Shipment:
    """A set-up, packed for another process with the rows of its first deals."""

    packed: bytes
    keep: bool  # whether the log's files are wanted

    @classmethod
    def of(cls, setup: Setup, rows: Columns, keep: bool) -> "Shipment":
        from simstats.plugins.shipping import pack

        # The random name makes a worker unpack and check anew, even if nothing seems changed.
        return cls(pack((uuid4(), setup, rows), setup.users_code), keep)


def play_shipped(shipment: Shipment, part: Part, exchange: Exchange) -> Outcome:
    """Play a batch on a thread of its own, while this one keeps in touch with the runner."""
    is_unpacked = getattr(_this_thread, "shipment", None) == shipment
    _this_thread.shipment = None  # until the worker is known to be sound and free
    if is_unpacked or _unpack(shipment, exchange):
        task = _this_thread.pool.submit(part)
        if _ends(task, exchange):
            outcome = task.result()
            if outcome.failure:
                outcome.failure.__cause__ = None  # the runner may not know its class
            else:
                _this_thread.shipment = shipment
            return outcome
    return Outcome(Part(part.start, part.start))


def _unpack(shipment: Shipment, exchange: Exchange) -> bool:
    """Give this thread a pool for a set-up, and replay its first deals. False if stopped."""
    if hasattr(_this_thread, "pool"):
        _this_thread.pool.close()
    try:
        _, setup, rows = pickle.loads(shipment.packed)
    except Exception as error:
        raise UnfitWorker(f"cannot load your code: {describe(error)}") from None
    _this_thread.pool = WorkerPool(setup, 1, shipment.keep)
    if not rows:
        return True
    check = _this_thread.pool.start(partial(difference_from, rows=rows))
    if not _ends(check, lambda at: exchange(at._replace(games_done=0, deals_done=0))):
        return False
    try:
        difference = check.result()
    except PolicyError as error:
        raise UnfitWorker(f"fails where this machine does not ({error})") from None
    if difference:
        raise UnfitWorker(f"does not play as this machine does: {difference}")
    return not check.stopped


def _ends(task: ThreadTask[Any], exchange: Exchange) -> bool:
    """Wait for a task. False if it was told to stop and did not, long after the runner gave up."""
    give_up = math.inf
    while not task.wait(HEARTBEAT_SECONDS):
        if exchange(task.position) and not task.stopped:
            task.stop()
            give_up = time.monotonic() + SLOW_GAME_SECONDS + 1
        if time.monotonic() > give_up:
            task.abandon()
            return False
    return True
