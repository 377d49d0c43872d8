"""Playing a position out many times, with what is hidden dealt afresh each time."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from simstats.errors import PolicyError
from simstats.game.contract import Sheet
from simstats.game.steps import GameState
from simstats.kernel.batch import MOST_SEATS, Halted
from simstats.kernel.records import Array
from simstats.plugins.loading import describe
from simstats.simulation.setup import Setup
from simstats.simulation.stepping import State, snapshot
from simstats.simulation.workers.control import Control
from simstats.simulation.workers.threads import POLL_SECONDS, WorkerPool
from simstats.simulation.workers.worker import Worker


class Playouts:
    """Threads that play positions out under a set-up's rules, policies and seed."""

    def __init__(self, setup: Setup, workers: int) -> None:
        self._pool = WorkerPool(setup, workers)

    def wins(self, state: State, moves: Sequence[int], deals: range) -> Array:
        """[move, deal]: 1 if the deciding seat goes on to win. Every move meets the same deals."""
        origin = snapshot(state)
        size = -(-len(deals) // -(-self._pool.size // len(moves)))  # so that no thread is idle
        tasks = [
            self._pool.start(partial(_play_out, origin, move, deals[start : start + size]))
            for move in moves
            for start in range(0, len(deals), size)
        ]
        for task in tasks:
            while not task.wait(POLL_SECONDS):
                pass
        return np.concatenate([task.result() for task in tasks]).reshape(len(moves), -1)

    def close(self) -> None:
        self._pool.close()


def _play_out(
    origin: GameState, move: int, deals: range, worker: Worker, control: Control
) -> Array:
    engine, seats = worker.engine, (worker.seats * MOST_SEATS)[:MOST_SEATS]
    batch = control.new_batch(0)
    batch.seed, batch.first, batch.count = worker.manifest.seed, deals.start, len(deals)
    batch.first_move, batch.workspaces[:] = move, [seat.workspace for seat in seats]
    sheet = Sheet(np.zeros((len(engine.metrics), len(deals)), np.int32), np.ones(len(deals)))
    try:
        engine.play_on(batch, tuple(seat.choose for seat in seats), sheet, origin)
    except Exception as error:
        seat = seats[batch.seat]
        if batch.stop or seat.player.built_in:
            raise
        cause = getattr(seat.choose, "error", None) or error
        fault = f"the illegal move {batch.answer}" if isinstance(cause, Halted) else describe(cause)
        label = seat.player.entry.label
        raise PolicyError(f"The policy {label} failed in a playout, with {fault}.") from cause
    columns = {metric.name: row for metric, row in zip(engine.metrics, sheet.table, strict=True)}
    return np.asarray(engine.game.payoffs(engine.rules, columns)[origin.seen.seat], np.float64)
