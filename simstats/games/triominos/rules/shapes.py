"""The shapes that a placement can make.

They depend only on which cells of its ring hold tiles.
"""

import numpy as np

from simstats.games.triominos.rules.board import Board
from simstats.games.triominos.rules.grid import RING
from simstats.games.triominos.rules.tiles import WAYS
from simstats.kernel.jit import inline

NO_SHAPE, BRIDGE, TWO_SIDES, HEXAGON, DOUBLE_HEXAGON, TRIPLE_HEXAGON = range(6)
TRIANGLE = 8  # added to any of the above
SHAPES = 16
SHAPE_NAMES = ("", "bridge", "two sides", "hexagon", "double hexagon", "triple hexagon")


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


SHAPE_OF_RING = np.array([_classify(ring) for ring in range(1 << RING)], np.uint8)


@inline
def shape_at(board: Board, cell: int) -> int:
    """The shape that a tile would make in an empty cell, if its numbers are no obstacle."""
    return int(np.int64(SHAPE_OF_RING[board.ring_at[cell]]))


@inline
def matches_at_corners(board: Board, cell: int, tile: int, rotation: int) -> bool:
    return WAYS[board.key_at[cell], tile] >> rotation & 1 != 0


def shape_name(shape: int) -> str:
    names = [SHAPE_NAMES[shape % TRIANGLE], "triangle" if shape >= TRIANGLE else ""]
    return " and ".join(filter(None, names))
