"""A stand-in for the browser's link to its push service. Everything on either side of that link is real."""

import os
from base64 import urlsafe_b64encode

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.web.visitor import PATIENCE_MS

# Runs in the page and in the service worker, which share its state through a cache.
STUB = """
self.fake = {
    get: async name => (await (await caches.open("fake")).match(`/${name}`))?.json(),
    set: async (name, value) => (await caches.open("fake")).put(`/${name}`, Response.json(value)),
};
PushManager.prototype.getSubscription = async () => {
    const json = await fake.get("current");
    return json ? {...json, toJSON: () => json, unsubscribe: () => fake.set("current", null)} : null;
};
PushManager.prototype.subscribe = async function (options) {
    if (!options.userVisibleOnly) throw new DOMException("", "NotAllowedError");
    await fake.set("key", options.applicationServerKey);
    await fake.set("current", await fake.get("next"));
    return this.getSubscription();
};
"""
SHOWN = """async () => (await (await navigator.serviceWorker.getRegistration()).getNotifications())
    .map(({title, body, tag}) => ({title, body, tag}))"""


def _text(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


class Subscription:
    def __init__(self, endpoint):
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.json = {"endpoint": endpoint, "keys": {"p256dh": _text(point), "auth": _text(self.auth)}}

    def decrypt(self, request):
        return http_ece.decrypt(request.body, private_key=self.key, auth_secret=self.auth).decode()


class Subscriber:
    """A `Visitor` whose browser allows notifications."""

    def __init__(self, visitor):
        self.visitor, self.page, self.context = visitor, visitor.page, visitor.page.context
        self.context.grant_permissions(["notifications"])
        self.context.add_init_script(f"if (self.PushManager) {{ {STUB} }}")
        self.context.route("**/service-worker.js", self._stubbed)
        self.page.reload()
        self._devtools, self._registrations = self.context.new_cdp_session(self.page), []
        self._devtools.on(
            "ServiceWorker.workerRegistrationUpdated",
            lambda e: self._registrations.extend(e["registrations"]),
        )
        self._devtools.send("ServiceWorker.enable")

    @staticmethod
    def _stubbed(route):
        real = route.fetch()
        route.fulfill(response=real, body=STUB + real.text())

    @property
    def worker(self):
        return self.context.service_workers[-1]

    def offer(self, endpoint):
        """What the browser's next subscription will be."""
        subscription = Subscription(endpoint)
        self.page.evaluate("next => fake.set('next', next)", subscription.json)
        return subscription

    def turn_on(self, endpoint):
        subscription = self.offer(endpoint)
        self.visitor.go("#/settings/notices").click("Turn on pushes here")
        self.visitor.sees("Pushes to this browser")
        assert self.worker.evaluate("'fake' in self")
        return subscription

    def fake(self, name):
        return self.page.evaluate("name => fake.get(name)", name)

    def deliver(self, text):
        to = self._registrations[-1]
        self._devtools.send(
            "ServiceWorker.deliverPushMessage",
            {"origin": to["scopeURL"], "registrationId": to["registrationId"], "data": text},
        )

    def shown(self):
        return self.page.evaluate(SHOWN)

    def until(self, check):
        """Waits as Playwright must, so that it goes on handling the browser's events."""
        for _ in range(PATIENCE_MS // 50):
            if found := check():
                return found
            self.page.wait_for_timeout(50)
        raise AssertionError("it did not happen")

    def installed_as(self):
        """The manifest as Chromium reads it. Nothing but the test's private window may bar installing."""
        errors = self._devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {error["errorId"] for error in errors} <= {"in-incognito"}
        read = self._devtools.send("Page.getAppManifest")
        assert read["errors"] == []
        return read["manifest"]
