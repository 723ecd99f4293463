"""`vespers up --processes N`."""

from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.client import seated_table
from tests.support.servers import eventually
from tests.support.up import Up, alive


@pytest.mark.long
def test_two_processes_share_a_port_and_their_metrics_and_one_that_dies_comes_back(tmp_path):
    with Up(tmp_path / "up.log", "--port", 0, "--data-dir", tmp_path / "data", "--processes", 2) as up:
        port = httpx.URL(up.url).port

        def apis():
            """Those that listen on the port."""
            found = []
            for process in up.descendants():
                with suppress(psutil.NoSuchProcess):
                    if any(one.status == psutil.CONN_LISTEN for one in process.net_connections()):
                        found.append(process)
            return found

        def figure(name, **labels):
            text = httpx.get(f"{up.url}/metrics", trust_env=False, verify=False).text
            samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
            [value] = [s.value for s in samples if s.name == name and s.labels == labels]
            return value

        table, [ada, bea] = seated_table(up.url)
        path = f"/v1/tables/{table['id']}/stream"
        with ExitStack() as held:
            streams = [held.enter_context(bea.stream(path, after=table["cursor"])) for _ in range(30)]
            assert len(apis()) == 2
            for api in apis():
                assert any(one.raddr and one.laddr.port == port for one in api.net_connections())
            ada.send(table, "table.say", text="To all")
            assert {next(stream)[1]["data"]["text"] for stream in streams} == {"To all"}
            eventually(lambda: figure("vespers_open_streams") == 30)
            assert {figure("vespers_request_seconds_count", operation="sendCommand") for _ in range(10)} == {
                2
            }
            assert figure("vespers_request_seconds_bucket", operation="sendCommand", le="30") == 2

            for api in apis():
                api.kill()
                eventually(lambda api=api: not alive(api))
                eventually(lambda: len(apis()) == 2)
        eventually(lambda: figure("vespers_open_streams") == 0)
        assert figure("vespers_request_seconds_count", operation="sendCommand") == 2
        everything = up.descendants()
    eventually(lambda: not any(map(alive, everything)))
