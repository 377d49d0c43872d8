"""Layouts as plain lists of (cell, tile, rotation), and as people and JSON read them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from simstats.games.tantrix.core.board import CENTRE, WIDTH, Board
from simstats.games.tantrix.core.tiles import EDGE_COLOUR, EDGES, TILES

Laid = Sequence[int]  # cell, tile, rotation


def layout_of(board: Board) -> list[tuple[int, int, int]]:
    """A board's tiles in the order in which they were laid."""
    tiles = board.order[: board.count].tolist()
    return [(int(board.cell_of[tile]), tile, int(board.rotation_of[tile])) for tile in tiles]


def position_of(cell: int) -> tuple[int, int]:
    """A cell as steps from the first tile: to the east, then to the south-east."""
    return int(cell) % WIDTH - CENTRE % WIDTH, int(cell) // WIDTH - CENTRE // WIDTH


def cell_at(east: int, south_east: int) -> int:
    return CENTRE + east + south_east * WIDTH


def edge_letters(tile: int, rotation: int) -> str:
    """The colours of a tile's edges, clockwise from the east."""
    return "".join(" RYB"[colour] for colour in EDGE_COLOUR[tile, rotation])


TILE_SHOWING = {
    edge_letters(tile, rotation): (tile, rotation)
    for tile in range(1, TILES + 1)
    for rotation in range(EDGES)
}


def spell_out(laid: Laid) -> dict[str, Any]:
    """A laid tile as replays and solutions give it."""
    cell, tile, rotation = map(int, laid)
    east, south_east = position_of(cell)
    where = {"tile": tile, "east": east, "south_east": south_east, "rotation": rotation}
    return where | {"edges": edge_letters(tile, rotation)}


def read_back(spelled: Iterable[Mapping[str, int]]) -> list[tuple[int, int, int]]:
    """The layout whose tiles `spell_out` described."""
    return [
        (cell_at(each["east"], each["south_east"]), each["tile"], each["rotation"])
        for each in spelled
    ]
