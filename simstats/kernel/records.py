"""Fixed-size records that Python and compiled code share.

A record is declared as a typed class. Kernels receive it as one pointer, with no reference
counting, and Python reads the same memory through the class's attributes.
"""

import ctypes
import math
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, typeof_impl

Array = np.ndarray[Any, Any]


class Record(ctypes.Structure):
    """The base of every `@record` class. A new instance is all zeros."""

    dtype: ClassVar[np.dtype[Any]]
    _numba_type_: ClassVar[Any]
    # Set on the view that a plain-Python policy gets: it cannot be written, and its arrays come as
    # int64, so that sums overflow no sooner than in compiled code.
    _guarded = False

    @property
    def data(self) -> memoryview:
        """Where numba looks for a record's memory."""
        return memoryview(self)


AnyRecord = TypeVar("AnyRecord", bound=Record)
typeof_impl.register(Record, lambda value, context: value._numba_type_)


class _Field:
    offset: int

    def __init__(self, kind: Any, shape: tuple[int, ...]) -> None:
        self.nested = kind if isinstance(kind, type) and issubclass(kind, Record) else None
        self.dtype = kind.dtype if self.nested else np.dtype(kind)
        self.shape = shape

    def __get__(self, instance: Record | None, owner: type) -> Any:
        if instance is None:
            return self
        if self.nested and not self.shape:
            inner = self.nested.from_buffer(instance, self.offset)
            inner._guarded = instance._guarded
            return inner
        array = self._array(instance)
        if not self.shape:
            return array.item()
        if instance._guarded:
            array = array.astype(np.int64 if array.dtype.kind in "iu" else array.dtype)
            array.flags.writeable = False
        return array

    def __set__(self, instance: Record, value: Any) -> None:
        if instance._guarded:
            raise AttributeError("a policy cannot change its view")
        self._array(instance)[...] = value

    def _array(self, instance: Any) -> Array:
        flat = np.frombuffer(instance, self.dtype, math.prod(self.shape), self.offset)
        return flat.reshape(self.shape)


def field(kind: Any = np.int64, *shape: int) -> Any:
    """A record's member: a NumPy scalar type or another record, and a shape if it is an array."""
    return _Field(kind, shape)


def record(cls: type[AnyRecord]) -> type[AnyRecord]:
    """Lay out the fields that a subclass of `Record` declares."""
    members = {name: member for name, member in vars(cls).items() if isinstance(member, _Field)}
    layout = [(name, member.dtype, member.shape) for name, member in members.items()]
    cls.dtype = np.dtype(layout, align=True)
    for name, member in members.items():
        member.offset = cast(Any, cls.dtype.fields)[name][1]
    cls._numba_type_ = numba.from_dtype(cls.dtype)
    cls._fields_ = [("_memory", ctypes.c_int64 * -(-cls.dtype.itemsize // 8))]
    return cls


def address_of(memory: Record | Array) -> int:
    """For `pointer_to` and `array_at`. The caller keeps the memory alive."""
    return ctypes.addressof(memory) if isinstance(memory, Record) else memory.ctypes.data


def pointer_to(cls: type[AnyRecord]) -> Callable[[int], AnyRecord]:
    """A function for kernels that gives the record at an address."""

    def typer(context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(cls._numba_type_))

        return cls._numba_type_(types.int64), generate

    return intrinsic(typer)


def scratch(cls: type[AnyRecord]) -> Callable[[], AnyRecord]:
    """A function for kernels that gives an uninitialised record on the caller's stack.

    It lives until the caller returns, and one call site always gives the same record.
    """

    def typer(context: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            with builder.goto_entry_block():
                memory = builder.alloca(ir.ArrayType(ir.IntType(64), ctypes.sizeof(cls) // 8))
            return builder.bitcast(memory, context.get_value_type(cls._numba_type_))

        return cls._numba_type_(), generate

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
