"""The rules of both patiences, and what the player sees."""

import numpy as np

from simstats.games.tantrix.core.board import (
    Board,
    Placements,
    has_hole,
    join_line,
    lay,
    list_placements,
)
from simstats.games.tantrix.core.tiles import TILES
from simstats.kernel.jit import inline
from simstats.kernel.records import Array, Record, field, record
from simstats.kernel.streams import Stream


@record
class PatienceRules(Record):
    colour: int = field()
    tiles: int = field()
    peek: int = field()
    forced: bool = field(np.bool_)
    holes: bool = field(np.bool_)
    loop: bool = field(np.bool_)  # whether the line must close


@record
class PatienceView(Record):
    rules: PatienceRules = field(PatienceRules)
    board: Board = field(Board)
    moves: Placements = field(Placements)
    tile: int = field()  # the tile in hand
    stacked: int = field()  # the set of tiles still in the stack
    coming: Array = field(np.int8, TILES)  # the next tiles, as far as `peek` shows them; then 0
    undecided: bool = field(np.bool_)  # set by a search that ran out of its budget
    stream: Stream = field(Stream)
    workspace: int = field()


@inline
def list_moves(rules: PatienceRules, board: Board, tile: int, moves: Placements) -> None:
    """A tile that fits a forced space must go into one."""
    list_placements(board, board.forced * rules.forced, tile, rules.colour, moves)
    if moves.count == 0:
        list_placements(board, board.open, tile, rules.colour, moves)


@inline
def make_move(rules: PatienceRules, board: Board, cell: int, tile: int, rotation: int) -> None:
    lay(board, cell, tile, rotation)
    join_line(board, cell, tile, rotation, rules.colour)


@inline
def is_won(rules: PatienceRules, board: Board) -> bool:
    length = board.loop[rules.colour] if rules.loop else board.longest[rules.colour]
    return length == rules.tiles and (rules.holes or not has_hole(board))
