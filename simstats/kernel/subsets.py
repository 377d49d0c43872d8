"""Intrinsics that work on all 64 subsets of six things at once, as vectors.

They work only inside compiled code. Numba does not vectorise the loops that they stand for.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _row_vector(context: Any, builder: Any, kind: Any, table: Any, row: Any) -> Any:
    """A pointer to one row of a record's two-dimensional array, as a vector."""
    data = context.make_array(kind)(context, builder, table).data
    vector = ir.VectorType(data.type.pointee, kind.shape[1])
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


def _where(builder: Any, indices: Any, vector: Any) -> Any:
    """A vector of 64 entries, with zeros but at a set of indices."""
    chosen = builder.bitcast(indices, ir.VectorType(ir.IntType(1), 64))
    return builder.select(chosen, vector, ir.Constant(vector.type, None))


def _shuffled(builder: Any, vector: Any, sources: list[int]) -> Any:
    order = ir.Constant(ir.VectorType(ir.IntType(32), len(sources)), sources)
    return builder.shuffle_vector(vector, vector, order)


@intrinsic
def unite_where(context: Any, sets: Any, row: Any, indices: Any, added: Any) -> Any:
    """`sets[row, index] |= added` for a set of indices, in a record's rows of 64 int64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _row_vector(context, builder, sets, *arguments[:2])
        old = builder.load(address, align=8)
        first = builder.insert_element(old, arguments[3], ir.IntType(32)(0))
        new = _where(builder, arguments[2], _shuffled(builder, first, [0] * 64))
        builder.store(builder.or_(old, new), address, align=8)

    return types.void(sets, types.int64, types.int64, types.int64), generate


@intrinsic
def count_removals(context: Any, counts: Any, row: Any, removable: Any) -> Any:
    """Write to `counts[row, subset]` in how many orders each subset of six things can be emptied.

    `removable[thing]` is the set of the subsets from which that thing may be taken.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _row_vector(context, builder, counts, *arguments[:2])
        data = context.make_array(removable)(context, builder, arguments[2]).data
        allowed = [builder.load(builder.gep(data, [ir.IntType(64)(each)])) for each in range(6)]
        orders = empty = ir.Constant(address.type.pointee, [1] + [0] * 63)
        for _ in range(6):  # each round is right for subsets of one thing more
            total = empty
            for thing, subsets in enumerate(allowed):
                after = _shuffled(builder, orders, [subset ^ 1 << thing for subset in range(64)])
                total = builder.add(total, _where(builder, subsets, after))
            orders = total
        builder.store(orders, address, align=counts.dtype.bitwidth // 8)

    return types.void(counts, types.int64, removable), generate
