"""Setting up turn notices in the browser, and a push from the server to the screen."""

import json
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.client import Client, ok, seated_table
from tests.support.inboxes import Push
from tests.support.receiver import ALLOW_LOOPBACK, Receiver
from tests.support.servers import Deployment
from tests.web.pushing import Subscriber
from tests.web.visitor import MARKUP

pytestmark = [pytest.mark.long, pytest.mark.full_chromium]

# Only a person's click may raise a window, so these note what the worker asks for.
CLICK = """async () => {
    const asked = [];
    WindowClient.prototype.focus = async () => asked.push("focus");
    clients.openWindow = async url => asked.push(url);
    const [notification] = await registration.getNotifications();
    await new Promise(done => dispatchEvent(
        Object.assign(new NotificationEvent("notificationclick", {notification}), {waitUntil: done})));
    return asked;
}"""
CHANGE = """async () => {
    await fake.set("current", null);
    await new Promise(done => dispatchEvent(
        Object.assign(new Event("pushsubscriptionchange"), {waitUntil: done})));
}"""


@pytest.fixture(scope="module")
def server(databases, tmp_path_factory):
    with Deployment(databases, tmp_path_factory.mktemp("notices"), env=ALLOW_LOOPBACK) as deployment:
        yield deployment


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening


@pytest.fixture
def new_push():
    with ExitStack() as services:
        yield lambda: services.enter_context(Push())


def channels(player):
    return ok(player.get("/v1/me/channels"))["items"]


def test_a_push_is_decrypted_shown_and_leads_to_the_table(server, visit, new_push):
    table, (ada, bea) = seated_table(server.url, name=MARKUP, start=False)
    other = bea.create()
    place = f"#/table/{table['id']}"
    phone = Subscriber(visit(place, player=bea))
    assert phone.installed_as()["startUrl"] == f"{server.url}/"
    phone.visitor.check("notices-hint")
    phone.visitor.follow("be told when it is your turn")
    phone.turn_on(service := new_push())
    assert phone.subscription()["key"] == service.server_key

    ada.send(table, "table.start")
    sent = phone.until(lambda: service.notices)[-1]
    text = json.dumps(sent)
    assert MARKUP in sent["title"] + sent["body"] and sent.pop("url") == f"{server.url}/{place}"

    def push():
        phone.deliver(text)
        assert phone.until(phone.shown) == [sent]

    push()
    assert phone.worker.evaluate(CLICK) == ["focus"]
    expect(phone.page.locator("h1")).to_have_text(MARKUP)
    expect(phone.page.get_by_text("be told when")).to_have_count(0)
    # A tab that is at another table is left there.
    phone.visitor.go(f"#/table/{other['id']}")
    push()
    assert phone.worker.evaluate(CLICK) == [f"{server.url}/{place}"]
    assert other["id"] in phone.page.url
    # Going to the table by herself clears it too.
    push()
    phone.visitor.go(place)
    phone.until(lambda: not phone.shown())
    phone.visitor.go("#/settings")
    phone.deliver("not JSON")
    assert [one["title"] for one in phone.until(phone.shown)] == ["Vespers"]
    assert phone.page.evaluate("caches.keys()") == ["fake"]


def test_a_changed_subscription_keeps_its_channel_until_she_leaves(server, visit, new_push):
    ada = Client.register(server.url)
    phone = Subscriber(visit(player=ada))
    phone.turn_on(new_push())
    phone.page.get_by_role("listitem").get_by_label("Tell me of a turn").select_option(label="After 1 hour")
    phone.until(lambda: channels(ada)[0]["after_seconds"] == 3600)

    def reaches(service):
        [channel] = channels(ada)
        assert channel["after_seconds"] == 3600
        ok(ada.post(f"/v1/me/channels/{channel['id']}/test"))
        phone.until(lambda: service.notices)
        assert phone.subscription()["key"] == service.server_key

    phone.offer(announced := new_push())
    phone.worker.evaluate(CHANGE)
    reaches(announced)
    phone.offer(unannounced := new_push())
    phone.page.evaluate("fake.set('current', null)")
    phone.page.reload()
    phone.visitor.sees("Pushes to this browser")
    reaches(unannounced)

    # The session ends without this page's doing.
    ok(ada.post("/v1/me/login", {"login": ada.id[-12:], "password": "seven psalms"}))
    assert ada.request("DELETE", "/v1/me/token").is_success
    with phone.visitor.failing_requests():
        phone.page.reload()
        phone.until(lambda: not phone.subscription())
    assert phone.kept_tokens() == []


