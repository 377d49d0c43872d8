"""The decorators that compile the package's functions."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from simstats.errors import InputError
from simstats.kernel.cache import kernel_folder
from simstats.kernel.hooks import Kernel

Function = TypeVar("Function", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise InputError(
        "simstats cannot run with NUMBA_DISABLE_JIT set, as its games exist only as compiled code. "
        "Unset it. To debug a policy, leave out @compiled: it then runs as plain Python."
    )

TOOLCHAIN = f"{sys.implementation.cache_tag} {numba.__version__} {numba.config.BOUNDSCHECK}"
CALLED = {"nogil": True, "forceinline": False}  # or numba passes a caller's choice on
INLINED = {"forceinline": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first use, keep the code on disk, and release the GIL while it runs."""
    return _compile(function, (function.__module__,), "", **CALLED)


def inline(function: Function) -> Function:
    """As `kernel`, for a small function that its callers should absorb."""
    return _compile(function, (function.__module__,), "", **INLINED)


def also_plain(function: Function) -> Function:
    """As `inline` when a kernel calls it, and plain Python when Python does."""
    return cast(Function, register_jitable(forceinline=True, error_model="numpy")(function))


def closure_over(
    *called: Callable[..., Any], inlined: bool = False
) -> Callable[[Function], Function]:
    """As `kernel` or `inline`, for a closure. It is cached for just the functions that it calls."""
    names = " ".join(f"{each.__module__}:{each.__qualname__}" for each in called)

    def decorate(function: Function) -> Function:
        modules = dict.fromkeys(each.__module__ for each in (*called, function))
        return _compile(function, tuple(modules), names, **(INLINED if inlined else CALLED))

    return decorate


def is_compiled(function: object) -> bool:
    """Whether numba compiles a function, so that kernels can call it."""
    return hasattr(function, "py_func")


def _compile(
    function: Function, modules: tuple[str, ...], variant: str, **options: bool
) -> Function:
    dispatcher = Kernel(function, {}, {"nopython": True, "error_model": "numpy", **options})
    if folder := kernel_folder(modules, f"{TOOLCHAIN} {variant}"):
        dispatcher.cache_in(folder)
    return cast(Function, dispatcher)
