"""Players who give the workers more to do than they can, within every limit."""

import socket
from contextlib import contextmanager

from tests.support.client import Client, ok


def hunt_of(admin, executioner):
    table = admin.create("cain")
    admin.sit(table, "admin")
    executioner.sit(table, "executioner")
    admin.send(table, "table.start")
    return table


def set_ticking_tags(admin, table, count):
    """Half are hidden, since a hunt holds 40 of each kind."""
    for number in range(count):
        tag = {"name": f"Fuse {number}", "length": 100, "hidden": number % 2 == 0}
        admin.send(table, "cain.set_tag", every_seconds=1, **tag)


@contextmanager
def hanging_webhooks(url, *, tables, webhooks):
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
