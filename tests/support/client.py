"""A small HTTP client, which knows no rules."""

import json
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import httpx

_tls = cache(httpx.create_ssl_context)  # Loading the certificates takes longer than most requests.


@cache
def _http_of(thread):
    return httpx.Client(timeout=90, trust_env=False, verify=_tls(), limits=httpx.Limits(max_connections=None))


def _shared_http():
    """One for each thread: a pool can close a connection that another thread has just been handed."""
    return _http_of(threading.get_ident())


def ok(response, status=(200, 201)):
    assert response.status_code in status, f"{response.status_code} {response.text}"
    return response.json()


def problem(response, status, code=None):
    """Checks that the response is this problem document, and returns its detail."""
    assert response.status_code == status, f"{response.status_code} {response.text}"
    assert response.headers["content-type"] == "application/problem+json"
    document = response.json()
    assert document["status"] == status
    assert code is None or document["type"] == f"urn:vespers:problem:{code}", document
    return document["detail"]


class Client:
    """Someone at a server's `url`. Without a token she is anonymous."""

    def __init__(self, url, token=None, id=None):
        self.url, self.token, self.id = url, token, id

    @classmethod
    def register(cls, url, name="Ada"):
        player = ok(cls(url).post("/v1/players", {"name": name}))
        return cls(url, player["token"], player["id"])

    def at(self, url):
        """The same player, through another node."""
        return Client(url, self.token, self.id)

    def _headers(self, extra):
        return ({"Authorization": f"Bearer {self.token}"} if self.token else {}) | (extra or {})

    def request(self, method, path, *, headers=None, **options):
        return _shared_http().request(method, self.url + path, headers=self._headers(headers), **options)

    def get(self, path, headers=None, **params):
        return self.request("GET", path, headers=headers, params=params or None)

    def post(self, path, body=None, key=None):
        return self.request("POST", path, json=body, headers={"Idempotency-Key": key} if key else None)

    def create(self, game="run-nun-run", **settings):
        return ok(self.post("/v1/tables", {"game": game, **settings}))

    def sit(self, table, role="nun", **extra):
        """`table` is a view that holds the invite."""
        return ok(
            self.post(f"/v1/tables/{table['id']}/seats", {"role": role, "invite": table["invite"], **extra})
        )

    def view(self, table):
        return ok(self.get(f"/v1/tables/{table['id']}"))

    def attempt(self, table, command, key=None, **fields):
        """`command` is a whole command, or a type with its `fields`. Returns the response, whatever it is."""
        body = {"type": command, **fields} if isinstance(command, str) else command
        return self.post(f"/v1/tables/{table['id']}/commands", body, key)

    def send(self, table, command, key=None, **fields):
        return ok(self.attempt(table, command, key, **fields))

    def events(self, table, after=0):
        """The whole feed past `after`."""
        events = []
        while page := ok(self.get(f"/v1/tables/{table['id']}/events", after=after, limit=1000))["events"]:
            events += page
            after = page[-1]["n"]
        return events

    @contextmanager
    def stream(self, path, last_id=None, **params):
        """Yields an iterator of (id, event), once the server has accepted the stream."""
        headers = self._headers({"Last-Event-ID": str(last_id)} if last_id is not None else None)
        with _shared_http().stream(
            "GET", self.url + path, headers=headers, params=params or None
        ) as response:
            assert response.status_code == 200, response.read()
            yield _frames(response)


def _frames(response):
    pending = b""
    for chunk in response.iter_bytes():
        *blocks, pending = (pending + chunk).split(b"\n\n")
        for block in blocks:
            fields = dict(line.split(": ", 1) for line in block.decode().split("\n"))
            if "data" in fields:
                yield fields["id"], json.loads(fields["data"])


def at_once(act, actors):
    """Calls `act` for every actor at the same moment, and returns the results in order."""
    start = threading.Barrier(len(actors))

    def wait_and_act(actor):
        start.wait()
        return act(actor)

    with ThreadPoolExecutor(len(actors)) as pool:
        return list(pool.map(wait_and_act, actors))


def moves(view):
    """The offered commands that move the game."""
    return [action["command"] for action in view["actions"] if not action["type"].startswith("table.")]


def seated_table(url, roles=("nun", "nun"), game="run-nun-run", start=True, **settings):
    """Returns the host's view, and a new player for each role. The first is the host."""
    players = [Client.register(url, f"Player {number}") for number in range(1, len(roles) + 1)]
    table = players[0].create(game, **settings)
    for player, role in zip(players, roles, strict=True):
        player.sit(table, role)
    if start:
        players[0].send(table, "table.start")
    return players[0].view(table), players


def play_out(table, players, choose=lambda commands: commands[0], most=3000):
    """Each awaited player sends an offered command, to the end. Returns the first one's last view."""
    for _ in range(most):
        for player in players:
            view = player.view(table)
            if view["status"] == "finished":
                return players[0].view(table)
            if any(seat["awaited"] and seat["seat"] == view["you"]["seat"] for seat in view["seats"]):
                player.send(table, choose(moves(view)), key=uuid.uuid4().hex)
    raise AssertionError("the game did not end")
