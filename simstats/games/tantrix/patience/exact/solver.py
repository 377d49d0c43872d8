"""The exact number of deals that perfect play wins, with the stack hidden."""

import math
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any

from simstats.errors import InputError
from simstats.game.contract import Effort
from simstats.game.options import Rules
from simstats.games.tantrix.loops.layouts import count_layouts
from simstats.games.tantrix.patience.exact.forecast import plan_solve, share_of_time
from simstats.games.tantrix.patience.exact.openings import Opening, list_openings
from simstats.games.tantrix.patience.exact.search import Expectimax, board_value, new_pool
from simstats.games.tantrix.patience.rules import PatienceRules, set_rules
from simstats.solving.checkpoint import Checkpoint
from simstats.solving.pool import ThreadPool
from simstats.solving.transpositions import new_table

PROGRESS_STEPS = 10_000
Openings = Mapping[tuple[int, int], Sequence[Opening]]


def solve(rules: Rules, effort: Effort) -> dict[str, Any]:
    """`deals_won` of `deals`, the same by first tile, and the number of winning `layouts`."""
    return solve_keeping_pool(rules, effort)[0]


def solve_keeping_pool(
    rules: Rules, effort: Effort
) -> tuple[dict[str, Any], ThreadPool[Expectimax]]:
    """Also the searches, which remember enough to name the best early moves quickly."""
    if rules["peek"]:
        raise InputError(
            f"The solver is for a hidden stack, so peek must be 0, not {rules['peek']}. To sample"
            " play with peek, use 'simstats run loop-patience --policy planner'."
        )
    game = PatienceRules()
    set_rules(game, rules, loop=True)
    openings = list_openings(game)
    layouts = {way.name: way.layouts for ways in openings.values() for way in ways}
    plan = plan_solve(game, list(layouts.values()), effort)
    table = new_table(plan.table_bytes)
    pool = new_pool(rules, plan.workers, table)
    name = "loop-patience-{tiles}-{colour}-forced-{forced}-holes-{holes}-v1".format(**rules)
    checkpoint = Checkpoint(name.lower(), effort.checkpoint, table, effort.say)
    effort.say(f"{plan.forecast} {checkpoint.describe()}")
    if checkpoint.values:
        effort.say(f"Resuming with {len(checkpoint.values)} of {len(layouts)} openings solved.")
    _solve_openings(pool, openings, checkpoint, effort)
    checkpoint.discard()
    solved = {name: rules[name] for name in ("tiles", "colour", "forced", "holes")}
    return solved | _add_up(game, openings, checkpoint.values), pool


def _solve_openings(
    pool: ThreadPool[Expectimax], openings: Openings, checkpoint: Checkpoint, effort: Effort
) -> None:
    """Only each pair's best way matters, so a way need only be shown no better than its rivals."""
    rivals = {way.name: ways for ways in openings.values() for way in ways}
    ranked = sorted(
        ((rank, way) for ways in openings.values() for rank, way in enumerate(ways)),
        key=lambda ranked_way: ranked_way[0] > 0,  # each pair's favourite first, to set a floor
    )
    jobs = list({way.name: way for _, way in ranked}.values())
    tiles = pool.workers[0].rules.tiles

    def search_opening(search: Expectimax, way: Opening) -> int:
        floor = max(checkpoint.values.get(rival.name, 0) for rival in rivals[way.name])
        return board_value(search, way.board, floor)

    def report() -> None:
        done = sum(way.layouts for way in jobs if way.name in checkpoint.values)
        share = done / sum(way.layouts for way in jobs) if jobs else 1
        effort.advance(round(PROGRESS_STEPS * share_of_time(share, tiles)), PROGRESS_STEPS)

    def meanwhile() -> None:
        checkpoint.copy_a_slice()
        report()

    report()
    unsolved = [way for way in jobs if way.name not in checkpoint.values]
    with closing(pool.run(search_opening, unsolved, meanwhile)) as results:
        for way, value in results:
            checkpoint.add(way.name, value)


def _add_up(game: PatienceRules, openings: Openings, values: Mapping[str, int]) -> dict[str, Any]:
    by_first_tile = dict.fromkeys(range(1, game.tiles + 1), 0)
    for pair, ways in openings.items():
        for tile in pair:
            by_first_tile[tile] += max((values[way.name] for way in ways), default=0)
    return {
        "deals_won": sum(by_first_tile.values()),
        "deals": math.factorial(game.tiles),
        "deals_won_by_first_tile": {str(tile): won for tile, won in by_first_tile.items()},
        "layouts": count_layouts(game.tiles, game.colour, game.holes),
    }
