"""The triangular grid.

Point (x, y) has the index y * WIDTH + x. Rows run down the page, each half a side further right
than the one above. Each point owns two cells: 2 * point has its top left corner there and points
down, and 2 * point + 1 lies to the right of that and points up. Corners run clockwise, and side i
joins corners i and i + 1.

Indices wrap around, which keeps the board small enough to copy. The nearest two points that share
an index are 32 sides apart, and the tiles and their open cells span at most 31.
"""

import numpy as np

from simstats.kernel.jit import inline

WIDTH = 32
POINTS = WIDTH * WIDTH
CELLS = 2 * POINTS
CENTRE = 2 * (WIDTH // 2 * WIDTH + WIDTH // 2)
CORNER_STEP = np.array([[0, 1, WIDTH], [1, WIDTH + 1, WIDTH]])  # [cell % 2, corner]


def _steps(shared_corners: list[list[int]]) -> np.ndarray:
    """For each kind of cell, the steps to the cells that share exactly the given corners."""

    def corners(cell: int) -> list[int]:
        return [cell // 2 + int(step) for step in CORNER_STEP[cell % 2]]

    def sharing(cell: int, shared: list[int]) -> list[int]:
        own, wanted = set(corners(cell)), {corners(cell)[corner] for corner in shared}
        nearby = range(-3 * WIDTH, 3 * WIDTH)
        return [step for step in nearby if own & set(corners(cell + step)) == wanted]

    return np.array([[sharing(cell, shared) for shared in shared_corners] for cell in (0, 1)])


ACROSS_STEP = _steps([[0, 1], [1, 2], [2, 0]])[:, :, 0].copy()  # [cell % 2, side]
TOUCHING_STEP = _steps([[0], [1], [2]])  # [cell % 2, corner] -> three cells


@inline
def corner_point(cell: int, corner: int) -> int:
    return ((cell >> 1) + CORNER_STEP[cell & 1, corner]) & (POINTS - 1)


@inline
def across(cell: int, side: int) -> int:
    """The cell on the other side of one of a cell's sides."""
    return (cell + ACROSS_STEP[cell & 1, side]) & (CELLS - 1)


@inline
def touching(cell: int, corner: int, which: int) -> int:
    """One of the three cells that meet a cell at one corner alone."""
    return (cell + TOUCHING_STEP[cell & 1, corner, which]) & (CELLS - 1)
