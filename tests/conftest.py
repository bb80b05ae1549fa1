"""Settings for the whole suite. A bare `pytest` runs the quick tests, and `pytest tests` runs them all."""

import os
import signal

import pytest
from hypothesis import settings

from tests.needs import ROOT

MARKED = {
    "live": ["live"],
    "corpus": [
        "bot/files/test_learn.py",
        "vision/test_fast_path.py",
        "vision/test_learning.py",
        "vision/test_reader.py",
    ],
    "slow": [
        "bot/play",
        "bot/test_dry_run.py",
        "vision/test_built_in_skins.py",
        "vision/test_counter.py",
        "vision/test_message.py",
    ],
}
"""The folders and files under tests/ whose tests all have a marker. Any other test can be given one too."""

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl+C, and the bots that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    names_tests = config.args_source is config.ArgsSource.ARGS or config.option.keyword
    if not names_tests and not config.option.markexpr:
        config.option.markexpr = f"not ({' or '.join(MARKED)})"


def pytest_itemcollected(item):
    for marker, paths in MARKED.items():
        if any(item.path.is_relative_to(ROOT / "tests" / path) for path in paths):
            item.add_marker(marker)


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    """Keeps tests away from the user's learned skins and bug reports."""
    monkeypatch.setenv("MINESWEEPER_BOT_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure. {report.longrepr[2]}"
    return report
