"""A stand-in for the browser's link to its push service. Everything on either side of that link is real."""

from tests.support.client import Client
from tests.web.visitor import PATIENCE_MS

# Runs in the page and in the service worker, which share its state through a cache.
STUB = """
self.fake = {
    get: async name => (await (await caches.open("fake")).match(`/${name}`))?.json(),
    set: async (name, value) => (await caches.open("fake")).put(`/${name}`, Response.json(value)),
};
PushManager.prototype.getSubscription = async () => {
    const json = await fake.get("current");
    const unsubscribe = async () => {
        if (await fake.get("away")) throw new DOMException("", "AbortError");
        await fake.set("current", null);
    };
    return json ? {...json, toJSON: () => json, unsubscribe} : null;
};
PushManager.prototype.subscribe = async function (options) {
    if (!options.userVisibleOnly) throw new DOMException("", "NotAllowedError");
    while (!(await fake.get("next"))) await new Promise(done => setTimeout(done, 20));
    await fake.set("current", {...await fake.get("next"), key: options.applicationServerKey});
    await fake.set("next", null);
    return this.getSubscription();
};
"""
SHOWN = """async () => (await (await navigator.serviceWorker.getRegistration()).getNotifications())
    .map(({title, body, tag}) => ({title, body, tag}))"""
KEPT = """async () => {
    const result = request => new Promise(done => request.onsuccess = () => done(request.result));
    const notes = await result(indexedDB.open("vespers-push"));
    return (await result(notes.transaction("notes").objectStore("notes").getAll())).filter(Boolean);
}"""


class Subscriber:
    """A `Visitor` whose browser allows notifications."""

    def __init__(self, visitor):
        self.visitor, self.page, self.context = visitor, visitor.page, visitor.page.context
        self.context.grant_permissions(["notifications"])
        self.context.add_init_script(f"if (self.PushManager) {{ {STUB} }}")
        self.page.reload()
        self._devtools, self._registrations = self.context.new_cdp_session(self.page), []
        self._devtools.on(
            "ServiceWorker.workerRegistrationUpdated",
            lambda e: self._registrations.extend(e["registrations"]),
        )
        self._devtools.send("ServiceWorker.enable")

    @property
    def worker(self):
        return self.context.service_workers[-1]

    def offer(self, push):
        """The browser's next subscription will be at this `Push` service."""
        offered = {"endpoint": push.url, **push.fields(Client(self.visitor.url))}
        self.page.evaluate("next => fake.set('next', next)", offered)

    def turn_on(self, push):
        """The page waits for its subscription, so the new worker is stubbed before it can want one."""
        self.visitor.go("#/settings/notices").button("Turn on pushes here").click()
        self.until(lambda: self.context.service_workers)
        self.worker.evaluate(STUB + "0")
        self.offer(push)
        self.visitor.sees("Pushes to this browser")

    def subscription(self):
        return self.page.evaluate("fake.get('current')")

    def deliver(self, text):
        to = self._registrations[-1]
        self._devtools.send(
            "ServiceWorker.deliverPushMessage",
            {"origin": to["scopeURL"], "registrationId": to["registrationId"], "data": text},
        )

    def shown(self):
        return self.page.evaluate(SHOWN)

    def kept_tokens(self):
        return [note["token"] for note in self.page.evaluate(KEPT)]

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
