import json
import re

import pytest
from playwright.sync_api import expect

from api.application import document_bytes
from infra.errors import SetupError
from infra.origins import framing_origins
from tests.support.client import Client, ok, problem, seated_table

PAGES = ["/", "/docs", "/docs/assets/start.js", "/web/main.js", "/web/art/icon.svg", "/owlbear/icon.svg"]
FAULTS = ["/nowhere", "/web/embed.html", "/embed/more", "/docs/assets/index.html", "/docs/assets/nothing"]

FRAME = """(src) => new Promise((onload) => {
  document.body.replaceChildren(Object.assign(document.createElement("iframe"), { src, onload }));
}).then(() => {})"""


def framers(reply):
    return re.search(r"frame-ancestors ([^;]+)", reply.headers["content-security-policy"])[1].split()


def test_no_reply_may_be_framed_until_an_origin_is_allowed(server):
    routes = [re.sub(r"\{\w+\}", "x", path) for path in json.loads(document_bytes())["paths"]]
    for path in ["/embed", *PAGES, *FAULTS, *routes]:
        assert framers(Client(server.url).get(path)) == ["'none'"], path
    assert framers(Client(server.url).post("/embed")) == ["'none'"]


def test_nor_may_a_reply_that_has_a_policy_of_its_own(server):
    table, (ada, _) = seated_table(server.url, ["novice", "guard"], "nuns-on-the-run", start=False)
    drawn = ada.get(f"/v1/tables/{table['id']}/map.svg")
    assert "default-src 'none'" in drawn.headers["content-security-policy"]
    assert "frame-ancestors 'none'" in drawn.headers["content-security-policy"]


def test_origins_are_read_as_operators_write_them():
    listed = framing_origins(
        " HTTPS://VTT.example.org:443/game,https://*.example.net,", "http://a:30000, b c"
    )
    assert listed == ["https://vtt.example.org", "https://*.example.net", "http://a:30000"]
    for mistake in ("vtt.example.org", "https://a https://b", "https://a; script-src *", "'self'"):
        with pytest.raises(SetupError, match="VESPERS_FRAME_ORIGINS cannot hold"):
            framing_origins(mistake, "")


@pytest.mark.long
def test_allowed_origins_frame_embed_alone_and_a_stranger_nothing(hosts, browser):
    allowed = {hosts.owlbear, hosts.friend, hosts.foundry_server.origin}
    assert set(framers(Client(hosts.url).get("/embed?obrref=x"))) == allowed
    tab = browser.new_page()

    def shown(path):
        tab.evaluate(FRAME, hosts.url + path)
        return tab.frames[1].url.startswith(hosts.url)

    others = [*PAGES, "/#/pair/BCDF-GHJK", "/v1/games", "/nowhere", "/docs/assets/index.html"]
    tab.goto(hosts.friend)
    assert [path for path in ["/embed", "/embed/?mode=watch", *others] if shown(path)] == [
        "/embed",
        "/embed/?mode=watch",
    ]
    tab.goto(hosts.stranger)
    assert [path for path in ["/embed", f"/embed?parent={hosts.friend}", *others] if shown(path)] == []

    # Nor through a page that is allowed.
    tab.evaluate(FRAME, hosts.friend)
    tab.frames[1].evaluate(FRAME, f"{hosts.url}/embed")
    assert not tab.frames[2].url.startswith(hosts.url)

    tab.goto(f"{hosts.stranger}/owlbear.html?manifest={hosts.url}/owlbear/manifest.json")
    expect(tab.get_by_role("alert")).to_contain_text("Not installed. Failed to fetch")


@pytest.mark.long
def test_an_origin_that_may_only_frame_reads_owlbears_files_and_no_more(hosts):
    def readers(path, origin):
        return Client(hosts.url).get(path, {"Origin": origin}).headers.get_list("access-control-allow-origin")

    for origin in (hosts.owlbear, hosts.foundry_server.origin):
        assert readers("/owlbear/manifest.json", origin) == readers("/owlbear/icon.svg", origin) == [origin]
    assert readers("/v1/games", hosts.owlbear) == readers("/owlbear/manifest.json", hosts.stranger) == []


def test_owlbears_manifest_names_this_servers_embed(server):
    assert ok(Client(server.url).get("/owlbear/manifest.json"))["action"]["popover"] == f"{server.url}/embed"
    problem(Client(server.url).get("/owlbear/manifest.json", {"Host": "a b"}), 400)
