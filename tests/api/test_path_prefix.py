"""Vespers under https://club.example/games, behind a real nginx that strips the prefix."""

import os
import shutil
import subprocess

import pytest

from infra.embedded.address import Address
from tests.support.browser import unavailable
from tests.support.client import Client, ok, seated_table
from tests.support.inboxes import Push
from tests.support.receiver import ALLOW_LOOPBACK
from tests.support.servers import eventually
from tests.vtt.hosting import Guest
from tests.web.pushing import Subscriber
from tests.web.visitor import Visitor

pytestmark = pytest.mark.full_chromium


@pytest.fixture
def prefixed(deploy, tmp_path):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or unavailable(
        "nginx is not installed"
    )
    address = Address.vacant()
    url = f"{address.url}/games"
    server = deploy(workers=0, env={"VESPERS_PUBLIC_URL": f"{url}/"} | ALLOW_LOOPBACK)
    folders = " ".join(
        f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}} http {{ {folders} access_log off;
        server {{ listen 127.0.0.1:{address.port}; location /games/ {{ proxy_pass {server.url}/; }}
        location = /health {{ return 200; }} }} }}"""
    )
    with subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            eventually(address.healthy)
            yield url
        finally:
            process.kill()


@pytest.mark.long
def test_the_document_names_the_server_and_its_page_can_try_a_request(prefixed, browser):
    assert ok(Client(prefixed).get("/openapi.json"))["servers"] == [{"url": prefixed}]
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(f"{prefixed}/docs/")
    assert page.url == f"{prefixed}/docs"
    page.get_by_text("List the games").click()
    with page.expect_response(f"{prefixed}/v1/games") as tried:
        page.get_by_role("button", name="Execute").click()
    assert tried.value.status == 200


@pytest.mark.long
def test_embed_pairs_and_plays_at_the_address_that_owlbear_is_given(prefixed, browser):
    table, (ada, _) = seated_table(prefixed)
    popover = ok(Client(prefixed).get("/owlbear/manifest.json"))["action"]["popover"]
    guest = Guest(browser, prefixed).go(f"{popover}/?profile=x")
    assert guest.page.url == f"{prefixed}/embed?profile=x"
    guest.pair(ada, table=table["id"]).click("Roll the dice")
    assert any(event["rolls"] for event in ada.events(table))
    link = guest.page.get_by_role("link", name="Open in Vespers").evaluate("link => link.href")
    assert (link, guest.errors) == (f"{prefixed}/#/table/{table['id']}", [])


@pytest.mark.long
def test_the_app_installs_and_takes_pushes_within_the_prefix(prefixed, browser):
    ada = Client.register(prefixed)
    phone = Subscriber(Visitor(browser, prefixed, ada).go("#/"))
    manifest = phone.installed_as()
    assert manifest["startUrl"] == manifest["scope"] == f"{prefixed}/"
    with Push() as push:
        phone.turn_on(push)
    phone.deliver('{"title": "Your turn"}')
    assert phone.until(phone.shown)[0]["title"] == "Your turn"
    assert (phone.worker.url, phone.visitor.errors) == (f"{prefixed}/service-worker.js", [])
