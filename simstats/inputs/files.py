"""Small text files as editors and spreadsheets save them."""

import codecs
import os
from pathlib import Path

from simstats.errors import InputError, quote

LARGEST_FILE = 1_000_000


def user_path(place: object) -> Path:
    if not isinstance(place, str | os.PathLike):
        raise InputError(f"Expected a name or a path, not {quote(place)}.")
    return Path(os.path.expanduser(place))  # noqa: PTH111 (Path's raises on an unknown user)


def read_text(path: Path, kind: str, largest: int = LARGEST_FILE) -> str:
    """The text of a user's file, whatever its byte-order mark and line endings."""
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise InputError(f"Cannot read the {kind} {path}: {error.strerror}.") from None
    if len(data) > largest:
        raise InputError(f"{path} is too large: a {kind} may have {largest:,} bytes.")
    text = _decode(data)
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save the {kind} as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
