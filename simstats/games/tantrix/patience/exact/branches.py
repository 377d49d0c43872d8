"""The branches of a position, each weighed by what the layouts that it leaves are worth.

Its *orders* are the ways to fill the other cells so that each touches a tile. No player wins by
the layout in more orders than that. Its *prospect* is a guess at the chance of completing it,
which also allows for forced spaces pulling tiles elsewhere.

A *draw* is the tile that comes into sight next. With the stack hidden it is the tile to lay, and
its branches are its own moves. With a peek it is the tile after the one in hand, and its branches
are the moves of the tile in hand.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from simstats.forking import CORES
from simstats.games.tantrix.core.board import (
    CELLS,
    FORCING_NEIGHBOURS,
    MOST_PLACEMENTS,
    STEP,
    Board,
    Placements,
    facing,
    shown_across,
)
from simstats.games.tantrix.core.tiles import EDGES, TILES
from simstats.games.tantrix.loops.listing import (
    COLUMNS,
    FILLED,
    MOVE_BITS,
    MOVES,
    SHAPE,
    LayoutRow,
    move_of,
    placement_of,
    position_bit,
    row_of,
)
from simstats.games.tantrix.loops.shapes import loop_shapes
from simstats.games.tantrix.patience.exact.keys import Lanes
from simstats.games.tantrix.patience.exact.lattice import PULLED
from simstats.games.tantrix.patience.rules import PatienceRules, list_moves
from simstats.kernel.cache import built_once
from simstats.kernel.intrinsics import count_bits, lowest_bit, natural, pointer_to
from simstats.kernel.jit import inline, kernel
from simstats.kernel.structs import Array, Struct, address_of, field, pointer, struct

ORDERS, PROSPECT = 0, 1
# [tiles left] -> the low bits that a number of orders loses, rounding up, to fit 16 bits
DROPPED_BITS = np.array([max(math.factorial(n).bit_length() - 16, 0) for n in range(TILES + 1)])
CERTAIN = 0xFFFF  # the prospect of a finished layout; none is 0
PRECISION = 16
# [tiles that touch a space] -> the chance, in 256ths, that it does not pull a tile astray. A tile
# fits about one forced space in four; play is best when the risk is counted double.
LETS_PASS = np.array([256, 256, 256, 128, 192, 224, 240])
MOST_SPACES = 32
ANY_SET = (1 << 14) - 1


@struct
class ShapeWeights(Struct):
    """One shape's weights, for each connected set of filled positions."""

    touching: Array = field(np.uint16, MOST_SPACES)  # by position, then by space outside the loop
    by_filled: Array = field(np.uint16, 1 << TILES, 2)  # ORDERS and PROSPECT


@struct
class Unrounded(Struct):
    """The weights at full precision, while they are worked out."""

    frontier: Array = field(np.uint16, 1 << TILES)  # the empty positions that touch a connected set
    orders: Array = field(np.int64, 1 << TILES)
    prospect: Array = field(np.int64, 1 << TILES)


SHAPE_BYTES = ShapeWeights.dtype.itemsize
_shape_at = pointer_to(ShapeWeights)


@inline
def weights_of(weights: int, row: LayoutRow) -> ShapeWeights:
    """Those of a layout's shape, in a table from `shape_weights` at the address `weights`."""
    return _shape_at(weights + row.column[SHAPE] * SHAPE_BYTES)


@built_once
def shape_weights(tile_set: int, colour: int, holes: bool, forced: bool) -> Array:
    """A `ShapeWeights` for each shape of loop."""
    shapes, cores = loop_shapes(tile_set, colour, holes).one_of_each_shape(), CORES.get()
    table = np.zeros(len(shapes), ShapeWeights.dtype)
    with ThreadPoolExecutor(cores) as threads:
        shares = np.array_split(shapes, cores), np.array_split(table, cores)
        list(threads.map(partial(_weigh_shapes, forced), *shares))
    return table


def _weigh_shapes(forced: bool, shapes: Array, table: Array) -> None:
    touching = np.zeros((len(shapes), CELLS), np.uint16)  # by cell: the positions that touch it
    for position, cells in enumerate(shapes.T):
        touching[np.arange(len(shapes))[:, None], cells[:, None] + STEP] |= 1 << position
    is_forcible, unrounded = np.bitwise_count(touching) >= FORCING_NEIGHBOURS, Unrounded()
    np.put_along_axis(is_forcible, shapes, False, axis=1)
    for index, cells in enumerate(shapes):
        spaces = np.append(cells, is_forcible[index].nonzero())
        table["touching"][index, : len(spaces)] = touching[index, spaces]
        _weigh_shape(address_of(table[index:]), len(cells), len(spaces) * forced, unrounded)


