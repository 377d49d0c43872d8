"""The Flower as a search: the centre, then the ring clockwise from the east."""

import numpy as np

from simstats.games.tantrix.core.backtracking import PuzzleView, list_fitting
from simstats.games.tantrix.core.board import CENTRE, STEP
from simstats.games.tantrix.core.tiles import TILES
from simstats.kernel.intrinsics import scratch
from simstats.kernel.jit import inline
from simstats.kernel.records import Array, Record, field, record
from simstats.kernel.streams import Stream, shuffle, start_deal_stream

FLOWER_CELLS = np.array([CENTRE, *(CENTRE + STEP)])  # in the order of filling
HAND = len(FLOWER_CELLS)
ALL_TILES = (2 << TILES) - 2


@record
class _Stack(Record):
    tiles: Array = field(np.int8, TILES)
    stream: Stream = field(Stream)


_new_stack = scratch(_Stack)


@inline
def list_moves(view: PuzzleView) -> None:
    list_fitting(view, FLOWER_CELLS[view.board.count])


@inline
def deal_hand(seed: int, game: int, round_index: int) -> int:
    """The set of tiles that seat 0 is dealt. Seat 1 has the others."""
    stack, hand = _new_stack(), 0
    start_deal_stream(stack.stream, seed, game, round_index)
    for place in range(TILES):
        stack.tiles[place] = place + 1
    shuffle(stack.stream, stack.tiles, TILES)
    for place in range(HAND):
        hand |= 1 << stack.tiles[place]
    return hand
