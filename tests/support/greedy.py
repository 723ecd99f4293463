"""Clients who take more than their share, each for as long as its `with` block lasts.

Each takes a server's `url` on loopback and a `size`, and prepares what it needs within the server's limits.
"""

import asyncio
import json
import resource
import socket
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

from tests.support.accounts import mint
from tests.support.campaigns import Member
from tests.support.client import Client, ok

LONG_MESSAGE = "🕯" * 4000
LONGEST_SECONDS = 600


class Patient(Member):
    """Waits out the request rate, which preparing at full size runs into."""

    def request(self, method, path, **options):
        while (reply := super().request(method, path, **options)).status_code == 429:
            if not reply.json()["type"].endswith(":rate-limit"):
                break
            time.sleep(int(reply.headers["retry-after"]))
        return reply


def head_of(method, path, token=None, body=b"", **headers):
    headers = {"Host": "localhost", "Content-Length": len(body), **headers}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode()


def _address(url):
    parts = urlsplit(url)
    assert parts.hostname == "127.0.0.1"
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    return parts.hostname, parts.port


def connect(url, sent=b""):
    """A connection that takes in little until it is read."""
    address, connection = _address(url), socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16 * 1024)
    connection.settimeout(90)
    connection.connect(address)
    with suppress(ConnectionError):
        connection.sendall(sent)
    return connection


def read_to_end(connection):
    received = bytearray()
    with suppress(ConnectionError):
        while chunk := connection.recv(2**20):
            received += chunk
    return bytes(received)


@contextmanager
def _left_open(url, size, sent):
    with ExitStack() as held:
        yield [held.enter_context(connect(url, sent)) for _ in range(size)]


@contextmanager
def meanwhile(*steps):
    """Repeats each step in a thread of its own, until it returns False."""
    over, deadline = threading.Event(), time.monotonic() + LONGEST_SECONDS

    def repeat(step):
        while step() is not False and not over.is_set() and time.monotonic() < deadline:
            pass

    threads = [threading.Thread(target=repeat, args=(step,)) for step in steps]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        over.set()
        for thread in threads:
            thread.join()


def _together(url, requests):
    """Sends each on a connection of its own, all at once, and counts the statuses."""

    async def status(request):
        reader, writer = await asyncio.open_connection(*_address(url))
        await everyone.wait()
        writer.write(request)
        line = await reader.readline()
        writer.close()
        return int(line.split()[1])

    async def send_all():
        return Counter(await asyncio.gather(*map(status, requests)))

    everyone = asyncio.Barrier(len(requests))
    return asyncio.run(send_all())


def idle_connections(url, size=1010):
    """Yields the sockets, as do the next two."""
    return _left_open(url, size, b"")


def unfinished_headers(url, size=1010):
    return _left_open(url, size, b"GET /v1/games HTTP/1.1\r\nX-Padding: " + b"x" * 60_000)


@contextmanager
def unfinished_bodies(url, size=1010):
    player = Patient.register(url)
    path = f"/v1/tables/{player.create()['id']}/commands"
    head = head_of("POST", path, player.token, b" " * 60_000, Expect="100-continue")
    with ExitStack() as held:
        connections = []
        for _ in range(size):
            connections.append(held.enter_context(connect(url, head)))
            # Each is being waited for before the next comes, so they cannot crowd each other out.
            if connections[-1].recv(4096).startswith(b"HTTP/1.1 100"):
                connections[-1].sendall(b" " * 50_000)
        yield connections


@contextmanager
def huge_headers(url, size=64 * 2**20):
    """Ten a second. Yields the replies so far, each empty if the server hung up before it could be read."""
    request, replies = head_of("GET", "/v1/games", Connection="close", Padding="x" * size), []

    def send():
        with connect(url, request) as connection:
            replies.append(read_to_end(connection))
        time.sleep(0.1)

    with meanwhile(send):
        yield replies


