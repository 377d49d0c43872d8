"""The finished parts of a long solve, kept on disk until the solve is done."""

import hashlib
import json
from contextlib import suppress

from simstats.errors import InputError
from simstats.games.contract import Effort
from simstats.games.options import Rules
from simstats.kernel.cache import cache_folder

FORMAT = 1


class Checkpoint:
    """Values by the name of a part. With no folder to write to, they are only held in memory."""

    def __init__(self, rules: Rules, effort: Effort) -> None:
        self._name = "loop-patience-{tiles}-{colour}-forced-{forced}-holes-{holes}".format(**rules)
        self._effort = effort
        folder = effort.checkpoint or cache_folder()
        self._path = folder and folder / f"{self._name.lower()}.json"
        self.values = self._read()
        self._write()  # a folder that cannot be written is better found now than after an hour

    def add(self, part: str, value: int) -> None:
        self.values[part] = value
        self._write()

    def discard(self) -> None:
        if self._path:
            with suppress(OSError):
                self._path.unlink()

    def _digest(self, values: object) -> str:
        return hashlib.sha256(json.dumps([FORMAT, self._name, values]).encode()).hexdigest()

    def _read(self) -> dict[str, int]:
        if self._path is None:
            return {}
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["digest"] == self._digest(stored["values"]):
                return dict(stored["values"])
        except OSError:
            return {}
        except (ValueError, KeyError, TypeError):
            pass
        self._effort.say(f"The checkpoint {self._path} is damaged, so the solve starts afresh.")
        return {}

    def _write(self) -> None:
        if self._path is None:
            return
        document = {"values": self.values, "digest": self._digest(self.values)}
        unfinished = self._path.with_suffix(".unfinished")
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            unfinished.write_text(json.dumps(document), encoding="utf-8")
            unfinished.replace(self._path)
        except OSError as error:
            message = f"Cannot write the checkpoint {self._path}: {error.strerror}."
            if self._effort.checkpoint and not self.values:
                raise InputError(message) from None
            self._effort.say(f"{message} The solve goes on without one.")
            self._path = None
