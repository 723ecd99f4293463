"""Vespers behind the nginx and Caddy files of infra/deploy."""

import http.client
import re
import resource
import ssl
import sys
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import httpx
import pytest
import yaml

from infra.embedded.address import Address
from tests.support import client
from tests.support.client import Client, ok, problem, seated_table
from tests.support.proxies import DEPLOY, NameServer, caddy, nginx
from tests.support.servers import eventually


def assert_streams_polls_and_etags_work(url):
    """Returns a ticket that travelled in a query."""
    table, [ada, bea] = seated_table(url)
    path, ticket = f"/v1/tables/{table['id']}", ok(bea.post("/v1/tickets"))["ticket"]
    with Client(url).stream(f"{path}/stream", last_id=table["cursor"], ticket=ticket) as stream:
        for text in ("one", "at a", "time"):
            ada.send(table, "table.say", text=text)
            assert next(stream)[1]["data"]["text"] == text
    assert ok(bea.get(f"{path}/events", after=table["cursor"] + 3, wait=0.1))["events"] == []
    view = bea.get(path)
    assert view.headers["content-encoding"] == "gzip"
    assert bea.get(path, {"If-None-Match": view.headers["etag"]}).status_code == 304
    problem(bea.get("/metrics"), 403)
    return ticket


def test_streams_polls_and_etags_work_through_nginx(server, tmp_path):
    with nginx(tmp_path, {"api:8000": urlsplit(server.url).netloc}) as url:
        ticket = assert_streams_polls_and_etags_work(url)
        log = tmp_path / "access.log"
        assert ticket not in eventually(lambda: "/stream" in log.read_text() and log.read_text())


@pytest.mark.long
def test_nginx_carries_more_than_512_streams(server, tmp_path):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    table, [ada] = seated_table(server.url, ["nun"])
    with nginx(tmp_path, {"api:8000": urlsplit(server.url).netloc}) as url, ExitStack() as held:
        for _ in range(600):
            line = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
            held.callback(line.close)
            line.request(
                "GET", f"/v1/tables/{table['id']}/stream", headers={"Authorization": f"Bearer {ada.token}"}
            )
            assert held.enter_context(line.getresponse()).status == 200
        ada.at(url).send(table, "table.say", text="And there is room for a command")


@contextmanager
def forwarding(folder, addresses, server):
    """Stands for API processes that listen on these addresses, and starts far sooner."""
    folder.mkdir(exist_ok=True)
    listens = "".join(f"listen {address}; " for address in addresses)
    with nginx(folder, {"api:8000": urlsplit(server.url).netloc, "gzip on;": listens}):
        yield


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has more loopback addresses than one.")
@pytest.mark.parametrize("by_name", [True, False])
def test_nginx_serves_as_soon_as_the_api_processes_are_back(server, tmp_path, by_name):
    port = Address.vacant().port
    addresses = [f"127.0.0.{last}:{port}" for last in (2, 3, 4)]
    with NameServer(["127.0.0.2", "127.0.0.3"]) as names:
        changes = {"127.0.0.11 valid": f"127.0.0.1:{names.port} valid", "api:8000": f"api:{port}"}
        if not by_name:
            example = re.search(r"# upstream.*", (DEPLOY / "nginx.conf").read_text(), re.DOTALL)[0]
            block = example.replace("# ", "").replace("10.0.0.1:8000", addresses[0])
            changes |= {"api:8000": "vespers", example: block.replace("10.0.0.2:8000", addresses[1])}
        with nginx(tmp_path, changes) as url:

            def statuses():
                return {Client(url).get("/health/live").status_code for _ in range(4)}

            assert statuses() == {502}
            with forwarding(tmp_path / "api", addresses[:2], server):
                assert statuses() == {200}
            with forwarding(tmp_path / "api", addresses[1:], server):
                assert statuses() == {200}, "one address that answers is enough"
            if by_name:
                with forwarding(tmp_path / "api", addresses[2:], server):
                    names.addresses = ["127.0.0.4"]
                    eventually(lambda: statuses() == {200}, 10)


def test_nginx_serves_vespers_under_a_path_as_the_docs_say(server, tmp_path):
    location = "location /games/ { rewrite ^/games(/.*) $1 break;"
    with nginx(tmp_path, {"api:8000": urlsplit(server.url).netloc, "location / {": location}) as url:
        assert_streams_polls_and_etags_work(f"{url}/games")


@pytest.mark.long
def test_caddy_serves_https_and_keeps_tickets_out_of_its_log(deploy, tmp_path, monkeypatch):
    [api] = deploy(workers=0).apis
    with caddy(tmp_path, api.address.port) as (url, root):
        eventually(root.exists)
        with httpx.Client(
            verify=ssl.create_default_context(cafile=root), trust_env=False, timeout=60
        ) as https:
            monkeypatch.setattr(client, "_shared_http", lambda: https)

            def has_its_certificate():
                with suppress(httpx.ConnectError):
                    return https.get(f"{url}/health").status_code == 200

            eventually(has_its_certificate)
            ticket = assert_streams_polls_and_etags_work(url)
            api.kill()
            assert Client(url).get("/v1/stream", ticket=ticket).status_code == 502
    log = (tmp_path / "caddy.log").read_text()
    assert '"status":502' in log
    assert ticket not in log


def test_compose_passes_settings_on_and_mounts_both_nginx_files():
    services = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
    for name in ("api", "worker"):
        from_the_shell = {
            variable for variable, value in services[name]["environment"].items() if value is None
        }
        assert from_the_shell >= {"VESPERS_PUBLIC_URL", "VESPERS_CORS_ORIGINS", "VESPERS_METRICS_TOKEN"}
        assert services[name]["env_file"]
    mounted = {DEPLOY / volume.split(":")[0] for volume in services["nginx"]["volumes"]}
    assert mounted == set(DEPLOY.glob("nginx*.conf"))
