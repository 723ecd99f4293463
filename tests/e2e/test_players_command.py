import pytest

from tests.support.accounts import (
    NEW_PASSWORD,
    PASSWORD,
    add_login,
    done,
    preview,
    recover,
    signed_in,
    try_sign_in,
)
from tests.support.client import Client, at_once, ok, problem, seated_table
from tests.support.servers import eventually


def players(deployment, *arguments):
    result = deployment.run("players", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.long
def test_an_operator_lists_disables_enables_and_purges(server):
    table, (ada, bea) = seated_table(server.url)
    login = add_login(ada)
    server.sql(f"UPDATE players SET name = E'Ada\\x1b[2J\\n\\u202eX' WHERE id = '{ada.id}'")
    with ada.stream("/v1/stream", start="now") as stream:
        assert players(server, "disable", login) == f"Disabled {ada.id} (Ada [2J  X).\n"
        assert list(stream) == []
    problem(ada.get("/v1/me"), 401)
    problem(try_sign_in(server.url, login), 403, "account-disabled")
    _, row = players(server, "list", "--disabled", login).splitlines()
    assert row.startswith(ada.id) and row.endswith(f"disabled  {login.lower()}  Ada [2J  X")
    players(server, "enable", ada.id)
    assert ada.view(table)["you"]["seat"] == 1
    players(server, "purge", "--yes", ada.id)
    eventually(lambda: ada.get("/v1/me").status_code == 401)
    assert bea.view(table)["host"] == bea.id
    assert "No player has the id or login" in server.run("players", "enable", ada.id).stderr


@pytest.mark.long
def test_an_operator_resets_a_guest_whose_session_was_stolen(server):
    table, (thief, bea) = seated_table(server.url)
    first = players(server, "reset", thief.id, "--url", "https://example.org/play/", "--hours", 2)
    base, old = first.strip().split("#/enter/")
    assert base == "https://example.org/play/"
    lasts = server.sql(f"SELECT expires_at - created_at FROM sign_in_codes WHERE player = '{thief.id}'")
    assert int(lasts) == 2 * 3600 * 1000
    problem(recover(server.url, old), 409, "login-needed")
    stolen = add_login(thief)
    second = server.run("players", "reset", stolen)
    assert "The address is a guess" in second.stderr and ok(thief.get("/v1/me"))
    assert "Only this machine can open" in second.stderr
    code = second.stdout.strip().split("#/enter/")[1]
    problem(preview(server.url, old), 403, "cancelled-code")
    problem(recover(server.url, code, login=add_login(bea)), 409, "login-taken")

    # Neither way of changing the password ends the operator's link.
    done(thief.post("/v1/me/password", {"current_password": PASSWORD, "password": NEW_PASSWORD}))
    his_code = ok(thief.post("/v1/me/recovery-code", {"password": NEW_PASSWORD}))["recovery_code"]
    his = recover(server.url, his_code, PASSWORD, retry_key=stolen)
    thief = signed_in(server.url, his)
    ada = signed_in(server.url, recover(server.url, code, login=thief.id))
    problem(recover(server.url, his_code, retry_key=stolen), 403, "used-code")
    problem(recover(server.url, ok(his)["recovery_code"]), 403, "cancelled-code")
    assert ada.view(table)["you"]["seat"] == 1
    assert ok(ada.get("/v1/me/account"))["login"] == thief.id.lower()
    problem(thief.get("/v1/me"), 401)
    problem(try_sign_in(server.url, stolen), 401)
    problem(recover(server.url, code), 403, "used-code")

    server.sql(f"UPDATE players SET disabled_at = 1 WHERE id = '{ada.id}'")
    refused = server.run("players", "reset", ada.id)
    assert (refused.returncode, refused.stdout) == (1, "") and "players enable" in refused.stderr


def test_an_invitation_admits_as_many_as_it_says(deploy):
    closed = deploy(workers=0, env={"VESPERS_REGISTRATION": "invite"})
    visitor = Client(closed.url)
    assert ok(visitor.get("/v1/registration")) == {"mode": "invite"}
    problem(visitor.post("/v1/players", {"name": "Ada"}), 403, "invitation-needed")
    body = {"name": "Ada", "invitation": players(closed, "invite", "--uses", 2).strip()}
    replies = at_once(lambda _: visitor.post("/v1/players", body), range(5))
    assert sorted(reply.status_code for reply in replies) == [201, 201, 403, 403, 403]
    closed.sql("UPDATE registration_invitations SET uses_left = 1, expires_at = 1")
    problem(visitor.post("/v1/players", body), 403, "bad-invitation")
