"""The servers under test, and one round of load on any of them."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import psutil

from infra.embedded.address import Address
from tests.support.servers import clean_env, eventually

LOAD = Path(__file__).parent / "load"


def install_peer():
    if not shutil.which("npm"):
        raise SystemExit("The benchmark needs Node.js 20 or later, with npm.")
    if not (LOAD / "node_modules/boardgame.io").exists():
        subprocess.run(["npm", "install", "--silent", "--no-package-lock"], cwd=LOAD, check=True)


def cpu_seconds(pids):
    """Of these processes and their children, living or reaped."""
    parents = [psutil.Process(pid) for pid in pids]
    while True:
        children = [child for parent in parents for child in parent.children(recursive=True)]
        try:
            return sum(sum(process.cpu_times()[:4]) for process in (*parents, *children))
        except psutil.NoSuchProcess as gone:
            # A child's time has moved to its parent, who was read before that.
            if gone.pid in pids:
                raise


@dataclass
class Contender:
    name: str
    options: dict
    own_pids: list
    store_pids: list
    # A guess for the first round. Later rounds prepare as many games as the last would have needed.
    games_a_second: dict = field(default_factory=dict)

    def _cpu_seconds(self):
        """The first of its own processes is the one that takes commands."""
        return [cpu_seconds(pids) for pids in (self.own_pids[:1], self.own_pids, self.store_pids)]

    def round(self, tables, seconds):
        needed = self.games_a_second.get(tables, 10) * seconds / tables
        options = self.options | {
            "tables": tables,
            "seconds": seconds,
            "games_per_table": int(needed * 1.2) + 2,
        }
        with subprocess.Popen(
            ["node", LOAD / "drive.js", json.dumps(options)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as generator:
            assert generator.stdout.readline() == "ready\n", "the load generator failed"
            before = self._cpu_seconds()
            print("go", file=generator.stdin, flush=True)
            result = json.loads(generator.stdout.readline())
            api, own, stores = (now - then for now, then in zip(self._cpu_seconds(), before, strict=True))
        commands = result["commands"]
        assert result["heard"] >= commands / 2, "the second player must be listening"
        self.games_a_second[tables] = result["games"] / result["seconds"]
        return {
            "commands_per_s": commands / result["seconds"],
            "p50_ms": result["p50_ms"],
            "p99_ms": result["p99_ms"],
            "api_cpu_us": api / commands * 1e6,
            "server_cpu_us": own / commands * 1e6,
            "stores_cpu_us": stores / commands * 1e6,
            "generator_cpu_us": result["generator_cpu_seconds"] / commands * 1e6,
            "reads_per_command": result["reads"] / commands,
        }


def vespers(deployment, game, views="fetched", name=None):
    """`views` is explained in load/vespers.js."""
    return Contender(
        name or game,
        {"system": "vespers", "port": deployment.apis[0].address.port, "game": game, "views": views},
        [node.pid for node in (*deployment.apis, *deployment.workers)],
        [deployment.databases.postgres.pid, deployment.redis.pid],
    )


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def boardgameio(databases=None):
    """On the same Postgres server, through the same Unix socket, or in memory."""
    port, store = Address.vacant().port, []
    if databases:
        url = urlsplit(databases.create(migrated=False))
        store = [
            json.dumps(
                {"host": parse_qs(url.query)["host"][0], "database": url.path[1:], "username": "vespers"}
            )
        ]
    command = ["node", LOAD / "peer.js", str(port), *store]
    with subprocess.Popen(command, env=clean_env(NODE_ENV="production"), stdout=subprocess.DEVNULL) as peer:
        try:
            eventually(lambda: _answers(port))
            yield Contender(
                "boardgame.io on Postgres" if databases else "boardgame.io in memory",
                {"system": "boardgameio", "port": port},
                [peer.pid],
                [databases.postgres.pid] if databases else [],
            )
        finally:
            peer.kill()
