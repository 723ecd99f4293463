import asyncio
import time

import pytest

from infra.errors import Unavailable
from services.accounts import hashing
from services.accounts.throttle import PER_ACCOUNT, PER_ADDRESS
from services.limits import network_of
from tests.support.accounts import (
    PASSWORD,
    add_login,
    approve,
    claim,
    done,
    mint,
    sign_in,
    start_pairing,
    try_sign_in,
)
from tests.support.campaigns import Member
from tests.support.client import Client, at_once, ok, play_out, problem, seated_table
from tests.support.servers import eventually


def test_a_guest_adds_a_login_and_signs_in_elsewhere(server):
    ada = Client.register(server.url)
    login = add_login(ada, "caf\u00e9 au lait")
    assert sign_in(server.url, f" {login.upper()} ", "cafe\u0301 au lait").id == ada.id
    assert server.sql(f"SELECT password_hash FROM players WHERE id = '{ada.id}'").startswith("$argon2id$")
    again = {"login": login, "password": PASSWORD}
    problem(ada.post("/v1/me/login", again), 409, "has-login")
    problem(Client.register(server.url).post("/v1/me/login", again), 409, "login-taken")


def test_changing_the_password_ends_every_other_token_and_approval(server):
    table, (ada, _) = seated_table(server.url)
    login = add_login(ada)
    thief, pairing = sign_in(server.url, login), start_pairing(server.url)
    spare = mint(thief)
    done(approve(thief, pairing["code"], table=table["id"]))
    change = {"current_password": "a guess", "password": "nine lessons at dawn"}
    problem(ada.post("/v1/me/password", change), 403, "wrong-password")
    done(ada.post("/v1/me/password", change | {"current_password": PASSWORD}))
    assert [who.get("/v1/me").status_code for who in (ada, thief, spare)] == [200, 401, 401]
    problem(claim(server.url, pairing), 404)
    problem(try_sign_in(server.url, login), 401, "bad-credentials")
    assert sign_in(server.url, login, change["password"]).id == ada.id


def test_guesses_are_counted_exactly_across_nodes_and_tell_no_logins_apart(deploy):
    deployment = deploy(apis=2, workers=0, env={"VESPERS_RATE_LIMIT": "on"})
    urls = [api.url for api in deployment.apis]
    deployment.redis.stop()
    ada = Client.register(urls[0])
    login = add_login(ada)
    for _ in range(PER_ACCOUNT + 1):
        sign_in(urls[0], login)

    def answers(name):
        replies = at_once(lambda n: try_sign_in(urls[n % 2], name, "wrong", f"192.0.2.{n}"), range(16))
        return sorted((reply.status_code, reply.text) for reply in replies)

    known = answers(login)
    assert [status for status, _ in known] == [401] * PER_ACCOUNT + [429] * (16 - PER_ACCOUNT)
    assert answers("nobody") == known
    problem(try_sign_in(urls[1], login), 429, "too-many-attempts")

    spray = [try_sign_in(urls[n % 2], f"n{n}", "x", f"2001:db8::{n}") for n in range(PER_ADDRESS + 1)]
    assert [reply.status_code for reply in spray] == [401] * PER_ADDRESS + [429]
    codes = [ada.at(urls[n % 2]).get("/v1/pairings/BBBB-BBBB").status_code for n in range(PER_ACCOUNT + 1)]
    assert codes == [404] * PER_ACCOUNT + [429]
    problem(ada.get(f"/v1/pairings/{start_pairing(urls[0])['code']}"), 429)

    deployment.sql("UPDATE attempts SET resets_at = 1")
    assert sign_in(urls[1], login).id == ada.id


@pytest.mark.parametrize(
    ("address", "network"),
    [("192.0.2.7", "192.0.2.7"), ("::ffff:192.0.2.7", "192.0.2.7"), ("2001:db8::9", "2001:db8::/64")],
)
def test_an_address_is_counted_by_its_subscriber(address, network):
    assert network_of(address) == network


