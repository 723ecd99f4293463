"""One person at a browser."""

import base64
import json
import os
import re
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.servers import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
DESKTOP = {"width": 1360, "height": 900}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 30_000
MARKUP = "<img src=x onerror=alert(1)><b>&amp;"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
  const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.querySelector("h1").dispatchEvent(event);
}"""

expect.set_options(timeout=PATIENCE_MS)


class Visitor:
    """`.page` is Playwright's, and `.errors` what its console has complained of."""

    def __init__(self, browser, url, player=None, phone=False):
        self.url, self.errors = url, []
        stored = []
        if player:
            me = {"id": player.id, "name": ok(player.get("/v1/me"))["name"], "token": player.token}
            stored.append({"name": "vespers.player", "value": json.dumps(me)})
        context = browser.new_context(
            viewport=PHONE if phone else DESKTOP,
            reduced_motion="reduce",
            storage_state={"cookies": [], "origins": [{"origin": url, "localStorage": stored}]},
        )
        context.set_default_timeout(PATIENCE_MS)
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def go(self, place):
        """`place` is a hash, or a whole link."""
        self.page.goto(f"{self.url}/{place}" if place.startswith("#") else place)
        self.page.locator("h1").first.wait_for()
        return self

    def button(self, name):
        """The button whose name starts so."""
        return self.page.get_by_role("button", name=re.compile(f"^{re.escape(name)}"))

    def click(self, name):
        self.button(name).click()
        self.settle()

    def settle(self):
        """Waits until whatever was sent has been answered and drawn."""
        self.page.evaluate("new Promise(done => setTimeout(done))")
        expect(self.page.locator("button[aria-disabled=true]")).to_have_count(0)

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(label=option)

    def drop(self, name, content):
        self.page.evaluate(DROP, [name, base64.b64encode(content).decode()])

    def follow(self, link):
        self.page.get_by_role("link", name=link).click()

    def confirm(self, name):
        """Clicks a button of the open dialog, and waits for it to close."""
        dialog = self.page.get_by_role("dialog")
        dialog.get_by_role("button", name=name).click()
        expect(dialog).to_have_count(0)
        self.settle()

    def download(self, name):
        """The text of the file that a button saves."""
        with self.page.expect_download() as saved:
            self.click(name)
        return saved.value.path().read_text()

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    @property
    def status(self):
        """That of the table on screen."""
        return self.page.locator("[data-status]").get_attribute("data-status")

    def catch_up(self, view):
        """Waits until the table on screen is at least as new as `view`, which is of her own feed."""
        shown = self.page.locator("[data-cursor]")
        for _ in range(PATIENCE_MS // 20):
            if int(shown.get_attribute("data-cursor")) >= view["cursor"]:
                return
            self.page.wait_for_timeout(20)
        raise AssertionError("the page did not catch up")

    @contextmanager
    def failing_requests(self):
        """Chromium logs each refused or broken request as an error. Within this, those are expected."""
        start = len(self.errors)
        yield
        self.settle()
        self.errors[start:] = [e for e in self.errors[start:] if not e.startswith("Failed to load resource")]

    def check(self, name):
        """Fails on a serious axe-core finding or on sideways scrolling, at desktop and phone width.

        With `SCREENSHOTS=folder`, it also saves `name` there at both widths.
        """
        page, own_size = self.page, self.page.viewport_size
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text() + ";0")
        for label, size in {"desktop": DESKTOP, "phone": PHONE}.items():
            page.set_viewport_size(size)
            if folder := os.environ.get("SCREENSHOTS"):
                whole = not page.locator("dialog").count()
                page.screenshot(path=Path(folder) / f"{name}-{label}.png", full_page=whole)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], (
                f"{name} is too wide"
            )
            found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
            serious = [
                (finding["id"], node["html"], node["failureSummary"])
                for finding in found
                if finding["impact"] in ("serious", "critical")
                for node in finding["nodes"]
            ]
            assert not serious, f"{name} on a {label}: {serious}"
        page.set_viewport_size(own_size)
