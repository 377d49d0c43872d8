"""The Flower race as the runner drives it."""

import numpy as np

from simstats.game.contract import Engine, Playthrough, Sheet
from simstats.game.options import Rules
from simstats.games.tantrix.core.backtracking import PuzzleView
from simstats.games.tantrix.core.diary import Diary
from simstats.games.tantrix.flower.game import MOST_TIES_IN_A_ROW, SEATS
from simstats.games.tantrix.flower.play import Match, play_matches
from simstats.games.tantrix.flower.rules import HAND
from simstats.kernel.batch import Batch, Policies, call_with_policies
from simstats.kernel.records import Array


class FlowerEngine(Engine):
    view_type = PuzzleView

    def __init__(self, rules: Rules) -> None:
        self.match = Match()
        self.match.wins_needed = rules["wins"]
        self.match.searches["seen"]["rules"]["tiles"] = HAND

    def play(self, batch: Batch, policies: Policies, sheet: Sheet) -> None:
        self._play(batch, policies, sheet, rounds_noted=0)

    def replay(self, batch: Batch, policies: Policies, sheet: Sheet) -> Playthrough:
        from simstats.games.tantrix.flower.replay import narrate

        most_rounds = (SEATS * self.match.wins_needed - 1) * MOST_TIES_IN_A_ROW
        diaries = self._play(batch, policies, sheet, most_rounds)
        return narrate(self.match, diaries[: self.match.rounds])

    def _play(self, batch: Batch, policies: Policies, sheet: Sheet, rounds_noted: int) -> Array:
        diaries = np.zeros((rounds_noted, SEATS), Diary.dtype)
        call_with_policies(
            play_matches, PuzzleView, batch, policies, self.match, diaries, sheet.table
        )
        return diaries
