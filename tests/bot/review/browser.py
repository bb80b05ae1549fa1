"""The system's Chromium, with every outside host blocked."""

import contextlib

from playwright.sync_api import sync_playwright

from tests.needs import program


@contextlib.contextmanager
def chromium():
    options = {"executable_path": program("chromium"), "args": ["--host-resolver-rules=MAP * ~NOTFOUND"]}
    with sync_playwright() as driver, contextlib.closing(driver.chromium.launch(**options)) as browser:
        yield browser
