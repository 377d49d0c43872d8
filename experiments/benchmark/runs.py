"""What surrounds the games of a run: its checks, its workers, its start and its stop."""

import inspect
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import simstats
from experiments.benchmark.measuring import seconds
from experiments.policies import triominos as examples
from simstats.commands.arguments import setup_from
from simstats.game.registry import find_game
from simstats.simulation.checks import stale_reason, try_out
from simstats.simulation.workers.control import Control
from simstats.simulation.workers.worker import Worker

Rows = Iterator[tuple[str, str, str]]
PLAIN = inspect.unwrap(examples.my_greedy)


def checks(settings: object) -> Rows:
    """All the checks that extending a log needs, as a share of a ten-second run."""
    for name, policy in {"built-in": "greedy", "compiled": examples.wary, "plain": PLAIN}.items():
        checking, running = _checking_and_running(policy)
        share = f"{checking / running:.1%} of a run of {running:.0f} s"
        yield f"checks of a {name} policy", f"{checking:.2f} s", share


def _checking_and_running(policy: Any) -> tuple[float, float]:
    simstats.run("triominos", policy=policy, games=1)
    setup = setup_from(find_game("triominos"), None, None, policy)
    worker = Worker(setup)
    with tempfile.TemporaryDirectory() as out:
        running = seconds(lambda: simstats.run("triominos", policy=policy, time="10s", out=out))
        checking = seconds(lambda: stale_reason(worker, Control(), Path(out)))
    if setup.users_code:
        checking += seconds(lambda: try_out(worker, Control(), 10**6))
    return checking, running
