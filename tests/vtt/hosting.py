"""A player at another site's page, which frames /embed."""

import json
import os
import re
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support.accounts import approve, done
from tests.support.client import ok
from tests.support.servers import eventually
from tests.web.visitor import AXE, Visitor

SPY = Path(__file__).with_name("spy.js")
SMALLEST = {"width": 360, "height": 500}

_ADD_FRAME = """(src) => {
  const style = "display: block; width: 100vw; height: 100vh; border: 0";
  document.body.append(Object.assign(document.createElement("iframe"), { src, style }));
}"""


class Guest(Visitor):
    """`.tab` is the host's page. `.page` is the frame, so the helpers that play on the site play here."""

    def __init__(self, browser, url, signed_in=None, beside=None):
        if beside:
            self.url, self.errors, self.page = url, beside.errors, beside.tab.context.new_page()
        else:
            super().__init__(browser, url, signed_in)
            self.page.context.add_init_script(path=SPY)
        self.tab = self.page

    def enter(self, tab=None):
        """Turns to the frame that is on screen."""
        self.page = (tab or self.tab).locator("iframe:visible").element_handle().content_frame()
        self.page.locator("h1").first.wait_for()
        return self

    def frame_at(self, origin, **asked):
        """Frames /embed, at its least size, in an empty page of that origin."""
        self.tab.set_viewport_size(SMALLEST)
        self.tab.goto(origin)
        self.tab.evaluate(_ADD_FRAME, f"{self.url}/embed?{urlencode({'parent': origin} | asked)}")
        return self.enter()

    def move_frame(self):
        """A frame that is put elsewhere in its page loads again."""
        self.tab.evaluate("document.body.append(document.querySelector('iframe'))")
        return self.enter()

    def pair(self, player, **scope):
        self.page.get_by_role("button", name="Pair", exact=True).click()
        done(approve(player, self.page.locator(".frame-code").inner_text(), **scope))
        expect(self.button("Unpair")).to_be_attached()
        self.page.locator("h1").first.wait_for()
        return self

    def spied(self):
        return self.tab.evaluate("spy()")

    def messages(self, kind):
        heard = [line["detail"]["data"] for line in self.spied()["log"] if line["kind"] == "message"]
        return [message for message in heard if message["type"] == kind]

    def was_told(self, public):
        """Waits until the host has been sent exactly these events."""

        def told():
            return [event for message in self.messages("events") for event in message["events"]]

        eventually(lambda: len(told()) >= len(public))
        assert told() == public

    def gave_nothing_away(self, secrets):
        """`secrets` are private events. No token, ticket, pairing secret or invite may be there either."""
        spied = self.spied()
        assert {answer for frame in spied["frames"] for answer in frame["inside"]} == {"SecurityError"}
        text = json.dumps(spied, ensure_ascii=False)
        found = re.findall(r".{0,40}(?:vsp_|pair_|ticket=|invite\b).{0,40}", text)
        assert not found, found
        assert not [event for event in secrets if json.dumps(event["text"], ensure_ascii=False)[1:-1] in text]

    def check(self, name):
        """Fails on a serious axe-core finding or on sideways scrolling, at the size that the frame has."""
        if folder := os.environ.get("SCREENSHOTS"):
            self.tab.screenshot(path=Path(folder) / f"{name}.png")
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{name} is too wide"
        self.page.evaluate(AXE.read_text() + ";0")
        found = self.page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
        assert not [finding for finding in found if finding["impact"] in ("serious", "critical")], name


def public_events(player, table):
    return ok(player.get(f"/v1/tables/{table['id']}/events", spectate="true", limit=1000))["events"]


def private_events(player, table):
    """Less those whose sentence has been said in public too."""
    events = player.events(table)
    public = " ".join(event["text"] for event in events if event["public_n"])
    return [event for event in events if event["text"] and event["text"] not in public]
