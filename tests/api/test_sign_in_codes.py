"""Device links, recovery codes and the names of sessions."""

import uuid

import pytest

from services.accounts.codes import KEPT_ENDED, canonical
from services.accounts.devices import LONGEST_USER_AGENT, device_name
from services.accounts.throttle import PER_ACCOUNT, PER_ADDRESS
from tests.support.accounts import (
    NEW_PASSWORD,
    PASSWORD,
    approve,
    claim,
    done,
    mint,
    preview,
    recover,
    sign_in,
    signed_in,
    start_pairing,
    try_sign_in,
)
from tests.support.client import Client, at_once, ok, problem, seated_table

IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/17.5 Mobile/15E148 Safari/604.1"
)
WINDOWS = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:128.0) Gecko/20100101 Firefox/128.0"
KEY = "a key of her own making"


def device_code(player):
    return ok(player.post("/v1/me/device-link"))["code"]


def use(url, code, headers=None, **fields):
    return Client(url).request("POST", "/v1/device-sessions", json={"code": code, **fields}, headers=headers)


def login_and_code(player):
    added = ok(player.post("/v1/me/login", {"login": uuid.uuid4().hex, "password": PASSWORD}))
    return added["login"], added["recovery_code"]


def works(player):
    return player.get("/v1/me").status_code == 200


def test_a_guest_opens_her_seat_on_another_device_once(server):
    table, (ada, _) = seated_table(server.url)
    link = ok(ada.post("/v1/me/device-link"))
    assert link["url"] == f"{server.url}/#/enter/{link['code']}"
    for _ in range(2):
        shown = ok(preview(server.url, link["code"]))
        assert (shown["kind"], shown["player"], shown["login"]) == ("device", ada.id, None)
    problem(recover(server.url, link["code"], login="intruder"), 409, "other-kind-of-code")
    replies = at_once(lambda _: use(server.url, link["code"]), range(6))
    [admitted] = [reply for reply in replies if reply.status_code == 201]
    for refused in (reply for reply in replies if reply is not admitted):
        problem(refused, 403, "used-code")
    phone = signed_in(server.url, admitted)
    assert phone.view(table)["you"]["seat"] == ada.view(table)["you"]["seat"] == 1
    done(ada.request("DELETE", "/v1/me/token"))
    assert ok(phone.get("/v1/me/token"))["manages_account"]


def test_each_way_for_a_link_to_end_has_its_refusal(server):
    ada = Client.register(server.url)
    login, _ = login_and_code(ada)
    laptop = sign_in(server.url, login)

    def ends(code, refusal):
        problem(preview(server.url, code), 403, refusal)
        problem(use(server.url, code), 403, refusal)

    replaced, withdrawn, of_laptop = device_code(ada), device_code(ada), device_code(laptop)
    ends(replaced, "cancelled-code")
    done(ada.request("DELETE", "/v1/me/device-link"))
    ends(withdrawn, "cancelled-code")
    ok(preview(server.url, of_laptop))
    done(laptop.request("DELETE", "/v1/me/token"))
    ends(of_laptop, "cancelled-code")
    code = device_code(ada)
    done(ada.post("/v1/me/password", {"current_password": PASSWORD, "password": NEW_PASSWORD}))
    ends(code, "cancelled-code")
    code = device_code(ada)
    server.sql(f"UPDATE sign_in_codes SET expires_at = expires_at - 600000 WHERE player = '{ada.id}'")
    ends(code, "expired-code")
    ends(code[::-1], "wrong-code")
    assert "this has 20" in preview(server.url, code[:-5]).json()["detail"]


