"""Postgres and Redis as providers run them: over TLS, behind a pooler, with few rights, or as a cluster."""

import asyncio
import os
import pwd
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import redis

from infra.embedded.address import Address
from infra.errors import SetupError
from infra.postgres.database import connect
from tests.support.client import seated_table
from tests.support.postgres import Hosted
from tests.support.proxies import Listening, program
from tests.support.servers import clean_env, eventually, vespers

pytestmark = pytest.mark.long


def certificate(hosted, path):
    """Self-signed for 127.0.0.1, so it is also its own root."""
    key = [
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-nodes",
        "-keyout",
        path.with_suffix(".key"),
    ]
    name = ["-subj", f"/CN={path.stem}", "-addext", "subjectAltName=IP:127.0.0.1"]
    openssl = hosted.postgres.programs.path("openssl")
    subprocess.run([openssl, "req", "-x509", *key, *name, "-out", path], check=True, capture_output=True)
    return path


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with Hosted(tmp_path_factory.mktemp("hosted")) as running:
        folder = running.postgres.cluster.path
        running.root = certificate(running, folder / "server.crt")
        os.chown(folder / "server.key", folder.stat().st_uid, -1)
        running.set("ssl", "on")
        yield running


def is_encrypted(url):
    async def ask():
        async with connect(url) as database:
            return await database.fetchval("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")

    return asyncio.run(ask())


def assert_playable(nodes):
    table, [ada] = seated_table(nodes.url, ["nun"])
    assert ada.send(table, "table.abandon")["view"]["status"] == "abandoned"


def one_line(result):
    assert result.returncode == 1, result
    [line] = result.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    "options",
    [
        "sslmode=require&channel_binding=require",
        "sslmode=verify-full&sslrootcert=system&connect_timeout=10",
        "sslrootcert=system",
    ],
)
def test_a_providers_url_works_but_only_with_a_server_that_proves_its_name(
    hosted, options, tmp_path, monkeypatch, caplog
):
    url = f"{hosted.url('vespers')}?{options}"
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SSL_CERT_FILE", str(hosted.root))  # How OpenSSL is told of the system's roots.
    assert is_encrypted(url)
    assert ("verify-full in its place" in caplog.text) == ("channel_binding" in options)
    with pytest.raises(SetupError, match="Hostname mismatch"):
        is_encrypted(url.replace("127.0.0.1", "localhost"))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate(hosted, tmp_path / "stranger.crt")))
    with pytest.raises(SetupError, match="sslrootcert=FILE" if "binding" in options else "verify failed"):
        is_encrypted(url)
    assert is_encrypted(f"{url}&sslrootcert={hosted.root}")


def test_connect_timeout_passes_over_a_host_that_hangs(hosted):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = hosted.url("vespers").replace("@", f"@127.0.0.1:{silent.getsockname()[1]},")
        assert is_encrypted(f"{url}?connect_timeout=1")


def test_a_protection_that_nobody_here_knows_is_refused(hosted):
    with pytest.raises(SetupError, match="require_auth"):
        is_encrypted(f"{hosted.url('vespers')}?require_auth=scram-sha-256")


def test_a_role_that_cannot_create_tables_is_told_so_and_can_serve_once_they_exist(hosted, deploy):
    hosted.execute(f"CREATE ROLE tenant LOGIN PASSWORD '{hosted.password}'")
    owner = hosted.create(migrated=False)
    tenant = {"VESPERS_DATABASE_URL": owner.replace("//vespers:", "//tenant:")}
    line = one_line(vespers("migrate", env=clean_env(**tenant)))
    assert "permission denied for schema public" in line and "GRANT" in line

    hosted.execute("ALTER DEFAULT PRIVILEGES GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO tenant", owner)
    assert vespers("migrate", env=clean_env(VESPERS_DATABASE_URL=owner)).returncode == 0
    assert_playable(deploy(workers=0, env=tenant))


@contextmanager
def pgbouncer(hosted, mode):
    port = Address.vacant().port
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o711)
        user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None  # It refuses to run as root.
        (folder / "users").write_text(f'"vespers" "{hosted.password}"\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={hosted.postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {folder}/users\npool_mode = {mode}\n"
        )
        with Listening([program("pgbouncer"), folder / "pgbouncer.ini"], port, folder, user=user):
            yield hosted.create(migrated=False).replace(f":{hosted.postgres.port}/", f":{port}/")


def test_a_pooler_in_transaction_mode_is_refused_in_one_line(hosted):
    with pgbouncer(hosted, "transaction") as url:
        env = clean_env(VESPERS_DATABASE_URL=url)
        assert "pooler in transaction mode" in one_line(vespers("migrate", env=env))


def test_a_pooler_in_session_mode_works(hosted, deploy):
    with pgbouncer(hosted, "session") as url:
        assert vespers("migrate", env=clean_env(VESPERS_DATABASE_URL=url)).returncode == 0
        assert_playable(deploy(workers=0, env={"VESPERS_DATABASE_URL": url}))


def test_redis_in_cluster_mode_is_refused_at_start(stores, tmp_path):
    port, bus = Address.vacant().port, Address.vacant().port
    options = f"--bind 127.0.0.1 --port {port} --cluster-port {bus} --cluster-enabled yes".split()
    server = stores.databases.postgres.programs.path("redis-server")
    with Listening([server, *options], port, tmp_path, cwd=tmp_path), redis.Redis("127.0.0.1", port) as node:
        node.execute_command("CLUSTER ADDSLOTSRANGE", 0, 16383)
        eventually(lambda: node.cluster("INFO")["cluster_state"] == "ok")
        for command, number in ((["worker"], 1), (["serve", "--port", Address.vacant().port], 0)):
            env = stores.env | {"VESPERS_REDIS_URL": f"redis://127.0.0.1:{port}/{number}"}
            assert "cluster mode" in one_line(vespers(*command, env=env))
