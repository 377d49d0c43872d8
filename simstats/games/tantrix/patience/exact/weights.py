"""What a layout is worth, going by its shape alone and by which of its positions are filled."""

import numpy as np

from simstats.games.tantrix.core.board import MOST_PLACEMENTS, STEP, Board, Placements
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.loops.rows import (
    FILLED,
    MOVE_BITS,
    MOVES,
    SHAPE,
    move_of,
    position_bit,
    row_of,
)
from simstats.games.tantrix.loops.shapes import loop_shapes
from simstats.games.tantrix.patience.exact.endgame import FACTORIAL
from simstats.games.tantrix.patience.rules import PatienceRules, list_moves
from simstats.kernel.intrinsics import pointer_to
from simstats.kernel.jit import inline, kernel
from simstats.kernel.once import built_once
from simstats.kernel.records import Array, Record, field, record

# [tiles left] -> the low bits that a number of orders loses, rounding up, to fit 16 bits
DROPPED_BITS = np.array([max(int(orders).bit_length() - 16, 0) for orders in FACTORIAL])


@record
class ShapeWeights(Record):
    by_filled: Array = field(np.uint16, 1 << TILES)


@record
class Tally(Record):
    moves: Placements = field(Placements)
    by_move: Array = field(np.int64, MOVES)


SHAPE_BYTES = ShapeWeights.dtype.itemsize
OPTIONS = MOST_PLACEMENTS + 1
_shape_at = pointer_to(ShapeWeights)


@built_once
def connected_orders(tiles: int, colour: int, holes: bool) -> Array:
    """[shape, filled] -> in how many orders the other cells can be filled, each touching a tile.

    No player wins by a layout in more orders than that.
    """
    shapes = loop_shapes(tiles, colour, holes).one_of_each_shape()
    table = np.zeros((len(shapes), 1 << TILES), np.uint16)
    for cells, weights in zip(shapes, table, strict=True):
        _count_orders(touching_sets(cells, cells), weights)
    return table


def touching_sets(spaces: Array, cells: Array) -> Array:
    """For each space, the set of the positions that touch it."""
    return (np.subtract.outer(spaces, cells)[..., None] == STEP).any(axis=2) @ (
        1 << np.arange(len(cells))
    )


@kernel
def _count_orders(touching: Array, weights: Array) -> None:
    everything = (1 << len(touching)) - 1
    orders = np.zeros(everything + 1, np.int64)
    orders[everything] = weights[everything] = 1
    for filled in range(everything - 1, 0, -1):
        total = left = 0
        for position in range(len(touching)):
            empty = ~filled >> position & 1
            total += orders[filled | 1 << position] * (empty & (touching[position] & filled != 0))
            left += empty
        orders[filled], weights[filled] = total, -(-total >> DROPPED_BITS[left])


@kernel
def weigh_moves(
    tally: Tally,
    weights: int,
    rules: PatienceRules,
    board: Board,
    rows: int,
    count: int,
    tile: int,
    options: Array,
) -> None:
    """List a tile's legal moves that some layout has, heaviest first, and end them with a 0.

    A move weighs as much as the layouts that have it. `weights` is the address of their table.
    """
    moves, listed = tally.moves, 0
    list_moves(rules, board, tile, moves)
    for index in range(moves.count):
        tally.by_move[move_of(moves.cell[index], moves.rotation[index])] = 0
    for index in range(count):
        columns = row_of(rows, index).column
        shape = _shape_at(weights + columns[SHAPE] * SHAPE_BYTES)
        weight = shape.by_filled[columns[FILLED] | position_bit(columns[tile])]
        tally.by_move[columns[tile] & MOVES - 1] += weight
    for index in range(moves.count):
        move = move_of(moves.cell[index], moves.rotation[index])
        if tally.by_move[move]:
            option = tally.by_move[move] * MOVES + move
            for place in range(listed):
                options[place], option = max(options[place], option), min(options[place], option)
            options[listed] = option
            listed += 1
    options[listed] = 0


@inline
def weight_of(option: int) -> int:
    return option >> MOVE_BITS


@inline
def move_in(option: int) -> int:
    return option & MOVES - 1
