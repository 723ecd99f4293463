"""A webhook sends only while the token that made it lasts."""

import threading

import pytest

from tests.support.accounts import PASSWORD, add_login, done, mint, sign_in
from tests.support.campaigns import Member
from tests.support.client import ok, seated_table
from tests.support.receiver import drained
from tests.support.servers import eventually


def change_password(player):
    done(player.post("/v1/me/password", {"current_password": PASSWORD, "password": "nine lessons at dawn"}))


def stopped_in_storage(hooked, hook):
    return hooked.sql(f"SELECT disabled IS NOT NULL FROM webhooks WHERE id = '{hook['id']}'") == "t"


@pytest.mark.parametrize("end", ["revoked", "expired", "password", "password, with no known maker"])
def test_it_stops_says_why_and_loses_nothing_when_its_owner_resumes_it(hooked, receive, end):
    table, [ada, bea] = seated_table(hooked.url)
    add_login(ada)
    maker, receiver = mint(ada), receive()
    hook = receiver.subscribe(maker, table)
    if end == "revoked":
        done(maker.request("DELETE", "/v1/me/token"))
    elif end == "expired":
        hooked.sql(f"UPDATE tokens SET expires_at = 1 WHERE player = '{ada.id}' AND NOT manages_account")
    else:
        if end != "password":
            hooked.sql("UPDATE webhooks SET maker = NULL")
        change_password(ada)
    bea.send(table, "table.say", text="A later secret", to=1)
    eventually(lambda: receiver.requests or stopped_in_storage(hooked, hook))
    assert not receiver.requests

    [listed] = ok(ada.get("/v1/webhooks"))["items"]
    assert (listed["status"], listed["pending"]) == ("disabled", 1)
    assert ("password" if "password" in end else "revoked or has expired") in listed["disabled_because"]
    assert ok(ada.post(f"/v1/webhooks/{hook['id']}/resume"))["status"] == "active"
    drained(ada, hook)
    assert [event["data"]["text"] for event in receiver.events] == ["A later secret"]


def test_other_tokens_webhooks_go_on_and_a_quiet_one_is_shown_as_stopped(hooked, receive):
    table, [ada, bea] = seated_table(hooked.url)
    laptop, receiver = sign_in(hooked.url, add_login(ada)), receive()
    kept, unknown, lost = (receiver.subscribe(maker, table) for maker in (ada, ada, laptop))
    hooked.sql(f"UPDATE webhooks SET maker = NULL WHERE id = '{unknown['id']}'")
    done(laptop.request("DELETE", "/v1/me/token"))
    assert ok(ada.get(f"/v1/webhooks/{lost['id']}"))["status"] == "disabled"
    bea.send(table, "table.say", text="Aloud")
    assert [drained(ada, hook)["status"] for hook in (kept, unknown)] == ["active"] * 2
    assert len(receiver.requests) == 2


def test_an_answer_that_was_on_its_way_does_not_bring_it_back(hooked, receive):
    table, [ada, bea] = seated_table(hooked.url)
    add_login(ada)
    changed = threading.Event()
    receiver, witness = receive(lambda request: changed.wait(30) and 200), receive()
    hook = receiver.subscribe(ada, table)
    bea.send(table, "table.say", text="Before")
    eventually(lambda: receiver.requests)
    change_password(ada)
    bea.send(table, "table.say", text="A later secret", to=1)
    changed.set()
    drained(bea, witness.subscribe(bea, table, after=0))
    assert stopped_in_storage(hooked, hook)
    assert len(receiver.requests) == 1


def test_a_campaigns_webhook_stops_and_resumes_with_its_branches(hooked, receive):
    owner, receiver = Member.found(hooked.url), receive()
    table, maker = owner.lay(), mint(owner)
    hook = receiver.subscribe(maker, owner.look())
    done(maker.request("DELETE", "/v1/me/token"))
    owner.seat(table)
    assert [one["status"] for one in ok(owner.get("/v1/webhooks"))["items"]] == ["disabled"] * 2
    assert not receiver.requests
    ok(owner.post(f"/v1/webhooks/{hook['id']}/resume"))
    eventually(lambda: "table.seated" in str(receiver.events))
