"""Discovery as the runner drives it."""

import numpy as np

from simstats.game.contract import Engine, Playthrough, Sheet
from simstats.games.tantrix.core.backtracking import PuzzleView
from simstats.games.tantrix.core.diary import Diary
from simstats.games.tantrix.discovery.play import play_searches
from simstats.games.tantrix.discovery.puzzles import Puzzle
from simstats.games.tantrix.discovery.rules import search_for
from simstats.kernel.batch import Batch, Policies, call_with_policies
from simstats.kernel.records import Array


class DiscoveryEngine(Engine):
    view_type = PuzzleView

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.search = puzzle, search_for(puzzle)

    def play(self, batch: Batch, policies: Policies, sheet: Sheet) -> None:
        self._play(batch, policies, sheet, searches_noted=0)

    def replay(self, batch: Batch, policies: Policies, sheet: Sheet) -> Playthrough:
        from simstats.games.tantrix.discovery.replay import narrate

        return narrate(self.puzzle, self._play(batch, policies, sheet, searches_noted=1))

    def _play(self, batch: Batch, policies: Policies, sheet: Sheet, searches_noted: int) -> Array:
        diaries = np.zeros(searches_noted, Diary.dtype)
        call_with_policies(
            play_searches, PuzzleView, batch, policies, self.search, diaries, sheet.table
        )
        return diaries
