"""Sets of up to 63 things as the bits of an int64. For use inside kernels."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


@intrinsic
def count_bits(context: Any, bits: Any) -> Any:
    """The size of the set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@intrinsic
def lowest_bit(context: Any, bits: Any) -> Any:
    """The smallest member, or 64 for the empty set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.Constant(ir.IntType(1), 0))

    return types.int64(types.int64), generate


@intrinsic
def select(context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false` for integers, without a jump to mispredict."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), generate


@intrinsic
def overlapping(context: Any, sets: Any, wanted: Any) -> Any:
    """The indices at which a record's int64 array shares a member with `wanted`, as a set.

    All entries are tested at once, with whatever vector instructions the processor has.
    """
    (length,) = sets.shape

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(64), length)
        data = context.make_array(sets)(context, builder, arguments[0]).data
        entries = builder.load(builder.bitcast(data, vector.as_pointer()), align=8)
        zeros = ir.Constant(vector, None)
        first = builder.insert_element(zeros, arguments[1], ir.IntType(32)(0))
        lanes = ir.Constant(ir.VectorType(ir.IntType(32), length), None)
        shared = builder.and_(entries, builder.shuffle_vector(first, zeros, lanes))
        found = builder.bitcast(builder.icmp_unsigned("!=", shared, zeros), ir.IntType(length))
        return builder.zext(found, ir.IntType(64))

    return types.int64(sets, types.int64), generate
