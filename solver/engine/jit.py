"""The decorators of the solver's kernels, and the calls into their machine code.

Numba takes over a second to import and to load its own cache, and half a second to exit. A whole expert game
takes about as long. So Numba only compiles (`compiler.py`), and a run that finds the machine code on disk
(`machine_code.py`) never imports it. That sets three rules for a kernel:

- It neither raises nor allocates. Its caller passes the arrays that it fills.
- Its annotations are its one signature: `int`, `float`, `bool`, or an array type annotated with an `Array`.
- It uses helpers of its own folder only.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from types import NoneType
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, get_args, get_type_hints

import numpy as np

from solver.engine import machine_code

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

HELPERS: dict[Callable[..., Any], bool] = {}
"""Each function that kernels may call, and whether it is pasted into its callers."""

_C_TYPES: dict[type, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool, NoneType: None}


class Array(NamedTuple):
    """The type of a contiguous array."""

    dtype: Any
    dimensions: int


class Kernel(Generic[Arguments, Result]):
    """A compiled function that Python calls. Its first call loads it, or compiles it and keeps it on disk."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.function = helper(function)
        *hints, self._returns = get_type_hints(function, include_extras=True).values()
        self._parameters = [hint if hint in _C_TYPES else get_args(hint)[1] for hint in hints]
        self._arrays = [
            (index, np.dtype(kind.dtype), kind.dimensions)
            for index, kind in enumerate(self._parameters)
            if isinstance(kind, Array)
        ]
        self._loaded: Callable[..., Result] | None = None

    @property
    def is_compiled(self) -> bool:
        return self._loaded is not None or machine_code.read(self.function) is not None

    def load(self) -> Callable[..., Result]:
        if self._loaded is None:
            code = machine_code.read(self.function)
            if code is None:
                from solver.engine.compiler import compile_kernel

                code = compile_kernel(self.function, self._parameters, self._returns, HELPERS)
                machine_code.write(self.function, code)
            c_types = [_C_TYPES.get(kind, ctypes.py_object) for kind in (self._returns, *self._parameters)]
            self._loaded = ctypes.CFUNCTYPE(*c_types)(machine_code.link(code))
        return self._loaded

    def __call__(self, *values: Arguments.args, **_: Arguments.kwargs) -> Result:
        for index, dtype, dimensions in self._arrays:
            array: Any = values[index]
            if array.dtype != dtype or array.ndim != dimensions or not array.flags.c_contiguous:
                raise TypeError(
                    f"Argument {index} of {self.function.__name__} is no {self._parameters[index]}."
                )
        return (self._loaded or self.load())(*values)


kernel = Kernel


def helper(function: Function) -> Function:
    """Marks a function that only kernels call. It is compiled into them."""
    HELPERS[function] = False
    return function


def inlined(function: Function) -> Function:
    """Marks a helper that is called for every cell. Pasting it in spares the passing of its arrays."""
    HELPERS[function] = True
    return function
