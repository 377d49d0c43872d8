"""A transposition table: the values of searched positions, which threads share without locks.

When it is full it forgets the positions that are cheapest to search again: that costs time, never
exactness. A position has a key of two independent halves. The *place* picks a bucket, and the
*check* is kept, XORed with the entry, so that an entry which two threads wrote at once matches
neither key.
"""

from typing import Any

import numpy as np

from simstats.kernel.intrinsics import pointer_to, prefetch, select
from simstats.kernel.jit import inline
from simstats.kernel.records import Array, Record, address_of, field, pointer, record

WAYS = 4
DEPTH, EXACT, VALUE_SHIFT = 15, 16, 5  # an entry: the moves left, whether exact, and the value
NO_BOUND = 1 << 57
POSITIVE = (1 << 63) - 1


@record
class Bucket(Record):
    """The entries that share a cache line."""

    check: Array = field(np.int64, WAYS)
    entry: Array = field(np.int64, WAYS)


@record
class TranspositionTable(Record):
    """A kernel's handle on the memory that `new_table` gave."""

    start: Any = pointer()
    buckets: int = field()


BUCKET_BYTES = Bucket.dtype.itemsize
ENTRY_BYTES = BUCKET_BYTES // WAYS
_bucket_at = pointer_to(Bucket)


def new_table(size: int) -> Array:
    """At most `size` bytes of empty buckets, each on a cache line of its own."""
    space = np.zeros(size, np.uint8)
    start = -address_of(space) % BUCKET_BYTES
    return space[start : start + (size // BUCKET_BYTES - 1) * BUCKET_BYTES]


def attach(table: TranspositionTable, memory: Array) -> None:
    """Point a handle at memory from `new_table`."""
    table.start, table.buckets = memory, len(memory) // BUCKET_BYTES


@inline
def _bucket_for(table: TranspositionTable, place: int) -> Bucket:
    return _bucket_at(table.start + (place & POSITIVE) % table.buckets * BUCKET_BYTES)


@inline
def expect(table: TranspositionTable, place: int) -> None:
    """Start fetching a bucket, so that `recall` need not wait for the memory."""
    prefetch(_bucket_for(table, place))


@inline
def recall(table: TranspositionTable, place: int, check: int) -> tuple[int, bool]:
    """An upper bound on a position's value, or else `NO_BOUND`, and whether it is the value."""
    bucket, found = _bucket_for(table, place), NO_BOUND << VALUE_SHIFT
    for way in range(WAYS):
        entry = bucket.entry[way]
        found = select(bucket.check[way] ^ entry == check, entry, found)
    return found >> VALUE_SHIFT, found & EXACT != 0


@inline
def remember(
    table: TranspositionTable, place: int, check: int, depth: int, value: int, floor: int
) -> None:
    """Store a search's result: the value if it is above `floor`, else an upper bound."""
    bucket, chosen = _bucket_for(table, place), check & WAYS - 1  # any, among equals
    for way in range(WAYS):
        if bucket.check[way] ^ bucket.entry[way] == check:
            chosen = way
            break
        if bucket.entry[way] & DEPTH < bucket.entry[chosen] & DEPTH:
            chosen = way
    entry = value << VALUE_SHIFT | EXACT * (value > floor or value == 0) | depth
    bucket.check[chosen], bucket.entry[chosen] = check ^ entry, entry
