"""The measurements that the benchmark's sections are made of."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import simstats

Rate = Callable[[], float]
NAIVE_SECONDS = 2


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def logged(game: str, games: int, workers: int = 1, **arguments: Any) -> Rate:
    """Games a second through `simstats.run` with the log on, start-up aside."""
    simstats.run(game, games=1, **arguments)

    def rate() -> float:
        with tempfile.TemporaryDirectory() as out:
            return games / seconds(
                lambda: simstats.run(game, games=games, workers=workers, out=out, **arguments)
            )

    return rate


def program(path: Path, games: int) -> Rate:
    """Games a second by another program's own clock."""
    return lambda: json.loads(subprocess.check_output([path, str(games)]))["games_per_second"]


def naive(play: Callable[[random.Random], object]) -> Rate:
    def rate() -> float:
        stream, games, start = random.Random(0), 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < NAIVE_SECONDS:
            play(stream)
            games += 1
        return games / elapsed

    return rate


def in_turns(rates: Mapping[str, Rate], repeats: int) -> dict[str, list[float]]:
    """The contenders take turns, so that a change in the machine's speed hits them all."""
    rounds = [{name: rate() for name, rate in rates.items()} for _ in range(repeats)]
    return {name: [each[name] for each in rounds] for name in rates}


def speed_row(found: Mapping[str, list[float]], name: str, baseline: str) -> tuple[str, str, str]:
    """The fastest timing, since other work on the host only ever slows one, and the median."""
    best, median = max(found[name]), statistics.median(found[name])
    ratios = best / max(found[baseline]), median / statistics.median(found[baseline])
    first, second = (f"{each:,.2f}" if each >= 0.1 else f"{each:.2g}" for each in ratios)
    ratio = "" if name == baseline else f"{first} ({second}) × {baseline.rpartition(', ')[2]}"
    return name, f"{best:,.0f}/s ({median:,.0f})", ratio


# A child's peak memory starts from its parent's, so a small parent stands between.
_GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def command(*words: object, cache: Path | None = None) -> tuple[float, float]:
    """A whole simstats command's seconds and peak memory in MB."""
    environment = os.environ | ({"SIMSTATS_CACHE": str(cache)} if cache else {})
    line = [sys.executable, "-c", _GO_BETWEEN, sys.executable, "-m", "simstats", *map(str, words)]
    elapsed, peak = map(float, subprocess.check_output(line, env=environment).split())
    return elapsed, peak * (1 if sys.platform == "darwin" else 1024) / 1e6
