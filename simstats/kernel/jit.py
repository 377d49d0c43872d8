"""The decorators that compile the package's functions."""

import itertools
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from numba import types
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import FunctionCache

from simstats.kernel.cache import kernel_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# A compiled function's symbol is its name and this counter, which starts at 1 in every process. So
# versions for different records, cached by different processes, could be taken for each other.
FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


class _SharedCache(FunctionCache):
    """Numba's disk cache, made safe against damage, a full disk and other processes."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError), FileLock(Path(self.cache_path, "lock")):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the code on disk, and release the GIL while it runs."""
    return _compile(function, nogil=True)


def inline(function: Function) -> Function:
    """As `kernel`, for a small function that its callers should absorb."""
    return _compile(function, forceinline=True, no_cfunc_wrapper=True)


def _compile(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(error_model="numpy", **options)(function)
    _widen_integer_arguments(dispatcher)
    folder = kernel_folder(function.__module__, f"{numba.__version__} {numba.config.BOUNDSCHECK}")
    if folder is not None:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        with suppress(RuntimeError):  # nowhere to write: compile in every process instead
            dispatcher._cache = _SharedCache(function)
        numba.config.CACHE_DIR = usual
    return cast(Function, dispatcher)


def _widen_integer_arguments(dispatcher: Any) -> None:
    """Compile once for int64, not once for each narrow integer type and literal passed in."""
    resolve = dispatcher.get_call_template

    def widen(kind: Any) -> Any:
        kind = types.unliteral(kind)
        return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind

    dispatcher.get_call_template = lambda arguments, keywords: resolve(
        tuple(map(widen, arguments)), {name: widen(kind) for name, kind in keywords.items()}
    )
