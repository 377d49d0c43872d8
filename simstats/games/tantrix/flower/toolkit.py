"""What a Flower policy can use. Everything works in plain Python and in a compiled policy.

A policy is a function from a `FlowerView` to the index of the placement to try next:

    view.cell                 the cell to fill: FLOWER_CELLS[view.board.count]
    view.moves.count          how many placements fit there and have not been tried yet
    view.moves.tile[i]        the tile of placement i, 1 to 14,
    view.moves.rotation[i]    turned clockwise by how many sixths
    view.hand                 the player's tiles that are not on the table: bit t for tile t
    view.tries                tiles tried so far in this round
    view.board                count, order[n], tile_at[cell], cell_of[tile], rotation_of[tile]
"""

from simstats.games.tantrix.core.backtracking import PuzzleView, fits_after
from simstats.games.tantrix.flower.rules import FLOWER_CELLS, FlowerView
from simstats.games.tantrix.puzzle_tables import table_after, table_now

__all__ = ["FLOWER_CELLS", "FlowerView", "PuzzleView", "fits_after", "table_after", "table_now"]
