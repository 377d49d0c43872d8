"""Notes that a search by trial and error keeps, so that it can be retold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from simstats.games.tantrix.core.backtracking import PuzzleView
from simstats.games.tantrix.core.notation import spell_out
from simstats.games.tantrix.core.tiles import TILES
from simstats.kernel.jit import inline
from simstats.kernel.records import Array, Record, field, record

NOTED_TRIES = 100  # a search can take millions; after these, only the tiles that stay are kept
NOTE_LENGTH = 5  # try, place in the order of laying, cell, tile, rotation


@record
class Diary(Record):
    tries: int = field()
    tiles: int = field()  # on the table
    by_try: Array = field(np.int32, NOTED_TRIES, NOTE_LENGTH)
    by_place: Array = field(np.int32, TILES, NOTE_LENGTH)


@dataclass(frozen=True)
class Try:
    number: int  # from 1
    taken_back: list[int]  # the tiles that left the table since the try retold before
    layout: list[tuple[int, int, int]]  # (cell, tile, rotation), ending with the tile tried

    def row(self) -> dict[str, object]:
        taken_back = " ".join(map(str, self.taken_back))
        return {"try": self.number, "taken_back": taken_back, **spell_out(self.layout[-1])}


@inline
def note_try(diary: Diary, view: PuzzleView) -> None:
    board, place = view.board, view.board.count - 1
    tile = np.int64(board.order[place])
    note = (view.tries, place, int(view.cell), tile, np.int64(board.rotation_of[tile]))
    diary.tries, diary.tiles = view.tries, board.count
    for column in range(NOTE_LENGTH):
        diary.by_place[place, column] = note[column]
        if view.tries <= NOTED_TRIES:
            diary.by_try[view.tries - 1, column] = note[column]


def retell(diary: Any) -> list[Try]:
    """The tries of a finished search, from a row of an array of `Diary.dtype`."""
    notes = diary["by_try"][: diary["tries"]].tolist()
    notes += [note for note in diary["by_place"][: diary["tiles"]].tolist() if note[0] > len(notes)]
    tries, layout = [], list[tuple[int, int, int]]()
    for number, place, cell, tile, rotation in notes:
        taken_back = [laid[1] for laid in reversed(layout[place:])]
        layout = [*layout[:place], (cell, tile, rotation)]
        tries.append(Try(number, taken_back, layout))
    return tries
