"""Chromium and Firefox, driven by Playwright."""

import os
from contextlib import contextmanager
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests.programs import BROWSERS, require
from tests.service import PASSWORD

LAPTOP = {"width": 1366, "height": 768}


@contextmanager
def chromium(*options):
    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
        program = own if Path(own).exists() else require(*BROWSERS)
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic", *options]
        )
        yield browser
        browser.close()


@contextmanager
def firefox():
    """The system's own Firefox, through WebDriver BiDi, as `scripts/test-firefox` runs it."""
    with sync_playwright() as playwright:
        program = require("firefox-esr", "firefox")
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        yield browser
        browser.close()


def chosen_browser():
    return firefox() if os.environ.get("TEST_BROWSER") == "firefox" else chromium()


def sign_in(page, url, name):
    page.goto(f"{url}/sign-in/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_selector(".top .menu")


def serious_violations(page):
    return [
        (violation["id"], [node["html"] for node in violation["nodes"]][:3])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
