"""What another player's table feels beside each greedy client. GREEDY=word picks those with that word."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from statistics import median

import psutil

from tests.support import greedy, heavy_work
from tests.support.client import Client, seated_table
from tests.support.receiver import ALLOW_LOOPBACK, Receiver
from tests.support.servers import ROOT, Deployment

CLIENTS = {
    "1,010 unfinished bodies": greedy.unfinished_bodies,
    "1,010 unfinished headers": greedy.unfinished_headers,
    "64 MB headers": greedy.huge_headers,
    "40 hunts with 80 one-second tags": heavy_work.ticking_hunts,
    "20 bot games on large maps": heavy_work.bots_on_large_maps,
    "Long messages in a campaign's chat": greedy.campaign_chat,
    "12 unread records of 62 MB": greedy.unread_downloads,
    "A flood with a read-only token": greedy.narrow_flood,
    "10 hanging webhooks of a 100-table campaign": heavy_work.hanging_webhooks,
    "Large maps, 8 at once": heavy_work.large_maps,
    "200 tables on one stream": greedy.many_tables_followed,
    "200 tables on a campaign's stream": partial(greedy.many_tables_followed, campaign=True),
    "300 tables at once": greedy.tables_at_once,
    "300 sign-ups from one /64": greedy.sign_ups_from_one_network,
}
CALM_SECONDS = 4
GREEDY_SECONDS = 8
# Some clients have done their worst by the time that they say so.
LEAD_SECONDS = 0.5
PER_SECOND = 20


def _seconds(timestamp):
    return datetime.fromisoformat(timestamp).timestamp()


class Bystander:
    """Sends commands at one table, which has a webhook, and listens to timers at another."""

    def __init__(self, deployment, receiver):
        self._api, self._receiver = psutil.Process(deployment.apis[0].pid), receiver
        self._table, [self._player, _] = seated_table(deployment.url)
        receiver.subscribe(self._player, self._table)
        self._admin = Client.register(deployment.url)
        self._hunt = heavy_work.hunt_of(self._admin, Client.register(deployment.url))
        for number in range(PER_SECOND):
            tag = {"name": f"Candle {number}", "length": 100, "every_seconds": 1}
            self._view = self._admin.send(self._hunt, "cain.set_tag", **tag)["view"]
            time.sleep(1 / PER_SECOND)
        # Each is a list of (when, how much).
        self.commands, self.lateness, self.megabytes = [], [], []

    def _command(self):
        began = time.time()
        self._player.send(self._table, "table.say", text="Amen")
        self.commands.append((began, time.time() - began))
        time.sleep(1 / PER_SECOND)

    def _weigh(self):
        family = (self._api, *self._api.children(recursive=True))
        self.megabytes.append((time.time(), sum(one.memory_info().rss for one in family) / 1e6))
        time.sleep(0.25)

    def _listen(self, stream, unslashed_at):
        _, event = next(stream)
        if event["type"] == "cain.slashed":
            due = unslashed_at[event["data"]["tag"]] + event["data"]["slashes"]
            self.lateness.append((due, time.time() - due))

    @property
    def deliveries(self):
        sent = [(_seconds(one.json["data"]["at"]), one.at) for one in self._receiver.requests]
        return [(at, arrived - at) for at, arrived in sent]

    @contextmanager
    def playing(self):
        tags = self._view["state"]["tags"]
        unslashed_at = {tag["id"]: _seconds(tag["next_tick"]) - 1 - tag["slashes"] for tag in tags}
        with (
            self._admin.stream(f"/v1/tables/{self._hunt['id']}/stream", after=self._view["cursor"]) as stream,
            greedy.meanwhile(self._command, self._weigh, partial(self._listen, stream, unslashed_at)),
        ):
            yield


@contextmanager
def _misbehaving(name, url):
    """In a process that gives way to the server, since a real client would bring her own processor."""
    command = ["nice", sys.executable, "-m", __name__, name, url]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        try:
            assert client.stdout.readline() == b"begun\n", f"{name}: the client failed"
            yield
        finally:
            client.kill()


def _within(samples, since, until):
    return sorted(value for when, value in samples if since <= when <= until)


def _beside(name, deployment):
    with Receiver() as receiver, (bystander := Bystander(deployment, receiver)).playing():
        time.sleep(1)
        calm = time.time(), time.time() + CALM_SECONDS
        time.sleep(CALM_SECONDS)
        with _misbehaving(name, deployment.url):
            beside = time.time() - LEAD_SECONDS, time.time() + GREEDY_SECONDS
            time.sleep(GREEDY_SECONDS + 1)
    late, deliveries = _within(bystander.lateness, *beside), _within(bystander.deliveries, *beside)
    commands = _within(bystander.commands, *beside)
    # What has not come by now is later than any figure could say.
    assert len(late) >= PER_SECOND * GREEDY_SECONDS, f"{name}: only {len(late)} timers fired"
    assert len(deliveries) >= len(commands) - 2, f"{name}: only {len(deliveries)} deliveries came"
    memory = _within(bystander.megabytes, calm[1], beside[1])[-1] - _within(bystander.megabytes, *calm)[-1]
    return {
        "timer_p99_ms": round(1000 * late[int(0.99 * (len(late) - 1))]),
        "calm_command_ms": round(1000 * median(_within(bystander.commands, *calm)), 2),
        "command_ms": round(1000 * median(commands), 2),
        "slowest_command_ms": round(1000 * commands[-1]),
        "delivery_ms": round(1000 * median(deliveries)),
        "api_mb_over_calm": round(memory),
    }


def measure(deployment, quick):
    databases, folder, figures = deployment.databases, deployment.folder.path, {}
    deployment.close()
    for number, name in enumerate(CLIENTS):
        if os.environ.get("GREEDY", "") in name:
            env = ALLOW_LOOPBACK | {"VESPERS_RATE_LIMIT": "on"}
            with Deployment(databases, folder / str(number), env=env) as own:
                figures[name] = _beside(name, own)
            print(f"{name}: {figures[name]}", flush=True)
    return {"beside_a_greedy_client": figures}


if __name__ == "__main__":
    with CLIENTS[sys.argv[1]](sys.argv[2]):
        print("begun", flush=True)
        sys.stdin.read()  # Until the benchmark ends this process, or itself.
