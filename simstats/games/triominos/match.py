"""A match: rounds until the target, the winner, and the row for the log."""

from simstats.games.triominos.round import deal, make_move, next_choice
from simstats.games.triominos.scoring import (
    BLOCKED,
    DRAW,
    EMPTY_POOL,
    LEFTOVERS,
    MOST_EVENTS_IN_A_ROUND,
    OPEN,
    OUT,
    PASS,
    PLACE,
)
from simstats.games.triominos.shapes import BRIDGE, HEXAGON, SHAPES, TRIANGLE, TWO_SIDES
from simstats.games.triominos.state import NOBODY, ROUND_END, Match, Result
from simstats.kernel.batch import Batch, Policies, ask
from simstats.kernel.intrinsics import clear_record, natural
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array
from simstats.kernel.streams import start_deal_stream, start_seat_stream

LOWEST_SCORE = -(2**31)
THOUSANDTHS = 1000  # the unit of choices_per_turn


@inline
def _start_match(match: Match, seed: int, game: int) -> None:
    view = match.seen
    clear_record(match.tally)
    match.tally.first_halfway, match.game = NOBODY, game
    view.scores[:] = 0
    view.target_reached = False
    for seat in range(view.rules.players):
        start_seat_stream(view.stream, seed, game, seat)
        match.seat_streams[seat] = view.stream.state


@inline
def _choose(batch: Batch, policies: Policies, match: Match) -> int:
    view = match.seen
    if view.moves.count == 1:
        return 0
    seat = natural(view.seat)
    view.stream.state = match.seat_streams[seat]
    index = ask(batch, policies, seat, view, view.moves.count)
    match.seat_streams[seat] = view.stream.state
    return index


@inline
def is_last_round(match: Match) -> bool:
    """Whether the round that has just ended decides the match, the round limit aside."""
    view = match.seen
    if view.rules.match_end != ROUND_END:
        return view.target_reached
    return view.scores[match.tally.leader] >= view.rules.target


@kernel
def match_winner(match: Match, scores: Array) -> tuple[int, int]:
    """The winning seat or NOBODY, and how far the highest total is above the next."""
    rules = match.seen.rules
    winner, highest, second = NOBODY, LOWEST_SCORE, LOWEST_SCORE
    for seat in range(rules.players):
        second = max(second, min(highest, scores[seat]))
        if scores[seat] > highest:
            winner, highest = seat, scores[seat]
    last = match.round_winner
    if rules.round_winner_wins and last != NOBODY and scores[last] >= rules.target:
        return last, highest - second
    return winner if highest > second else NOBODY, highest - second


@kernel
def _write_outcome(match: Match, result: Result) -> None:
    view, tally, players = match.seen, match.tally, match.seen.rules.players
    winner, result.margin = match_winner(match, view.scores)
    for seat in range(players):
        result.score[seat] = view.scores[seat]
    if winner != NOBODY:
        result.win[winner] = result.after_opener_win[(winner - tally.first_opener) % players] = 1
        result.comeback = (tally.first_halfway != NOBODY) & (tally.first_halfway != winner)
    result.tie, result.opener_win = winner == NOBODY, winner == tally.first_opener
    result.round_limit = not is_last_round(match)
    result.winner_changed = match.rescoring and match_winner(match, tally.rescored)[0] != winner
    result.rounds, result.lead_changes = view.round + 1, tally.lead_changes


@kernel
def _write_totals(match: Match, result: Result) -> None:
    events, points, scoring = match.tally.events, match.tally.points, match.seen.rules.scoring
    result.placed, result.draws = events[OPEN] + events[PLACE], events[DRAW]
    result.passes, result.blocked_rounds = events[PASS] + events[EMPTY_POOL], events[BLOCKED]
    result.turns = result.placed + result.passes
    result.choices_per_turn = (
        THOUSANDTHS * match.tally.choices + result.turns // 2
    ) // result.turns
    shapes = match.tally.shapes
    for shape in range(TRIANGLE):
        count = shapes[shape] + shapes[shape + TRIANGLE]
        paid = count * scoring.shape_bonus[shape]
        if shape == BRIDGE:
            result.bridges, result.points_bridges = count, paid
        elif shape == TWO_SIDES:
            result.two_sides, result.points_two_sides = count, paid
        elif shape >= HEXAGON:
            result.hexagons += count
            result.points_hexagons += paid
    for shape in range(TRIANGLE, SHAPES):
        result.triangles += shapes[shape]
    result.points_triangles = result.triangles * scoring.shape_bonus[TRIANGLE]
    result.points_opening = match.tally.opening_bonuses
    bonuses = result.points_bridges + result.points_two_sides + result.points_hexagons
    bonuses += result.points_triangles + result.points_opening
    result.points_tiles = points[OPEN] + points[PLACE] - bonuses
    result.points_penalties = points[DRAW] + points[PASS] + points[EMPTY_POOL]
    result.points_out, result.points_blocked = points[OUT], points[BLOCKED]
    result.points_leftovers = points[LEFTOVERS]


@inline
def _start_round(match: Match, seed: int, round_index: int) -> None:
    match.seen.round = round_index
    start_deal_stream(match.deal_stream, seed, match.game, round_index)
    deal(match)
    if round_index == 0:
        match.tally.first_opener = match.tally.leader = match.seen.seat


@kernel
def play_matches(
    batch: Batch,
    policies: Policies,
    match: Match,
    result: Result,
    words: Array,
    rows: Array,
    table: Array,
) -> None:
    """Play on from `batch.done`. If tracing, return early once another match might not fit.

    `words` is the result's memory, and row i of the table gets word number `rows[i]`.
    """
    longest_trace = match.seen.rules.max_rounds * MOST_EVENTS_IN_A_ROUND
    for index in range(batch.done, batch.count):
        if match.trace and match.traced + longest_trace > match.trace_length:
            return
        _start_match(match, batch.seed, batch.first + index)
        for round_index in range(match.seen.rules.max_rounds):
            _start_round(match, batch.seed, round_index)
            while next_choice(match):
                make_move(match, _choose(batch, policies, match))
            if is_last_round(match):
                break
        clear_record(result)
        _write_outcome(match, result)
        _write_totals(match, result)
        for row in range(len(rows)):
            table[row, index] = words[rows[row]]
        batch.done = index + 1