@kernel
def _weigh_shape(address: int, tiles: int, pulling: int, exact: Unrounded) -> None:
    """Work back from the finished layout. The first `pulling` spaces can pull a tile astray."""
    shape, everything = _shape_at(address), (1 << tiles) - 1
    _find_frontiers(shape, tiles, exact.frontier)
    exact.orders[everything], exact.prospect[everything] = 1, CERTAIN << PRECISION
    shape.by_filled[everything, ORDERS], shape.by_filled[everything, PROSPECT] = 1, CERTAIN
    for filled in range(everything - 1, 0, -1):
        frontier, left = np.int64(exact.frontier[filled]), tiles - count_bits(filled)
        if frontier == 0:
            continue
        orders = assured = at_risk = 0
        while frontier:
            position = lowest_bit(frontier)
            frontier &= frontier - 1
            is_forced = count_bits(shape.touching[position] & filled) >= FORCING_NEIGHBOURS
            orders += exact.orders[filled | 1 << position]
            assured += exact.prospect[filled | 1 << position] * is_forced
            at_risk += exact.prospect[filled | 1 << position] * (not is_forced)
        safe = _chance_of_no_pull(shape, tiles, pulling, filled)
        prospect = (assured + (at_risk * safe >> PRECISION)) // left
        exact.orders[filled], exact.prospect[filled] = orders, prospect
        shape.by_filled[filled, ORDERS] = -(-orders >> DROPPED_BITS[left])
        shape.by_filled[filled, PROSPECT] = max(prospect >> PRECISION, 1)


@inline
def _find_frontiers(shape: ShapeWeights, tiles: int, frontiers: Array) -> None:
    """A set that is not connected gets an empty one."""
    for filled in range(1 << tiles):
        frontiers[filled] = 0
    for position in range(tiles):
        frontiers[1 << position] = shape.touching[position]
    for filled in range(1 << tiles):
        untried = np.int64(frontiers[filled])
        while untried:
            position = lowest_bit(untried)
            untried &= untried - 1
            grown = filled | 1 << position
            frontiers[grown] = (frontiers[filled] | shape.touching[position]) & ~grown


@inline
def _chance_of_no_pull(shape: ShapeWeights, tiles: int, pulling: int, filled: int) -> int:
    safe = 1 << PRECISION
    for space in range(tiles, pulling):
        safe = safe * LETS_PASS[count_bits(shape.touching[space] & filled)] >> 8
    for position in range(min(tiles, pulling)):
        is_empty = ~filled >> position & 1
        safe = safe * LETS_PASS[count_bits(shape.touching[position] & filled) * is_empty] >> 8
    return safe


@struct
class Branch(Struct):
    """A move after a draw. The search fills in what follows the weights."""

    move: int = field()
    orders: int = field()  # the weights of its layouts, summed
    prospect: int = field()
    bound: int = field()  # its value is at most this
    exact: bool = field(np.bool_)  # and is just this
    place: int = field()  # the key of the position that it leads to
    check: int = field()


@struct
class Branches(Struct):
    """All the branches of one position."""

    count: Array = field(np.uint8, COLUMNS)  # by draw
    highest: Array = field(np.int64, COLUMNS)  # by draw: the highest bound
    prospect: Array = field(np.int64, COLUMNS)  # by draw: of all its branches together
    lanes: Array = field(Lanes, MOST_PLACEMENTS)  # by index, with a peek: of the board after it
    branch: Array = field(Branch, MOST_PLACEMENTS, COLUMNS)  # [index, draw]


@struct
class Scales(Struct):
    """The layouts that extend a board, and the means of weighing them."""

    rules: PatienceRules = field(PatienceRules)
    rows: Any = pointer()
    weights: Any = pointer()  # from `shape_weights`
    moves: Placements = field(Placements)
    by_move: Array = field(np.int64, MOVES, 2)  # ORDERS and PROSPECT
    number: Array = field(np.uint8, MOVES)  # by move of the tile in hand: its index plus 1, or 0
    pulled: Array = field(np.uint16, MOST_PLACEMENTS)  # by index: the tiles pulled after it