@contextmanager
def campaign_chat(url, size=23_000):
    """Up to `size` of the longest messages. Yields the campaign's owner, and the statuses so far."""
    owner, statuses = Patient.found(url), Counter()

    def say():
        statuses[owner.try_to("say", text=LONG_MESSAGE).status_code] += 1
        return statuses.total() < size

    with meanwhile(say):
        yield owner, statuses


def wordy_table(url, messages):
    """A lobby and its one player. Each message adds 48 KB to the record."""
    player = Patient.register(url)
    table = player.create()
    player.sit(table)
    for _ in range(messages):
        player.send(table, "table.say", text=LONG_MESSAGE)
    return player, table


@contextmanager
def unread_downloads(url, size=12, messages=1290, what="record"):
    """1,290 messages make a record of 62 MB. `what` is `export` or a table's route. Yields the sockets."""
    player, table = wordy_table(url, messages)
    player.send(table, "table.abandon")
    path = "/v1/me/export" if what == "export" else f"/v1/tables/{table['id']}/{what}"
    with _left_open(url, size, head_of("GET", path, player.token, Connection="close")) as connections:
        yield connections


@contextmanager
def narrow_flood(url, size=32):
    """Reads a table over `size` connections with a read-only token for it, and ignores every refusal.

    Yields the token's owner, the token's client, and the statuses so far.
    """
    owner, statuses = Client.register(url), Counter()
    table = owner.create()
    narrow = mint(owner, read_only=True, table=table["id"])

    def read():
        statuses[narrow.get(f"/v1/tables/{table['id']}").status_code] += 1

    with meanwhile(*[read] * size):
        yield owner, narrow, statuses


def watched_tables(url, size):
    """A campaign's owner who watches `size` of its tables, and each table with the member who sits there."""
    owner, seated = Patient.found(url), []
    for number in range(size):
        if number % 50 == 0:
            host = Patient.register(url)
            host.campaign = owner.campaign
            ok(host.post(f"{host.path}/members", {"invite": owner.look()["invite"]}))
        table = host.lay()
        host.seat(table)
        owner.seat(table, "spectator")
        seated.append((host, table))
    return owner, seated


@contextmanager
def many_tables_followed(url, size=200, *, campaign=False, per_second=50):
    """Follows tables that speak in turn. Yields the (id, event) pairs received so far."""
    owner, seated = watched_tables(url, size)
    path, start = "/v1/stream", {"start": "now"}
    if campaign:
        path, start = f"{owner.path}/stream", {"after": owner.look()["cursor"]}
    frames, turns = [], iter(range(10**9))

    def speak_and_listen():
        host, table = seated[next(turns) % size]
        host.send(table, "table.say", text="Amen")
        frames.append(next(stream))
        time.sleep(1 / per_second)

    with owner.stream(path, **start) as stream:
        time.sleep(0.2 + size / 200)  # `now` is when the stream has found its place at every table.
        with meanwhile(speak_and_listen):
            yield frames


@contextmanager
def tables_at_once(url, size=300, player=None, **settings):
    """Yields the statuses, which are counted by the end of the block."""
    body = json.dumps({"game": "run-nun-run", **settings}).encode()
    request = head_of("POST", "/v1/tables", (player or Client.register(url)).token, body) + body
    statuses = Counter()
    with meanwhile(lambda: statuses.update(_together(url, [request] * size)) or False):
        yield statuses


@contextmanager
def sign_ups_from_one_network(url, size=300, network="2001:db8:0:1"):
    """Each from another address of one /64, as the server's proxy would name it. Yields the statuses."""
    addresses, statuses = iter(range(1, size + 1)), Counter()

    def sign_up():
        headers = {"X-Forwarded-For": f"{network}::{next(addresses):x}"}
        statuses[
            Client(url).request("POST", "/v1/players", json={"name": "A"}, headers=headers).status_code
        ] += 1
        return statuses.total() < size

    with meanwhile(sign_up):
        yield statuses
