"""Loops that Numba compiles on first use. That takes seconds, so the result is kept on disk."""

from collections.abc import Callable
from functools import wraps
from pickle import UnpicklingError
from typing import TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

Ints = NDArray[np.int64]
F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL."""
    try:
        dispatcher = numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:  # There is no folder for the cache.
        dispatcher = numba.njit(nogil=True)(function)

    @wraps(function)
    def call(*arguments: object) -> object:
        try:
            return dispatcher(*arguments)
        except (EOFError, UnpicklingError):  # A full disk or a power cut corrupted the cache.
            dispatcher.recompile()
            return dispatcher(*arguments)

    return cast(F, call)


def jitable(function: F) -> F:
    """Let compiled code call a function. Python still calls it as it is.

    Numba notices a change only in the caller's file. After you edit such a function for a caller in
    another file, delete the `__pycache__` beside that caller.
    """
    return cast(F, register_jitable(function))
