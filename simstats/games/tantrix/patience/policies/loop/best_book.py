"""The book of perfect play's early moves."""

from contextlib import closing

from simstats.game.contract import Effort
from simstats.games.tantrix.loops.catalogue import catalogue
from simstats.games.tantrix.loops.layouts import opened_with
from simstats.games.tantrix.loops.listing import count_extensions
from simstats.games.tantrix.loops.rows import move_of
from simstats.games.tantrix.patience.exact.lattice import LAST_TILES
from simstats.games.tantrix.patience.exact.openings import next_boards
from simstats.games.tantrix.patience.exact.search import (
    Expectimax,
    best_move,
    board_value,
    list_rows,
)
from simstats.games.tantrix.patience.policies.book.storage import OpeningBook
from simstats.games.tantrix.patience.policies.book.writing import (
    TILE_SLOTS,
    lay_path,
    new_board,
    no_moves,
    write_book,
)
from simstats.kernel.jit import kernel
from simstats.kernel.records import Array
from simstats.solving.pool import ThreadPool

BOARDS_IN_JOB = 16


def write_best_book(pool: ThreadPool[Expectimax], effort: Effort) -> OpeningBook:
    """It reaches so far that every later move leads straight to an endgame."""
    rules = pool.workers[0].rules

    def choose(paths: Array) -> Array:
        moves = no_moves(paths)
        work = _choose_second_moves if paths.shape[1] == 1 else _choose_moves
        parts = [slice(at, at + BOARDS_IN_JOB) for at in range(0, len(paths), BOARDS_IN_JOB)]
        effort.say(f"Finding the best moves on {len(paths):,} boards of {paths.shape[1]} tiles.")
        jobs = pool.run(lambda search, part: work(search, paths[part], moves[part]), parts)
        with closing(jobs):
            for done, _ in enumerate(jobs, start=1):
                effort.advance(done, len(parts))
        return moves

    return write_book(rules, rules.tiles - LAST_TILES - 2, choose)


def _choose_second_moves(search: Expectimax, paths: Array, moves: Array) -> None:
    """A lone tile has too many layouts to list, so each move is tried apart, as in a solve."""
    loops = catalogue(search.rules.tiles, search.rules.colour, search.rules.holes)
    for entry, first in enumerate((paths[:, 0] % TILE_SLOTS).tolist()):
        for tile in set(range(1, search.rules.tiles + 1)) - {first}:
            boards, best = next_boards(search.rules, opened_with(first), tile), 0
            for board in sorted(boards, key=lambda board: -count_extensions(loops, board)):
                if (value := board_value(search, board, best)) > best:
                    cell, rotation = int(board.cell_of[tile]), int(board.rotation_of[tile])
                    best, moves[entry, tile] = value, move_of(cell, rotation)


@kernel
def _choose_moves(search: Expectimax, paths: Array, moves: Array) -> None:
    board = new_board()
    for entry in range(len(paths)):
        lay_path(board, paths[entry])
        count = list_rows(search, board)
        for tile in range(1, search.rules.tiles + 1):
            if not board.laid >> tile & 1:
                moves[entry, tile] = best_move(search, board, count, tile)
