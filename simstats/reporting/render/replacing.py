"""Replacing files all together or not at all, and telling those that simstats wrote."""

import hashlib
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from simstats.errors import InputError
from simstats.kernel.cache import cache_folder

WRITTEN = "written"  # in the cache: an empty file named by the digest of each single file written


class NotWritten(InputError):
    """Something stood in the way of a file, and what was there before is unchanged."""


def digest(data: bytes) -> str:
    """A hash of a file's content that survives Git's changes to line endings."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def remember(data: bytes) -> None:
    """Record a single file as written by simstats, without leaving anything beside it."""
    if cache := cache_folder():
        with suppress(OSError):
            (cache / WRITTEN).mkdir(exist_ok=True)
            (cache / WRITTEN / digest(data)).touch()


def is_replaceable(path: Path, data: bytes) -> bool:
    """Whether nothing of the user's is lost if `data` takes a single file's place."""
    present, cache = read_present(path), cache_folder()
    if present is None:
        return not path.exists()
    return present in (b"", data) or bool(cache and (cache / WRITTEN / digest(present)).exists())


def replace_together(
    files: Mapping[Path, bytes | None], keep_as: Mapping[Path, Path] | None = None
) -> None:
    """Write some files and remove those given as None. On any failure, nothing has changed.

    All new content is on disk before the first old file is touched. The old files in `keep_as`
    are renamed instead of deleted.
    """
    keep_as, token = keep_as or {}, secrets.token_hex(4)
    new = {path: path.with_name(f".new-{token}-{index}") for index, path in enumerate(files)}
    old = {path: path.with_name(f".old-{token}-{index}") for index, path in enumerate(files)}
    with ExitStack() as undo:
        for path, data in files.items():
            if data is not None:
                undo.callback(_discard, new[path])
                with _naming(path), new[path].open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
        for path, data in files.items():
            with _naming(path):
                if os.path.lexists(path):
                    aside = path.replace(keep_as.get(path, old[path]))
                    undo.callback(aside.replace, path)
                if data is not None:
                    new[path].replace(path)
                    undo.callback(_discard, path)
        undo.pop_all()
    for path in old.values():
        _discard(path)


def read_present(path: Path) -> bytes | None:
    """The content of the file at a path, or None if there is none."""
    with _naming(path):
        return path.read_bytes() if path.is_file() else None


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Make an error name the user's file, not a temporary one."""
    try:
        yield
    except PermissionError:
        raise NotWritten(
            f"Cannot write {path}: it is open in another program, or read-only. Nothing was "
            "replaced. Close it and run the command again."
        ) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
