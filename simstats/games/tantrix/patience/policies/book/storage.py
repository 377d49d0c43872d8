"""The contents of an opening book, and the file that holds them."""

import io
import lzma
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from simstats.kernel.cache import kernel_folder
from simstats.kernel.records import Array

LEAST_KEY_BITS = 40


@dataclass(frozen=True)
class OpeningBook:
    """A move for each draw at each of a policy's early positions, as `lookup` describes."""

    depth: int  # the most tiles on any of its boards
    shift: int  # the low bits that the keys have lost
    keys: Array  # int64 [position], rising
    ranks: Array  # uint8 [position, rank of the draw] -> rank of the move


def make_book(depth: int, keys: Array, ranks: Array) -> OpeningBook:
    """Sort the positions, and cut their keys as short as still tells them apart."""
    order = np.argsort(keys)
    shift = next(
        shift for shift in range(64 - LEAST_KEY_BITS, -1, -1) if np.diff(keys[order] >> shift).all()
    )
    return OpeningBook(depth, shift, keys[order] >> shift, ranks[order])


def save_book(contents: OpeningBook, path: Path) -> None:
    # Like bytes compress best side by side, hence the transposes.
    gaps = np.diff(contents.keys, prepend=0).astype("<i8").view(np.uint8).reshape(-1, 8)
    file = io.BytesIO()
    for array in (
        np.array([contents.depth, contents.shift], "<i8"),
        gaps.T.copy(),
        contents.ranks.T.copy(),
    ):
        np.save(file, array)
    path.write_bytes(lzma.compress(file.getvalue()))


def cached_book(module: str, name: str, write: Callable[[], OpeningBook]) -> OpeningBook:
    """The book that a module writes, kept beside its compiled code until its sources change."""
    folder = kernel_folder((module,), "books")
    if folder is None:
        return write()
    with suppress(OSError, lzma.LZMAError):
        return load_book(folder / f"{name}.xz")
    contents, unfinished = write(), folder / f"{secrets.token_hex(8)}.unfinished"
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
        save_book(contents, unfinished)
        unfinished.replace(folder / f"{name}.xz")
    return contents


def load_book(path: Path) -> OpeningBook:
    file = io.BytesIO(lzma.decompress(path.read_bytes()))
    (depth, shift), gaps, ranks = (np.load(file) for _ in range(3))
    keys = gaps.T.copy().view("<i8").cumsum(dtype=np.int64)
    return OpeningBook(int(depth), int(shift), keys, ranks.T.copy())
