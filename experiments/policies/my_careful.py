"""The built-in `careful`, move for move, from the toolkits alone: a start for rules of your own.

simstats run loop-patience --policy experiments/policies/my_careful.py:my_careful --games 200

For speed, put `@compiled` on every function.
"""

from typing import Any

import numpy as np

from simstats import best_move
from simstats.games.tantrix import toolkit as kit
from simstats.games.tantrix.patience.toolkit import PatienceView, can_win, placements, table_after

AVOIDED = 1000
CELL, PIECE = 0, 2  # columns of the ends


def is_avoided(view: PatienceView, table: Any, ends: Any, blocked: int) -> bool:
    if kit.count_tiles(kit.unlaid_tiles(table)) <= 4:
        return not can_win(view, table)
    avoided = kit.loop_length(table, view.rules.colour) > 0 or (view.rules.loop and blocked > 0)
    for end in range(1, len(ends)):
        avoided |= (
            ends[end, CELL] == ends[end - 1, CELL] and ends[end, PIECE] == ends[end - 1, PIECE]
        )
    for cell in kit.forced_spaces(table):
        if not view.rules.holes and touching(table, cell) == 6:
            avoided |= kit.fitting_tiles(table, cell) == 0
    return avoided


def touching(table: Any, cell: int) -> int:
    tiles = 0
    for edge in range(6):
        tiles += kit.colour_facing(table, cell, edge) != 0
    return tiles


def loop_points(table: Any, ends: Any, laid: int) -> int:
    """For tiles that touch, and for links that are longer than the tiles left."""
    free_edges = links = 0
    for cell in kit.open_cells(table):
        free_edges += touching(table, cell)
    for end in range(len(ends)):
        nearest = 14
        for other in range(len(ends)):
            if ends[other, PIECE] != ends[end, PIECE] or (len(ends) == 2 and other != end):
                nearest = min(nearest, kit.steps_between(ends[end, CELL], ends[other, CELL]) + 1)
        links += nearest
    return free_edges - 6 * laid + max(links - kit.count_tiles(kit.unlaid_tiles(table)), 0)


def meeting_cells(ends: Any) -> int:
    cells, counted = 0, -1
    for end in range(1, len(ends)):
        if (
            counted != ends[end, CELL] == ends[end - 1, CELL]
            and ends[end, PIECE] != ends[end - 1, PIECE]
        ):
            cells, counted = cells + 1, ends[end, CELL]
    return cells


def points(view: PatienceView, table: Any) -> int:
    ends, unlaid = kit.line_ends(table, view.rules.colour), kit.unlaid_tiles(table)
    blocked = traps = fit_an_end = forced = forced_to_an_end = 0
    for cell in ends[:, CELL]:
        fit_an_end |= kit.fitting_tiles(table, cell)
        blocked += kit.fitting_tiles(table, cell) == 0
    for space in kit.forced_spaces(table)[: 99 * view.rules.forced]:
        nearest, tiles = 99, kit.fitting_tiles(table, space)
        for cell in ends[:, CELL]:
            nearest = min(nearest, kit.steps_between(space, cell))
        traps += tiles != 0 and nearest > 1
        forced, forced_to_an_end = forced | tiles, forced_to_an_end | tiles * (nearest == 0)
    total = AVOIDED * is_avoided(view, table, ends, blocked) + kit.count_tiles(unlaid & ~fit_an_end)
    pieces = len(ends) // 2
    if view.rules.loop:
        laid = view.rules.tiles - kit.count_tiles(unlaid)
        return total + 2 * pieces + 3 * traps + loop_points(table, ends, laid)
    total += 5 * pieces + 5 * traps + 3 * blocked - 2 * meeting_cells(ends)
    return total + kit.count_tiles(forced & ~forced_to_an_end)


def my_careful(view: PatienceView) -> int:
    """The placement with the fewest points, after the next tile too if that is in view."""
    if view.moves.count == 1:
        return 0
    merits, following = np.full(view.moves.count, -2 * AVOIDED), view.coming[0]
    for move in range(view.moves.count):
        table = table_after(view, move)
        if not following:
            merits[move] = -points(view, table)
            continue
        for cell, rotation in placements(view, table, following):
            after = kit.with_tile(table, cell, following, rotation)
            merits[move] = max(merits[move], -points(view, after))
    return best_move(view, merits, view.moves.count)
