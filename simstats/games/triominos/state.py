"""The state of a match: the view that a policy gets, and what is hidden from it."""

import numpy as np

from simstats.games.triominos.board import Board
from simstats.games.triominos.shapes import SHAPES
from simstats.games.triominos.tiles import TILES
from simstats.kernel.batch import MOST_SEATS
from simstats.kernel.records import Array, Record, field, record
from simstats.kernel.streams import Stream

# The values of the options with named choices, in the order in which options.py lists them.
OTHERS, OTHERS_MINUS_OWN, DIFFERENCES = range(3)
LAST_ROUND, ROUND_END, AT_ONCE = range(3)

NOBODY = -1
NO_TILE = -1  # the tile of the move "draw"
MOST_MOVES = 352  # 58 open sides, each matched in six ways at most, and drawing


@record
class Scoring(Record):
    """Every rule that gives or takes points."""

    tile_points: Array = field(np.int16, TILES)
    opening_bonus: Array = field(np.int16, TILES)
    leftover_points: Array = field(np.int16, TILES)
    shape_bonus: Array = field(np.int16, SHAPES)
    draw_penalty: int = field()
    first_draw_only: bool = field(np.bool_)
    pass_penalty: int = field()
    empty_pool_penalty: int = field()
    out_bonus: int = field()
    blocked_bonus: int = field()
    blocked_score: int = field()


@record
class TriominosRules(Record):
    players: int = field()
    hand_size: int = field()
    matching: int = field()
    max_draws: int = field()
    target: int = field()
    match_end: int = field()
    max_rounds: int = field()
    shapes_must_match: bool = field(np.bool_)
    open_by_lot: bool = field(np.bool_)
    voluntary_draw: bool = field(np.bool_)
    fewest_tiles_wins: bool = field(np.bool_)  # a blocked round; else the lowest pips do
    round_winner_wins: bool = field(np.bool_)
    scoring: Scoring = field(Scoring)


@record
class Moves(Record):
    count: int = field()
    placements: int = field()  # one less than count if the last move is to draw
    tile: Array = field(np.int8, MOST_MOVES)
    cell: Array = field(np.int16, MOST_MOVES)
    rotation: Array = field(np.int8, MOST_MOVES)
    shape: Array = field(np.int8, MOST_MOVES)
    points: Array = field(np.int16, MOST_MOVES)  # for the tile, its shapes and opening


@record
class TriominosView(Record):
    board: Board = field(Board)
    rules: TriominosRules = field(TriominosRules)
    moves: Moves = field(Moves)
    seat: int = field()
    hand: int = field()  # the set of this seat's tiles
    hand_sizes: Array = field(np.int64, MOST_SEATS)
    lacks: Array = field(np.int64, MOST_SEATS)  # sets of tiles that a seat has shown not to hold
    scores: Array = field(np.int64, MOST_SEATS)
    pool: int = field()  # how many tiles are left to draw
    round: int = field()  # from 0
    drawn: int = field()  # tiles drawn in this turn
    has_drawn: int = field()  # the set of seats that have drawn in this round
    passes: int = field()  # since the last placement
    target_reached: bool = field(np.bool_)  # by anyone, after any turn so far
    stream: Stream = field(Stream)
    workspace: int = field()


@record
class Result(Record):
    """One match's metrics, by their names in the log. An array holds NAME_0, NAME_1 and so on."""

    win: Array = field(np.int32, MOST_SEATS)
    score: Array = field(np.int32, MOST_SEATS)
    after_opener_win: Array = field(np.int32, MOST_SEATS)
    tie: int = field(np.int32)
    opener_win: int = field(np.int32)
    round_limit: int = field(np.int32)
    comeback: int = field(np.int32)
    winner_changed: int = field(np.int32)
    margin: int = field(np.int32)
    lead_changes: int = field(np.int32)
    rounds: int = field(np.int32)
    blocked_rounds: int = field(np.int32)
    turns: int = field(np.int32)
    choices_per_turn: int = field(np.int32)
    placed: int = field(np.int32)
    draws: int = field(np.int32)
    passes: int = field(np.int32)
    bridges: int = field(np.int32)
    two_sides: int = field(np.int32)
    hexagons: int = field(np.int32)
    triangles: int = field(np.int32)
    points_tiles: int = field(np.int32)
    points_opening: int = field(np.int32)
    points_bridges: int = field(np.int32)
    points_two_sides: int = field(np.int32)
    points_hexagons: int = field(np.int32)
    points_triangles: int = field(np.int32)
    points_penalties: int = field(np.int32)
    points_out: int = field(np.int32)
    points_blocked: int = field(np.int32)
    points_leftovers: int = field(np.int32)


@record
class Tally(Record):
    """Running counts from which a match's Result is made."""

    events: Array = field(np.int64, 16)  # by kind of event
    points: Array = field(np.int64, 16)
    shapes: Array = field(np.int64, SHAPES)
    opening_bonuses: int = field()
    choices: int = field()
    leader: int = field()
    lead_changes: int = field()
    first_opener: int = field()
    first_halfway: int = field()  # the first seat to reach half the target
    rescored: Array = field(np.int64, MOST_SEATS)


@record
class Match(Record):
    seen: TriominosView = field(TriominosView)
    hands: Array = field(np.int64, MOST_SEATS)
    pool: Array = field(np.uint8, TILES)  # the first `seen.pool` are left; the last goes first
    deal_stream: Stream = field(Stream)
    seat_streams: Array = field(np.uint64, MOST_SEATS)
    round_over: bool = field(np.bool_)
    round_winner: int = field()
    tally: Tally = field(Tally)
    rescoring: bool = field(np.bool_)
    other_scoring: Scoring = field(Scoring)
    trace: int = field()  # the address of an array of Events, or 0
    trace_length: int = field()
    traced: int = field()  # how many have been written
    game: int = field()
