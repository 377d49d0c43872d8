"""Triominos as the runner drives it."""

import numpy as np

from simstats.games.contract import Engine, Playthrough, Sheet
from simstats.games.options import Rules
from simstats.games.triominos.configure import new_match
from simstats.games.triominos.match import play_matches
from simstats.games.triominos.metrics import match_metrics
from simstats.games.triominos.state import Result, TriominosView
from simstats.kernel.batch import Batch, Policies, call_with_policies
from simstats.kernel.records import Array


class TriominosEngine(Engine):
    view_type = TriominosView

    def __init__(self, rules: Rules) -> None:
        self.match = new_match(rules)
        self.metrics = match_metrics(rules)

    def play(self, batch: Batch, policies: Policies, sheet: Sheet) -> None:
        results = np.zeros(batch.count, Result.dtype)
        try:
            call_with_policies(play_matches, TriominosView, batch, policies, self.match, results, 0)
        finally:  # a halted batch keeps its finished games
            for row, metric in zip(sheet.table, self.metrics, strict=True):
                row[:] = _column(results, metric.name)

    def replay(self, batch: Batch, policies: Policies, sheet: Sheet) -> Playthrough:
        raise NotImplementedError


def _column(results: Array, name: str) -> Array:
    family, _, index = name.rpartition("_")
    return results[family][:, int(index)] if index.isdigit() else results[name]
