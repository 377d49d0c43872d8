"""What the rows of a record or a score pad say."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from simstats.errors import InputError, quote, unknown
from simstats.games.triominos.notation.sheet import Row, rows_of
from simstats.games.triominos.rules.shapes import NO_SHAPE, SHAPE_NAMES, TRIANGLE
from simstats.games.triominos.rules.tiles import NUMBERS, TILES
from simstats.inputs.values import whole_number

ACTIONS = ("place", "draw", "pass", "deal", "leftover")
OTHER_ACTION_NAMES = dict.fromkeys(("", "open", "lay", "play"), "place") | {"leftovers": "leftover"}
SIDES = ("left", "right", "above", "below")
OTHER_SIDE_NAMES = {"l": "left", "r": "right", "left of": "left", "right of": "right"}
OTHER_SIDE_NAMES |= {"up": "above", "top": "above", "down": "below", "bottom": "below"}
OTHER_SHAPE_NAMES = {"hex": "hexagon", "2 sides": "two sides", "plain": "", "no": ""}
MONTHS = ("jan", "feb", "mar", "apr", "may")
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)

_TILE_OF = {tuple(numbers): tile for tile, numbers in enumerate(NUMBERS.tolist())}


@dataclass(frozen=True)
class Entry:
    """One action of a recorded round, with one tile."""

    line: int
    player: str
    action: str
    tile: int | None
    side: str  # "" if not given
    beside: int | None
    round: int = 0  # equal for the entries of one round
    shape: int | None = None  # on a score pad, which has no geometry


def spell_tile(tile: int) -> str:
    """With spaces, which no spreadsheet takes for a date or a number."""
    return " ".join(map(str, NUMBERS[tile]))


def read_entries(text: str) -> list[Entry]:
    entries: list[Entry] = []
    has_only_drawn = False
    for row in rows_of(text):
        player = row.cells["player"] or (entries[-1].player if entries else "")
        try:
            new = (_pad_entries if "shape" in row.cells else _entries)(row, player)
        except InputError as error:
            raise InputError(f"Line {row.line}: {error}") from None
        if has_only_drawn and _goes_on(entries[-1], new[0]):
            entries.pop()  # so that was no pass
        entries += new
        has_only_drawn = not row.cells["tile"] + row.cells["action"] and new[-1].action == "pass"
    return entries


def _goes_on(last: Entry, entry: Entry) -> bool:
    is_same = (last.player.casefold(), last.round) == (entry.player.casefold(), entry.round)
    return is_same and entry.action != "leftover"


def _word(kind: str, cell: str, words: tuple[str, ...], others: dict[str, str]) -> str:
    word = cell.lower().rstrip(".")
    word = others.get(word, word)
    if word and word not in words:
        raise unknown(kind, cell, words)
    return word


def _pad_entries(row: Row, player: str) -> list[Entry]:
    """A row is a whole turn: any draws, and then a placement or a pass."""
    cells = dict(row.cells)
    if not cells["action"] and cells["shape"].lower() in ("pass", "deal", "leftover", "leftovers"):
        cells["action"], cells["shape"] = cells["shape"], ""
    elif not cells["action"] + cells["tile"] + cells["shape"]:
        cells["action"] = "pass"
    shape, draws = _read_shape(cells["shape"]), whole_number("draws", cells["draws"] or 0, 0, TILES)
    entries = [replace(each, shape=shape) for each in _entries(row._replace(cells=cells), player)]
    action = entries[0].action
    if shape and action != "place":
        raise InputError(f"a shape is for a placement, not for a {action}.")
    if draws and action not in ("place", "pass"):
        raise InputError(f"draws are for a placement or a pass, not for a {action}.")
    return [replace(entries[0], action="draw", tile=None, shape=NO_SHAPE)] * draws + entries


def _read_shape(cell: str) -> int:
    """One of the shapes, a triangle, or both.

    >>> [_read_shape(cell) for cell in ("", "Two-sides", "triangle", "bridge + triangle")]
    [0, 2, 8, 9]
    """
    words = re.sub(r"\band\b|[\W_]+", " ", cell.lower()).split()
    basic = " ".join(word for word in words if word != "triangle")
    basic = OTHER_SHAPE_NAMES.get(basic, basic)
    if basic not in SHAPE_NAMES or (cell and not words):
        raise unknown("shape", cell, [*SHAPE_NAMES[1:], "triangle"])
    return SHAPE_NAMES.index(basic) + TRIANGLE * ("triangle" in words)


def _entries(row: Row, player: str) -> list[Entry]:
    action, tile = row.cells["action"], row.cells["tile"]
    side, beside = row.cells.get("side", ""), row.cells.get("beside", "")
    if not action and tile.lower() in ("draw", "pass"):
        action, tile = tile, ""
    action = _word("action", action, ACTIONS, OTHER_ACTION_NAMES)
    side = _word("side", side, SIDES, OTHER_SIDE_NAMES)
    tiles, neighbours = read_tiles(tile), read_tiles(beside)
    if not player:
        raise InputError("no player is named.")
    if action == "place" and (len(tiles) != 1 or len(neighbours) > 1):
        raise InputError("a placement names one tile, and at most one tile that it lies beside.")
    if action != "place" and (side or neighbours):
        raise InputError(f"side and beside are for placements, not for a {action}.")
    if action in ("deal", "leftover") and not tiles:
        raise InputError(f"a {action} row names at least one tile.")
    if action == "pass" and tiles:
        raise InputError("a pass names no tile. Give each drawn tile a draw row.")
    if side and not neighbours:
        raise InputError(f"{side} of which tile? Fill in beside.")
    neighbour = neighbours[0] if neighbours else None
    entry = Entry(row.line, player, action, None, side, neighbour, row.round)
    return [replace(entry, tile=each) for each in tiles] or [entry]


def read_tiles(cell: str) -> list[int]:
    """The tiles in a cell. There is one for each choice of three numbers, in whatever order.

    >>> [read_tiles(cell) for cell in ("0 1 2", "12", "2000-01-02", "2-Jan-00", "012 555")]
    [[7], [7], [7], [7], [7, 55]]
    """
    numbers = _numbers(cell.lower())
    triples = [tuple(sorted(numbers[start : start + 3])) for start in range(0, len(numbers), 3)]
    if cell and not (triples and all(triple in _TILE_OF for triple in triples)):
        raise InputError(
            f"{quote(cell)} is not a tile. Write three numbers from 0 to 5, as in 3 4 5."
        )
    return [_TILE_OF[triple] for triple in triples]


def _numbers(cell: str) -> list[int]:
    cell = re.sub(r"[ t]0?0:00(:00)?$", "", cell)  # midnight, after a date
    cell = re.sub(r"^(\d{1,3})[.,]0+$", r"\1", cell)  # a whole number shown with decimals
    for month, name in enumerate(MONTHS, start=1):
        cell = re.sub(rf"{name}[a-z]*", f"/{month}/", cell)
    groups = re.findall(r"[0-9]{1,9}", cell)
    lengths = {len(group) for group in groups}
    if re.search(r"[^\W\d_]", cell):
        return []
    if len(groups) == 1 and lengths == {5}:
        day = SPREADSHEET_DAY_ZERO + timedelta(int(groups[0]))
        return [day.year - 2000, day.month, day.day]
    if lengths in ({1}, {3}) and len(groups) > 1:
        return [int(digit) for digit in "".join(groups)]
    if len(groups) == 1 and lengths <= {1, 2, 3}:
        return [int(digit) for digit in groups[0].zfill(3)]
    if len(groups) == 3 and 3 not in lengths and re.search(r"[-/.]", cell):
        return [int(group) - 2000 * (len(group) == 4) for group in groups]
    return []
