"""All the loops through tiles 1 to n in one colour, up to shifting and turning the table."""

from functools import cache

from simstats.games.tantrix.core.board import CENTRE, Board, clear_board, lay
from simstats.games.tantrix.loops.catalogue import catalogue
from simstats.games.tantrix.loops.listing import count_extensions, list_layouts
from simstats.games.tantrix.loops.rows import empty_rows, placement_of
from simstats.kernel.records import Array, address_of

Placement = tuple[int, int, int]  # cell, tile, rotation


@cache
def count_layouts(tiles: int, colour: int, holes: bool) -> int:
    return count_extensions(catalogue(tiles, colour, holes), opened_with(1))


def all_layouts(tiles: int, colour: int, holes: bool) -> Array:
    """A row for each layout, as `rows` describes, with tile 1 unturned in the centre."""
    return _every(0, tiles, colour, holes)


def sample_layouts(tiles: int, colour: int, holes: bool, most: int) -> list[list[Placement]]:
    """Up to `most` layouts, evenly spread over the list."""
    thinning = max((count_layouts(tiles, colour, holes) // max(most, 1)).bit_length() - 1, 0)
    rows = _every(thinning, tiles, colour, holes)
    count = min(most, len(rows))
    return [placements_in(rows[index * len(rows) // count], tiles) for index in range(count)]


def placements_in(row: Array, tiles: int) -> list[Placement]:
    places = (placement_of(int(entry)) for entry in row[1 : tiles + 1])
    return [(cell, tile, rotation) for tile, (cell, rotation) in enumerate(places, start=1)]


def opened_with(tile: int) -> Board:
    """The board after the first move."""
    board = Board()
    clear_board(board)
    lay(board, CENTRE, tile, 0)
    return board


def _every(thinning: int, tiles: int, colour: int, holes: bool) -> Array:
    count = count_layouts(tiles, colour, holes)
    rows = empty_rows((count - 1 >> thinning) + 1)
    list_layouts(catalogue(tiles, colour, holes), opened_with(1), address_of(rows), count, thinning)
    return rows
