"""Access ends when it is revoked, also for a request that began before."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from domain.table.commands import Say, Sit
from services.access import Visitor
from services.errors import Unauthenticated
from services.tables.commands import run_command
from tests.support.accounts import PASSWORD, add_login, done, mint, sign_in
from tests.support.campaigns import Member
from tests.support.client import Client, seated_table
from tests.support.greedy import connect, head_of, read_to_end, wordy_table
from tests.support.in_process import within

# More than the sockets between a server and its client hold.
BACKLOG = 250


def change_password(player):
    done(player.post("/v1/me/password", {"current_password": PASSWORD, "password": "nine lessons at dawn"}))


def slow_post(client, path, body, meanwhile):
    body = json.dumps(body).encode()
    head = head_of("POST", path, client.token, body, Connection="close", Expect="100-continue")
    with connect(client.url, head) as connection:
        assert connection.recv(25).startswith(b"HTTP/1.1 100")  # The token has been accepted.
        meanwhile()
        connection.sendall(body)
        return read_to_end(connection)


def test_a_body_that_comes_after_the_revocation_does_nothing_and_shows_nothing(server):
    table, [ada, bea] = seated_table(server.url)
    thief = sign_in(server.url, add_login(ada))

    def meanwhile():
        change_password(ada)
        bea.send(table, "table.say", text="A later secret", to=1)

    say = {"type": "table.say", "text": "Forged"}
    assert slow_post(thief, f"/v1/tables/{table['id']}/commands", say, meanwhile).startswith(b"HTTP/1.1 401")
    assert "Forged" not in str(ada.events(table))


@pytest.mark.parametrize("what", ["seat", "table", "campaign", "member"])
def test_a_deleted_account_joins_nothing(server, what):
    owner, ada = Member.found(server.url), Client.register(server.url)
    table = owner.create(visibility="public")
    path, body = {
        "seat": (f"/v1/tables/{table['id']}/seats", {"role": "nun"}),
        "table": ("/v1/tables", {"game": "run-nun-run"}),
        "campaign": ("/v1/campaigns", {"name": "Lent"}),
        "member": (f"{owner.path}/members", {"invite": owner.look()["invite"]}),
    }[what]
    reply = slow_post(ada, path, body, lambda: done(ada.post("/v1/me/deletion", {})))
    assert reply.startswith(b"HTTP/1.1 401")


def test_a_node_that_has_not_heard_of_a_deletion_gives_no_seat(server):
    ada, table = Client.register(server.url), Client.register(server.url).create(visibility="public")

    async def use(app):
        """This app serves nobody, so it hears nothing from other nodes."""
        visitor = Visitor(await app.players.grant(ada.token))
        done(ada.post("/v1/me/deletion", {}))
        with pytest.raises(Unauthenticated):
            await run_command(app, table["id"], visitor, Sit("nun"))

    within(server, use)
    assert Client(server.url).view(table)["seats"] == []


def test_a_command_that_waited_its_turn_is_checked_when_it_comes(server):
    table, [ada, _] = seated_table(server.url)
    overlay = mint(ada)

    async def use(app):
        visitor = Visitor(await app.players.grant(overlay.token))
        done(overlay.request("DELETE", "/v1/me/token"))
        app.players.forget()
        with pytest.raises(Unauthenticated):
            await run_command(app, table["id"], visitor, Say("Forged"))

    within(server, use)


@pytest.fixture(scope="module")
def backlog(server):
    ada, table = wordy_table(server.url, BACKLOG)
    return ada, table, add_login(ada)


@pytest.mark.long
@pytest.mark.parametrize("path", ["/v1/me/export", "/v1/stream", "/v1/tables/{id}/stream"])
def test_what_is_read_late_holds_nothing_from_after_the_revocation(server, backlog, path):
    ada, long, login = backlog
    thief, later = sign_in(server.url, login), ada.create()
    ada.sit(later)
    with connect(server.url, head_of("GET", path.format(**long), thief.token, Connection="close")) as unread:
        assert unread.recv(12) == b"HTTP/1.1 200"
        done(thief.request("DELETE", "/v1/me/token"))
        for table in (long, later):
            ada.send(table, "table.say", text=f"Later than {path}", to=1)
        with ThreadPoolExecutor(1) as pool:
            assert f"Later than {path}".encode() not in pool.submit(read_to_end, unread).result(30)
