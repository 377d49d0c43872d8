"""Playing one batch of deals and turning it into log rows."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from simstats.errors import PolicyError
from simstats.game.contract import Playthrough, Sheet
from simstats.kernel.batch import MOST_SEATS, Batch, Halted, Policies
from simstats.logs.parts import GAMES, Columns, Part, encode
from simstats.logs.summary import Summary
from simstats.plugins.loading import describe
from simstats.simulation.setup import Setup, command_line, policy_column
from simstats.simulation.workers.seats import NotAnIndex, Seat

MARGIN = 128  # bytes


@dataclass
class Outcome:
    """The deals of a batch that were finished: all, unless it was stopped or a policy failed."""

    part: Part
    summary: Summary | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    failure: BaseException | None = None


class Control:
    """Lets another thread watch a batch and stop it."""

    def __init__(self) -> None:
        self.batches: list[Batch] = []  # one a rotation
        self.stopped = False

    def new_batch(self) -> Batch:
        # Written at every move, so it must not share a cache line with another worker's.
        batch = Batch.from_buffer(bytearray(Batch.dtype.itemsize + 2 * MARGIN), MARGIN)
        self.batches.append(batch)
        if self.stopped:
            batch.stop = True
        return batch

    def stop(self) -> None:
        self.stopped = True
        for batch in self.batches:
            batch.stop = True

    @property
    def games_done(self) -> int:
        return sum(batch.done for batch in self.batches)


class Worker:
    """One thread's engine and seats."""

    def __init__(self, setup: Setup) -> None:
        self.manifest = manifest = setup.manifest
        self.metrics = setup.game.metrics(manifest.rules)
        self.engine = setup.game.engine(manifest.rules, manifest.method)
        self.seats = [Seat(each, manifest.rules, self.engine.view_type) for each in setup.players]

    def play(self, part: Part, control: Control, keep: bool) -> Outcome:
        """With `keep`, the outcome has the files for the log."""
        sheets, failure, count = [], None, part.stop - part.start
        for rotation in range(self.manifest.rotations):
            batch = control.new_batch()
            policies, sheet = self._prepare(batch, part.start, count, rotation, keep)
            sheets.append(sheet)
            try:
                if count:
                    self.engine.play(batch, policies, sheet)
            except Exception as error:
                failure = None if batch.stop else self._blame(error, batch, rotation)
                count = batch.done
        outcome = Outcome(Part(part.start, part.start + count), failure=failure)
        if count:
            columns = self._rows(sheets, outcome.part)
            outcome.summary = Summary.of(columns, self.manifest)
            if keep:
                tables = {
                    name: self._details(sheets, name, outcome.part) for name in sheets[0].details
                }
                tables[GAMES] = columns
                outcome.files = {name: encode(rows, self.manifest) for name, rows in tables.items()}
        return outcome

    def replay(self, game: int, control: Control) -> tuple[Playthrough, dict[str, Any]]:
        deal, rotation = divmod(game, self.manifest.rotations)
        batch = control.new_batch()
        policies, sheet = self._prepare(batch, deal, 1, rotation, False)
        try:
            playthrough = self.engine.replay(batch, policies, sheet)
        except Exception as error:
            raise self._blame(error, batch, rotation) from self._cause(error, batch, rotation)
        return playthrough, {
            name: row[0].item() for name, row in self._metric_rows(sheet, 1).items()
        }

    def _seated(self, rotation: int) -> list[Seat]:
        return self.seats[rotation:] + self.seats[:rotation]

    def _prepare(
        self, batch: Batch, first: int, count: int, rotation: int, details: bool
    ) -> tuple[Policies, Sheet]:
        seats = (self._seated(rotation) * MOST_SEATS)[:MOST_SEATS]
        batch.seed, batch.first, batch.count = self.manifest.seed, first, count
        batch.workspaces[:] = [seat.workspace for seat in seats]
        sheet = Sheet(np.zeros((len(self.metrics), count), np.int32), np.ones(count))
        sheet.details = {name: {} for name in self.manifest.details if details}
        return tuple(seat.choose for seat in seats), sheet

    def _metric_rows(self, sheet: Sheet, count: int) -> dict[str, np.ndarray]:
        rows = {}
        for metric, row in zip(self.metrics, sheet.table[:, :count], strict=True):
            rows[metric.name] = row / metric.divisor if metric.divisor > 1 else row
        return rows | ({"weight": sheet.weights[:count]} if self.manifest.weighted else {})

    def _rows(self, sheets: list[Sheet], part: Part) -> Columns:
        rotations = len(sheets)
        games = np.arange(part.start * rotations, part.stop * rotations)
        played = [self._metric_rows(sheet, part.stop - part.start) for sheet in sheets]
        if rotations == 1:
            return {"game": games, **played[0]}
        for rotation, rows in enumerate(played):
            for metric in self.metrics:
                if metric.seat is not None:
                    family = metric.name.rpartition("_")[0]
                    rows[policy_column(metric)] = rows[
                        f"{family}_{(metric.seat - rotation) % rotations}"
                    ]
        merged = {name: np.stack([rows[name] for rows in played], 1).ravel() for name in played[0]}
        return {"game": games, "deal": games // rotations, "rotation": games % rotations, **merged}

    def _details(self, sheets: list[Sheet], name: str, part: Part) -> Columns:
        rotations = len(sheets)
        tables = [
            pa.table(
                sheet.details[name] | {"game": sheet.details[name]["game"] * rotations + rotation}
            )
            for rotation, sheet in enumerate(sheets)
        ]
        table = pa.concat_tables(tables)
        games = table["game"].to_numpy()
        table = table.take(
            np.argsort(games, kind="stable")[: np.sum(games < part.stop * rotations)]
        )
        return {column: table[column] for column in table.column_names}

    def _cause(self, error: Exception, batch: Batch, rotation: int) -> BaseException:
        return getattr(self._seated(rotation)[batch.seat].choose, "error", None) or error

    def _blame(self, error: Exception, batch: Batch, rotation: int) -> BaseException:
        """The error to show for a batch that ended early."""
        player, cause = (
            self._seated(rotation)[batch.seat].player,
            self._cause(error, batch, rotation),
        )
        if player.built_in and not isinstance(error, Halted):
            return error
        if isinstance(cause, NotAnIndex):
            fault = f"returned {cause}, which is not the index of a move,"
        elif isinstance(cause, Halted):
            fault = (
                f"returned the illegal move {batch.answer} (the moves were 0 to "
                f"{batch.choices - 1})"
            )
        else:
            fault = f"raised {describe(cause)}"
        game = (batch.first + batch.done) * self.manifest.rotations + rotation
        failure = PolicyError(
            f"The policy {player.entry.label} {fault} in game {game}, seed {self.manifest.seed}, "
            f"seat {batch.seat}. To replay it: {command_line(self.manifest, 'replay', game)}"
        )
        failure.__cause__ = cause
        return failure
