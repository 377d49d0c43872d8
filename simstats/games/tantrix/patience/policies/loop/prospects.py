"""A guess at the chance of completing a layout, from its shape and its filled positions alone."""

import numpy as np

from simstats.games.tantrix.core.board import FORCING_NEIGHBOURS, STEP
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.loops.shapes import loop_shapes
from simstats.games.tantrix.patience.exact.weights import touching_sets
from simstats.kernel.intrinsics import count_bits
from simstats.kernel.jit import kernel
from simstats.kernel.once import built_once
from simstats.kernel.records import Array

CERTAIN = 0xFFFF
PRECISION = 16
# [tiles that touch a space] -> the chance, in 256ths, that it does not pull a tile astray. A tile
# fits about one forced space in four; play is best when the risk is counted double.
LETS_PASS = np.array([256, 256, 256, 128, 192, 224, 240])


@built_once
def prospects(tiles: int, colour: int, holes: bool, forced: bool) -> Array:
    """[shape, filled] -> the chance, out of `CERTAIN`, and never 0."""
    shapes = loop_shapes(tiles, colour, holes).one_of_each_shape()
    table = np.zeros((len(shapes), 1 << TILES), np.uint16)
    lets_pass = LETS_PASS if forced else np.full_like(LETS_PASS, LETS_PASS[0])
    for cells, chances in zip(shapes, table, strict=True):
        around = touching_sets(np.setdiff1d(np.add.outer(cells, STEP), cells), cells)
        forcible = around[np.bitwise_count(around) >= FORCING_NEIGHBOURS]
        _guess(touching_sets(cells, cells), forcible, lets_pass, chances)
    return table


@kernel
def _guess(own: Array, outside: Array, lets_pass: Array, chances: Array) -> None:
    """The next tile's cell must touch the others, and be forced or else no other space take it."""
    everything = (1 << len(own)) - 1
    fine = np.zeros(everything + 1, np.int64)
    fine[everything], chances[everything] = CERTAIN << PRECISION, CERTAIN
    for filled in range(everything - 1, 0, -1):
        safe, at_risk, assured = 1 << PRECISION, 0, 0
        for touching in outside:
            safe = safe * lets_pass[count_bits(touching & filled)] >> 8
        for position in range(len(own)):
            touched = count_bits(own[position] & filled) * (~filled >> position & 1)
            safe = safe * lets_pass[touched] >> 8
            onward = fine[filled | 1 << position]
            assured += onward * (touched >= FORCING_NEIGHBOURS)
            at_risk += onward * ((touched > 0) & (touched < FORCING_NEIGHBOURS))
        fine[filled] = (assured + (at_risk * safe >> PRECISION)) // count_bits(everything ^ filled)
        chances[filled] = max(fine[filled] >> PRECISION, 1)
