"""What a seat's usual events are worth: by the options, and by any house rule as things stand."""

import numpy as np

from simstats.games.triominos.rules.events import DRAW, LEFTOVERS, OUT, PASS, PLACE
from simstats.games.triominos.rules.house import new_question, pose, ruling
from simstats.games.triominos.rules.shapes import NO_SHAPE, SHAPES, TRIANGLE, TRIPLE_HEXAGON
from simstats.games.triominos.rules.state import NO_TILE, TriominosView
from simstats.games.triominos.rules.tiles import NUMBERS, TILES
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, record

USUAL_LEFTOVERS = 5  # tiles
USUAL_TILE = NUMBERS.tolist().index([1, 2, 4])  # a house rule is asked about it for every tile


@record
class Stakes(Record):
    """The points that a policy reckons with when it looks ahead."""

    shape_bonus: Array = field(np.int64, SHAPES)  # never below 0, as a bad shape can be avoided
    draw_penalty: int = field()
    pass_penalty: int = field()
    tile_points: float = field(np.float64)  # for the mean tile
    leftover_points: float = field(np.float64)
    going_out: float = field(np.float64)  # with the usual leftovers


@inline
def _mean(by_tile: Array) -> float:
    total = 0
    for tile in range(TILES):
        total += by_tile[tile]
    return total / TILES


@kernel
def find_stakes(view: TriominosView, seat: int, stakes: Stakes) -> None:
    """Fill in a seat's stakes. Without a house rule they never change."""
    scoring, asked, tile = view.rules.scoring, new_question(), USUAL_TILE
    pose(asked, view, view.scores, seat)
    points = scoring.tile_points[tile]
    bare = ruling(scoring, asked, PLACE, tile, NO_SHAPE, points)
    stakes.tile_points = _mean(scoring.tile_points) + (bare - points)
    for shape in range(NO_SHAPE + 1, SHAPES):
        if shape % TRIANGLE <= TRIPLE_HEXAGON:
            whole = ruling(scoring, asked, PLACE, tile, shape, points + scoring.shape_bonus[shape])
            stakes.shape_bonus[shape] = max(0, whole - bare)
    stakes.draw_penalty = -ruling(scoring, asked, DRAW, NO_TILE, NO_SHAPE, -scoring.draw_penalty)
    stakes.pass_penalty = -ruling(scoring, asked, PASS, NO_TILE, NO_SHAPE, -scoring.pass_penalty)
    asked.hand_sizes[seat] = 0
    out_bonus = ruling(scoring, asked, OUT, NO_TILE, NO_SHAPE, scoring.out_bonus)
    leftover = _mean(scoring.leftover_points)
    won = int(USUAL_LEFTOVERS * leftover)
    more = ruling(scoring, asked, LEFTOVERS, NO_TILE, NO_SHAPE, won) - won
    stakes.leftover_points = leftover + more / USUAL_LEFTOVERS
    stakes.going_out = out_bonus + USUAL_LEFTOVERS * stakes.leftover_points
