"""Tables that are built on first use and that kernels then know by their address."""

from collections.abc import Callable
from functools import cache, wraps
from threading import RLock
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def built_once(function: Function) -> Function:
    """Like functools.cache, which would let two threads build a table each and free one in use."""
    remembered, lock = cache(function), RLock()

    @wraps(function)
    def build(*arguments: Any) -> Any:
        with lock:
            return remembered(*arguments)

    return cast(Function, build)
