"""The boards after two tiles: the parts into which a solve is divided."""

from dataclasses import dataclass
from itertools import combinations

from simstats.games.tantrix.core.board import Board, Placements, lay
from simstats.games.tantrix.loops.catalogue import catalogue
from simstats.games.tantrix.loops.layouts import opened_with
from simstats.games.tantrix.loops.listing import count_extensions
from simstats.games.tantrix.patience.exact.keys import Lanes, codes_for, find_lanes, key_of
from simstats.games.tantrix.patience.rules import PatienceRules, list_moves


@dataclass(frozen=True)
class Opening:
    name: str  # the same for boards that are the same game
    board: Board
    layouts: int


def next_boards(rules: PatienceRules, board: Board, tile: int) -> list[Board]:
    """The board after each legal move, in the order of `list_moves`."""
    moves = Placements()
    list_moves(rules, board, tile, moves)
    boards = [Board.from_buffer_copy(board) for _ in range(moves.count)]
    for after, cell, rotation in zip(boards, moves.cell, moves.rotation, strict=False):
        lay(after, int(cell), tile, int(rotation))
    return boards


def list_openings(rules: PatienceRules) -> dict[tuple[int, int], list[Opening]]:
    """For each pair of tiles, the ways to lay them that could win, those with most layouts first.

    It makes no difference which of the two comes first.
    """
    loops = catalogue(rules.tiles, rules.colour, rules.holes)
    codes, lanes = codes_for(rules.tiles, rules.colour), Lanes()
    known: dict[str, Opening] = {}
    openings = {}
    for first, second in combinations(range(1, rules.tiles + 1), 2):
        names = set()
        for board in next_boards(rules, opened_with(first), second):
            find_lanes(codes, board, lanes)
            name = f"{key_of(lanes, 0) % 2**64:016x}"
            if name not in known:
                known[name] = Opening(name, board, count_extensions(loops, board))
            names.add(name)
        ways = [known[name] for name in sorted(names) if known[name].layouts]
        openings[first, second] = sorted(ways, key=lambda way: -way.layouts)
    return openings
