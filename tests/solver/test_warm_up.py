"""Compiling the kernels, keeping them on disk and calling them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from solver.engine import deduce, machine_code
from solver.engine.analysis import shared_analysis
from solver.engine.jit import Kernel, kernel
from solver.moves import Style
from solver.warm_up import warm_up
from tests.needs import ROOT

LOADED = """
import gc, sys
from solver.engine.jit import Kernel
from solver.warm_up import warm_up

def loaded():
    return {each.function.__name__: bool(each._loaded) for each in gc.get_objects() if type(each) is Kernel}

warm_up(print, "safest")
assert loaded()["count"] and not loaded()["rate_guesses"]
warm_up(print, "best", "efficient")
assert len(loaded()) > 5 and all(loaded().values())
assert "numba" not in sys.modules
"""
IN_BACKGROUND = """
import sys
from solver.warm_up import compiling_in_background, warm_up

with compiling_in_background():
    warm_up(print, "safest")
assert "numba" not in sys.modules
"""


def run(code, **variables):
    command, env = [sys.executable, "-c", code], os.environ | variables
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def double(number: int) -> int:
    return 2 * number


def test_a_second_run_loads_just_what_it_needs_and_never_numba():
    warm_up(style=Style.EFFICIENT)
    assert run(LOADED) == ""


def test_the_background_compiles_what_is_missing_and_does_not_hold_up_the_exit(tmp_path):
    warm_up()
    for folder in (ROOT / "solver/engine/__pycache__", os.environ.get("NUMBA_CACHE_DIR", tmp_path / "none")):
        for path in Path(folder).glob("*.kernel"):
            if not path.name.startswith(("export_risks", "rate_")):
                shutil.copy(path, tmp_path)
    assert "Step 2 of 2" in run(IN_BACKGROUND, NUMBA_CACHE_DIR=str(tmp_path))
    assert list(tmp_path.glob("export_risks*")) and not list(tmp_path.glob("rate_*"))


def test_a_damaged_file_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert kernel(double)(4) == 8
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-100])
    assert not kernel(double).is_compiled
    assert kernel(double)(5) == 10
    assert kernel(double).is_compiled


def test_a_kernel_works_where_nothing_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file" / "folder"))
    assert kernel(double)(4) == 8
    assert machine_code.read(double) is None


def test_a_kernel_that_can_raise_is_refused():
    def pick(index: int) -> int:
        return (1, 2)[index]

    with pytest.raises(TypeError, match="can raise"):
        Kernel(pick).load()


@pytest.mark.parametrize("board", [np.zeros((2, 2)), np.zeros(4, np.int8), np.zeros((4, 4), np.int8)[::2]])
def test_an_array_of_the_wrong_kind_never_reaches_machine_code(board):
    with pytest.raises(TypeError, match="Argument 1 of load"):
        deduce.load(shared_analysis().space, board, 1)
