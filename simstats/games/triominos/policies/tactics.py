"""The policy `tactical`: it looks at the table that each placement would leave.

Values are in points times SURE, and a chance of 1 is SURE, so that all arithmetic is exact.
"""

from math import comb

import numpy as np

from simstats.game.options import Rules
from simstats.games.triominos.policies.lookahead import (
    drawing_points,
    new_board,
    next_seat,
    unseen_tiles,
)
from simstats.games.triominos.policies.prices import (
    LARGEST_HAND,
    SURE,
    Tactics,
    fill_in,
    set_prices,
)
from simstats.games.triominos.policies.weights import USUAL_WEIGHTS
from simstats.games.triominos.rules.board import (
    CORNERS,
    Board,
    fitting_tiles,
    lay,
    playable_slots,
    take_back,
)
from simstats.games.triominos.rules.events import PLACE
from simstats.games.triominos.rules.grid import around, corner_point
from simstats.games.triominos.rules.scoring import worth_now
from simstats.games.triominos.rules.shapes import (
    NO_SHAPE,
    shape_at,
)
from simstats.games.triominos.rules.state import TriominosRules, TriominosView
from simstats.games.triominos.rules.tiles import FITTING, PARTNERS, TILES
from simstats.kernel.intrinsics import copy_record, count_bits, lowest_bit, pointer_to
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array
from simstats.kernel.streams import pick_best


def _chances_of_none() -> Array:
    """[tiles it may hold, hand size, tiles wanted] -> the chance that a hand has none of them."""
    sizes = range(TILES + 1)
    hands = np.array([[comb(n, held) for n in sizes] for held in range(LARGEST_HAND + 1)])
    table = np.zeros((TILES + 1, LARGEST_HAND + 1, TILES + 1), np.int16)
    for n in sizes:
        table[n, :, : n + 1] = SURE * hands[:, n::-1] // np.maximum(hands[:, [n]], 1)
    return table


_NONE_OF = _chances_of_none()


tactics_at = pointer_to(Tactics)


def workspace(rules: Rules, **weights: float) -> Tactics:
    tactics = Tactics()
    fill_in(tactics, rules, USUAL_WEIGHTS | weights)
    return tactics


@inline
def _earners(rules: TriominosRules, board: Board, slot: int) -> int:
    """The set of tiles that would be paid for the shape in a slot."""
    if rules.matching != CORNERS and rules.shapes_must_match:
        return FITTING[board.key_at[board.cell_in[slot]]]
    return board.fits[slot]


@inline
def _shape_in(board: Board, slot: int) -> int:
    return shape_at(board, board.cell_in[slot])


@inline
def _paying_slots(tactics: Tactics, board: Board, tiles: int) -> int:
    """The set of slots with a shape that pays, among those where any of a set of tiles fits."""
    slots, paying = playable_slots(board, tiles), 0
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        shape = _shape_in(board, slot)
        paying |= (tactics.own.shape_bonus[shape] + tactics.rival.shape_bonus[shape] > 0) << slot
    return paying


@inline
def _slots_touching(board: Board, cell: int) -> int:
    slots = 0
    for corner in range(3):
        point = corner_point(cell, corner)
        for position in range(6):
            slots |= 1 << board.slot_of[around(point, position)]
    return slots


@inline
def _hand_value(tactics: Tactics, hand: int, fitting: int) -> int:
    """For tiles that fit now, and for tiles that would fit beside those."""
    size, playable = min(count_bits(hand), LARGEST_HAND), hand & fitting
    count, linked = count_bits(playable), 0
    while playable:
        linked |= PARTNERS[lowest_bit(playable)]
        playable &= playable - 1
    return (
        count * tactics.playable[size]
        + count_bits(linked & hand & ~fitting) * tactics.linked[size]
        - (count == 0) * tactics.i_am_stuck
    )


@inline
def _table_value(view: TriominosView, tactics: Tactics, board: Board, hand: int, slots: int) -> int:
    """Only the given set of slots can have shapes that pay."""
    rules, rival, unseen = view.rules, next_seat(view), unseen_tiles(view)
    theirs, their_size = unseen & ~view.lacks[rival], min(view.hand_sizes[rival], LARGEST_HAND)
    none_of, fitting = _NONE_OF[count_bits(theirs), their_size], fitting_tiles(board)
    stuck = none_of[count_bits(fitting & theirs)]
    threat = drawn_threat = best = prospects = 0
    slots &= playable_slots(board, hand | unseen)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        shape, earners = _shape_in(board, slot), _earners(rules, board, slot)
        safe = none_of[count_bits(earners & theirs)]
        prospect = tactics.own.shape_bonus[shape] * safe * (earners & hand != 0)
        best, prospects = max(best, prospect), prospects + prospect
        bonus = tactics.rival.shape_bonus[shape]
        threat += bonus * (SURE - safe)
        drawn_threat += bonus * count_bits(earners & unseen)
    drawn_threat = drawn_threat * stuck * (view.pool > 0) // (count_bits(fitting & unseen) + 1)
    return (
        _hand_value(tactics, hand, fitting)
        + (
            stuck * tactics.they_are_stuck[their_size]
            + best * tactics.prospect
            + (prospects - best) * tactics.more_prospects
            - threat * tactics.threat
            - drawn_threat * tactics.drawn_threat
        )
        // SURE
    )


@kernel
def weigh_placements(view: TriominosView, tactics: Tactics) -> None:
    """Fill in `tactics.values`."""
    moves, board = view.moves, new_board()
    copy_record(board, view.board)
    paying = _paying_slots(tactics, view.board, ~view.board.laid)
    for index in range(moves.placements):
        tile, cell = moves.tile[index], moves.cell[index]
        bonus = moves.points[index] - view.rules.scoring.tile_points[tile]
        value, hand = SURE * bonus + tactics.laying[tile], view.hand & ~(1 << tile)
        if view.rules.scoring.house_rule and board.laid:
            more = worth_now(view, PLACE, view.seat, tile, NO_SHAPE)
            value -= tactics.deferred * (more - view.rules.scoring.tile_points[tile])
        if hand:
            lay(board, view.rules.matching, cell, tile, moves.rotation[index])
            value += _table_value(view, tactics, board, hand, paying | _slots_touching(board, cell))
            take_back(board, view.board, cell, tile)
        tactics.values[index] = value


@kernel
def drawing_pays(view: TriominosView, tactics: Tactics) -> bool:
    """Whether one more tile, with its chance of making a better shape now, is worth the penalty."""
    rules, board, moves, unseen = view.rules, view.board, view.moves, unseen_tiles(view)
    if moves.count == moves.placements:
        return False
    in_hand = gain = 0
    for index in range(moves.placements):
        in_hand = max(in_hand, tactics.own.shape_bonus[moves.shape[index]])
    slots = playable_slots(board, unseen)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        better = max(tactics.own.shape_bonus[_shape_in(board, slot)] - in_hand, 0)
        gain += better * count_bits(_earners(rules, board, slot) & unseen)
    worth = tactics.drawn_tile + SURE * gain // count_bits(unseen)
    return worth + SURE * drawing_points(view) > 0


@kernel
def tactical(view: TriominosView) -> int:
    tactics = tactics_at(view.workspace)
    if view.rules.scoring.house_rule:
        set_prices(view, tactics)
    if drawing_pays(view, tactics):
        return view.moves.placements
    weigh_placements(view, tactics)
    return pick_best(view.stream, tactics.values, view.moves.placements)