def test_only_a_session_makes_a_link_and_only_the_password_a_code(server):
    table, (ada, guest) = seated_table(server.url)
    _, first = login_and_code(ada)
    pairing = start_pairing(server.url)
    done(approve(ada, pairing["code"], table=table["id"]))
    paired = Client(server.url, ok(claim(server.url, pairing))["granted"]["token"])
    for narrow in (mint(ada), mint(ada, read_only=True), paired):
        problem(narrow.post("/v1/me/device-link"), 403)
        problem(narrow.request("DELETE", "/v1/me/device-link"), 403)
        problem(narrow.post("/v1/me/recovery-code", {"password": PASSWORD}), 403)
    problem(guest.post("/v1/me/recovery-code", {"password": ""}), 409, "no-login")
    problem(ada.post("/v1/me/recovery-code", {"password": "a guess"}), 403, "wrong-password")
    ok(preview(server.url, first))
    second = ok(ada.post("/v1/me/recovery-code", {"password": PASSWORD}))
    assert ok(ada.get("/v1/me/account"))["recovery_code_at"] == second["created_at"]
    assert ok(ada.get("/v1/me/export"))["account"]["recovery_code_at"] == second["created_at"]
    problem(recover(server.url, first), 403, "cancelled-code")
    problem(use(server.url, second["recovery_code"]), 409, "other-kind-of-code")

    # Whoever knew the old password may have made it.
    done(ada.post("/v1/me/password", {"current_password": PASSWORD, "password": NEW_PASSWORD}))
    problem(recover(server.url, second["recovery_code"]), 403, "cancelled-code")
    assert ok(ada.get("/v1/me/account"))["recovery_code_at"] is None


def test_a_recovery_needs_no_login_and_ends_all_that_a_thief_made(server):
    table, (thief, _) = seated_table(server.url)
    login, code = login_and_code(thief)
    spare, link, pairing = mint(thief), device_code(thief), start_pairing(server.url)
    done(approve(thief, pairing["code"], table=table["id"]))
    hook = ok(thief.post(f"/v1/tables/{table['id']}/webhooks", {"url": "https://receiver.invalid/hook"}))
    problem(recover(server.url, code, password="short"), 400)
    problem(recover(server.url, code, login="another"), 409, "has-login")
    with thief.stream("/v1/stream", start="now") as stream:
        reply = recover(server.url, f" {code.lower().replace('-', ' ').replace('0', 'o')}\n")
        assert list(stream) == []
    ada, fresh = signed_in(server.url, reply), ok(reply)["recovery_code"]
    assert (ok(reply)["login"], ada.view(table)["you"]["seat"]) == (login, 1)
    assert not works(thief) and not works(spare)
    problem(use(server.url, link), 403, "cancelled-code")
    problem(claim(server.url, pairing), 404)
    assert ok(ada.get(f"/v1/webhooks/{hook['id']}"))["status"] == "disabled"
    problem(try_sign_in(server.url, login), 401)
    assert sign_in(server.url, login, NEW_PASSWORD).id == thief.id
    problem(recover(server.url, code), 403, "used-code")

    kept = server.sql("SELECT c::text FROM sign_in_codes c") + server.logs() + ada.get("/v1/me/export").text
    for secret in (code, fresh, link):
        assert secret not in kept and canonical(secret) not in kept
        assert canonical(secret).encode().hex() not in kept

    replies = at_once(lambda n: recover(server.url, fresh, password=f"password {n}"), range(4))
    assert sorted(reply.status_code for reply in replies) == [201, 403, 403, 403]
    [winner] = [n for n, reply in enumerate(replies) if reply.status_code == 201]
    assert sign_in(server.url, login, f"password {winner}").id == ada.id


def test_a_new_password_stops_the_channels_that_other_sessions_added(server):
    url = server.url
    ada = Client.register(url)
    login, _ = login_and_code(ada)
    for label, session in {"hers": ada, "stolen": sign_in(url, login)}.items():
        channel = {"kind": "webhook", "url": f"https://receiver.invalid/{label}", "label": label}
        ok(session.post("/v1/me/channels", channel))

    def active(player):
        return [c["label"] for c in ok(player.get("/v1/me/channels"))["items"] if c["status"] == "active"]

    assert sorted(active(ada)) == ["hers", "stolen"]
    done(ada.post("/v1/me/password", {"current_password": PASSWORD, "password": NEW_PASSWORD}))
    assert active(ada) == ["hers"]
    code = ok(ada.post("/v1/me/recovery-code", {"password": NEW_PASSWORD}))["recovery_code"]
    assert active(signed_in(url, recover(url, code))) == []


