"""The shapes that a placement can make."""

import numpy as np

from simstats.games.triominos.board import FULL, Board, corner_key
from simstats.games.triominos.grid import across, corner_point
from simstats.games.triominos.tiles import WAYS
from simstats.kernel.jit import inline

NO_SHAPE, BRIDGE, TWO_SIDES, HEXAGON, DOUBLE_HEXAGON, TRIPLE_HEXAGON = range(6)
TRIANGLE = 8  # added to any of the above
SHAPES = 16

# Summed over a cell's corners, this counts those that touch a tile and, in fours, those that lack
# only this one.
_CONTACT = np.array([0, 1, 1, 1, 1, 5, 0], np.uint8)


def _classify(contact: int, shared_sides: int) -> int:
    hexagons, touched_corners = divmod(contact, 4)
    if hexagons:
        return HEXAGON + hexagons - 1
    if shared_sides >= 2:
        return TWO_SIDES
    return BRIDGE if shared_sides == 1 and touched_corners == 3 else NO_SHAPE


_SHAPE = np.array([[_classify(each, sides) for sides in range(4)] for each in range(16)], np.uint8)


@inline
def basic_shape(board: Board, cell: int) -> int:
    """The shape that a tile would make in an empty cell, the triangle aside."""
    contact = 0
    for corner in range(3):
        contact += _CONTACT[board.tiles_at[corner_point(cell, corner)]]
    return int(np.int64(_SHAPE[contact & 15, board.neighbours[cell]]))


@inline
def completes_triangle(board: Board, cell: int) -> bool:
    found = board.neighbours[cell] == 3
    for side in range(3):
        found |= board.neighbours[across(cell, side)] == FULL + 2
    return found


@inline
def matches_at_corners(board: Board, cell: int, tile: int, rotation: int) -> bool:
    return WAYS[corner_key(board, cell), tile] >> rotation & 1 != 0
