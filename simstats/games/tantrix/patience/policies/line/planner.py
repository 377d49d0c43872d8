"""The planner: the network's opinion, a look ahead when it is in doubt, and an exact endgame."""

import numpy as np

from simstats.game.options import Rules
from simstats.games.tantrix.core.board import MOST_PLACEMENTS, Board, Placements
from simstats.games.tantrix.patience.endgame import (
    exact_chance,
    new_board,
    new_moves,
    next_tiles,
    try_move,
)
from simstats.games.tantrix.patience.policies.line.network import Network, estimate, trained_network
from simstats.games.tantrix.patience.rules import PatienceRules, PatienceView, list_moves
from simstats.kernel.intrinsics import count_bits, lowest_bit, pointer_to, scratch
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array, Record, field, record

EXACT_TILES = 3  # with this many in the stack, or fewer, every line of play is searched
DOUBTFUL_TILES = 6  # with more in the stack, looking ahead to unknown tiles does not pay
CONFIDENT = 0.9  # a move with a better estimate is not checked against unknown tiles
CANDIDATES = 2  # the moves that are looked into
KNOWN_DEPTH = 2  # the most known tiles that are looked ahead


@record
class Estimates(Record):
    """The estimated chance of a win after each move."""

    of_move: Array = field(np.float64, MOST_PLACEMENTS)


new_estimates, network_at = scratch(Estimates), pointer_to(Network)


def workspace(rules: Rules) -> Network:
    return trained_network()


@kernel
def planner(view: PatienceView) -> int:
    """The move with the best chance: exact near the end, and by the network before that."""
    if view.moves.count == 1:
        return 0
    left = count_bits(view.stacked)
    if left <= EXACT_TILES:
        return _exact_move(view)
    depth = min(max(view.rules.peek, int(left <= DOUBTFUL_TILES)), KNOWN_DEPTH)
    return _best(network_at(view.workspace), view, view.board, view.tile, depth)[0]


@kernel
def estimate_moves(
    network: Network,
    rules: PatienceRules,
    board: Board,
    tile: int,
    moves: Placements,
    estimates: Estimates,
) -> None:
    """Write the network's opinion of each move to `estimates`."""
    after = new_board()
    for move in range(moves.count):
        try_move(rules, board, tile, moves, move, after)
        estimates.of_move[move] = estimate(network, rules, after)


@inline
def take_best(estimates: Estimates, moves: Placements) -> tuple[int, float]:
    """The best move that has not been taken yet, and its estimate; 0 once none has a chance."""
    best = 0
    for move in range(moves.count):
        best = move if estimates.of_move[move] > estimates.of_move[best] else best
    chance, estimates.of_move[best] = estimates.of_move[best], 0
    return best, chance


@kernel
def _best(
    network: Network, view: PatienceView, board: Board, tile: int, depth: int
) -> tuple[int, float]:
    """A tile's best move and its chance, looking `depth` more tiles ahead."""
    moves, after, estimates = new_moves(), new_board(), new_estimates()
    list_moves(view.rules, board, tile, moves)
    estimate_moves(network, view.rules, board, tile, moves, estimates)
    move, chance = take_best(estimates, moves)
    if depth == 0 or (chance > CONFIDENT and view.rules.peek == 0):
        return move, chance
    best, best_chance = move, 0.0
    for _ in range(CANDIDATES):
        if chance == 0:
            break
        try_move(view.rules, board, tile, moves, move, after)
        tiles = next_tiles(view, after)
        total, draws = 0.0, count_bits(tiles)
        while tiles:
            total += _best(network, view, after, lowest_bit(tiles), depth - 1)[1]
            tiles &= tiles - 1
        if total / draws > best_chance:
            best, best_chance = move, total / draws
        move, chance = take_best(estimates, moves)
    return best, best_chance


@kernel
def _exact_move(view: PatienceView) -> int:
    """The move with the best chance, and among those the longest line."""
    moves, after = view.moves, new_board()
    best, best_chance = -1, 0.0
    for length in range(view.rules.tiles, 0, -1):
        for move in range(moves.count):
            if moves.longest[move] == length and best_chance < 1:
                try_move(view.rules, view.board, view.tile, moves, move, after)
                chance = exact_chance(view, after, best_chance)
                if best < 0 or chance > best_chance:
                    best, best_chance = move, chance
    return best
