"""Positions as people type them.

A laid tile is its six edge colours, clockwise from the east, and then its cell as steps east and
steps south-east: `YYBRBR 0 0; BRRYYB 1 -1`. Tile numbers are out of sight, underneath.
"""

import re
from collections.abc import Iterable

from simstats.errors import InputError, quote
from simstats.games.tantrix.core.board import STEP
from simstats.games.tantrix.core.notation import (
    TILE_SHOWING,
    Laid,
    cell_at,
    edge_letters,
    position_of,
)
from simstats.games.tantrix.core.tiles import EDGES, TILES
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


def read_tiles(name: str, value: object, in_play: int, laid: int = 0) -> list[int]:
    """Tile numbers, none of which is given twice or in the set of `laid` tiles."""
    tiles: list[int] = []
    for item in items(value):
        tile = whole_number(f"A tile in the {name}", item, 1, in_play)
        if tile in tiles:
            raise InputError(f"Tile {tile} is in the {name} twice.")
        if laid >> tile & 1:
            raise InputError(f"Tile {tile} is both in the {name} and on the table.")
        tiles.append(tile)
    return tiles


def read_layout(value: object, in_play: int) -> list[Laid]:
    """The tiles of a text or a list of entries, in the order typed. Touching edges match."""
    by_cell: dict[int, Laid] = {}
    for entry in entries(value):
        cell, tile, rotation = _read_placement(entry, in_play)
        if cell in by_cell:
            raise InputError("The table has two tiles at {} {}.".format(*position_of(cell)))
        if any(other[1] == tile for other in by_cell.values()):
            raise InputError(f"The table has tile {tile} twice; the second is {quote(entry)}.")
        by_cell[cell] = cell, tile, rotation
    _check_edges(by_cell)
    return list(by_cell.values())


def entries(value: object) -> list[str]:
    """A text or a list, cut into one piece for each tile and without comments."""
    is_list = isinstance(value, Iterable) and not isinstance(value, str)
    text = "\n".join(map(str, items(value))) if is_list else str(value)
    text = re.sub("#.*", "", text).replace("−", "-")
    parts = re.split(r"[;\n]|(?<=[\d)])[\s,]+(?=[a-zA-Z])", text)
    return [part.strip() for part in parts if part.strip()]


def _read_placement(entry: str, in_play: int) -> tuple[int, int, int]:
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
    if tile > in_play:
        raise InputError(f"{letters} is tile {tile}, but only 1 to {in_play} are in play.")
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
