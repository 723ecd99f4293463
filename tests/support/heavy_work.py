"""Players who cause more background work than the server can do. The defaults are the benchmark's sizes."""

import socket
from contextlib import contextmanager
from itertools import count

from tests.support.client import Client, ok
from tests.support.greedy import Patient, meanwhile
from tests.support.large_map import large_map


def hunt_of(admin, executioner):
    table = admin.create("cain")
    admin.sit(table, "admin")
    executioner.sit(table, "executioner")
    admin.send(table, "table.start")
    return table


def set_ticking_tags(admin, table, tags):
    """Half are hidden, since a hunt holds 40 of each kind."""
    for number in range(tags):
        tag = {"name": f"Fuse {number}", "length": 100, "hidden": number % 2 == 0}
        admin.send(table, "cain.set_tag", every_seconds=1, **tag)


@contextmanager
def ticking_hunts(url, hunts=40, tags=80):
    admin, executioner, laid = Patient.register(url), Client.register(url), []
    for _ in range(hunts):
        laid.append(hunt_of(admin, executioner))
        set_ticking_tags(admin, laid[-1], tags)
        admin.send(laid[-1], "table.pause")
    for hunt in laid:
        admin.send(hunt, "table.resume")
    yield


@contextmanager
def bots_on_large_maps(url, games=20):
    host, laid = Patient.register(url), []
    for number in range(games):
        laid.append(host.create("nuns-on-the-run", options={"map": large_map(f"Warren {number}")}))
        for role in ["novice"] * 6 + ["guard"] * 2:
            host.send(laid[-1], "table.add_bot", role=role)
    for table in laid:
        host.send(table, "table.start")
    yield


@contextmanager
def large_maps(url, at_once=8):
    """Half are refused. Each is sent to be checked and to be played, whatever the answers."""
    player, numbers = Client.register(url), count()

    def submit():
        number = next(numbers)
        plain = large_map(f"Warren {number}", playable=number % 2 == 0)
        player.post("/v1/maps/check", plain)
        player.post("/v1/tables", {"game": "nuns-on-the-run", "options": {"map": plain}})

    with meanwhile(*[submit] * at_once):
        yield


@contextmanager
def hanging_webhooks(url, *, tables=100, webhooks=10):
    """A campaign's webhooks, five to a member, at a port that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0), backlog=4096) as silent:
        owner = Client.register(url)
        campaign = ok(owner.post("/v1/campaigns", {"name": "Lent"}))
        path, members = f"/v1/campaigns/{campaign['id']}", [owner]
        while len(members) * 5 < webhooks:
            members.append(Client.register(url, f"Member {len(members)}"))
            ok(members[-1].post(f"{path}/members", {"invite": campaign["invite"]}))
        laid = [owner.create(campaign=campaign["id"]) for _ in range(tables)]
        receiver = {"url": f"http://127.0.0.1:{silent.getsockname()[1]}/hook"}
        hooks = [
            (member, ok(member.post(f"{path}/webhooks", receiver))) for member in (members * 5)[:webhooks]
        ]
        for table in laid:
            owner.sit(table)
        try:
            yield silent
        finally:
            for member, hook in hooks:
                member.request("DELETE", f"/v1/webhooks/{hook['id']}")
