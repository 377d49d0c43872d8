"""Triominos as the runner drives it."""

from collections.abc import Callable

import numpy as np

from simstats.game.contract import Engine, Playthrough, Sheet
from simstats.game.options import Rules
from simstats.games.triominos.configure import new_match
from simstats.games.triominos.match import play_matches
from simstats.games.triominos.metrics import match_metrics
from simstats.games.triominos.scoring import MOST_EVENTS_IN_A_ROUND, Event
from simstats.games.triominos.state import Result, TriominosView
from simstats.kernel.batch import Batch, Policies, call_with_policies
from simstats.kernel.records import Array, address_of

EVENTS_AT_A_TIME = 2**18


class TriominosEngine(Engine):
    view_type = TriominosView

    def __init__(self, rules: Rules) -> None:
        self.rules, self.match, result = rules, new_match(rules), Result()
        self.metrics = [metric.name for metric in match_metrics(rules)]
        rows = np.array([_word_of(name) for name in self.metrics])
        self.arguments = (self.match, result, np.frombuffer(result.data, np.int32), rows)

    def play(self, batch: Batch, policies: Policies, sheet: Sheet) -> None:
        if sheet.details:
            self._play_in_detail(batch, policies, sheet)
        else:
            self._play(batch, policies, sheet)

    def replay(self, batch: Batch, policies: Policies, sheet: Sheet) -> Playthrough:
        from simstats.games.triominos.replay import playthrough

        traces: list[Array] = []
        self.trace(batch, policies, sheet, lambda events: traces.append(events.copy()))
        row = dict(zip(self.metrics, sheet.table[:, 0].tolist(), strict=True))
        return playthrough(self.rules, traces[0], row)

    def trace(
        self, batch: Batch, policies: Policies, sheet: Sheet, take: Callable[[Array], None]
    ) -> None:
        """Play, and lend out the events of a few finished matches at a time."""
        room = EVENTS_AT_A_TIME + self.rules["max_rounds"] * MOST_EVENTS_IN_A_ROUND
        events, match = np.empty(room, Event.dtype), self.match
        match.trace, match.trace_length = address_of(events), room
        try:
            while batch.done < batch.count:
                match.traced = 0
                try:
                    self._play(batch, policies, sheet)
                finally:  # a halted batch keeps its finished games
                    games = events["game"][: match.traced]
                    take(events[: np.searchsorted(games, batch.first + batch.done)])
        finally:
            match.trace = 0

    def _play(self, batch: Batch, policies: Policies, sheet: Sheet) -> None:
        arguments = (*self.arguments, sheet.table)
        call_with_policies(play_matches, TriominosView, batch, policies, *arguments)

    def _play_in_detail(self, batch: Batch, policies: Policies, sheet: Sheet) -> None:
        import pandas as pd

        from simstats.games.triominos.details import TABLES

        pieces: dict[str, list[pd.DataFrame]] = {name: [] for name in sheet.details}

        def tabulate(events: Array) -> None:
            for name, tables in pieces.items():
                tables.append(TABLES[name](events, self.rules["players"]))

        try:
            self.trace(batch, policies, sheet, tabulate)
        finally:
            for name, tables in pieces.items():
                if tables:
                    whole = pd.concat(tables, ignore_index=True)
                    sheet.details[name].update({key: whole[key].values for key in whole})


def _word_of(metric: str) -> int:
    """Where a metric is in a Result."""
    family, _, index = metric.rpartition("_")
    name, later = (family, int(index)) if index.isdigit() else (metric, 0)
    return getattr(Result, name).offset // 4 + later
