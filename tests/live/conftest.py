import os

import pytest

from solver.warm_up import warm_up
from tests.live.desk import Desk

# Windows CPython is a large download, so its tests are opt-in.
collect_ignore = [] if os.environ.get("MINESWEEPER_WINDOWS_PYTHON") else ["test_windows.py"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run, only one game is live at a time: each needs most of a core."""
    for item in items:
        if "desk" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("live"))


@pytest.fixture
def desk(tmp_path):
    with Desk(tmp_path) as desk:
        warm_up()  # so that no bot has to compile while a test waits for it
        yield desk
