"""The policy `tactical`: it looks at the table that each placement would leave.

Values are in points times SURE, and a chance of 1 is SURE, so that all arithmetic is exact.
"""

from collections.abc import Mapping
from math import comb
from typing import Any

import numpy as np

from simstats.game.options import Rules
from simstats.games.triominos.policies.lookahead import new_board, next_seat, unseen_tiles
from simstats.games.triominos.policies.weights import USUAL_WEIGHTS
from simstats.games.triominos.rules.board import (
    CORNERS,
    Board,
    fitting_tiles,
    lay,
    playable_slots,
    take_back,
)
from simstats.games.triominos.rules.configure import new_match
from simstats.games.triominos.rules.grid import around, corner_point
from simstats.games.triominos.rules.scoring import draw_cost
from simstats.games.triominos.rules.shapes import BRIDGE, HEXAGON, TRIANGLE, TWO_SIDES, shape_at
from simstats.games.triominos.rules.state import MOST_MOVES, Scoring, TriominosRules, TriominosView
from simstats.games.triominos.rules.tiles import FITTING, NUMBERS, PARTNERS, PIPS, TILES
from simstats.kernel.intrinsics import copy_record, count_bits, lowest_bit, pointer_to
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, record
from simstats.kernel.streams import pick_best

SURE = 1024
LARGEST_HAND = 15  # a larger one is judged as if it had this size
USUAL_LEFTOVERS = 5  # tiles
# A large hand takes the shapes and starves the others, which pays less the more of them there are.
HOARDING_SHARE = {2: 1.0, 3: 0.68, 4: 0.4, 5: 0.25, 6: 0.12}


def _chances_of_none() -> Array:
    """[tiles it may hold, hand size, tiles wanted] -> the chance that a hand has none of them."""
    sizes = range(TILES + 1)
    hands = np.array([[comb(n, held) for n in sizes] for held in range(LARGEST_HAND + 1)])
    table = np.zeros((TILES + 1, LARGEST_HAND + 1, TILES + 1), np.int16)
    for n in sizes:
        table[n, :, : n + 1] = SURE * hands[:, n::-1] // np.maximum(hands[:, [n]], 1)
    return table


_NONE_OF = _chances_of_none()


@record
class Tactics(Record):
    """What each thing is worth under the rules in force."""

    laying: Array = field(np.int64, TILES)  # a tile, for its points and for being rid of it
    they_are_stuck: Array = field(np.int64, LARGEST_HAND + 1)  # by hand size
    i_am_stuck: int = field()
    playable: Array = field(np.int64, LARGEST_HAND + 1)  # each tile in hand that fits
    linked: Array = field(np.int64, LARGEST_HAND + 1)  # each that would fit beside one of those
    drawn_tile: int = field()
    threat: int = field()  # this and the next three are per point of a shape's bonus
    drawn_threat: int = field()
    prospect: int = field()
    more_prospects: int = field()
    values: Array = field(np.int64, MOST_MOVES)


tactics_at = pointer_to(Tactics)


def workspace(rules: Rules, **weights: float) -> Tactics:
    tactics = Tactics()
    fill_in(tactics, rules, USUAL_WEIGHTS | weights)
    return tactics


def price_of_going_out(scoring: Scoring) -> float:
    return scoring.out_bonus + USUAL_LEFTOVERS * scoring.leftover_points.mean()


def fill_in(tactics: Tactics, rules: Rules, weights: Mapping[str, float] = USUAL_WEIGHTS) -> None:
    """Price each thing under these rules."""
    scoring = new_match(rules).seen.rules.scoring
    tile_points, bonus = scoring.tile_points, scoring.shape_bonus
    draws = 0.5 if scoring.first_draw_only else min(2, rules["max_draws"])
    stuck = 1 + draws * scoring.draw_penalty + (scoring.pass_penalty + tile_points.mean()) / 4
    race = price_of_going_out(scoring)
    sizes = np.arange(LARGEST_HAND + 1).clip(1)

    def price(name: str, race_share: Any = 1) -> Any:
        return SURE * (weights[name] * stuck + weights[f"{name}_race"] * race * race_share)

    for name in ("threat", "drawn_threat", "prospect", "more_prospects"):
        setattr(tactics, name, round(SURE * weights[name]))
    tactics.they_are_stuck, tactics.i_am_stuck = price("blocking", 1 / sizes), price("stuck")
    tactics.playable, tactics.linked = price("playable", 1 / sizes**2), price("linked", 1 / sizes)
    relief = {1: price("triple"), 2: price("double"), 3: 0}
    points = SURE * weights["tile_worth"] * (tile_points + scoring.leftover_points) / 2
    tactics.laying = points + [relief[len(set(numbers))] for numbers in NUMBERS]
    usual_shape = max(bonus[BRIDGE], bonus[TWO_SIDES], bonus[TRIANGLE], bonus[HEXAGON] / 4)
    gains = {"hoard_points": tile_points.mean(), "hoard_shapes": usual_shape, "hoard_race": race}
    hoarded = sum(weights[name] * gain for name, gain in gains.items())
    dearer = max(0, scoring.leftover_points.mean() - PIPS.mean()) * weights["leftover_risk"]
    tactics.drawn_tile = int(SURE * (HOARDING_SHARE[rules["players"]] * hoarded - dearer))


@inline
def _earners(rules: TriominosRules, board: Board, slot: int) -> int:
    """The set of tiles that would be paid for the shape in a slot."""
    if rules.matching != CORNERS and rules.shapes_must_match:
        return FITTING[board.key_at[board.cell_in[slot]]]
    return board.fits[slot]


@inline
def _bonus(rules: TriominosRules, board: Board, slot: int) -> int:
    return rules.scoring.shape_bonus[shape_at(board, board.cell_in[slot])]


@inline
def _paying_slots(rules: TriominosRules, board: Board, tiles: int) -> int:
    """The set of slots with a shape that pays, among those where any of a set of tiles fits."""
    slots, paying = playable_slots(board, tiles), 0
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        paying |= (_bonus(rules, board, slot) > 0) << slot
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
        bonus, earners = _bonus(rules, board, slot), _earners(rules, board, slot)
        safe = none_of[count_bits(earners & theirs)]
        prospect = bonus * safe * (earners & hand != 0)
        best, prospects = max(best, prospect), prospects + prospect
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
    paying = _paying_slots(view.rules, view.board, ~view.board.laid)
    for index in range(moves.placements):
        tile, cell = moves.tile[index], moves.cell[index]
        bonus = moves.points[index] - view.rules.scoring.tile_points[tile]
        value, hand = SURE * bonus + tactics.laying[tile], view.hand & ~(1 << tile)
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
        in_hand = max(in_hand, rules.scoring.shape_bonus[moves.shape[index]])
    slots = playable_slots(board, unseen)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        better = max(_bonus(rules, board, slot) - in_hand, 0)
        gain += better * count_bits(_earners(rules, board, slot) & unseen)
    worth = tactics.drawn_tile + SURE * gain // count_bits(unseen)
    return worth > SURE * draw_cost(rules.scoring, view)


@kernel
def tactical(view: TriominosView) -> int:
    tactics = tactics_at(view.workspace)
    if drawing_pays(view, tactics):
        return view.moves.placements
    weigh_placements(view, tactics)
    return pick_best(view.stream, tactics.values, view.moves.placements)