@kernel
def weigh_hidden(scales: Scales, board: Board, count: int, draw: int, found: Branches) -> None:
    """List the legal moves of one draw that any of the first `count` layouts has."""
    moves, by_move, listed = scales.moves, scales.by_move, 0
    list_moves(scales.rules, board, draw, moves)
    for index in range(moves.count):
        move = move_of(moves.cell[index], moves.rotation[index])
        by_move[move, ORDERS] = by_move[move, PROSPECT] = 0
    for index in range(count):
        row = row_of(scales.rows, index)
        shape, entry = weights_of(scales.weights, row), row.column[draw]
        filled = (row.column[FILLED] | position_bit(entry)) & ANY_SET
        by_move[entry & MOVES - 1, ORDERS] += shape.by_filled[filled, ORDERS]
        by_move[entry & MOVES - 1, PROSPECT] += shape.by_filled[filled, PROSPECT]
    for index in range(moves.count):
        branch = found.branch[listed, draw]
        move = branch.move = move_of(moves.cell[index], moves.rotation[index])
        branch.orders, branch.prospect = by_move[move, ORDERS], by_move[move, PROSPECT]
        listed += branch.orders != 0
    found.count[draw] = listed


@kernel
def weigh_peeking(
    scales: Scales, board: Board, count: int, hand: int, draws: int, found: Branches
) -> None:
    """List the hand's moves for a set of draws. A layout counts if it lets the draw be laid too."""
    listed, hand_is_pulled = 0, _pulled_by(board, board.forced) * scales.rules.forced >> hand & 1
    for index in range(count):
        row = row_of(scales.rows, index)
        shape, entry = weights_of(scales.weights, row), row.column[hand]
        if not _may_go(shape, row.column[FILLED], entry, hand_is_pulled):
            continue
        move, filled = entry & MOVES - 1, row.column[FILLED] | position_bit(entry)
        if scales.number[move] == 0:
            _open_branches(scales, board, hand, move, listed, found)
            listed = scales.number[move] = listed + 1
        number, waiting = natural(np.int64(scales.number[move]) - 1), draws
        pulled = np.int64(scales.pulled[number])
        while waiting:
            draw = lowest_bit(waiting)
            waiting &= waiting - 1
            branch, entry = found.branch[number, draw], row.column[draw]
            legal = _may_go(shape, filled, entry, pulled >> draw & 1)
            both_filled = (filled | position_bit(entry)) * legal & ANY_SET  # none weighs nothing
            branch.orders += shape.by_filled[both_filled, ORDERS]
            branch.prospect += shape.by_filled[both_filled, PROSPECT]
    for index in range(listed):
        scales.number[found.branch[index, hand].move] = 0
    for draw in range(COLUMNS):
        found.count[draw] = listed


@inline
def _open_branches(
    scales: Scales, board: Board, hand: int, move: int, index: int, found: Branches
) -> None:
    cell, rotation = placement_of(move)
    scales.pulled[index] = _pulled_after(board, cell, hand, rotation) * scales.rules.forced
    unlaid = scales.rules.tile_set & ~board.laid
    while unlaid:
        branch = found.branch[index, lowest_bit(unlaid)]
        unlaid &= unlaid - 1
        branch.move, branch.orders, branch.prospect = move, 0, 0


@inline
def _pulled_after(board: Board, cell: int, tile: int, rotation: int) -> int:
    """The set of the tiles that would fit a forced space after a move."""
    pulled, unchanged = 0, board.forced & ~(1 << board.slot_of[cell])
    for edge in range(EDGES):
        beside = cell + STEP[edge]
        pattern = facing(board, beside) | shown_across(tile, rotation, edge)
        pulled |= PULLED[pattern] * (board.tile_at[beside] == 0)
        unchanged &= ~(1 << board.slot_of[beside])
    return pulled | _pulled_by(board, unchanged)


@inline
def _pulled_by(board: Board, spaces: int) -> int:
    """The set of the tiles that fit any of a set of forced spaces."""
    pulled = 0
    while spaces:
        pulled |= PULLED[board.pattern_in[lowest_bit(spaces)]]
        spaces &= spaces - 1
    return pulled


@inline
def _may_go(shape: ShapeWeights, filled: int, entry: int, is_pulled: int) -> bool:
    """Whether a tile may go to its cell: that must touch a tile, and be forced if it is pulled."""
    neighbours = count_bits(shape.touching[entry >> MOVE_BITS & 15] & filled)
    return neighbours > is_pulled * (FORCING_NEIGHBOURS - 1)
