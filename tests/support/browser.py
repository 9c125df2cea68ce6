"""The system's Chromium, headless."""

import shutil

import pytest

PATIENCE_MS = 90_000


@pytest.fixture
def browser():
    """For one test: Playwright runs an event loop, which would break a later test's `asyncio.run`."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed; run scripts/setup --dev")
    with sync_playwright() as playwright:
        # The pages under test are local, and whatever else they ask for is not fetched.
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[only_loopback, "--no-proxy-server"])


def new_page(browser):
    """A page with cookies of its own."""
    page = browser.new_page(viewport={"width": 1500, "height": 950})
    page.set_default_timeout(PATIENCE_MS)
    return page


def logged_in(browser, url, email, password):
    """A new page, logged in to the Label Studio at `url`."""
    page = new_page(browser)
    page.goto(f"{url}/user/login/")
    page.fill("#email", email)
    page.fill("#password", password)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda address: "/user/login" not in address, wait_until="commit")
    return page
