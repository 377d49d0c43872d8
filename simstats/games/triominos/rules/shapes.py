"""The shapes that a placement can make.

They depend only on the *ring*: which of the twelve cells that touch a cell hold tiles. Going round,
cells 0, 4 and 8 share a side with it, and five in a row from each of those meet it at one corner.
"""

import numpy as np

from simstats.games.triominos.rules.board import Board
from simstats.games.triominos.rules.grid import corner_point, position_at_corner
from simstats.games.triominos.rules.tiles import WAYS
from simstats.kernel.jit import inline

NO_SHAPE, BRIDGE, TWO_SIDES, HEXAGON, DOUBLE_HEXAGON, TRIPLE_HEXAGON = range(6)
TRIANGLE = 8  # added to any of the above
SHAPES = 16
SHAPE_NAMES = ("", "bridge", "two sides", "hexagon", "double hexagon", "triple hexagon")
RING = 12


def _classify(ring: int) -> int:
    full = [ring >> place % RING & 1 for place in range(2 * RING)]
    shared = [side for side in (4, 8, 12) if full[side]]
    hexagons = sum(all(full[side : side + 5]) for side in shared)
    triangle = len(shared) == 3 or any(all(full[side - 1 : side + 2]) for side in shared)
    if hexagons:
        shape = HEXAGON + hexagons - 1
    elif len(shared) >= 2:
        shape = TWO_SIDES
    else:
        shape = BRIDGE if shared and any(full[shared[0] + 4 : shared[0] + 9]) else NO_SHAPE
    return shape + TRIANGLE * triangle


_SHAPE = np.array([_classify(ring) for ring in range(1 << RING)], np.uint8)


@inline
def shape_at(board: Board, cell: int) -> int:
    """The shape that a tile would make in an empty cell, if its numbers are no obstacle."""
    ring = 0
    for corner in range(3):
        onwards = board.full_at[corner_point(cell, corner)] >> position_at_corner(cell, corner) + 1
        ring |= (onwards & 15) << 4 * corner
    return int(np.int64(_SHAPE[ring]))


@inline
def matches_at_corners(board: Board, cell: int, tile: int, rotation: int) -> bool:
    return WAYS[board.key_at[cell], tile] >> rotation & 1 != 0


def shape_name(shape: int) -> str:
    names = [SHAPE_NAMES[shape % TRIANGLE], "triangle" if shape >= TRIANGLE else ""]
    return " and ".join(filter(None, names))
