import shutil

import pytest

from tests.helpers import needs

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    """Chromium, under Playwright."""
    from playwright.sync_api import sync_playwright

    name = "chromium-browser" if shutil.which("chromium-browser") else "chromium"
    needs(name)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which(name), args=OFFLINE)
