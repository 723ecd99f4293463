"""Clients who do not finish a request, send too much of one, or do not read its reply."""

import asyncio
import json
import select
from contextlib import suppress
from functools import partial

import pytest
import uvicorn

from api.http import connections
from api.http.connections import MAX_HEAD, MAX_HEADERS, MAX_PIPELINED, Connection, Waiting
from api.http.room import Room
from api.http.under_way import MAX_UNDER_WAY, MODEST, UnderWay
from infra.errors import Unavailable
from tests.support import greedy
from tests.support.client import seated_table
from tests.support.greedy import connect, head_of, read_to_end
from tests.support.servers import eventually


def reply_to(server, request):
    with connect(server.url, request) as connection:
        return read_to_end(connection)


def test_unfinished_bodies_keep_nobody_out(server):
    table, [ada, _] = seated_table(server.url)
    with greedy.unfinished_bodies(server.url, MAX_UNDER_WAY + 10):
        for _ in range(3):
            ada.send(table, "table.say", text="Still here")


def test_a_huge_header_is_refused_and_the_largest_allowed_is_not(server):
    with greedy.huge_headers(server.url, 2**20) as replies:
        eventually(lambda: replies)
    assert all(reply[:12] in (b"", b"HTTP/1.1 431") for reply in replies)

    def padded(size):
        return head_of("GET", "/health/live", Connection="close", Padding="x" * size)

    most = MAX_HEAD - len(padded(0))
    assert reply_to(server, padded(most)).startswith(b"HTTP/1.1 200")
    refusal = json.loads(reply_to(server, padded(most + 1)[:MAX_HEAD]).partition(b"\r\n\r\n")[2])
    assert (refusal["status"], refusal["type"]) == (431, "urn:vespers:problem:headers-too-large")


def test_too_many_headers_and_endless_trailers_are_refused(server):
    many = head_of("GET", "/health/live", Connection="close", **{f"H{n}": 1 for n in range(MAX_HEADERS)})
    assert reply_to(server, many).startswith(b"HTTP/1.1 431")
    chunked = b"POST /v1/players HTTP/1.1\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n"
    trailing = chunked + b'c\r\n{"name":"A"}\r\n0\r\nPadding: ' + b"x" * 3 * MAX_HEAD + b"\r\n\r\n"
    assert reply_to(server, trailing)[:12] in (b"", b"HTTP/1.1 431")


def test_a_short_pipeline_is_answered_and_an_endless_one_is_cut_off(server):
    one, last = head_of("GET", "/health/live"), head_of("GET", "/health/live", Connection="close")
    log = server.apis[0].log
    logged = log.stat().st_size
    assert reply_to(server, one * (MAX_PIPELINED - 1) + last).count(b"200 OK") == MAX_PIPELINED
    assert reply_to(server, one * 500 + last).count(b"200 OK") <= MAX_PIPELINED
    assert b'"level":"error"' not in log.read_bytes()[logged:]


def test_unfinished_headers_past_their_room_lose_the_oldest_connections(server):
    with greedy.unfinished_headers(server.url, 1010) as held:
        closed = select.poll()
        closed.register(held[0], select.POLLIN)
        assert closed.poll(10_000)
        seated_table(server.url)
        held[-1].sendall(b"\r\n\r\n")
        assert held[-1].recv(12) == b"HTTP/1.1 200"


def test_a_full_room_takes_from_whoever_holds_the_most():
    class Occupant:
        def __init__(self, holder):
            self.holder, self.evicted = holder, False

        def evict(self):
            self.evicted = True

    room, modest, greedy_ones = Room(100), Occupant("modest"), [Occupant("greedy") for _ in range(50)]
    room.hold(modest, 30)
    for occupant in greedy_ones:
        room.hold(occupant, 10)
    assert not modest.evicted
    assert [occupant.evicted for occupant in greedy_ones] == [True] * 44 + [False] * 6


def test_one_client_gets_half_of_the_places_at_most():
    def admitted(holder):
        count = 0
        with suppress(Unavailable):
            while count <= MAX_UNDER_WAY:
                under_way.enter(scopes[holder])
                count += 1
        return count

    under_way, scopes = UnderWay(), {holder: {"holder": holder} for holder in range(12)}
    assert [admitted(holder) for holder in scopes] == [MAX_UNDER_WAY // 2, *[MODEST] * 10, 0]
    under_way.leave(scopes[0])
    assert admitted(11) == 1


async def _echo(scope, receive, send):
    while (await receive()).get("more_body"):
        pass
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": b"x" * int(scope["path"][1:])})


def with_bare_server(use):
    async def run():
        waiting, config = Waiting(10**6), uvicorn.Config(_echo, ws="none", log_config=None)
        protocol = partial(Connection, waiting, config=config, server_state=uvicorn.server.ServerState())
        listening = asyncio.get_running_loop().create_server(partial(protocol, app_state={}), "127.0.0.1")
        async with await listening as listener, asyncio.timeout(30):

            async def opened(sent):
                reader, writer = await asyncio.open_connection(*listener.sockets[0].getsockname())
                writers.append(writer)
                writer.write(sent)
                await asyncio.sleep(0.02)
                return reader

            writers = []
            await use(waiting, opened)
            for writer in writers:
                writer.close()

    asyncio.run(run())


@pytest.mark.parametrize(
    ("sent", "seconds", "reply"),
    [
        (b"", connections.IDLE_SECONDS, b""),
        (b"GET /0 HTTP/1.1\r\nHost: local", connections.IDLE_SECONDS, b""),
        (head_of("POST", "/0", body=b"12") + b"1", connections.BODY_SECONDS, b"HTTP/1.1 408"),
        (head_of("POST", "/0", body=b"x" * 2**21) + b"x" * 2**20, 94, b"HTTP/1.1 408"),
    ],
    ids=["nothing", "head", "body", "large body"],
)
def test_what_does_not_arrive_in_time_is_given_up(monkeypatch, sent, seconds, reply):
    async def use(waiting, opened):
        monkeypatch.setattr(connections, "monotonic", lambda: 0)
        reader = await opened(sent)
        for at in (seconds - 1, seconds + 1):
            assert waiting.idle.occupants() + waiting.transfers.occupants()
            monkeypatch.setattr(connections, "monotonic", lambda at=at: at)
            await waiting.close_overdue()
        assert (await reader.read())[:12] == reply

    with_bare_server(use)


def test_large_uploads_do_not_push_each_other_out(monkeypatch):
    async def use(waiting, opened):
        body = b"x" * 4 * 2**20
        for _ in range(2):
            await opened(head_of("POST", "/0", body=body) + body[1:])
        await asyncio.sleep(0.2)
        assert len(waiting.transfers.occupants()) == 2

    monkeypatch.setattr(connections, "TRANSFER_BYTES", 3 * 2**20)
    with_bare_server(use)


def test_unread_replies_past_their_room_lose_the_oldest(monkeypatch):
    async def use(waiting, opened):
        readers = [await opened(head_of("GET", f"/{size}", Connection="close")) for _ in range(3)]
        assert [len(await reader.read()) > size for reader in readers] == [False, True, True]

    size = 40 * 2**20
    monkeypatch.setattr(connections, "TRANSFER_BYTES", 90 * 2**20)
    with_bare_server(use)
