"""A list of winning layouts as kernels hold it: 16 numbers a layout, at a plain address.

Column `tile` holds that tile's *move* (its cell and rotation) and its position in the shape.
"""

import numpy as np

from simstats.games.tantrix.core.board import CENTRE, WIDTH
from simstats.games.tantrix.core.tiles import TILES
from simstats.kernel.intrinsics import copy_record, pointer_to, scratch
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, record

SHAPE, FILLED = 0, TILES + 1  # the other two columns: the shape, and the set of laid positions
COLUMNS = TILES + 2
MOVE_BITS = 12
MOVES = 1 << MOVE_BITS
FIRST_CELL = CENTRE - 8 * WIDTH  # no loop through the centre reaches eight rows away
NO_MOVE = 0
MOST_ROWS = 1 << 21  # more layouts than extend any two tiles


@record
class LayoutRow(Record):
    """One winning layout."""

    column: Array = field(np.uint16, COLUMNS)


ROW_BYTES = LayoutRow.dtype.itemsize
new_row = scratch(LayoutRow)
_row_at = pointer_to(LayoutRow)


def empty_rows(count: int) -> Array:
    return np.empty((count, COLUMNS), np.uint16)


@inline
def row_of(rows: int, index: int) -> LayoutRow:
    return _row_at(rows + index * ROW_BYTES)


@inline
def move_of(cell: int, rotation: int) -> int:
    return ((cell - FIRST_CELL) << 3 | rotation) & MOVES - 1


@inline
def placement_of(entry: int) -> tuple[int, int]:
    """The cell and rotation of a move, or of a tile's column."""
    return FIRST_CELL + ((entry & MOVES - 1) >> 3), entry & 7


@inline
def position_bit(entry: int) -> int:
    return 1 << (entry >> MOVE_BITS)


@kernel
def follow(rows: int, count: int, tile: int, move: int) -> int:
    """Bring the layouts that agree with a move to the front, mark it in them, and count them."""
    kept, spare = 0, new_row()
    for index in range(count):
        row = row_of(rows, index)
        if row.column[tile] & MOVES - 1 == move:
            front = row_of(rows, kept)
            copy_record(spare, row)
            if kept != index:
                copy_record(row, front)
                copy_record(front, spare)
            front.column[FILLED] = spare.column[FILLED] | position_bit(spare.column[tile])
            kept += 1
    return kept


@inline
def take_back(rows: int, kept: int, tile: int) -> None:
    """Undo `follow`, but for the order of the rows."""
    for index in range(kept):
        row = row_of(rows, index)
        row.column[FILLED] ^= position_bit(row.column[tile])
