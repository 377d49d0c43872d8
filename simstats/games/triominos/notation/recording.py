"""Reading a recorded round, as people type it and as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from difflib import get_close_matches

from simstats.errors import InputError, quote, unknown
from simstats.games.triominos.rules.tiles import NUMBERS

COLUMNS = ("player", "action", "tile", "side", "beside")
OTHER_COLUMN_NAMES = {"seat": "player", "name": "player", "tiles": "tile", "direction": "side"}
ACTIONS = ("place", "draw", "pass", "deal", "leftover")
OTHER_ACTION_NAMES = dict.fromkeys(("", "open", "lay", "play"), "place") | {"leftovers": "leftover"}
SIDES = ("left", "right", "above", "below")
OTHER_SIDE_NAMES = {"l": "left", "r": "right", "left of": "left", "right of": "right"}
OTHER_SIDE_NAMES |= {"up": "above", "top": "above", "down": "below", "bottom": "below"}
DELIMITERS = ",;\t|"
BLANKS = ("", "-", "–", "—", "na", "n/a", "nan", "none", "null")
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


def spell_tile(tile: int) -> str:
    """With spaces, which no spreadsheet takes for a date or a number."""
    return " ".join(map(str, NUMBERS[tile]))


def read_round(text: str) -> list[Entry]:
    entries: list[Entry] = []
    for line, cells in _rows(text):
        try:
            entries += _entries(line, cells, entries[-1].player if entries else "")
        except InputError as error:
            raise InputError(f"Line {line}: {error}") from None
    return entries


def _tidy(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(cell.split()).strip('"')


def _column_names(cells: list[str]) -> list[str]:
    names = [_tidy(cell).lower().strip("#:* ") for cell in cells]
    return [OTHER_COLUMN_NAMES.get(name, name) for name in names]


def _check_header(line: int, names: list[str]) -> None:
    """Other columns are ignored, but not one that looks like a misspelling of a missing one."""
    others = [name for name in names if name not in COLUMNS]
    for name in COLUMNS:
        if names.count(name) > 1:
            raise InputError(f"Line {line}: there are two columns for {name}.")
        if name not in names and (near := get_close_matches(name, others, 1, cutoff=0.75)):
            raise InputError(f"Line {line}: should the column {quote(near[0])} be '{name}'?")


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines):
        for delimiter in DELIMITERS:
            names = _column_names(line.split(delimiter))
            if "player" in names and "tile" in names:
                _check_header(index + 1, names)
                return index, delimiter, names
    raise InputError(
        f"The file has no header row with the columns player and tile. Start it with: "
        f"{','.join(COLUMNS)}"
    )


def _rows(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    lines = text.split("\n")
    header, delimiter, names = _find_header(lines)
    body = io.StringIO("\n".join(lines[header + 1 :]))
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=False)
    line = header + 2
    try:
        for cells in reader:
            row = dict.fromkeys(COLUMNS, "") | dict(zip(names, map(_tidy, cells), strict=False))
            is_comment = bool(cells) and cells[0].lstrip().startswith("# ")
            has_move = any(row[name].lower() not in BLANKS for name in COLUMNS[1:])
            if has_move and not is_comment and _column_names(cells) != names:
                if any(map(_tidy, cells[len(names) :])):
                    raise InputError(
                        f"Line {line} has more cells than the header. Write a tile as 3 4 5."
                    )
                yield line, row
            line = header + 2 + reader.line_num
    except csv.Error as error:
        raise InputError(f"Line {line} cannot be read: {error}.") from None


def _word(kind: str, cell: str, words: tuple[str, ...], others: dict[str, str]) -> str:
    word = cell.lower().rstrip(".")
    word = others.get(word, word)
    if word and word not in words:
        raise unknown(kind, cell, words)
    return word


def _entries(line: int, row: dict[str, str], last_player: str) -> list[Entry]:
    action, tile, side, beside = ("" if row[n].lower() in BLANKS else row[n] for n in COLUMNS[1:])
    if not action and tile.lower() in ("draw", "pass"):
        action, tile = tile, ""
    action = _word("action", action, ACTIONS, OTHER_ACTION_NAMES)
    side = _word("side", side, SIDES, OTHER_SIDE_NAMES)
    player, tiles, neighbours = row["player"] or last_player, read_tiles(tile), read_tiles(beside)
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
    if not tiles:
        return [Entry(line, player, action, None, side, neighbour)]
    return [Entry(line, player, action, each, side, neighbour) for each in tiles]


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