def test_nothing_of_hers_is_left_for_the_next_player_at_her_browser(server, visit, new_push):
    table, (ada, bea) = seated_table(server.url, start=False)
    place, hers = f"#/table/{table['id']}", json.dumps({"title": "Her table"})
    login = {"login": bea.id[-12:], "password": "seven psalms"}
    ok(bea.post("/v1/me/login", login))
    phone = Subscriber(visit(player=ada))
    phone.turn_on(new_push())
    assert phone.kept_tokens() == [ada.token]
    phone.visitor.go(place).fill("Message", "Half a secret")
    phone.deliver(hers)
    assert [one["title"] for one in phone.until(phone.shown)] == ["Her table"]

    # A guest who gives way to another account is not signed out on the server. The push service is away, too.
    phone.page.evaluate("fake.set('away', true)")
    phone.visitor.go("#/settings").click("Use another account")
    phone.page.get_by_role("dialog").get_by_label("Login").fill(login["login"])
    phone.visitor.fill("Password", login["password"])
    phone.visitor.confirm("Sign in")
    phone.until(lambda: not (channels(ada) or phone.shown()))
    assert (phone.kept_tokens(), channels(bea)) == ([], [])
    assert "Half a secret" not in phone.page.evaluate("JSON.stringify(localStorage)")
    # One was still on its way.
    phone.deliver(hers)
    assert [one["title"] for one in phone.until(phone.shown)] == ["Vespers"]
    phone.visitor.go(place).sees("be told when it is your turn")

    phone.page.evaluate("fake.set('away', false)")
    phone.turn_on(new_push())
    phone.visitor.go("#/settings").click("Sign out")
    phone.until(lambda: not phone.subscription())
    assert (phone.kept_tokens(), channels(bea)) == ([], [])


def test_channels_are_added_tested_resumed_and_removed_and_tables_muted(server, visit, receiver):
    table, (ada, _) = seated_table(server.url, name="Friday", start=False)
    visitor = visit("#/settings/notices", player=ada)
    page = visitor.page

    def add(kind, url, name):
        page.get_by_label(kind, exact=True).check()
        visitor.fill("Address", url)
        visitor.fill("Name", name)
        visitor.click("Add the channel")
        return page.get_by_role("listitem").filter(has_text=name)

    with visitor.failing_requests():
        add("ntfy", f"{receiver.url}/no!topic", "Mistyped")
        expect(page.locator(".fault")).to_contain_text("topic")
    topic = add("ntfy", f" {receiver.url}/topic ", MARKUP)
    # She may have had the page make the topic up, and must still subscribe to it.
    expect(page.get_by_label("Topic address", exact=True)).to_have_value(f"{receiver.url}/topic")
    visitor.check("notices-topic")
    visitor.confirm("Close")
    topic.get_by_role("button", name="Send a test").click()
    visitor.sees("The test was delivered")
    assert receiver.accepted[-1].path == "/hook/topic"

    page.get_by_label("Discord", exact=True).check()
    visitor.fill("Your Discord user ID", "123456789012345678")
    expect(add("Discord", f"{receiver.url}/discord", "Club")).to_contain_text("Pings you")

    program = add("My own program", f"{receiver.url}/program", "Lamp")
    secret = page.get_by_label("Secret", exact=True).input_value()
    visitor.confirm("Close")
    receiver.answer = lambda request: 410 if request.path.endswith("program") else 200
    program.get_by_role("button", name="Send a test").click()
    expect(program).to_contain_text("Stopped")
    expect(program).to_contain_text(channels(ada)[0]["disabled_because"])
    assert receiver.requests[-1].verified(secret)
    visitor.check("notices")
    receiver.answer = lambda request: 200
    program.get_by_role("button", name="Resume").click()
    expect(program).to_contain_text("Working")
    program.get_by_role("button", name="Remove").click()
    visitor.confirm("Remove the channel")
    assert [channel["kind"] for channel in channels(ada)] == ["discord", "ntfy"]

    page.get_by_label("Friday").check()
    visitor.settle()
    assert ok(ada.get("/v1/me/muted-tables"))["items"] == [{"table": table["id"], "name": "Friday"}]
    visitor.go(f"#/table/{table['id']}").click("Table menu")
    expect(page.get_by_label("Mute this table")).to_be_checked()
    visitor.check("notices-menu")
    page.get_by_label("Mute this table").uncheck()
    visitor.settle()
    assert ok(ada.get("/v1/me/muted-tables"))["items"] == []


def test_where_push_cannot_work_she_is_told_what_will(server, visit):
    visitor = visit("#/settings/notices", player=Client.register(server.url))
    iphone = """delete window.PushManager;
        Object.defineProperties(navigator, {userAgent: {value: "iPhone"}, maxTouchPoints: {value: 5}})"""
    for browser, advice in [
        ("Object.defineProperty(Notification, 'permission', {value: 'denied'})", "blocked for this site"),
        (iphone, "Add to Home Screen"),
        ("Object.defineProperty(window, 'isSecureContext', {value: false})", "only over HTTPS"),
    ]:
        visitor.page.evaluate(f"{browser}; document.dispatchEvent(new Event('visibilitychange'))")
        visitor.sees(advice)
        expect(visitor.button("Turn on pushes")).to_have_count(0)
