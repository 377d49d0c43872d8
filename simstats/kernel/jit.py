"""The decorators that compile the package's functions."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba import types

from simstats.kernel.cache import kernel_folder

Function = TypeVar("Function", bound=Callable[..., Any])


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
            dispatcher.enable_caching()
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
