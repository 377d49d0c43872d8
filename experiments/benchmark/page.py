"""The local page: how soon the rule lab answers, and what quick changes leave behind."""

import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import httpx
import psutil

from experiments.benchmark.measuring import seconds

CHANGES = 50
SETTLING_SECONDS = 2


def page(settings: Any) -> Iterator[tuple[str, str, str]]:
    """A slider's worth of changes, each given up at its first estimate, against `serve` itself."""
    with _served() as (client, server):
        _fifty_changes(client, 0)  # compiles, and fills the memory that is then used again
        before, began = _settled_memory(server), _cpu(server)
        waits = _fifty_changes(client, CHANGES)
        work = (_cpu(server) - began) / CHANGES
        after, idle_from = _settled_memory(server), _cpu(server)
        time.sleep(SETTLING_SECONDS)
        idle, busy = (_cpu(server) - idle_from) / SETTLING_SECONDS, client.get("/api/busy").json()
    median, slowest = statistics.median(waits), max(waits)
    yield "first estimate after a changed rule", f"{median:.2f} s (slowest {slowest:.2f})", ""
    yield "the server's CPU time for each change", f"{work:.2f} s", ""
    yield f"jobs left after {CHANGES} quick changes", f"{len(busy)}", f"{idle:.1%} of a core"
    yield f"memory after {CHANGES} more", f"{after:.0f} MB", f"{after / before:.2f} × before them"


@contextmanager
def _served() -> Iterator[tuple[httpx.Client, psutil.Process]]:
    line = [sys.executable, "-m", "simstats", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            (address,) = re.findall(r"http\S+", server.stderr.readline())
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
                yield client, psutil.Process(server.pid)
        finally:
            server.terminate()


def _fifty_changes(client: httpx.Client, first: int) -> list[float]:
    bonuses = range(100 + first, 100 + first + CHANGES)
    return [seconds(partial(_first_estimate, client, bonus)) for bonus in bonuses]


def _first_estimate(client: httpx.Client, bonus: int) -> None:
    body = {"settings": {"bridge_bonus": str(bonus)}}
    with client.stream("POST", "/api/lab/judge", json=body) as response:
        next(line for line in response.iter_lines() if "answer" in json.loads(line))


def _settled_memory(server: psutil.Process) -> float:
    time.sleep(SETTLING_SECONDS)
    return float(server.memory_info().rss / 1e6)


def _cpu(server: psutil.Process) -> float:
    return float(sum(server.cpu_times()[:2]))
