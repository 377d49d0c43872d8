"""Playing one batch of deals and turning it into log rows."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from simstats.errors import InputError, PolicyError
from simstats.game.contract import BatchOutput, GameError, Playthrough
from simstats.kernel.batch import MOST_SEATS, Batch, Halted, Policies
from simstats.plugins.calling import CallbackError
from simstats.plugins.loading import describe
from simstats.plugins.metrics import MOVES, measure
from simstats.simulation.by_policy import policy_column
from simstats.simulation.logs.parts import GAMES, Columns, Part, encode
from simstats.simulation.logs.summary import Summary
from simstats.simulation.setup import Setup, command_line
from simstats.simulation.workers.control import NOBODY, Control
from simstats.simulation.workers.seats import NotAnIndex, Seat

SLICES = 8  # of a batch with rotation


@dataclass
class Played:
    """The deals that were finished, as rows: all, unless play was stopped or a policy failed."""

    part: Part
    rows: Columns = field(default_factory=dict)
    details: dict[str, pa.Table] = field(default_factory=dict)
    failure: BaseException | None = None
    # For a run, these stand in for the rows and details.
    summary: Summary | None = None
    files: dict[str, bytes] = field(default_factory=dict)


class Worker:
    """One thread's engine and seats."""

    def __init__(self, setup: Setup) -> None:
        self.manifest = manifest = setup.manifest
        self.metrics, self.functions = setup.game.metrics(manifest.rules), setup.functions
        self.engines = setup.engines()  # by rotation
        self._seats = {
            engine: [Seat(each, engine) for each in setup.players] for engine in set(self.engines)
        }
        self.engine = self.engines[0]
        self.seats = self._seated(0)

    def observed(self, moves: list[int]) -> "Worker":
        """A slower twin that adds the moves of users' policies to a list."""
        twin = copy.copy(self)
        twin._seats = {
            engine: [seat.observed(moves) for seat in seats]
            for engine, seats in self._seats.items()
        }
        return twin

    def play_for_log(self, control: Control, part: Part, keep: bool) -> Played:
        """Play and summarise some deals. With `keep`, the answer has the files for the log."""
        played = self.play_in_slices(control, part, self.manifest.details if keep else ())
        if not played.rows:
            return played
        files = {GAMES: encode(played.rows, self.manifest)} if keep else {}
        for name, table in played.details.items():
            columns = dict(zip(table.column_names, table.columns, strict=True))
            files[name] = encode(columns, self.manifest)
        summary = Summary.of(played.rows, self.manifest)
        return Played(played.part, failure=played.failure, summary=summary, files=files)

    def play_in_slices(self, control: Control, part: Part, details: Sequence[str] = ()) -> Played:
        """As `play`, but a stop loses few deals even if the seats rotate."""
        pieces, played = list[Played](), Played(part)
        for piece in self._slices(part):
            played = self.play(control, piece, details)
            if played.rows:
                pieces.append(played)
            if played.part != piece:
                break
        whole = Played(Part(part.start, played.part.stop), failure=played.failure)
        if pieces:
            whole.rows = joined([each.rows for each in pieces])
            for name in details:
                tables = [each.details[name] for each in pieces]
                whole.details[name] = pa.concat_tables(tables).combine_chunks()
        return whole

    def play(self, control: Control, part: Part, details: Sequence[str] = ()) -> Played:
        """Play some deals, one rotation after another."""
        outputs, failure, count = [], None, part.stop - part.start
        for rotation in range(self.manifest.rotations):
            batch = control.new_batch(rotation)
            policies, output = self._prepare(
                batch, part.start, count, rotation, self.traced(details)
            )
            outputs.append(output)
            try:
                self.engines[rotation].play(batch, policies, output)
            except Exception as error:
                if batch.done == count or isinstance(error, MemoryError):
                    raise  # no policy's fault, and the tables may not be whole
                failure = None if batch.stop else self._blame(error, batch, rotation)
                count = batch.done
            if not count:
                return Played(Part(part.start, part.start), failure=failure)
        part = Part(part.start, part.start + count)
        measured: Columns = {}
        if self.functions:
            moves, rotations = self._details(outputs, MOVES, part), self.manifest.rotations
            deals = range(part.start, part.stop)
            measured, count, fault = measure(
                self.functions, moves, deals, rotations, lambda: control.stopped
            )
            part, failure = Part(part.start, part.start + count), fault or failure
            if not count:
                return Played(part, failure=failure)
        tables = {name: self._details(outputs, name, part) for name in details}
        return Played(part, {**self._rows(outputs, part), **measured}, tables, failure)

    def play_with(self, control: Control, part: Part, parameters: Mapping[str, Any]) -> Played:
        """As `play`, with other values for some parameters of the first player."""
        twin = copy.copy(self)
        twin._seats = {
            engine: [Seat(first.player.with_parameters(engine.game, parameters), engine), *others]
            for engine, (first, *others) in self._seats.items()
        }
        return twin.play(control, part)

    def traced(self, details: Sequence[str]) -> list[str]:
        """Some detail tables, and the one that the user's metrics read."""
        return list(dict.fromkeys([*details, MOVES] if self.functions else details))

    def replay(self, game: int) -> tuple[Playthrough, dict[str, Any]]:
        """One game, step by step, and its metrics."""
        deal, rotation = divmod(game, self.manifest.rotations)
        batch = Control().new_batch(rotation)
        policies, output = self._prepare(batch, deal, 1, rotation, ())
        try:
            playthrough = self.engines[rotation].replay(batch, policies, output)
        except Exception as error:
            raise self._blame(error, batch, rotation) from self._cause(error, batch, rotation)
        return playthrough, {
            name: row[0].item() for name, row in self._metric_rows(output, 1).items()
        }

    def _slices(self, part: Part) -> Iterator[Part]:
        """A deal counts once it is played in every rotation, so those are not left to the end."""
        start, largest = part.start, (part.stop - part.start) // SLICES
        while start < part.stop:
            size = max(1, min(start, largest)) if self.manifest.rotations > 1 else part.stop
            yield Part(start, min(part.stop, start + size))
            start += size

    def _seated(self, rotation: int) -> list[Seat]:
        seats = self._seats[self.engines[rotation]]
        return seats[rotation:] + seats[:rotation]

    def _prepare(
        self, batch: Batch, first: int, count: int, rotation: int, details: Sequence[str]
    ) -> tuple[Policies, BatchOutput]:
        seats = (self._seated(rotation) * MOST_SEATS)[:MOST_SEATS]
        batch.seed, batch.first, batch.count = self.manifest.seed, first, count
        batch.workspaces[:] = [seat.workspace for seat in seats]
        # Rows that lay a power of two apart would push each other out of the processor's cache.
        output = BatchOutput(np.zeros((len(self.metrics), count + 16), np.int32), np.ones(count))
        output.details = {name: {} for name in details}
        return tuple(seat.choose for seat in seats), output

    def _metric_rows(self, output: BatchOutput, count: int) -> dict[str, np.ndarray]:
        rows = {}
        for metric, row in zip(self.metrics, output.table[:, :count], strict=True):
            rows[metric.name] = row / metric.divisor if metric.divisor > 1 else row
        return rows | ({"weight": output.weights[:count]} if self.manifest.weighted else {})

    def _rows(self, outputs: list[BatchOutput], part: Part) -> Columns:
        rotations = len(outputs)
        games = np.arange(part.start * rotations, part.stop * rotations)
        played = [self._metric_rows(output, part.stop - part.start) for output in outputs]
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

    def _details(self, outputs: list[BatchOutput], name: str, part: Part) -> pa.Table:
        rotations = len(outputs)
        if rotations == 1:  # then the games are in order already
            table = pa.table(outputs[0].details[name])
            return table.slice(0, np.searchsorted(table["game"], part.stop))
        tables = [
            pa.table(
                output.details[name] | {"game": output.details[name]["game"] * rotations + rotation}
            )
            for rotation, output in enumerate(outputs)
        ]
        table = pa.concat_tables(tables)
        games = table["game"].to_numpy()
        return table.take(np.argsort(games, kind="stable")[: np.sum(games < part.stop * rotations)])

    def _cause(self, error: Exception, batch: Batch, rotation: int) -> BaseException:
        return getattr(self._seated(rotation)[batch.seat].choose, "error", None) or error

    def _blame(self, error: Exception, batch: Batch, rotation: int) -> BaseException:
        """The error to show for a batch that ended early."""
        player, cause = (
            self._seated(rotation)[batch.seat].player,
            self._cause(error, batch, rotation),
        )
        game = (batch.first + batch.done) * self.manifest.rotations + rotation
        where = f"in game {game}, seed {self.manifest.seed}"
        replay = f"To replay it: {command_line(self.manifest, 'replay', game)}"
        failure: InputError
        if isinstance(cause, CallbackError):
            failure = PolicyError(f"{str(cause).removesuffix('.')} {where}. {replay}")
            failure.__cause__ = cause.__cause__
            return failure
        if getattr(
            self.engines[rotation].state, "_in_step", False
        ):  # only an outside game has this
            hint = (
                "" if self.engine.game.is_plain_python else " Without @compiled, the line is named."
            )
            failure = GameError(
                f"The game {self.manifest.game} raised {describe(error)} {where}.{hint} {replay}"
            )
            failure.__cause__ = error
            return failure
        if batch.seat == NOBODY or (player.built_in and not isinstance(error, Halted)):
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
        failure = PolicyError(
            f"The policy {player.entry.label} {fault} {where}, seat {batch.seat}. {replay}"
        )
        failure.__cause__ = cause
        return failure


def joined(pieces: Sequence[Columns]) -> Columns:
    """Some tables with the same columns, one after another."""
    if len(pieces) == 1:
        return pieces[0]
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