def test_a_flood_of_hashing_is_refused_rather_than_queued():
    async def flood():
        work = [hashing._off_the_loop(lambda: time.sleep(0.001)) for _ in range(hashing.MAX_WAITING + 5)]
        return await asyncio.gather(*work, return_exceptions=True)

    assert sum(isinstance(result, Unavailable) for result in asyncio.run(flood())) == 5


def test_a_narrow_token_reaches_only_what_it_names(server):
    owner = Member.found(server.url)
    inside, outside = owner.lay(), owner.create()

    def reach(token):
        paths = (f"/v1/tables/{inside['id']}", f"/v1/tables/{outside['id']}", owner.path)
        return [token.get(path).status_code == 200 for path in paths]

    assert reach(mint(owner, table=outside["id"])) == [False, True, False]
    assert reach(mint(owner, table=inside["id"])) == [True, False, False]
    assert reach(mint(owner, campaign=owner.campaign)) == [True, False, True]
    reader = mint(owner, read_only=True)
    assert reach(reader) == [True, True, True]
    problem(reader.attempt(outside, "table.abandon"), 403, "read-only-token")
    brief = mint(owner, expires_in_seconds=1)
    eventually(lambda: brief.get("/v1/me").status_code == 401)
    for scope in ({"table": outside["id"]}, {"campaign": owner.campaign}):
        problem(Client.register(server.url).post("/v1/tokens", scope), 404)


def test_no_minted_token_mints_or_manages(server):
    ada = Client.register(server.url)
    table, own, code = ada.create(), ok(ada.get("/v1/me/token")), start_pairing(server.url)["code"]
    managing = [
        ("GET", "/v1/me/account", None),
        ("GET", "/v1/me/export", None),
        ("GET", "/v1/tokens", None),
        ("POST", "/v1/tokens", {}),
        ("DELETE", f"/v1/tokens/{own['id']}", None),
        ("POST", "/v1/me/login", {"login": "intruder", "password": PASSWORD}),
        ("POST", "/v1/me/password", {"current_password": PASSWORD, "password": PASSWORD}),
        ("POST", "/v1/me/deletion", {}),
        ("GET", f"/v1/pairings/{code}", None),
        ("POST", f"/v1/pairings/{code}/approval", {"table": table["id"]}),
        ("DELETE", f"/v1/pairings/{code}", None),
    ]
    for token in (mint(ada), mint(ada, read_only=True), mint(ada, table=table["id"])):
        for method, path, body in managing:
            problem(token.request(method, path, json=body), 403)
        done(token.request("DELETE", "/v1/me/token"))
    assert ok(ada.get("/v1/tokens"))["items"] == [own]
    problem(ada.request("DELETE", "/v1/me/token"), 409, "last-session")
    problem(Client.register(server.url).request("DELETE", f"/v1/tokens/{own['id']}"), 404)


def test_revoking_ends_a_tokens_streams_and_tickets_on_another_node(two_apis):
    here, there = (api.url for api in two_apis.apis)
    table, (ada, _) = seated_table(here)
    token = mint(ada, label="Overlay").at(there)
    ticket = ok(token.post("/v1/tickets"))["ticket"]
    first = ok(ada.get("/v1/tokens", limit=1))
    assert [item["label"] for item in first["items"]] == ["Overlay"]
    assert [item["current"] for item in ok(ada.get("/v1/tokens", cursor=first["next"]))["items"]] == [True]
    with (
        token.stream("/v1/stream", start="now") as direct,
        Client(there).stream(f"/v1/tables/{table['id']}/stream", table["cursor"], ticket=ticket) as ticketed,
    ):
        done(ada.request("DELETE", f"/v1/tokens/{first['items'][0]['id']}"))
        assert list(direct) == list(ticketed) == []
    problem(token.get("/v1/me"), 401)


