"""A real browser for tests. As a pytest plugin it provides `page`."""

import os
import shutil
from urllib.parse import urlsplit

import pytest

from tests.support import unavailable

_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium: `CHROMIUM` if set, else the one on the path.

    Playwright runs an event loop in this thread while it is open, so it is closed after each test file.
    """
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        unavailable("no browser to test with: install Chromium, or set CHROMIUM to its path")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def page(browser):
    """A fresh page that reaches only this machine. `page.refused` lists what else it asked for."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.refused = []

        def refuse(route):
            page.refused.append(route.request.url)
            route.abort()

        context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", "localhost"), refuse)
        yield page
