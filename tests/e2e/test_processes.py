"""`vespers up --processes N`."""

import socket
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.client import seated_table
from tests.support.servers import eventually
from tests.support.up import Up, alive


def listening(up):
    """The processes that listen on a port."""
    found = []
    for process in up.descendants():
        with suppress(psutil.NoSuchProcess):
            if any(one.status == psutil.CONN_LISTEN for one in process.net_connections()):
                found.append(process)
    return found


@pytest.mark.long
def test_two_processes_share_a_port_and_their_metrics_and_one_that_dies_comes_back(tmp_path):
    with Up(tmp_path / "up.log", "--port", 0, "--data-dir", tmp_path / "data", "--processes", 2) as up:
        port = httpx.URL(up.url).port

        def figure(name, **labels):
            text = httpx.get(f"{up.url}/metrics", trust_env=False, verify=False).text
            samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
            [value] = [s.value for s in samples if s.name == name and s.labels == labels]
            return value

        table, [ada, bea] = seated_table(up.url)
        path = f"/v1/tables/{table['id']}/stream"
        with ExitStack() as held:
            streams = [held.enter_context(bea.stream(path, after=table["cursor"])) for _ in range(30)]
            assert len(listening(up)) == 2
            for api in listening(up):
                assert any(one.raddr and one.laddr.port == port for one in api.net_connections())
            ada.send(table, "table.say", text="To all")
            assert {next(stream)[1]["data"]["text"] for stream in streams} == {"To all"}
            eventually(lambda: figure("vespers_open_streams") == 30)
            assert {figure("vespers_request_seconds_count", operation="sendCommand") for _ in range(10)} == {
                2
            }
            assert figure("vespers_request_seconds_bucket", operation="sendCommand", le="30") == 2

            for api in listening(up):
                api.kill()
                eventually(lambda api=api: not alive(api))
                eventually(lambda: len(listening(up)) == 2)
        eventually(lambda: figure("vespers_open_streams") == 0)
        assert figure("vespers_request_seconds_count", operation="sendCommand") == 2
        everything = up.descendants()
    eventually(lambda: not any(map(alive, everything)))


@pytest.mark.long
def test_all_processes_stop_listening_while_each_still_has_a_request_to_finish(tmp_path):
    options = ("--port", 0, "--data-dir", tmp_path / "data", "--processes", 2)
    with Up(tmp_path / "up.log", *options) as up, ExitStack() as held:
        address = ("127.0.0.1", httpx.URL(up.url).port)
        for _ in range(30):
            unfinished = held.enter_context(socket.create_connection(address))
            unfinished.sendall(b"POST /v1/players HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n")
            unfinished.sendall(b"Expect: 100-continue\r\n\r\n")
            assert b"100 Continue" in unfinished.recv(100)
        apis = listening(up)
        up.process.terminate()
        eventually(lambda: not listening(up))
        assert len(apis) == 2 and all(map(alive, apis))