@pytest.mark.parametrize("kind", ["device", "recovery"])
def test_only_whoever_lost_the_reply_can_ask_again(server, kind):
    ada = Client.register(server.url)
    _, recovery_code = login_and_code(ada)
    code, send = (device_code(ada), use) if kind == "device" else (recovery_code, recover)
    lost = signed_in(server.url, send(server.url, code, retry_key=KEY))
    assert works(lost)
    problem(send(server.url, code), 403, "used-code")
    problem(send(server.url, code, retry_key=KEY.upper()), 403, "used-code")
    ok(preview(server.url, code, retry_key=KEY))
    again = signed_in(server.url, send(server.url, code, retry_key=KEY))
    assert works(again) and not works(lost)

    age = f"UPDATE sign_in_codes SET used_at = used_at + %d WHERE player = '{ada.id}'"
    server.sql(age % -3_600_000)
    problem(send(server.url, code, retry_key=KEY), 403, "used-code")
    server.sql(age % 3_600_000)
    if kind == "device":
        done(ada.request("DELETE", f"/v1/tokens/{ok(again.get('/v1/me/token'))['id']}"))
    else:
        done(again.post("/v1/me/password", {"current_password": NEW_PASSWORD, "password": PASSWORD}))
    problem(send(server.url, code, retry_key=KEY), 403, "used-code")


def test_a_disabled_account_keeps_its_codes_and_a_deleted_one_does_not(server):
    ada = Client.register(server.url)
    (_, code), link = login_and_code(ada), device_code(ada)
    server.sql(f"UPDATE players SET disabled_at = 1 WHERE id = '{ada.id}'")
    for reply in (preview(server.url, code), recover(server.url, code), use(server.url, link)):
        problem(reply, 403, "account-disabled")
    server.sql(f"UPDATE players SET disabled_at = NULL WHERE id = '{ada.id}'")
    phone = signed_in(server.url, use(server.url, link))
    for _ in range(KEPT_ENDED + 5):
        device_code(phone)
    count = f"SELECT count(*) FROM sign_in_codes WHERE player = '{ada.id}'"
    assert int(server.sql(count)) == KEPT_ENDED + 2
    ok(preview(server.url, code))
    done(phone.post("/v1/me/deletion", {"password": PASSWORD}))
    problem(recover(server.url, code), 403, "wrong-code")
    assert int(server.sql(count)) == 0


@pytest.mark.long
def test_guesses_at_codes_are_limited_and_a_recovery_forgives_her_own(deploy):
    url = deploy(workers=0, env={"VESPERS_RATE_LIMIT": "on"}).url
    login, code = login_and_code(Client.register(url))
    forgotten = [try_sign_in(url, login, "forgotten").status_code for _ in range(PER_ACCOUNT + 1)]
    assert forgotten[-1] == 429
    code = ok(recover(url, code))["recovery_code"]
    sign_in(url, login, NEW_PASSWORD)

    def status(code, address):
        return use(url, code, {"X-Forwarded-For": address}).status_code

    spray = [status(f"{n:08}{code[9:]}", "192.0.2.200") for n in range(PER_ADDRESS + 1)]
    assert spray == [403] * PER_ADDRESS + [429]
    near = at_once(lambda n: status(f"{code[:-4]}Z{n:04}", f"192.0.2.{n}"), range(PER_ACCOUNT + 2))
    assert sorted(near) == [403] * PER_ACCOUNT + [429] * 2
    problem(recover(url, code), 429, "too-many-attempts")
    problem(preview(url, code), 429, "too-many-attempts")


def test_a_code_is_read_as_people_write_it():
    assert canonical(" o0Il\u2013 1uV_\uff41b\u00a0\u200b.\t\n") == "00111VVAB"


def test_sessions_are_listed_by_browser_and_system(server):
    ada = Client.register(server.url)
    server.sql(f"UPDATE tokens SET user_agent = NULL, label = 'A browser' WHERE player = '{ada.id}'")
    ok(use(server.url, device_code(ada), {"User-Agent": IPHONE}, label="Mine"))
    ok(use(server.url, device_code(ada), {"User-Agent": b"\xe9" + b" x;" * 2000}))
    mint(ada)

    def listed():
        return {(token["label"], token["device"]) for token in ok(ada.get("/v1/tokens"))["items"]}

    assert listed() == {("A browser", None), ("Mine", "Safari on iOS"), (None, None)}
    longest = server.sql(f"SELECT max(length(user_agent)) FROM tokens WHERE player = '{ada.id}'")
    assert int(longest) <= LONGEST_USER_AGENT
    for agent in (WINDOWS, IPHONE):
        ok(ada.request("POST", "/v1/tickets", headers={"User-Agent": agent}))
    assert ("A browser", "Firefox on Windows") in listed()
    assert "Firefox on Windows" in [token["device"] for token in ok(ada.get("/v1/me/export"))["tokens"]]
    assert device_name("curl/8.5.0") == "curl"
