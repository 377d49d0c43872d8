"""What a search has measured. A search is decided by its readings, so with them it can resume."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

from simstats.stats.intervals import Estimate
from simstats.studies.gauges import Reading

JOURNAL = "_search.jsonl"


@dataclass(frozen=True)
class Entry:
    """The readings of one candidate, and what they cost."""

    readings: Sequence[Reading]
    games: int
    seconds: float


class Journal:
    """Entries by key, a line each in a file if there is one. A damaged line is measured again."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._entries = path, dict[str, Entry]()
        for line in path.read_bytes().splitlines() if path and path.exists() else ():
            with suppress(ValueError, TypeError):
                key, games, seconds, rows = json.loads(line)
                readings = [Reading(Estimate(*estimate), count) for estimate, count in rows]
                self._entries[key] = Entry(readings, games, seconds)

    def __len__(self) -> int:
        return len(self._entries)

    def recall(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def record(self, key: str, entry: Entry) -> None:
        self._entries[key] = entry
        if self._path:
            line = json.dumps([key, entry.games, entry.seconds, list(map(astuple, entry.readings))])
            with self._path.open("a", encoding="utf-8") as file:
                file.write(f"\n{line}")  # the break comes first, in case the last line was cut
