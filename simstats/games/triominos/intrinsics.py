"""Two things that numba does not work out for itself. For use inside kernels."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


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
    """A number that cannot be negative. Indexing with it skips the test for counting from the end."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (number,) = arguments
        builder.assume(builder.icmp_signed(">=", number, number.type(0)))
        return number

    return types.int64(types.int64), generate
