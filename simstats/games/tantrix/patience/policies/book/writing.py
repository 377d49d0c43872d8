"""Writing a book: following a policy through every order of the first tiles."""

from collections.abc import Callable, Iterable

import numpy as np

from simstats.games.tantrix.core.board import CENTRE, Board, Placements, clear_board, lay
from simstats.games.tantrix.core.tiles import TILES
from simstats.games.tantrix.loops.rows import NO_MOVE, move_of, placement_of
from simstats.games.tantrix.patience.exact.keys import (
    Codes,
    codes_for,
    find_lanes,
    key_of,
    new_lanes,
)
from simstats.games.tantrix.patience.policies.book.lookup import (
    index_of,
    key_moves,
    move_rank,
    new_keys,
    tile_rank,
)
from simstats.games.tantrix.patience.policies.book.storage import OpeningBook, bind
from simstats.games.tantrix.patience.rules import PatienceRules, list_moves
from simstats.kernel.intrinsics import scratch
from simstats.kernel.jit import inline, kernel
from simstats.kernel.records import Array

# A *path* is the moves that made a board, in order, each as move * TILE_SLOTS + tile.
TILE_SLOTS = TILES + 2
# Given paths [board, step], it returns [board, tile] -> the move to make, or NO_MOVE.
Chooser = Callable[[Array], Array]

new_board, _new_moves = scratch(Board), scratch(Placements)


def write_book(rules: PatienceRules, depth: int, choose: Chooser) -> OpeningBook:
    """The moves for every board of up to `depth` tiles."""
    nothing = np.zeros(0, np.int64), np.zeros((0, TILES), np.uint8)
    keys, ranks = zip(nothing, *_levels(rules, depth, choose), strict=True)
    return bind(depth, np.concatenate(keys), np.concatenate(ranks))


def _levels(rules: PatienceRules, depth: int, choose: Chooser) -> Iterable[tuple[Array, Array]]:
    codes = codes_for(rules.tiles, rules.colour)
    paths = move_of(CENTRE, 0) * TILE_SLOTS + np.arange(1, rules.tiles + 1)[:, None]
    for laid in range(1, depth + 1):
        keys = np.zeros(len(paths), np.int64)
        _key_paths(codes, paths, keys)
        first = np.sort(np.unique(keys, return_index=True)[1])
        paths, keys = paths[first], keys[first]
        moves, ranks = choose(paths), np.zeros((len(paths), TILES), np.uint8)
        _rank_moves(rules, codes, paths, moves, ranks)
        yield keys, ranks
        if laid < depth:
            board, tile = np.nonzero(moves != NO_MOVE)
            paths = np.column_stack([paths[board], moves[board, tile] * TILE_SLOTS + tile])


def no_moves(paths: Array) -> Array:
    """An answer for a chooser to fill in."""
    return np.full((len(paths), TILES + 1), NO_MOVE, np.int64)


@inline
def lay_path(board: Board, path: Array) -> None:
    clear_board(board)
    for step in path:
        cell, rotation = placement_of(step // TILE_SLOTS)
        lay(board, cell, step % TILE_SLOTS, rotation)


@kernel
def _key_paths(codes: Codes, paths: Array, keys: Array) -> None:
    board, lanes = new_board(), new_lanes()
    for entry in range(len(paths)):
        lay_path(board, paths[entry])
        find_lanes(codes, board, lanes)
        keys[entry] = key_of(lanes, 0)


@kernel
def _rank_moves(
    rules: PatienceRules, codes: Codes, paths: Array, chosen: Array, ranks: Array
) -> None:
    board, lanes, moves, after = new_board(), new_lanes(), _new_moves(), new_keys()
    for entry in range(len(paths)):
        lay_path(board, paths[entry])
        find_lanes(codes, board, lanes)
        for tile in range(1, rules.tiles + 1):
            if chosen[entry, tile] != NO_MOVE:
                list_moves(rules, board, tile, moves)
                key_moves(codes, board, lanes, tile, moves, after)
                place = tile_rank(codes, lanes, (2 << rules.tiles) - 2 & ~board.laid, tile)
                index = index_of(moves, chosen[entry, tile])
                ranks[entry, place] = move_rank(after, moves.count, index)
