"""A typed table, laid on a board."""

from simstats.errors import InputError
from simstats.games.tantrix.core.board import STEP, Board, clear_board
from simstats.games.tantrix.core.notation import Laid, cell_at
from simstats.games.tantrix.core.typed import read_layout, write_placement
from simstats.games.tantrix.patience.rules import PatienceRules, make_move


def read_table(value: object, rules: PatienceRules, board: Board) -> None:
    """Lay a text or a list of entries, given in any order, on a board."""
    by_cell = {laid[0]: laid for laid in read_layout(value, rules.tiles)}
    clear_board(board)
    for cell in _outwards(by_cell):
        make_move(rules, board, *by_cell[cell])


def _outwards(by_cell: dict[int, Laid]) -> list[int]:
    """The cells in an order in which each touches an earlier one."""
    if by_cell and cell_at(0, 0) not in by_cell:
        raise InputError("One tile of the table must lie at 0 0.")
    cells = [cell_at(0, 0)] if by_cell else []
    for cell in cells:
        cells += [near for near in (cell + STEP).tolist() if near in by_cell and near not in cells]
    for cell, laid in by_cell.items():
        if cell not in cells:
            raise InputError(f"'{write_placement(laid)}' is not connected to the tile at 0 0.")
    return cells
