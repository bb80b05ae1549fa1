"""Keeps the kernels' machine code on disk, and links it into this process with llvmlite."""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
import sysconfig
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

ENTRY = "kernel"
"""The name of the one function that a kernel's code exports."""

_ENGINES: list[Any] = []  # Each owns the memory of a kernel.
_CHECKSUM = hashlib.sha256().digest_size
# One Python for macOS runs on two kinds of processor.
_PLATFORM = f"macos-{os.uname().machine}" if sys.platform == "darwin" else sysconfig.get_platform()


def read(function: Callable[..., Any]) -> bytes | None:
    """None unless it has been compiled from today's source, and the file is whole."""
    for path in _paths(function):
        with contextlib.suppress(OSError):
            data = path.read_bytes()
            if hashlib.sha256(data[_CHECKSUM:]).digest() == data[:_CHECKSUM]:
                return data[_CHECKSUM:]
    return None


def write(function: Callable[..., Any], code: bytes) -> None:
    """Writes to the first folder that allows it. If none does, every run compiles."""
    for path in _paths(function):
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            # Another process may be reading or writing the same kernel.
            with (draft := path.with_suffix(f".{os.getpid()}")).open("wb") as file:
                file.write(hashlib.sha256(code).digest() + code)
            draft.replace(path)
            return


def link(code: bytes) -> int:
    """Returns the address of the code's function."""
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _ENGINES.append(engine)
    return int(engine.get_function_address(ENTRY))


def target_machine() -> Any:
    """Any processor of this kind, so that the code can move to another computer."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"  # Numba chooses the same.
    return target.create_target_machine(opt=3, reloc=relocation, codemodel="jitdefault", jit=True)


def _paths(function: Callable[..., Any]) -> list[Path]:
    folder = Path(function.__globals__["__file__"]).parent
    name = f"{function.__name__}-{_version(folder)}-{_PLATFORM}.kernel"
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, name)]
    return [folder / "__pycache__" / name, user_cache_path("minesweeper-bot", appauthor=False) / name]


@cache
def _version(folder: Path) -> str:
    """A digest of the compiler, and of all that it compiles in a folder."""
    sources = [text for path in sorted(folder.glob("*.py")) if b"engine.jit" in (text := path.read_bytes())]
    compiler = Path(__file__).with_name("compiler.py").read_bytes()
    return hashlib.sha256(b"".join([compiler, *sources])).hexdigest()[:10]
