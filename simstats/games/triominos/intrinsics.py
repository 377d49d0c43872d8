"""Short cuts that numba does not find by itself. For use inside kernels."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

BLOCK = 16


@intrinsic
def union(context: Any, sets: Any) -> Any:
    """The union of all the sets in a record's int64 array, with vector instructions."""
    (length,) = sets.shape

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(64), length)
        data = context.make_array(sets)(context, builder, arguments[0]).data
        entries = builder.load(builder.bitcast(data, vector.as_pointer()), align=8)
        kind, name = (
            ir.FunctionType(ir.IntType(64), [vector]),
            f"llvm.vector.reduce.or.v{length}i64",
        )
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [entries])

    return types.int64(sets), generate


@intrinsic
def natural(context: Any, value: Any) -> Any:
    """A number that cannot be negative, so that indexing need not allow for that."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (number,) = arguments
        builder.assume(builder.icmp_signed(">=", number, number.type(0)))
        return number

    return types.int64(types.int64), generate


@intrinsic
def zero_block(context: Any, array: Any, start: Any) -> Any:
    """`array[start : start + BLOCK] = 0` for a record's array, in one store."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        size = context.get_constant(types.intp, BLOCK * array.dtype.bitwidth // 8)
        cgutils.memset(builder, builder.gep(data, [arguments[1]]), size, 0)

    return (types.void(array, types.int64), generate) if array.shape[0] % BLOCK == 0 else None


@intrinsic
def copy_array(context: Any, target: Any, source: Any) -> Any:
    """`target[:] = source` for the same array of two records."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = [context.make_array(target)(context, builder, each).data for each in arguments]
        count = context.get_constant(types.intp, target.nitems)
        cgutils.raw_memcpy(builder, *data, count, target.dtype.bitwidth // 8)

    return (types.void(target, source), generate) if target == source else None
