import os
import shutil
import signal
import socket

import httpx
import psutil
import pytest

from infra.embedded.address import Address
from infra.embedded.stack import temporary_stack
from tests.support.client import seated_table
from tests.support.servers import clean_env, eventually, vespers
from tests.support.up import Up, alive, send

PARTS = {"postgres", "redis-server", "serve", "worker"}


class Chat:
    """A table whose chat shows whether acknowledged commands were kept."""

    def __init__(self, url):
        self._table, (self._player,) = seated_table(url, roles=["nun"])
        self._acknowledged = []

    def say(self):
        """Returns whether the server took the command."""
        try:
            reply = self._player.attempt(self._table, "table.say", text=f"Line {len(self._acknowledged)}")
        except httpx.TransportError:
            return False
        if reply.is_success:
            self._acknowledged += reply.json()["events"]
        return reply.is_success

    def assert_nothing_lost(self):
        feed = self._player.events(self._table)
        assert self._acknowledged
        assert [event for event in self._acknowledged if event not in feed] == []


@pytest.fixture
def data(tmp_path):
    yield tmp_path / "data"
    shutil.rmtree(tmp_path / "data" / "postgres", ignore_errors=True)


@pytest.mark.long
def test_data_survives_every_way_of_stopping(tmp_path, data):
    port = Address.vacant().port

    def up():
        return Up(tmp_path / "log", "--port", port, "--data-dir", data)

    def ctrl_c(running, descendants):
        os.killpg(running.process.pid, signal.SIGINT)
        assert running.process.wait(120) == 0
        assert not any(map(alive, descendants))
        assert "Traceback" not in running.output
        assert not (data / "postgres" / "postmaster.pid").exists()

    def kill_the_supervisor(running, descendants):
        # Frozen, the orphans cannot leave by themselves: they keep the port and the database.
        send(running.parts().values(), signal.SIGSTOP)
        running.stop(signal.SIGKILL)

    def kill_everything(running, descendants):
        send([psutil.Process(running.process.pid), *descendants], signal.SIGKILL)
        running.process.wait()

    chat, earlier = None, []
    try:
        for stop in (kill_the_supervisor, kill_everything, ctrl_c):
            with up() as running:
                assert running.url == f"http://127.0.0.1:{port}"
                eventually(lambda: not any(map(alive, earlier)))  # noqa: B023
                chat = chat or Chat(running.url)
                assert chat.say()
                chat.assert_nothing_lost()
                earlier = running.descendants()
                stop(running, earlier)
    finally:
        send(earlier, signal.SIGKILL)


@pytest.mark.long
def test_each_part_that_dies_is_restarted_and_a_second_up_is_refused(tmp_path, data):
    env = clean_env(VESPERS_PORT="0", VESPERS_DATA_DIR=str(data), VESPERS_RATE_LIMIT="off")
    with Up(tmp_path / "log", env=env) as running:
        second = vespers("up", env=env)
        (cause,) = second.stderr.splitlines()
        assert second.returncode == 1
        assert f"{data} is in use by another vespers (pid {running.process.pid})" in cause

        chat = Chat(running.url)
        assert chat.say()
        for name in sorted(PARTS):
            victim = eventually(lambda name=name: running.parts().get(name))
            victim.kill()
            eventually(lambda name=name, victim=victim: running.parts().get(name, victim) != victim)
            eventually(chat.say)
        chat.assert_nothing_lost()

        eventually(lambda: set(running.parts()) == PARTS)
        parts = running.parts().values()
        assert running.stop(signal.SIGTERM) == 0
        assert not any(map(alive, parts))


def test_your_own_servers_are_used_and_migrated_and_nothing_is_fetched(tmp_path, data, deploy):
    own = deploy(apis=0, workers=0, migrated=False, env={"VESPERS_CACHE_DIR": str(tmp_path / "cache")})
    with Up(tmp_path / "log", "--port", 0, "--data-dir", data, env=own.env) as running:
        assert Chat(running.url).say()
        assert set(running.parts()) == {"serve", "worker"}
    assert not (tmp_path / "cache").exists()
    assert own.redis.running


@pytest.mark.long
def test_a_temporary_stack_ignores_your_database_and_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("VESPERS_DATABASE_URL", f"postgresql:///mine?host={tmp_path}")
    with temporary_stack() as stack:
        assert Chat(stack.url).say()
    assert not stack.folder.path.exists()
    with pytest.raises(httpx.ConnectError):
        httpx.get(f"{stack.url}/health")


def refusal(*arguments, **env):
    result = vespers("up", *arguments, env=clean_env(**env))
    assert (result.returncode, result.stdout) == (1, "")
    (cause,) = result.stderr.splitlines()
    return cause


def test_a_taken_port_gets_a_one_line_cause(data):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} on 127.0.0.1 is already in use" in refusal("--port", port, "--data-dir", data)


def test_a_file_for_a_data_folder_gets_a_one_line_cause(data):
    data.touch()
    assert "it is not a folder" in refusal("--port", 0, "--data-dir", data)


def test_an_unreachable_database_gets_a_one_line_cause(tmp_path, data, stores):
    nowhere = f"postgresql:///vespers?host={tmp_path}"
    urls = {"VESPERS_DATABASE_URL": nowhere, "VESPERS_REDIS_URL": stores.redis_url}
    assert "Migrating the database failed" in refusal("--port", 0, "--data-dir", data, **urls)
