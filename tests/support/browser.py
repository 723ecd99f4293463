"""Chromium for tests. `VESPERS_CHROMIUM` names the program if it is not on PATH."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

# It has no windows, tabs or menus to draw, so it costs less.
_SHELL = "chromium-headless-shell"
_NAMES = ("chromium", "chromium-browser", "google-chrome")
_DISABLED_FEATURES = [
    # Each window would draw its address bar's pop-ups as web pages, which costs more than most tests do.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's, so those of its entries that keep tests steady and offline follow.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
]
_QUIET = [
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def unavailable(reason):
    """Skips the test on a user's machine. CI must run everything, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def find_chromium(*, full):
    chosen = os.environ.get("VESPERS_CHROMIUM")
    names = _NAMES if full else (_SHELL, *_NAMES)
    found = next(filter(None, map(shutil.which, [chosen] if chosen else names)), None)
    return found or unavailable("Browser tests need Chromium: put it on PATH or set VESPERS_CHROMIUM.")


@pytest.fixture(scope="module")
def chromium(request):
    return find_chromium(full=bool(request.node.get_closest_marker("full_chromium")))


@pytest.fixture(scope="module")
def running_browser(chromium):
    """It lasts one file, as Playwright's event loop would break a later `asyncio.run`."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=_QUIET) as launched,
    ):
        yield launched


@pytest.fixture
def browser(running_browser):
    """Playwright's `Browser`, with nothing left open by an earlier test."""
    yield running_browser
    for context in running_browser.contexts:
        context.close()
