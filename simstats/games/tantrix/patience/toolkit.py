"""What a patience policy can use. Everything works in plain Python and in a compiled policy.

A policy is a function from a `PatienceView` to the index of a move:

    view.tile                 the tile in hand, 1 to 14
    view.moves.count          how many moves there are
    view.moves.cell[i]        where move i lays the tile,
    view.moves.rotation[i]    turned clockwise by how many sixths,
    view.moves.longest[i]     and the longest line afterwards
    view.stacked              the tiles in the stack: bit t is set for tile t
    view.coming[k]            the next tiles, as far as `peek` shows them; then 0
    view.board                count, order[n], tile_at[cell], cell_of[tile], rotation_of[tile]
    view.rules                colour (1 red, 2 yellow, 3 blue), tiles, forced, holes, peek, loop
"""

from simstats.games.tantrix.core.board import Board
from simstats.games.tantrix.patience.endgame import can_finish, exact_chance, new_board, try_move
from simstats.games.tantrix.patience.ends import find_ends, new_ends
from simstats.games.tantrix.patience.policies.careful import points
from simstats.games.tantrix.patience.rules import PatienceView
from simstats.kernel.intrinsics import count_bits
from simstats.kernel.jit import inline, kernel

__all__ = ["PatienceView", "can_win_after", "chance_after", "pieces_after", "points_after"]

MOST_SEARCHED = 6


@inline
def _try(view: PatienceView, move: int, after: Board) -> None:
    if not 0 <= move < view.moves.count:
        raise IndexError("there is no such move")
    try_move(view.rules, view.board, view.tile, view.moves, move, after)


@kernel
def pieces_after(view: PatienceView, move: int) -> int:
    """How many separate open lines of the colour a move leaves."""
    after, ends = new_board(), new_ends()
    _try(view, move, after)
    find_ends(view.rules, after, ends)
    return ends.count // 2


@kernel
def points_after(view: PatienceView, move: int) -> int:
    """The points that `careful` gives the table after a move. Fewer are better."""
    after = new_board()
    _try(view, move, after)
    return points(view.rules, after)


@kernel
def can_win_after(view: PatienceView, move: int) -> bool:
    """Whether some winning layout contains the table after a move. Slow early in a deal."""
    after = new_board()
    _try(view, move, after)
    return can_finish(view.rules, after)


@kernel
def chance_after(view: PatienceView, move: int) -> float:
    """The chance that best play wins after a move, with six tiles or fewer in the stack.

    It uses the tiles that `peek` shows now, and does not count on seeing more.
    """
    if count_bits(view.stacked) > MOST_SEARCHED:
        raise ValueError("chance_after needs a stack of six tiles or fewer")
    after = new_board()
    _try(view, move, after)
    return exact_chance(view, after, 0.0)
