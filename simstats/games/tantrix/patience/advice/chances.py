"""Each legal move's exact chance of winning, for a player who cannot see the stack."""

import math
from contextlib import closing
from fractions import Fraction

from simstats.game.contract import Effort
from simstats.game.options import Rules
from simstats.games.tantrix.core.board import Board
from simstats.games.tantrix.loops.catalogue import catalogue
from simstats.games.tantrix.loops.layouts import opened_with
from simstats.games.tantrix.loops.listing import count_extensions
from simstats.games.tantrix.patience.exact.forecast import plan_advice
from simstats.games.tantrix.patience.exact.openings import next_boards
from simstats.games.tantrix.patience.exact.search import new_pool, position_value
from simstats.games.tantrix.patience.rules import PatienceRules, set_rules
from simstats.solving.transpositions import new_table

MOST_TILES_FROM_THE_START = 10


def move_chances(rules: Rules, board: Board, tile: int, effort: Effort) -> list[Fraction] | None:
    """In the order of `list_moves`, under perfect play. None if that would take too long."""
    if board.count == 0:
        return _first_tile_chance(rules, tile, effort)
    game = PatienceRules()
    set_rules(game, rules, loop=True)
    boards, left = next_boards(game, board, tile), game.tiles - board.count - 1
    loops = catalogue(game.tiles, game.colour, game.holes)
    plan = plan_advice(game, [count_extensions(loops, after) for after in boards], left, effort)
    if plan is None:
        return None
    pool, values = new_pool(rules, plan.workers, new_table(plan.table_bytes)), [0] * len(boards)
    jobs = pool.run(
        lambda search, move: position_value(search, boards[move], 0, 0), range(len(boards))
    )
    with closing(jobs):
        for done, (move, value) in enumerate(jobs, start=1):
            values[move] = value
            effort.advance(done, len(boards))
    return [Fraction(value, math.factorial(left)) for value in values]


def _first_tile_chance(rules: Rules, tile: int, effort: Effort) -> list[Fraction] | None:
    """The search starts from two tiles, so this is the mean over the second of its best move."""
    if rules["tiles"] > MOST_TILES_FROM_THE_START:
        return None
    total, others = Fraction(0), set(range(1, rules["tiles"] + 1)) - {tile}
    for second in others:
        chances = move_chances(rules, opened_with(tile), second, effort)
        if chances is None:
            return None
        total += max(chances)
    return [total / len(others)]
