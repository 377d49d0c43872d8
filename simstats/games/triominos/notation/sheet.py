"""The rows of a record or a score pad, as people type them and as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from simstats.errors import InputError, quote
from simstats.games.triominos.rules.shapes import SHAPE_NAMES

COLUMNS = ("player", "action", "tile", "side", "beside")
PAD_COLUMNS = ("player", "action", "tile", "shape", "draws")
OTHER_COLUMN_NAMES = {"seat": "player", "name": "player", "tiles": "tile", "direction": "side"}
OTHER_PAD_NAMES = {"shapes": "shape", "draw": "draws", "drawn": "draws"}
DELIMITERS = ",;\t|"
BLANKS = ("", "-", "–", "—", "na", "n/a", "nan", "none", "null")
ROUND_HEADING = re.compile(r"[#\s]*round\s*\d+\b", re.IGNORECASE)
SUM_ROWS = ("total", "totals", "sum")


class Row(NamedTuple):
    """A row that has a move."""

    line: int
    round: int  # grows at each heading such as "Round 2", and at each change in a round column
    cells: dict[str, str]  # for COLUMNS, or for PAD_COLUMNS; "" if blank


def rows_of(text: str) -> Iterator[Row]:
    header, delimiter, names = _find_header(lines := text.split("\n"))
    body = io.StringIO("\n".join(lines[header + 1 :]))
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=False)
    line, columns, count, label = header + 2, _columns_read(names), 0, ""
    try:
        for cells in reader:
            row = dict(zip(names, map(_tidy, cells), strict=False))
            filled = list(filter(None, map(_tidy, cells)))
            is_comment = bool(cells) and cells[0].lstrip().startswith("# ")
            if len(filled) == 1 and ROUND_HEADING.match(filled[0]):
                count += 1
            elif not is_comment and _column_names(cells) != names:
                if (stated := row.get("round", "").lower()) not in (*BLANKS, label):
                    count, label = count + 1, stated
                if move := _move(row, columns):
                    if "shape" in columns and "shape" not in names:
                        _check_no_shape(line, row)
                    if any(map(_tidy, cells[len(names) :])):
                        raise InputError(
                            f"Line {line} has more cells than the header. Write a tile as 3 4 5."
                        )
                    yield Row(line, count, move)
            line = header + 2 + reader.line_num
    except csv.Error as error:
        raise InputError(f"Line {line} cannot be read: {error}.") from None


def _move(row: dict[str, str], columns: tuple[str, ...]) -> dict[str, str] | None:
    move = {name: row[name] if row.get(name, "").lower() not in BLANKS else "" for name in columns}
    player = row.get("player", "")
    is_sum = player.lower().rstrip(":") in SUM_ROWS and not move["tile"] + move["action"]
    if is_sum or not any(move[name] for name in columns[1:]):
        return None
    return move | {"player": player}


def _check_no_shape(line: int, row: dict[str, str]) -> None:
    """Shapes under another heading would be left out of the score."""
    for name, cell in row.items():
        if name not in PAD_COLUMNS and cell.lower() in (*SHAPE_NAMES[1:], "triangle", "hex"):
            raise InputError(
                f"Line {line} has the shape {quote(cell)}: should the column {quote(name)} be "
                "'shape'?"
            )


def _columns_read(names: list[str]) -> tuple[str, ...]:
    is_pad = {"shape", "draws"} & set(names) and not {"side", "beside"} & set(names)
    return PAD_COLUMNS if is_pad else COLUMNS


def _tidy(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(cell.split()).strip('"')


def _column_names(cells: list[str]) -> list[str]:
    names = [_tidy(cell).lower().strip("#:* ") for cell in cells]
    return [(OTHER_COLUMN_NAMES | OTHER_PAD_NAMES).get(name, name) for name in names]


def _check_header(line: int, names: list[str]) -> None:
    """Other columns are ignored, but not one that looks like a misspelling of a missing one."""
    columns = _columns_read(names)
    others = [name for name in names if name not in columns]
    for name in columns:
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
