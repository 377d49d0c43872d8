"""Layouts as plain lists of (cell, tile, rotation), and as people and JSON read them."""

from collections.abc import Iterable, Mapping, Sequence

from simstats.games.tantrix.core.board import CENTRE, WIDTH, Board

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


def spell_out(laid: Laid) -> dict[str, int]:
    cell, tile, rotation = map(int, laid)
    east, south_east = position_of(cell)
    return {"tile": tile, "east": east, "south_east": south_east, "rotation": rotation}


def read_back(spelled: Iterable[Mapping[str, int]]) -> list[tuple[int, int, int]]:
    """The layout whose tiles `spell_out` described."""
    return [
        (cell_at(each["east"], each["south_east"]), each["tile"], each["rotation"])
        for each in spelled
    ]
