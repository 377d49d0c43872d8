"""What kernels need and numba does not offer: bit sets, vectors and pointers, written in LLVM.

They work only inside compiled code. A set of up to 63 things is the bits of an int64.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

Pointee = TypeVar("Pointee")
BLOCK = 16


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


@intrinsic
def add_floats(context: Any, target: Any, source: Any) -> Any:
    """`target += source` for two records of float32 alone, as one vector, unlike a loop."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), target.size // 4).as_pointer()
        pointers = [builder.bitcast(argument, vector) for argument in arguments]
        total = builder.fadd(*(builder.load(pointer, align=4) for pointer in pointers))
        builder.store(total, pointers[0], align=4)

    return (types.void(target, source), generate) if target == source else None


def pointer_to(cls: type[Pointee]) -> Callable[[int], Pointee]:
    """A function for kernels that gives the record at an address."""
    kind = cast(Any, cls)._numba_type_

    def typer(context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(kind))

        return kind(types.int64), generate

    return intrinsic(typer)


@intrinsic
def call_at(context: Any, address: Any, argument: Any) -> Any:
    """In a kernel: call the C function at an address, which takes a record and gives an int64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [arguments[1].type])
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), arguments[1:])

    return types.int64(types.int64, argument), generate


def scratch(cls: type[Pointee]) -> Callable[[], Pointee]:
    """A function for kernels that gives an uninitialised record on the caller's stack.

    It lives until the caller returns, and one call site always gives the same record.
    """
    kind = cast(Any, cls)._numba_type_

    def typer(context: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            with builder.goto_entry_block():
                memory = builder.alloca(ir.ArrayType(ir.IntType(64), -(-kind.size // 8)))
            return builder.bitcast(memory, context.get_value_type(kind))

        return kind(), generate

    return intrinsic(typer)


@intrinsic
def copy_record(context: Any, target: Any, source: Any) -> Any:
    """In a kernel: `copy_record(target, source)`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        size = context.get_constant(types.intp, target.size)
        cgutils.raw_memcpy(builder, *arguments, size, 1)

    return (types.void(target, source), generate) if target == source else None


@intrinsic
def clear_record(context: Any, target: Any) -> Any:
    """In a kernel: `clear_record(target)` sets every byte to zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cgutils.memset(builder, arguments[0], context.get_constant(types.intp, target.size), 0)

    return types.void(target), generate


@intrinsic
def array_at(context: Any, address: Any, length: Any, kind: Any) -> Any:
    """In a kernel: `array_at(address, length, np.int16)` is the array at an address."""
    array_type = types.Array(kind.instance_type, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(array_type)(context, builder)
        size = context.get_constant(types.intp, context.get_abi_sizeof(array.data.type.pointee))
        data = builder.inttoptr(arguments[0], array.data.type)
        context.populate_array(
            array, data=data, shape=[arguments[1]], strides=[size], itemsize=size, meminfo=None
        )
        return array._getvalue()

    return array_type(types.int64, types.int64, kind), generate
