"""A fixed-size table of searched boards, which threads share without locks.

When it is full it forgets the boards with fewest tiles left: that costs time, never exactness.
One half of a key picks the bucket and the other is kept, XORed with the entry, so that an entry
which two threads wrote at once matches neither key.
"""

import numpy as np

from simstats.games.tantrix.loops.keys import Lanes, key_of
from simstats.kernel.jit import inline
from simstats.kernel.records import Array, Record, address_of, field, pointer_to, record

WAYS = 4
LEFT, EXACT, VALUE_SHIFT = 15, 16, 5  # an entry: the tiles left, whether exact, and the value
UNKNOWN = -1
POSITIVE = (1 << 63) - 1


@record
class Bucket(Record):
    check: Array = field(np.int64, WAYS)
    entry: Array = field(np.int64, WAYS)


@record
class Memory(Record):
    start: int = field()
    buckets: int = field()


BUCKET_BYTES = Bucket.dtype.itemsize
ENTRY_BYTES = BUCKET_BYTES // WAYS
_bucket_at = pointer_to(Bucket)


def new_table(size: int) -> Array:
    """At most `size` bytes of empty buckets, each on a cache line of its own."""
    space = np.zeros(size, np.uint8)
    start = -address_of(space) % BUCKET_BYTES
    return space[start : start + (size // BUCKET_BYTES - 1) * BUCKET_BYTES]


@inline
def _bucket_for(memory: Memory, lanes: Lanes) -> Bucket:
    return _bucket_at(memory.start + (key_of(lanes, 0) & POSITIVE) % memory.buckets * BUCKET_BYTES)


@inline
def recall(memory: Memory, lanes: Lanes, floor: int) -> int:
    """What a search with this floor could return, or `UNKNOWN`."""
    bucket, key = _bucket_for(memory, lanes), key_of(lanes, 1)
    for way in range(WAYS):
        entry = bucket.entry[way]
        if bucket.check[way] ^ entry == key and (entry & EXACT or entry >> VALUE_SHIFT <= floor):
            return int(entry >> VALUE_SHIFT)
    return UNKNOWN


@inline
def remember(memory: Memory, lanes: Lanes, left: int, value: int, floor: int) -> None:
    bucket, key, chosen = _bucket_for(memory, lanes), key_of(lanes, 1), 0
    for way in range(WAYS):
        if bucket.check[way] ^ bucket.entry[way] == key:
            chosen = way
            break
        if bucket.entry[way] & LEFT < bucket.entry[chosen] & LEFT:
            chosen = way
    entry = value << VALUE_SHIFT | EXACT * (value > floor or value == 0) | left
    bucket.check[chosen], bucket.entry[chosen] = key ^ entry, entry
