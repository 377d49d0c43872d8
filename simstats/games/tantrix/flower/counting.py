"""Exact numbers of flowers, by running the race's search to its very end."""

import numpy as np

from simstats.games.tantrix.core.backtracking import leave_dead_end, start_search, try_move
from simstats.games.tantrix.core.tiles import ALL_TILES
from simstats.games.tantrix.flower.limits import HAND
from simstats.games.tantrix.flower.rules import FlowerView, list_moves
from simstats.kernel.jit import kernel
from simstats.kernel.records import Array


@kernel
def _list_flowers(view: FlowerView, tiles: int, counts: Array, examples: Array) -> None:
    board, moves = view.board, view.moves
    start_search(view, tiles)
    while True:
        list_moves(view)
        if board.count == HAND - 1:  # whatever fits the last cell makes a flower
            for move in range(moves.count):
                hand = board.laid | 1 << moves.tile[move]
                if counts[hand] == 0:
                    _keep_example(view, move, examples[hand])
                counts[hand] += 1
            moves.count = 0
        leave_dead_end(view)
        if moves.count == 0:
            return
        try_move(view, 0)


@kernel
def _keep_example(view: FlowerView, last_move: int, example: Array) -> None:
    board, moves = view.board, view.moves
    for place in range(HAND - 1):
        tile = board.order[place]
        example[place, 0], example[place, 1] = tile, board.rotation_of[tile]
    example[HAND - 1, 0], example[HAND - 1, 1] = moves.tile[last_move], moves.rotation[last_move]


def count_flowers(tiles: int = ALL_TILES) -> tuple[Array, Array]:
    """For each hand within a set of tiles: its number of flowers, and one of them.

    Both are indexed by the hand as a set. A flower is (tile, rotation) for each of FLOWER_CELLS.
    The centre is never turned, so flowers that differ only by turning the table count once.
    """
    counts = np.zeros(ALL_TILES + 1, np.int64)
    examples = np.zeros((ALL_TILES + 1, HAND, 2), np.int8)
    _list_flowers(FlowerView(), tiles, counts, examples)
    return counts, examples
