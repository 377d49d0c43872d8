"""Positions as people type them.

A laid tile is its six edge colours, clockwise from the east, and then its cell as steps east and
steps south-east: `YYBRBR 0 0; BRRYYB 1 -1`. Tile numbers are out of sight, underneath.
"""

import re
from collections.abc import Iterable

from simstats.errors import InputError, quote
from simstats.games.tantrix.core.board import STEP, Board, clear_board
from simstats.games.tantrix.core.notation import (
    TILE_SHOWING,
    Laid,
    cell_at,
    edge_letters,
    position_of,
)
from simstats.games.tantrix.core.tiles import EDGES, TILES
from simstats.games.tantrix.patience.rules import PatienceRules, make_move
from simstats.inputs.values import items, whole_number

ENTRY = re.compile(r"([a-z]+)[\s,@(:]*([+-]?\d{1,4})[\s,]+([+-]?\d{1,4})[\s,)]*", re.I | re.ASCII)
EXAMPLE = "'YYBRBR 0 0': six edge colours clockwise from the east, steps east, steps south-east"


def write_placement(laid: Laid) -> str:
    """
    >>> write_placement((cell_at(1, -1), 3, 1))
    'BYYRRB 1 -1'
    """
    cell, tile, rotation = laid
    return "{} {} {}".format(edge_letters(tile, rotation), *position_of(cell))


def read_tiles(name: str, value: object, rules: PatienceRules, board: Board) -> list[int]:
    """Tile numbers, none of which is on the table or given twice."""
    tiles: list[int] = []
    for item in items(value):
        tile = whole_number(f"A tile in the {name}", item, 1, rules.tiles)
        if tile in tiles:
            raise InputError(f"Tile {tile} is in the {name} twice.")
        if board.laid >> tile & 1:
            raise InputError(f"Tile {tile} is both in the {name} and on the table.")
        tiles.append(tile)
    return tiles


def read_table(value: object, rules: PatienceRules, board: Board) -> None:
    """Lay a text or a list of entries, given in any order, on a board."""
    by_cell: dict[int, Laid] = {}
    for entry in _entries(value):
        cell, tile, rotation = _read_placement(entry, rules)
        if cell in by_cell:
            raise InputError("The table has two tiles at {} {}.".format(*position_of(cell)))
        if any(other[1] == tile for other in by_cell.values()):
            raise InputError(f"The table has tile {tile} twice; the second is {quote(entry)}.")
        by_cell[cell] = cell, tile, rotation
    _check_edges(by_cell)
    clear_board(board)
    for cell in _outwards(by_cell):
        make_move(rules, board, *by_cell[cell])


def _entries(value: object) -> list[str]:
    is_list = isinstance(value, Iterable) and not isinstance(value, str)
    text = "\n".join(map(str, items(value))) if is_list else str(value)
    text = re.sub("#.*", "", text).replace("−", "-")
    parts = re.split(r"[;\n]|(?<=[\d)])[\s,]+(?=[a-zA-Z])", text)
    return [part.strip() for part in parts if part.strip()]


def _read_placement(entry: str, rules: PatienceRules) -> tuple[int, int, int]:
    found = ENTRY.fullmatch(entry)
    if not found:
        raise InputError(f"Cannot read {quote(entry)} on the table. Write a tile as {EXAMPLE}.")
    letters, east, south_east = found[1].upper(), int(found[2]), int(found[3])
    if letters not in TILE_SHOWING:
        raise InputError(
            f"None of the {TILES} tiles has the edges {quote(letters)}. "
            "Give R, Y and B twice each, going clockwise."
        )
    tile, rotation = TILE_SHOWING[letters]
    if tile > rules.tiles:
        raise InputError(f"{letters} is tile {tile}, but only 1 to {rules.tiles} are in play.")
    if max(abs(east), abs(south_east)) >= TILES:
        raise InputError(f"{quote(entry)} is too far away to be connected to the tile at 0 0.")
    return cell_at(east, south_east), tile, rotation


def _check_edges(by_cell: dict[int, Laid]) -> None:
    for cell, laid in by_cell.items():
        for edge in range(EDGES // 2):
            other = by_cell.get(cell + STEP[edge])
            if other and edge_letters(*laid[1:])[edge] != edge_letters(*other[1:])[edge + 3]:
                raise InputError(
                    f"'{write_placement(laid)}' and '{write_placement(other)}' touch "
                    "with different colours."
                )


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
