"""What a Discovery policy can use. Everything works in plain Python and under `numba.njit`.

A policy is a function from a `PuzzleView` to the index of the placement to try next:

    view.cell                 the cell to fill, at the end of the line
    view.moves.count          how many placements are on offer there and have not been tried yet
    view.moves.tile[i]        the tile of placement i, 1 to 14,
    view.moves.rotation[i]    turned clockwise by how many sixths
    view.hand                 the tiles that are not on the table: bit t is set for tile t
    view.tries                tiles tried so far
    view.board                count, order[n], tile_at[cell], cell_of[tile], rotation_of[tile]
    view.rules                tiles, colour (1 red, 2 yellow, 3 blue), holes
    view.stream               random numbers, for `below` and `pick_best`
"""

from simstats.games.tantrix.backtracking import PuzzleView, fits_after
from simstats.games.tantrix.discovery.rules import closing_cell, next_cell, steps_between
from simstats.kernel.streams import below, pick_best

__all__ = [
    "PuzzleView",
    "below",
    "closing_cell",
    "fits_after",
    "next_cell",
    "pick_best",
    "steps_between",
]
