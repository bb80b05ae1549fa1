"""Compiles a kernel with Numba, to a C function that needs nothing but the C library."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from types import NoneType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba.extending import register_jitable

from solver.engine.machine_code import ENTRY, target_machine

# Without Numba's runtime, an allocation fails to compile, and no references are counted.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
    "_nrt": False,
}
_WORD = ir.IntType(64)
_NUMBA_TYPES = {int: numba.int64, float: numba.float64, bool: numba.boolean, NoneType: numba.void}
_LLVM_TYPES = {int: _WORD, float: ir.DoubleType(), bool: ir.IntType(8)}
# Where NumPy's PyArrayObject keeps these pointers, in words from its start.
_DATA, _SHAPE, _STRIDES = (object.__basicsize__ // 8 + word for word in (0, 2, 3))


def compile_kernel(
    function: Callable[..., Any],
    parameters: Sequence[Any],
    returns: type,
    helpers: Mapping[Callable[..., Any], bool],
) -> bytes:
    """Returns an object file. Each of the `parameters` is a scalar's type or a `jit.Array`."""
    for helper, inline in helpers.items():
        register(helper, inline)
    signature = _NUMBA_TYPES[returns](*map(_numba_type, parameters))
    dispatcher = numba.njit(signature, **_OPTIONS)(function)
    module = llvm.parse_assembly(dispatcher.inspect_llvm(signature.args))
    if any("picklebuf" in constant.name for constant in module.global_variables):
        raise TypeError(f"The kernel {function.__name__} can raise an exception, which nobody would see.")
    (compiled,) = dispatcher.overloads.values()
    entry = _entry(module.get_function(compiled.fndesc.mangled_name), parameters, returns)
    module.link_in(llvm.parse_assembly(entry))
    return bytes(target_machine().emit_object(module))


@cache
def register(helper: Callable[..., Any], inline: bool) -> None:
    """Lets compiled code call a helper."""
    register_jitable(forceinline=inline, **_OPTIONS)(helper)


def _numba_type(kind: Any) -> Any:
    if kind in _NUMBA_TYPES:
        return _NUMBA_TYPES[kind]
    return numba.types.Array(numba.from_dtype(np.dtype(kind.dtype)), kind.dimensions, "C")


def _entry(compiled: Any, parameters: Sequence[Any], returns: type) -> str:
    """The C function, as LLVM's text. It takes each array as a Python object, and calls Numba's function.

    That one takes the places for its result and for an exception first. It takes an array as two owners,
    the size, the item size, the data, the shape and the strides. To unpack these in Python would take
    longer than most kernels run.
    """
    module, result_type = ir.Module(), _LLVM_TYPES.get(returns, _WORD)
    c_type = ir.FunctionType(result_type, [_LLVM_TYPES.get(kind, _WORD) for kind in parameters])
    entry = ir.Function(module, c_type, ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())

    def read(address: Any, word: int) -> Any:
        return builder.load(builder.inttoptr(builder.add(address, _WORD(8 * word)), _WORD.as_pointer()))

    values = [builder.alloca(result_type), builder.alloca(_WORD)]
    for kind, value in zip(parameters, entry.args, strict=True):
        if kind in _LLVM_TYPES:
            values.append(value)
            continue
        shape = [read(read(value, _SHAPE), axis) for axis in range(kind.dimensions)]
        strides = [read(read(value, _STRIDES), axis) for axis in range(kind.dimensions)]
        sizes = reduce(builder.mul, shape), _WORD(np.dtype(kind.dtype).itemsize)
        values += [_WORD(0), _WORD(0), *sizes, read(value, _DATA), *shape, *strides]
    if len(values) != len(list(compiled.arguments)):
        raise ImportError(f"its version {numba.__version__} passes arrays in a new way", name="numba")
    callee_type = ir.FunctionType(ir.IntType(32), [value.type for value in values])
    builder.call(ir.Function(module, callee_type, compiled.name), values)
    builder.ret(builder.load(values[0]))
    return str(module)
