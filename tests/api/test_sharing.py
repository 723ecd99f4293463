"""The address that goes into an invite link, and its QR code."""

import socket
import subprocess
from types import SimpleNamespace

import psutil
import pytest

from infra.embedded.address import Address
from services import qr_codes
from tests.support.client import Client, ok, problem
from tests.support.servers import ROOT, VESPERS, clean_env, eventually
from tests.support.up import Up

INTERFACES = {
    "lo": ["127.0.0.1", "::1"],
    "docker0": ["172.17.0.1"],
    "unplugged": ["10.0.0.9"],
    "eth0": ["169.254.3.4", "fe80::1%eth0"],
    "wlan0": ["192.168.1.20", "fd00::20"],
}


def test_the_local_network_comes_before_a_containers_bridge(monkeypatch):
    def listed(host):
        return SimpleNamespace(family=socket.AF_INET6 if ":" in host else socket.AF_INET, address=host)

    running = {name: SimpleNamespace(isup=name != "unplugged") for name in INTERFACES}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: running)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {n: [*map(listed, h)] for n, h in INTERFACES.items()})
    assert Address("0.0.0.0", 8000).network_urls() == ["http://192.168.1.20:8000", "http://172.17.0.1:8000"]
    assert Address("::", 8000).network_urls() == ["http://[fd00::20]:8000"]
    assert Address("192.168.1.20", 80).network_urls() == ["http://192.168.1.20:80"]
    assert Address("127.0.0.1", 8000).network_urls() == Address("localhost", 8000).network_urls() == []


def test_a_server_on_loopback_has_no_address_for_others(server):
    assert ok(Client(server.url).get("/v1/address")) == {"public_url": None, "network_url": None}


@pytest.mark.long
@pytest.mark.parametrize("public_url", [None, "https://club.example/games"])
def test_up_prints_the_address_that_invites_and_reset_links_use(stores, tmp_path, public_url):
    env = clean_env(VESPERS_DATABASE_URL=stores.database_url, VESPERS_REDIS_URL=stores.redis_url)
    env |= {"VESPERS_PUBLIC_URL": f"{public_url}/"} if public_url else {}
    with Up(
        tmp_path / "log", "--host", "0.0.0.0", "--port", 0, "--data-dir", tmp_path / "data", env=env
    ) as up:
        eventually(lambda: "Ctrl-C" in up.output)
        anyone, port = Client(up.url), int(up.url.rpartition(":")[2])
        nearby = next(iter(Address("0.0.0.0", port).network_urls()), None)
        assert ok(anyone.get("/v1/address")) == {"public_url": public_url, "network_url": nearby}
        assert ok(anyone.get("/v1/address", {"X-Forwarded-For": "203.0.113.7"}))["network_url"] is None
        told = public_url or nearby
        assert (f"Friends can reach it at {told}" if told else "It is on no network") in up.output

        # The operator's other shell has neither the port nor the public address.
        env.pop("VESPERS_PUBLIC_URL", None)
        reset = [*VESPERS, "players", "reset", Client.register(up.url).id, "--data-dir", tmp_path / "data"]
        printed = subprocess.run(reset, env=env, cwd=ROOT, capture_output=True, text=True, check=True)
        assert printed.stdout.startswith(f"{told or up.url}/#/enter/") and "guess" not in printed.stderr


def test_a_qr_code_is_drawn_from_the_body_for_players_only(server):
    ada, link = Client.register(server.url), "https://club.example/#/table/tbl_1?invite=open-sesame"
    drawn = ada.post("/v1/qr-codes", {"text": link})
    assert (drawn.headers["content-type"], drawn.headers["cache-control"]) == ("image/svg+xml", "no-store")
    assert drawn.content == qr_codes.svg(link) != qr_codes.svg(f"{link}!")
    assert "open-sesame" not in server.logs()
    assert ada.post("/v1/qr-codes", {"text": "~" * qr_codes.LONGEST_TEXT}).status_code == 200
    problem(ada.post("/v1/qr-codes", {"text": "~" * (qr_codes.LONGEST_TEXT + 1)}), 400)
    problem(Client(server.url).post("/v1/qr-codes", {"text": link}), 401)
