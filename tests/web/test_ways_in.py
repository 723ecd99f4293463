"""Getting in without the password: on another device, by recovery code and by the operator's link."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.support.accounts import NEW_PASSWORD, PASSWORD, add_login, done, preview, sign_in
from tests.support.campaigns import Member
from tests.support.client import Client, ok, problem, seated_table
from tests.web.visitor import MARKUP

pytestmark = pytest.mark.long

NETWORK = {"public_url": None, "network_url": "http://192.168.1.20:8000"}


def shown_code(visitor):
    return visitor.page.locator(".written-code").inner_text()


def test_a_player_who_forgot_her_password_is_back_in_her_seat_with_her_character(server, visit):
    admin = Member.found(server.url)
    ada, login = admin.invite("Ada"), uuid.uuid4().hex[:12]
    table = admin.lay("cain", name="The drowned choir")
    admin.seat(table, "admin")
    ada.seat(table, "executioner", character=ada.add_character("Vesna"))
    admin.send(table, "table.start")

    laptop = visit("#/settings", player=ada)
    laptop.fill("Login", login)
    laptop.fill("New password", PASSWORD)
    laptop.click("Add the login")
    code = shown_code(laptop)
    assert code in laptop.download("Save as a file")
    laptop.check("recovery-code")
    laptop.confirm("I have kept it")
    assert code not in laptop.page.content()
    laptop.check("settings-account")

    phone = visit("#/settings", phone=True)
    phone.follow("Forgot your password?")
    with phone.failing_requests():
        phone.fill("Code", code[::-1])
        phone.click("Continue")
        phone.sees("knows no such link or code")
    phone.check("enter-wrong")
    phone.fill("Code", f" {code.lower().replace('-', ' ')} ")
    phone.click("Continue")
    expect(phone.page.get_by_label("Login")).to_have_value(login)
    assert phone.page.url.endswith("#/enter")
    phone.fill("New password", NEW_PASSWORD)
    phone.check("enter-password")
    with laptop.failing_requests():
        phone.click("Set the password")
        ok(preview(server.url, shown_code(phone)))
        laptop.page.reload()
        expect(laptop.page.locator("h1")).to_have_text("Sign in")
    phone.check("enter-recovered")
    phone.follow("I have kept it")
    phone.follow("The drowned choir")
    phone.click("My sheet")
    expect(phone.page.get_by_role("article", name="Vesna’s sheet")).to_be_visible()
    phone.click("Chat")
    phone.fill("Message", "I am back")
    phone.click("Send")
    said = ok(admin.get(f"/v1/tables/{table['id']}/events"))["events"][-1]
    assert (said["data"]["text"], said["data"]["seat"]) == ("I am back", 2)
    assert sign_in(server.url, login, NEW_PASSWORD).id == ada.id


def test_a_player_whose_program_changed_her_password_is_asked_to_make_a_code(server, visit):
    _, (ada, _) = seated_table(server.url)
    add_login(ada)
    done(ada.post("/v1/me/password", {"current_password": PASSWORD, "password": NEW_PASSWORD}))
    visitor = visit(player=ada)
    visitor.sees("You have no recovery code")
    visitor.check("lobby-no-code")
    visitor.follow("Make one in Settings")
    visitor.click("Make a code")
    visitor.fill("Your password", NEW_PASSWORD)
    visitor.click("Make the code")
    visitor.confirm("I have kept it")
    visitor.go("#/").sees("My tables")
    expect(visitor.page.get_by_text("You have no recovery code")).to_have_count(0)


def test_a_guest_opens_her_table_on_a_phone_where_another_guest_is_signed_in(server, visit):
    _, (ada, _) = seated_table(server.url, name="Friday")
    ok(ada.post("/v1/me/name", {"name": MARKUP}))
    laptop = visit("#/settings", player=ada)
    laptop.click("Open on another device")
    laptop.sees("A phone cannot open this link")
    laptop.check("device-link-local")
    withdrawn = laptop.page.get_by_label("Sign-in link").input_value()
    laptop.click("Withdraw the link")
    problem(preview(server.url, withdrawn.split("/")[-1]), 403, "cancelled-code")

    laptop.page.route("**/v1/address", lambda route: route.fulfill(json=NETWORK))
    laptop.page.reload()
    laptop.click("Open on another device")
    place = f"#/enter/{(code := shown_code(laptop))}"
    expect(laptop.page.get_by_label("Sign-in link")).to_have_value(f"{NETWORK['network_url']}/{place}")
    expect(laptop.page.get_by_role("img", name="QR code")).to_be_visible()
    laptop.check("device-link")

    bea = Client.register(server.url, "Bea")
    phone, sent = visit(place, player=bea, phone=True), []
    phone.page.on("request", lambda request: sent.append(f"{request.url} {request.headers}"))
    phone.page.reload()
    phone.sees("Bea is signed in here as a guest")
    phone.check("enter-device")
    phone.click("Sign in on this device")
    phone.sees("Tick the box first")
    ok(preview(server.url, code))
    phone.page.get_by_label("Sign the guest out anyway").check()
    with phone.failing_requests():
        phone.click("Sign in on this device")
        phone.sees("Friday")
    assert sent and not [request for request in sent if code in request]
    expect(laptop.page.get_by_role("region", name="Devices")).to_contain_text("Chrome on Linux")
    expect(laptop.page.get_by_label("Sign-in link")).to_have_count(0)
    laptop.page.get_by_role("navigation", name="Settings").get_by_role("link", name="Tokens").click()
    expect(laptop.button("Revoke HeadlessChrome on Linux")).to_be_visible()

    with phone.failing_requests():
        phone.go(place).sees("This link has already been used")
    phone.check("enter-used")


def test_a_reset_link_survives_a_lost_reply_and_signs_the_last_player_out(server, visit):
    ada, bea = Client.register(server.url, "Ada"), Client.register(server.url, "Bea")
    add_login(bea)
    link = server.run("players", "reset", ada.id, "--url", server.url).stdout.strip()
    visitor, login = visit(link, player=bea), uuid.uuid4().hex[:12]

    def choose_a_login():
        visitor.sees("Bea is signed in here, and will be signed out")
        visitor.fill("Login", login)
        visitor.fill("New password", NEW_PASSWORD)
        visitor.click("Set the password")

    visitor.check("enter-reset")
    visitor.page.route("**/v1/recoveries", lambda route: (route.fetch(), route.abort()), times=1)
    with visitor.failing_requests():
        choose_a_login()
        visitor.sees("The server is not answering")
    problem(preview(server.url, link.split("/")[-1]), 403, "used-code")
    visitor.page.reload()
    with visitor.failing_requests():
        choose_a_login()
        first_code = shown_code(visitor)
    problem(bea.get("/v1/me"), 401)
    problem(ada.get("/v1/me"), 401)

    visitor.follow("Settings")
    visitor.click("Make a new code")
    visitor.fill("Your password", NEW_PASSWORD)
    visitor.click("Make the code")
    code = shown_code(visitor)
    visitor.confirm("I have kept it")
    problem(preview(server.url, first_code), 403, "cancelled-code")

    # Still signed in, so this browser's own session ends under the page.
    visitor.follow("Forgot your password?")
    visitor.fill("Code", code)
    visitor.click("Continue")
    visitor.fill("New password", PASSWORD)

    def reply_after_the_session_is_lost(route):
        reply = route.fetch()
        visitor.page.evaluate("import('./web/lib/api.js').then(api => api.get('/v1/me')).catch(() => {})")
        route.fulfill(response=reply)

    visitor.page.route("**/v1/recoveries", reply_after_the_session_is_lost)
    with visitor.failing_requests():
        visitor.click("Set the password")
        assert ok(preview(server.url, shown_code(visitor)))["player"] == ada.id
    visitor.follow("I have kept it")
    visitor.sees("Good evening, Ada")
