from urllib.parse import quote

import pytest

from tests.support.accounts import approve, claim, done, start_pairing
from tests.support.client import Client, at_once, ok, problem, seated_table


def test_an_approved_code_gives_one_narrow_token_once(server):
    table, (ada, bea) = seated_table(server.url)
    pairing = start_pairing(server.url)
    code = pairing["code"]
    assert pairing["approve_url"] == f"{server.url}/#/pair/{code}"
    assert ok(claim(server.url, pairing)) == {"status": "pending", "granted": None}
    assert ok(ada.get(f"/v1/pairings/{code.lower().replace('-', '')}"))["client"] == "A tabletop"
    problem(approve(ada, code), 409, "no-scope")
    problem(approve(ada, code, table=bea.create()["id"]), 404, "no-such-table")
    done(approve(ada, code, table=table["id"]))
    problem(approve(bea, code, table=table["id"]), 404, "no-such-pairing")
    problem(claim(server.url, {"secret": code}), 404)

    claims = at_once(lambda _: claim(server.url, pairing), range(6))
    assert sorted(reply.status_code for reply in claims) == [200] + [404] * 5
    granted = next(reply.json()["granted"] for reply in claims if reply.status_code == 200)
    assert (granted["table"], granted["manages_account"]) == (table["id"], False)
    assert granted["expires_at"]
    assert Client(server.url, granted["token"]).view(table) == ada.view(table)


def test_a_request_to_read_is_not_widened_by_its_approval(server):
    ada, pairing = Client.register(server.url), start_pairing(server.url, read_only=True)
    done(approve(ada, pairing["code"], table=ada.create()["id"], read_only=False))
    assert ok(claim(server.url, pairing))["granted"]["read_only"]


def test_a_refused_or_expired_code_gives_nothing(server):
    ada = Client.register(server.url)
    table, refused, late = ada.create(), start_pairing(server.url), start_pairing(server.url)
    done(ada.request("DELETE", f"/v1/pairings/{refused['code']}"))
    assert ok(claim(server.url, refused)) == {"status": "denied", "granted": None}
    server.sql(f"UPDATE pairings SET expires_at = 1 WHERE code = '{late['code']}'")
    problem(claim(server.url, late), 404)
    for pairing in (refused, late):
        problem(approve(ada, pairing["code"], table=table["id"]), 404)


@pytest.mark.parametrize("typed", ["{} {}", " {} - {} "])
def test_a_code_may_be_typed_with_spaces(server, typed):
    ada, pairing = Client.register(server.url), start_pairing(server.url)
    code = quote(typed.format(*pairing["code"].lower().split("-")))
    assert ok(ada.get(f"/v1/pairings/{code}"))["code"] == pairing["code"]
    done(approve(ada, code, table=ada.create()["id"]))
    assert ok(claim(server.url, pairing))["granted"]


@pytest.mark.long
def test_a_client_that_polls_too_fast_is_slowed_down_and_still_gets_its_token(deploy):
    url = deploy(workers=0, env={"VESPERS_RATE_LIMIT": "on"}).url
    ada, hasty, patient = Client.register(url), start_pairing(url), start_pairing(url)
    slowed = next(reply for _ in range(100) if (reply := claim(url, hasty)).status_code != 200)
    assert "claims of one pairing" in problem(slowed, 429, "rate-limit")
    assert 1 <= int(slowed.headers["retry-after"]) <= hasty["poll_seconds"]
    assert ok(claim(url, patient))["status"] == "pending"
    done(approve(ada, hasty["code"], table=ada.create()["id"]))
    assert ok(claim(url, hasty))["granted"]
