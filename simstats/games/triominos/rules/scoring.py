"""What each event of a round is worth."""

from simstats.games.triominos.rules.events import (
    BLOCKED,
    DRAW,
    EMPTY_POOL,
    LEFTOVERS,
    OPEN,
    OUT,
    PASS,
    PLACE,
    is_watched,
    watch,
)
from simstats.games.triominos.rules.state import (
    OTHERS,
    OTHERS_MINUS_OWN,
    Match,
    Scoring,
    TriominosView,
)
from simstats.kernel.intrinsics import lowest_bit
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array


@inline
def total(values: Array, tiles: int) -> int:
    """The sum of a value by tile over a set of tiles."""
    result = 0
    while tiles:
        result += values[lowest_bit(tiles)]
        tiles &= tiles - 1
    return result


@inline
def placement_points(scoring: Scoring, tile: int, shape: int, opening: bool) -> int:
    bonus = scoring.opening_bonus[tile] if opening else scoring.shape_bonus[shape]
    return scoring.tile_points[tile] + bonus


@inline
def draw_cost(scoring: Scoring, view: TriominosView) -> int:
    """For the seat whose turn it is."""
    free = scoring.first_draw_only and view.has_drawn >> view.seat & 1
    return 0 if free else scoring.draw_penalty


@kernel
def leftover_award(scoring: Scoring, hands: Array, players: int, winner: int) -> int:
    """A winner who went out holds nothing, so the three ways of counting agree for them."""
    own, others = total(scoring.leftover_points, hands[winner]), 0
    for seat in range(players):
        if seat != winner:
            others += total(scoring.leftover_points, hands[seat])
    if scoring.blocked_score == OTHERS:
        return others
    return others - own * (1 if scoring.blocked_score == OTHERS_MINUS_OWN else players - 1)


@inline
def _points(scoring: Scoring, match: Match, kind: int, seat: int, tile: int, shape: int) -> int:
    if kind == PLACE or kind == OPEN:  # noqa: SIM109 (a tuple would not fold to a constant)
        return placement_points(scoring, tile, shape, kind == OPEN)
    if kind == DRAW:
        return -draw_cost(scoring, match.seen)
    if kind == PASS:
        return -scoring.pass_penalty
    if kind == EMPTY_POOL:
        return -scoring.empty_pool_penalty
    if kind == OUT:
        return scoring.out_bonus
    if kind == BLOCKED:
        return scoring.blocked_bonus
    if kind == LEFTOVERS:
        return leftover_award(scoring, match.hands, match.seen.rules.players, seat)
    return 0


@inline
def score_event(
    match: Match, kind: int, seat: int, tile: int, cell: int, rotation: int, shape: int
) -> None:
    """Score an event. Every change of score passes through here."""
    view = match.seen
    points = _points(view.rules.scoring, match, kind, seat, tile, shape)
    view.scores[seat] += points
    match.tally.events[kind] += 1
    match.tally.points[kind] += points
    if match.rescoring:
        match.tally.rescored[seat] += _points(match.other_scoring, match, kind, seat, tile, shape)
    if is_watched(match):
        watch(match, kind, seat, tile, cell, rotation, shape, points)
