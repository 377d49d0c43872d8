"""A scoring event, as a house rule sees it."""

from typing import NamedTuple

import numba

from simstats.games.triominos.rules.events import EVENT_NAMES
from simstats.games.triominos.rules.house import ScoringQuestion
from simstats.games.triominos.rules.shapes import shape_name
from simstats.games.triominos.rules.state import NO_TILE
from simstats.games.triominos.rules.tiles import tile_name
from simstats.kernel.records import Array
from simstats.plugins.binding import Convention

BY_SEAT = numba.types.Array(numba.int64, 1, "C", readonly=True)


class ScoringEvent(NamedTuple):
    """Something that scores, or would. The arrays are by seat, and from just before it."""

    kind: int  # OPEN, PLACE, DRAW, PASS, EMPTY_POOL, OUT, BLOCKED or LEFTOVERS
    seat: int  # who scores
    tile: int  # the one laid, or NO_TILE
    shape: int
    points: int  # what the options give for it; a penalty is negative
    scores: Array
    hand_sizes: Array
    draws: Array  # tiles drawn in this round
    round: int  # from 0
    players: int

    def __str__(self) -> str:
        tile = "" if self.tile == NO_TILE else f" {tile_name(self.tile)}"
        shape = f" ({shape_name(self.shape)})" if self.shape else ""
        return f"the event '{EVENT_NAMES[self.kind]}{tile}{shape}' of seat {self.seat}"


@numba.njit(forceinline=True, locals=dict.fromkeys(("scores", "hand_sizes", "draws"), BY_SEAT))
def event_of(asked: ScoringQuestion) -> ScoringEvent:
    """The event in a question. Its arrays have just the seats in play, so min() and sum() work."""
    players = asked.players
    scores = asked.scores[:players]
    hand_sizes = asked.hand_sizes[:players]
    draws = asked.draws[:players]
    what = asked.kind, asked.seat, asked.tile, asked.shape, asked.points
    return ScoringEvent(*what, scores, hand_sizes, draws, asked.round, players)


HOUSE_RULE = Convention("event", "an integer", ScoringQuestion, event_of)
