"""Adding to a log, which only one process may do at a time."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from simstats.errors import InputError
from simstats.logs.documents import UNFINISHED_PREFIX, sole_writer, write_whole
from simstats.logs.manifest import MANIFEST, Manifest
from simstats.logs.parts import Columns, Part, list_parts, read_checked, read_part
from simstats.logs.summary import summarised_columns

GAMES = ""  # the name of the main table among a part's files


def check_folder(folder: Path, manifest: Manifest) -> Manifest | None:
    """The manifest of the log to go on with, if there is one. Anything else there is refused."""
    refuse_place_in_log(folder)
    if (folder / MANIFEST).exists():
        stored = Manifest.read(folder / MANIFEST)
        if holds_nothing(folder, stored):
            return None
        if difference := manifest.difference_from(stored):
            raise InputError(
                f"{folder} holds a log of a different set-up: {difference}. Choose another folder."
            )
        return stored
    refuse_foreign_files(folder)
    return None


def refuse_place_in_log(path: Path) -> None:
    """Anything in a log's folder whose name does not start with _ would be read as a part."""
    inner = path.resolve()
    for folder in inner.parents:
        if (folder / MANIFEST).exists() and not inner.name.startswith(("_", ".")):
            raise InputError(
                f"{path} is inside the log {folder}, which pandas could then not read. Choose a "
                "place outside it."
            )
        inner = folder


def holds_nothing(folder: Path, stored: Manifest) -> bool:
    """A run that failed before its first game has no claim on its folder."""
    return not stored.games and not list_parts(folder)


def refuse_foreign_files(folder: Path) -> None:
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if not path.name.startswith(("_", ".")):
            raise InputError(
                f"{folder} is not empty (it holds {path.name}) and is not a log of this command. "
                "Choose a new or empty folder."
            )


class LogWriter:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.parts = list_parts(folder)
        self.has_grown = False  # reading or repairing a log leaves its manifest alone
        for earlier, later in pairwise(self.parts):
            if later.start < earlier.stop:
                raise InputError(f"{folder / later.name} repeats games of another part. Remove it.")
        self._tidy()

    def _table_folder(self, table: str) -> Path:
        return self.folder / f"_{table}" if table else self.folder

    def _tidy(self) -> None:
        """Remove what a killed run left half done."""
        for table in (GAMES, *self.manifest.details):
            folder = self._table_folder(table)
            folder.mkdir(exist_ok=True)
            for path in folder.glob(f"{UNFINISHED_PREFIX}*"):
                path.unlink()
            for orphan in set(list_parts(folder)) - set(self.parts):
                (folder / orphan.name).unlink()

    def read(self, part: Part) -> Columns:
        for table in self.manifest.details:
            read_checked(self._table_folder(table) / part.name, self.manifest)
        return read_part(self.folder, part, self.manifest, summarised_columns(self.manifest))

    def discard(self, part: Part) -> None:
        for table in (GAMES, *self.manifest.details):
            (self._table_folder(table) / part.name).unlink(missing_ok=True)

    def add(self, part: Part, files: Mapping[str, bytes]) -> None:
        if not self.has_grown and part.stop * self.manifest.rotations > self.manifest.games:
            self.manifest.write(self.folder / MANIFEST)
        # The main table goes last, so a part that is there has all its details.
        for table in (*self.manifest.details, GAMES):
            write_whole(self._table_folder(table) / part.name, files[table])
        self.count_in(part)

    def count_in(self, part: Part) -> None:
        """Note that a sound part is there, perhaps from a run that was killed."""
        games = part.stop * self.manifest.rotations
        if games > self.manifest.games:
            self.manifest.games, self.has_grown = games, True


@contextmanager
def open_log(folder: Path, manifest: Manifest) -> Iterator[LogWriter]:
    """Start or go on with a log. If it grows, the manifest is saved again on the way out."""
    check_folder(folder, manifest)
    with sole_writer(folder):
        stored = check_folder(folder, manifest)  # again, now that nobody else can start one
        manifest.games = stored.games if stored else 0
        if not stored:
            manifest.write(folder / MANIFEST)
        writer = LogWriter(folder, manifest)
        try:
            yield writer
        finally:
            if writer.has_grown or not stored:
                with suppress(OSError):  # on a full disk, the parts still tell how far it got
                    manifest.write(folder / MANIFEST)
