"""Real servers for tests: Postgres, Redis, and any number of `serve` and `worker` processes."""

import asyncio
import itertools
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from infra.embedded.address import Address
from infra.embedded.folder import DataFolder
from infra.embedded.postgres import Postgres
from infra.embedded.process import Process
from infra.embedded.programs import fetch_programs
from infra.embedded.redis import Redis
from infra.postgres.database import connect
from infra.postgres.migrate import migrate

ROOT = Path(__file__).resolve().parents[2]
VESPERS = [sys.executable, "-m", "api.cli"]


def clean_env(**extra):
    """This process's environment without the developer's own Vespers settings."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("VESPERS_") or name == "VESPERS_CACHE_DIR"
    }
    return {**inherited, **extra}


def vespers(*arguments, env):
    """Runs one command to its end."""
    return subprocess.run(
        [*VESPERS, *map(str, arguments)], env=env, cwd=ROOT, capture_output=True, text=True, timeout=180
    )


def eventually(condition, seconds=60):
    """Polls until `condition()` is truthy, and returns its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s: {condition}"
        time.sleep(0.02)
    return value


@contextmanager
def frozen(process):
    """SIGSTOP for a process that the test started, and for its descendants."""
    leader = psutil.Process(process.pid)
    leader.suspend()
    family = [leader, *leader.children(recursive=True)]
    try:
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.suspend()
        yield
    finally:
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.resume()


async def _migrate(url):
    async with connect(url) as database:
        await migrate(database)


class Databases:
    """One Postgres server that hands out fresh databases. `.postgres` can be stopped, killed and started."""

    def __init__(self, path, postgres=None):
        self.postgres = postgres or Postgres(DataFolder(path), fetch_programs())
        self._numbers = itertools.count(1)
        self._has_template = False

    def __enter__(self):
        self.postgres.__enter__()
        return self

    def __exit__(self, *_):
        self.postgres.stop()

    def create(self, *, migrated=True):
        """Returns the new database's URL."""
        if migrated and not self._has_template:
            with ThreadPoolExecutor(1) as thread:  # The test's own may already have an event loop.
                thread.submit(lambda: asyncio.run(_migrate(self.postgres.url))).result()
            self._has_template = True
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {'vespers' if migrated else 'template0'}")
        return self.url(name)

    def url(self, name):
        return self.postgres.cluster.url(name)

    def set(self, setting, value):
        """For the whole server, sessions that are open included."""
        self.execute(f"ALTER SYSTEM SET {setting} = '{value}'")
        self.execute("SELECT pg_reload_conf()")
        eventually(lambda: self.execute(f"SHOW {setting}") == value)

    @contextmanager
    def read_only(self):
        self.set("default_transaction_read_only", "on")
        try:
            yield
        finally:
            self.set("default_transaction_read_only", "off")

    def execute(self, sql, url=None):
        """Runs SQL through psql, which works inside and outside an event loop, and returns what it prints."""
        psql = self.postgres.programs.path("psql")
        url = url or self.postgres.cluster.url("postgres")
        result = subprocess.run([psql, "-XAtqc", sql, url], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()


class Node(Process):
    """A `vespers` process: `.stop()`, `.kill()` (-9), `.start()`, `.restart()`, `.pid`, `.log`."""

    def __init__(self, name, arguments, folder, env):
        super().__init__(
            name,
            [*VESPERS, *arguments],
            claim_file=folder.claim_file(name),
            env=env,
            log=folder.log(name),
            cwd=ROOT,
        )


class ApiNode(Node):
    """Keeps its `.url` across restarts. `.start()` returns once /health is 200."""

    def __init__(self, name, folder, env):
        self.address = Address.vacant()
        self.url = self.address.url
        super().__init__(
            name, ["serve", "--host", "127.0.0.1", "--port", str(self.address.port)], folder, env
        )

    def ready(self):
        return self.address.healthy()


class Deployment:
    """A fresh migrated database, a Redis of its own (`.redis`), and the nodes in `.apis` and `.workers`."""

    def __init__(self, databases, path, *, apis=1, workers=1, env=None, migrated=True):
        self.databases = databases
        self.folder = DataFolder(path)
        self.database_url = databases.create(migrated=migrated)
        self.redis = Redis(self.folder, databases.postgres.programs)
        self.redis_url = self.redis.url
        self.env = clean_env(
            VESPERS_DATABASE_URL=self.database_url,
            VESPERS_REDIS_URL=self.redis_url,
            VESPERS_RATE_LIMIT="off",
            SSL_CERT_FILE=os.devnull,  # Reading the system's roots is a tenth of a node's start.
        ) | (env or {})
        self.apis = []
        self.workers = []
        self._wanted = (apis, workers)

    def __enter__(self):
        apis, workers = self._wanted
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self.redis.start()
            for _ in range(workers):
                self.add_worker()
            for _ in range(apis):
                self.add_api(wait=False)
            for api in self.apis:
                api.wait_ready()
            on_failure.pop_all()
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def url(self):
        return self.apis[0].url

    def add_api(self, env=None, wait=True):
        self.apis.append(ApiNode(f"serve-{len(self.apis)}", self.folder, self.env | (env or {})))
        api = self.apis[-1]
        api.launch()
        if wait:
            api.wait_ready()
        return api

    def add_worker(self, env=None):
        self.workers.append(
            Node(f"worker-{len(self.workers)}", ["worker"], self.folder, self.env | (env or {}))
        )
        return self.workers[-1].start()

    def run(self, *arguments):
        """Runs a `vespers` command against this deployment."""
        return vespers(*arguments, env=self.env)

    def sql(self, statement):
        return self.databases.execute(statement, self.database_url)

    def ignore_outages(self):
        """On a busy machine a stall counts as an outage, which would lengthen later tests' notices."""
        self.sql(
            """CREATE FUNCTION drop_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
            CREATE TRIGGER ignored BEFORE INSERT ON outages FOR EACH ROW EXECUTE FUNCTION drop_row();
            DELETE FROM outages"""
        )

    def logs(self):
        nodes = [node for node in [*self.apis, *self.workers] if node.log.exists()]
        return "\n".join(f"--- {node.name}\n{node.log.read_text(errors='replace')}" for node in nodes)

    def close(self):
        for process in [*self.apis, *self.workers]:
            process.kill()  # the data is thrown away, so a graceful stop would only cost time
        self.redis.stop()
