"""A stored log, read with metrics that were defined after it was written."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from simstats.errors import InputError
from simstats.logs.definitions import Definitions
from simstats.logs.parts import Columns, DamagedLog, Part, read_checked, table_folder
from simstats.logs.reading import REPAIR, Log
from simstats.plugins.metrics import MOVES


class DefinedLog(Log):
    """A log with further metrics. Nothing is written: a function's values are kept in memory."""

    def __init__(self, definitions: Definitions, folder: Path, deals: int | None = None) -> None:
        super().__init__(folder, deals)
        self._functions = {each.name: each for each in definitions.functions}
        self._values: dict[tuple[str, Part], np.ndarray] = {}
        if self._functions and MOVES not in self.manifest.details:
            raise InputError(
                f"The metric {min(self._functions)} reads the moves, which {folder} does not "
                "hold. Play again with this --define, or with --detail moves."
            )
        self.manifest = definitions.added_to(self.manifest, lambda: self._moves(self.parts[0]))
        self.manifest.metrics = [  # the parts are checked against a fingerprint without them
            each.model_copy(update={"source_hash": None}) if each.name in self._functions else each
            for each in self.manifest.metrics
        ]

    def _stored(self, part: Part, names: Sequence[str]) -> Columns:
        columns = super()._stored(part, [name for name in names if name not in self._functions])
        games = range(columns["game"][0], columns["game"][-1] + 1)
        measured = [name for name in names if name in self._functions]
        for name in measured:
            if (name, part) not in self._values:
                values = self._functions[name].values(self._moves(part), games)
                self._values[name, part] = np.fromiter(values, np.float64)
        return {**columns, **{name: self._values[name, part] for name in measured}}

    def _moves(self, part: Part) -> pa.Table:
        try:
            return read_checked(table_folder(self.folder, MOVES) / part.name, self.manifest)
        except DamagedLog as damage:
            raise DamagedLog(f"{damage}. {REPAIR}") from None
