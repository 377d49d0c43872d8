"""The rules of the duel, and what the player to move sees."""

import numpy as np

from simstats.games.tantrix.core.board import (
    STEP,
    Board,
    Placements,
    facing,
    is_forced_space,
    join_line,
    lay,
    line_through,
    list_placements,
)
from simstats.games.tantrix.core.tiles import COLOURS, EDGE_COLOUR, EDGES, PATTERNS, TILES
from simstats.kernel.jit import inline
from simstats.kernel.records import Array, Record, field, record
from simstats.kernel.streams import Stream

SEATS = 2
SET_BITS = 4  # room for a set of colours


def _colours_faced_twice() -> np.ndarray:
    edges = np.arange(PATTERNS)[:, None] >> 2 * np.arange(EDGES) & 3
    twice = [((edges == colour).sum(axis=1) >= 2) << colour for colour in COLOURS.values()]
    return np.sum(twice, axis=0).astype(np.uint8)


FACED_TWICE = _colours_faced_twice()  # [pattern] -> a set of colours
# [tile, rotation] -> for each edge, the set that holds just its colour
SHOWN = (1 << EDGE_COLOUR + SET_BITS * np.arange(EDGES)).sum(axis=2).astype(np.int32)


@record
class DuelRules(Record):
    colours: Array = field(np.int64, SEATS)
    loop_factor: int = field()
    peek: int = field()


@record
class DuelView(Record):
    rules: DuelRules = field(DuelRules)
    board: Board = field(Board)
    moves: Placements = field(Placements)
    seat: int = field()  # the player to move
    tile: int = field()  # the tile in hand
    stacked: int = field()  # the set of tiles still in the stack
    coming: Array = field(np.int8, TILES)  # the next tiles, as far as `peek` shows them; then 0
    stream: Stream = field(Stream)
    workspace: int = field()


@inline
def longest_line(view: DuelView, seat: int) -> int:
    """A seat's longest line, with a loop's length multiplied by `loop_factor`."""
    colour = view.rules.colours[seat]
    return max(view.board.longest[colour], view.board.loop[colour] * view.rules.loop_factor)


@inline
def lead(view: DuelView, seat: int) -> int:
    """When the stack is empty, a seat has won if this is above 0, and 0 is a tie."""
    return longest_line(view, seat) - longest_line(view, 1 - seat)


@inline
def is_banned(board: Board, cell: int, tile: int, rotation: int) -> bool:
    """Whether a placement would leave an empty cell facing three edges of one colour.

    Neighbours that hold a tile need no special case: a tile that is faced by two edges of a
    colour has no third for this placement to match.
    """
    faced_twice = 0
    for edge in range(EDGES):
        faced_twice |= FACED_TWICE[facing(board, cell + STEP[edge])] << SET_BITS * edge
    return faced_twice & SHOWN[tile, rotation] != 0


@inline
def _list_permitted(view: DuelView, slots: int) -> None:
    moves, kept = view.moves, 0
    list_placements(view.board, slots, view.tile, view.rules.colours[view.seat], moves)
    for move in range(moves.count):
        cell, rotation = moves.cell[move], moves.rotation[move]
        moves.cell[kept], moves.rotation[kept] = cell, rotation
        moves.longest[kept] = moves.longest[move]
        kept += not is_banned(view.board, cell, view.tile, rotation)
    moves.count = kept


@inline
def _multiply_loops(view: DuelView) -> None:
    moves, colour = view.moves, view.rules.colours[view.seat]
    so_far = longest_line(view, view.seat)
    for move in range(moves.count):
        cell, rotation = moves.cell[move], moves.rotation[move]
        length, closed = line_through(view.board, cell, view.tile, rotation, colour)
        moves.longest[move] = max(so_far, length * view.rules.loop_factor if closed else length)


@inline
def take_tile(view: DuelView, tile: int) -> None:
    """Draw a tile and list its moves. If there are none, it is set aside by drawing the next."""
    view.tile = tile
    view.stacked &= ~(1 << tile)
    _list_permitted(view, view.board.forced)
    if view.moves.count == 0:
        _list_permitted(view, view.board.open & ~view.board.forced)
    if view.rules.loop_factor != 1:
        _multiply_loops(view)


@inline
def make_move(view: DuelView, move: int) -> None:
    """Lay the tile in hand. Filling a forced space keeps the turn."""
    cell, rotation = view.moves.cell[move], view.moves.rotation[move]
    view.seat ^= not is_forced_space(facing(view.board, cell))
    lay(view.board, cell, view.tile, rotation)
    for seat in range(SEATS):
        join_line(view.board, cell, view.tile, rotation, view.rules.colours[seat])
