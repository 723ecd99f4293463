"""Postgres as it is hosted: on a port, with a password, with a standby, or on a disk that can fill."""

import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack, contextmanager, suppress

from infra.embedded.address import Address
from infra.embedded.folder import DataFolder
from infra.embedded.postgres import Cluster, Postgres
from infra.embedded.programs import fetch_programs
from infra.embedded.sockets import SocketPath
from tests.support.servers import Databases, eventually

_RULES = """local all all trust
local replication all trust
host all all 127.0.0.1/32 scram-sha-256
host replication all 127.0.0.1/32 scram-sha-256
"""
_SMALL = ["--max_wal_size=64MB", "--min_wal_size=32MB", "--wal_keep_size=64MB"]


class _ClusterOnPort(Cluster):
    def __init__(self, folder, port):
        super().__init__(folder)
        self.port = port
        self.socket = SocketPath(self.path / f".s.PGSQL.{port}")

    def url(self, database="vespers"):
        return super().url(database).replace("port=5432", f"port={self.port}")


class PostgresOnPort(Postgres):
    """The embedded server, which also listens on 127.0.0.1. There it asks for a password."""

    def __init__(self, path):
        super().__init__(DataFolder(path), fetch_programs())
        self.port = Address.vacant().port
        self.cluster = _ClusterOnPort(self._folder, self.port)
        self._argv = [*self._argv, "--listen_addresses=127.0.0.1", f"--port={self.port}", *_SMALL]

    def prepare(self):
        super().prepare()
        (self.cluster.path / "pg_hba.conf").write_text(_RULES)
        for stale in self.cluster.path.glob(".s.PGSQL.*"):
            stale.unlink()

    def restart_if_halted(self):
        def answers():
            self.launch()
            return subprocess.run([self.programs.path("pg_isready"), "-qd", self.url]).returncode == 0

        eventually(answers)


class Hosted(Databases):
    """Its URLs name every server in `.servers` by its port. `.postgres` is the primary."""

    def __init__(self, path):
        self.servers = [PostgresOnPort(path / "first")]
        self.password = secrets.token_hex(8)
        super().__init__(path, self.servers[0])

    def __enter__(self):
        super().__enter__()
        self.execute(f"ALTER ROLE vespers PASSWORD '{self.password}'")
        return self

    def __exit__(self, *_):
        for server in self.servers:
            server.kill()
            server.stop()
            shutil.rmtree(server.cluster.path, ignore_errors=True)

    def url(self, name):
        """The first primary comes last, so that taking the first host that answers will not do."""
        hosts = ",".join(f"127.0.0.1:{server.port}" for server in reversed(self.servers))
        return f"postgresql://vespers:{self.password}@{hosts}/{name}"

    def execute(self, sql, url=None):
        return super().execute(sql, url and f"{url}?target_session_attrs=primary")


class Replicated(Hosted):
    """A primary whose commits wait for its `.standby`, once `add_standby` has made one."""

    def __init__(self, path):
        super().__init__(path)
        self.servers.append(PostgresOnPort(path / "second"))

    @property
    def standby(self):
        return next(server for server in self.servers if server is not self.postgres)

    def add_standby(self):
        """Copies the primary over whatever the other server held."""
        standby, primary = self.standby, self.postgres
        shutil.rmtree(standby.cluster.path, ignore_errors=True)
        options = ["--checkpoint=fast", "--no-sync", "--no-manifest", "--wal-method=fetch"]
        copy = [primary.programs.path("pg_basebackup"), "-d", primary.url, "-D", standby.cluster.path]
        subprocess.run([*copy, *options], check=True, capture_output=True)
        source = f"host=127.0.0.1 port={primary.port} user=vespers password={self.password}"
        (standby.cluster.path / "postgresql.auto.conf").write_text(
            f"primary_conninfo = '{source}'\nwal_retrieve_retry_interval = 100ms\n"
        )
        (standby.cluster.path / "standby.signal").touch()
        standby.start()
        self.set("synchronous_standby_names", "*")
        eventually(lambda: self.execute("SELECT sync_state FROM pg_stat_replication") == "sync")
        self.execute("SELECT pg_logical_emit_message(true, '', '')")  # Returns once it has caught up.

    def promote(self):
        """The caller has dealt with the old primary. The new one has no standby, and waits for none."""
        self.postgres = self.standby
        assert self.execute("SELECT pg_promote()") == "t"


class Disk:
    """A small tmpfs at `path`, which takes the right to mount."""

    def __init__(self, path):
        self.path = path

    @classmethod
    @contextmanager
    def mounted(cls, path):
        """Yields None where mounting is not allowed."""
        path.mkdir(exist_ok=True)
        mount = ["mount", "-t", "tmpfs", "-o", "size=2g", "tmpfs", path]
        with ExitStack() as held:
            if allowed := subprocess.run(mount, capture_output=True).returncode == 0:
                held.callback(subprocess.run, ["umount", "--lazy", path], check=True)
            yield cls(path) if allowed else None

    def _resize(self, size):
        subprocess.run(["mount", "-o", f"remount,size={size}", self.path], check=True)

    @contextmanager
    def full(self):
        self._resize(shutil.disk_usage(self.path).used + 40 * 2**20)
        with (self.path / "filler").open("wb", buffering=0) as filler:
            try:
                with suppress(OSError):
                    while filler.write(bytes(2**20)):
                        pass
                yield
            finally:
                os.truncate(filler.fileno(), 0)
                self._resize("2g")
