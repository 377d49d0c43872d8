"""All that the author of a Triominos policy or house rule needs, in plain Python or compiled.

A tile is an index into NUMBERS and PIPS, and a set of tiles is an int with one bit for each.
"""

from simstats.games.triominos.policies.lookahead import (
    best_points_after,
    chance_of_holding,
    count_tiles,
    drawing_points,
    list_tiles,
    next_seat,
    playable_after,
    unseen_tiles,
)
from simstats.games.triominos.rules.events import (
    BLOCKED,
    DRAW,
    EMPTY_POOL,
    LEFTOVERS,
    OPEN,
    OUT,
    PASS,
    PLACE,
)
from simstats.games.triominos.rules.scoring_event import ScoringEvent
from simstats.games.triominos.rules.shapes import (
    BRIDGE,
    DOUBLE_HEXAGON,
    HEXAGON,
    NO_SHAPE,
    TRIANGLE,
    TRIPLE_HEXAGON,
    TWO_SIDES,
)
from simstats.games.triominos.rules.state import NO_TILE, TriominosView
from simstats.games.triominos.rules.tiles import NUMBERS, PIPS, tile_name

__all__ = [
    "BLOCKED",
    "BRIDGE",
    "DOUBLE_HEXAGON",
    "DRAW",
    "EMPTY_POOL",
    "HEXAGON",
    "LEFTOVERS",
    "NO_SHAPE",
    "NO_TILE",
    "NUMBERS",
    "OPEN",
    "OUT",
    "PASS",
    "PIPS",
    "PLACE",
    "TRIANGLE",
    "TRIPLE_HEXAGON",
    "TWO_SIDES",
    "ScoringEvent",
    "TriominosView",
    "best_points_after",
    "chance_of_holding",
    "count_tiles",
    "drawing_points",
    "list_tiles",
    "next_seat",
    "playable_after",
    "tile_name",
    "unseen_tiles",
]