def test_an_export_holds_her_feeds_and_nobody_elses_secrets(server):
    table, (ada, bea, cat) = seated_table(server.url, ("nun",) * 3)
    login = add_login(ada)
    bea.send(table, "table.say", text="for Ada", to=1)
    bea.send(table, "table.say", text="for Cat", to=3)
    campaign = ok(ada.post("/v1/campaigns", {"name": "Lent"}))
    lobby = ada.create()
    reply = ada.get("/v1/me/export")
    export = ok(reply)
    assert export["account"]["login"] == login.lower()
    assert export["tables"] == [{"view": ada.view(t), "events": ada.events(t)} for t in (table, lobby)]
    assert [entry["id"] for entry in export["campaigns"]] == [campaign["id"]]
    assert (len(export["tokens"]), export["webhooks"]) == (1, [])
    assert "for Ada" in reply.text
    assert "for Cat" in cat.get("/v1/me/export").text
    assert not any(secret in reply.text for secret in ("for Cat", "argon2", ada.token))


def test_deleting_an_account_leaves_the_others_history_whole(server):
    owner = Member.found(server.url)
    bea = owner.invite("Bea")
    ended, running, in_campaign = owner.create(), owner.create(), owner.lay()
    for table in (ended, running, in_campaign):
        owner.sit(table)
        bea.sit(table)
        owner.send(table, "table.start")
    play_out(ended, [owner, bea])
    history, login, pairing = bea.events(ended), add_login(owner), start_pairing(server.url)
    done(approve(owner, pairing["code"], table=running["id"]))

    for wrong in ({}, {"password": "a guess"}):
        problem(owner.post("/v1/me/deletion", wrong), 403, "wrong-password")
    done(owner.post("/v1/me/deletion", {"password": PASSWORD}))

    problem(owner.get("/v1/me"), 401)
    problem(try_sign_in(server.url, login), 401)
    problem(claim(server.url, pairing), 404)
    assert bea.events(ended) == history
    assert bea.view(ended)["seats"][0]["player"] == {"id": owner.id, "name": None}
    for table in (running, in_campaign):
        view = bea.view(table)
        assert (view["host"], view["seats"][0]["player"]) == (bea.id, None)
    assert server.sql(f"SELECT count(*) FROM campaign_members WHERE player = '{owner.id}'") == "0"
    assert bea.get(bea.path).status_code == 200


def test_a_webhook_is_exported_without_its_secrets_and_ends_with_the_account(deploy):
    deployment = deploy(workers=0, env={"VESPERS_WEBHOOK_ALLOWED_NETWORKS": "127.0.0.1/32"})
    ada = Client.register(deployment.url)
    hook = ok(ada.post(f"/v1/tables/{ada.create()['id']}/webhooks", {"url": f"{deployment.url}/hush"}))
    export = ada.get("/v1/me/export")
    assert [exported["id"] for exported in ok(export)["webhooks"]] == [hook["id"]]
    assert hook["secret"] not in export.text and "hush" not in export.text
    done(ada.post("/v1/me/deletion", {}))
    assert deployment.sql("SELECT count(*) FROM webhooks") == "0"


def test_a_read_only_token_is_shown_no_invite_and_no_action(server):
    owner = Member.found(server.url)
    table, reader = owner.lay(), mint(owner, read_only=True)
    owner.seat(table)
    for path in (f"/v1/tables/{table['id']}", owner.path):
        full = owner.get(path)
        assert ok(full)["invite"]
        shown = ok(reader.get(path, {"If-None-Match": full.headers["etag"]}))
        assert shown == ok(full) | {"invite": None, "actions": []}


def test_a_token_for_one_table_gets_nothing_of_another_by_repeating_a_key(server):
    table, [_, bea] = seated_table(server.url)
    elsewhere = mint(bea, table=bea.create()["id"])
    left = bea.send(table, "table.leave", key="1")
    for command in ("table.leave", "table.pause"):
        problem(elsewhere.attempt(table, command, key="1"), 404)
    assert bea.send(table, "table.leave", key="1")["events"] == left["events"]
