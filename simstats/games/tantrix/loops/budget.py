"""How much time and memory a search will take, and how to stay within the memory allowed."""

import math
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from simstats.errors import InputError
from simstats.game.contract import Effort
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.loops.memory import ENTRY_BYTES
from simstats.games.tantrix.loops.rows import ROW_BYTES
from simstats.games.tantrix.patience.rules import PatienceRules

MEGABYTE = 10**6
PROGRAM_BYTES = 450 * MEGABYTE  # Python, the compiler and the tables of shapes
SEARCH_BYTES = 4 * MEGABYTE  # for each worker, besides its list of layouts
SMALLEST_TABLE = 1 * MEGABYTE
ASSUMED_MACHINE = 8_000 * MEGABYTE
# Fitted to solves of 11 to 14 tiles. A unit of work is one layout of one opening of 14 tiles.
WORK_SHRINKS_BY = 1.9  # for each tile fewer
SECONDS_PER_WORK = {False: 100e-6, True: 33e-6}  # by `holes`
BOARDS_PER_WORK = {False: 30, True: 7}
UNSHARED = 5  # a lone board costs this much more than in a solve, where openings share their work
TILES_PER_POWER, UNSHARED_TIME = 2.8, 0.1  # the curve of `share_of_time`
MOST_ADVICE_SECONDS = 20  # on one core: whether advice is exact must not depend on the machine


@dataclass(frozen=True)
class Plan:
    workers: int
    table_bytes: int
    forecast: str


def plan_solve(rules: PatienceRules, layouts: Sequence[int], effort: Effort) -> Plan:
    """`layouts` has the number of layouts of each opening."""
    return _plan(rules, layouts, _work(layouts, rules.tiles - 2), effort)


def plan_advice(
    rules: PatienceRules, layouts: Sequence[int], left: int, effort: Effort
) -> Plan | None:
    """For boards with so many layouts and tiles left. None if nobody would want to wait."""
    work = UNSHARED * _work(layouts, left)
    if work * SECONDS_PER_WORK[rules.holes] > MOST_ADVICE_SECONDS:
        return None
    return _plan(rules, layouts, work, effort)


def share_of_time(share_of_layouts: float, tiles: int) -> float:
    """How far a solve has come. Later openings are quick, as most of their boards are known."""
    known = 1 - (1 - share_of_layouts) ** (tiles / TILES_PER_POWER)
    return known + UNSHARED_TIME * (share_of_layouts - known)


def _work(layouts: Sequence[int], left: int) -> float:
    return sum(layouts) * WORK_SHRINKS_BY ** (left + 2 - TILES)


def _plan(rules: PatienceRules, layouts: Sequence[int], work: float, effort: Effort) -> Plan:
    wanted = max(int(work * BOARDS_PER_WORK[rules.holes]) * ENTRY_BYTES, SMALLEST_TABLE)
    worker_bytes = SEARCH_BYTES + max(layouts, default=0) * ROW_BYTES
    least = PROGRAM_BYTES + worker_bytes + SMALLEST_TABLE
    limit = max(_machine_memory() // 2, least) if effort.memory is None else effort.memory
    if limit < least:
        raise InputError(f"This search needs at least {_size(least)} of memory. Allow it more.")
    spare = limit - PROGRAM_BYTES
    workers = max(min(effort.workers, len(layouts), spare // 2 // worker_bytes), 1)
    table = min(wanted, spare - workers * worker_bytes)
    forecast = (
        f"Expect {_duration(work * SECONDS_PER_WORK[rules.holes] / workers)}"
        f" on {workers} {'core' if workers == 1 else 'cores'},"
        f" and up to {_size(PROGRAM_BYTES + workers * worker_bytes + table)} of memory."
    )
    if table < wanted // 2:
        enough = _size(limit + wanted - table)
        forecast += f" It could use {enough}, and may take many times longer with so much less."
    return Plan(workers, table, forecast)


def _machine_memory() -> int:
    """The physical memory, or a container's limit if that is lower."""
    sizes = []
    with suppress(AttributeError, OSError, ValueError):
        sizes.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with suppress(OSError, ValueError):
        sizes.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(sizes, default=ASSUMED_MACHINE)


def _size(size: int) -> str:
    megabytes = math.ceil(size / MEGABYTE)
    return f"{megabytes} MB" if megabytes < 1000 else f"{math.ceil(megabytes / 100) / 10} GB"


def _duration(seconds: float) -> str:
    if seconds < 10:
        return "a few seconds"
    if seconds < 95:
        return f"about {round(seconds, -1):.0f} seconds"
    return f"about {seconds / 60:.0f} minutes"
