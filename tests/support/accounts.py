"""Accounts, tokens and pairings over HTTP."""

import uuid

from tests.support.client import Client, ok

PASSWORD = "seven psalms at dusk"
NEW_PASSWORD = "nine lessons at dawn"


def add_login(player, password=PASSWORD):
    login = f"Ada.{uuid.uuid4().hex}"
    ok(player.post("/v1/me/login", {"login": login, "password": password}))
    return login


def try_sign_in(url, login, password=PASSWORD, address=None):
    """The test is the server's trusted proxy, so it can say where a request comes from."""
    headers = {"X-Forwarded-For": address} if address else None
    body = {"login": login, "password": password}
    return Client(url).request("POST", "/v1/sessions", json=body, headers=headers)


def signed_in(url, reply):
    session = ok(reply)
    return Client(url, session["token"], session["id"])


def sign_in(url, login, password=PASSWORD):
    return signed_in(url, try_sign_in(url, login, password))


def preview(url, code, **fields):
    return Client(url).post("/v1/code-previews", {"code": code, **fields})


def recover(url, code, password=NEW_PASSWORD, **fields):
    return Client(url).post("/v1/recoveries", {"code": code, "password": password, **fields})


def mint(player, **limits):
    return Client(player.url, ok(player.post("/v1/tokens", limits))["token"], player.id)


def done(response):
    assert response.status_code == 204, response.text


def start_pairing(url, **fields):
    return ok(Client(url).post("/v1/pairings", {"client": "A tabletop", **fields}))


def approve(player, code, **scope):
    return player.post(f"/v1/pairings/{code}/approval", scope)


def claim(url, pairing):
    return Client(url).post("/v1/pairing-claims", {"secret": pairing["secret"]})
