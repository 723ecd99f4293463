"""What any HTTP client may expect: HEAD, repeated headers, compression, caching and preferences."""

import json

import httpx
import pytest

from tests.support.client import Client, ok, problem, seated_table
from tests.support.servers import ROOT

DOCUMENT = json.loads((ROOT / "openapi/vespers.json").read_text())
PAGES = ["/", "/web/main.js", "/docs"]
READS = [path for path, operations in DOCUMENT["paths"].items() if "get" in operations]


@pytest.fixture(scope="module")
def places(server):
    table, [ada, _] = seated_table(server.url, ["novice", "guard"], "nuns-on-the-run")
    campaign = ok(ada.post("/v1/campaigns", {"name": "Lent"}))
    return ada, {"tables": table["id"], "campaigns": campaign["id"], "players": ada.id}


def with_headers(player, method, path, headers, **options):
    """Unlike a dict, a list of headers can hold a name twice."""
    return httpx.request(method, player.url + path, headers=headers, trust_env=False, verify=False, **options)


@pytest.mark.parametrize("path", [*READS, *PAGES])
def test_head_answers_as_get_does_without_a_body(places, path):
    ada, ids = places
    path = path.format(id=ids.get([*path.split("/"), ""][2], "nothing"), code="nothing")
    head = ada.request("HEAD", path)
    got = ada.get(path, close_after=0) if path.endswith("/stream") else ada.get(path)
    assert (head.status_code, head.content) == (got.status_code, b"")
    assert got.status_code in (200, 404, 409)
    for name in ("content-type", "etag", "cache-control"):
        assert head.headers.get(name) == got.headers.get(name)


def test_head_of_a_long_poll_does_not_wait_and_a_read_only_token_may_ask(places):
    ada, ids = places
    reader = Client(ada.url, ok(ada.post("/v1/tokens", {"read_only": True}))["token"])
    path = f"/v1/tables/{ids['tables']}/events?after=9999&wait=60"
    assert reader.request("HEAD", path, timeout=40).status_code == 200
    assert "HEAD" in ada.request("DELETE", "/v1/games").headers["allow"]


def test_options_names_every_method_of_a_path(server):
    for path, operations in DOCUMENT["paths"].items():
        allowed = Client(server.url).request("OPTIONS", path.format(id="x", code="x")).headers["allow"]
        expected = {*map(str.upper, operations), "OPTIONS", *(["HEAD"] if "get" in operations else [])}
        assert set(allowed.split(", ")) == expected


def test_head_of_a_static_file(server):
    head, got = (Client(server.url).request(method, "/docs/assets/start.js") for method in ("HEAD", "GET"))
    assert (head.status_code, head.content, head.headers["etag"]) == (200, b"", got.headers["etag"])


def test_every_operation_but_the_operators_is_guarded():
    operations = [operation for path in DOCUMENT["paths"].values() for operation in path.values()]
    unlimited = {operation["operationId"] for operation in operations if "429" not in operation["responses"]}
    assert unlimited == {"getHealth", "getLiveness", "getMetrics"}


def test_a_list_may_come_on_several_lines_and_a_single_value_must_agree_with_itself(places):
    ada, ids = places
    path, bearer = f"/v1/tables/{ids['tables']}", ("Authorization", f"Bearer {ada.token}")
    tags = [("If-None-Match", ada.get(path).headers["etag"]), ("If-None-Match", '"other"')]
    for lines in (tags, tags[::-1]):
        assert with_headers(ada, "GET", path, [bearer, *lines]).status_code == 304
    assert with_headers(ada, "GET", path, [bearer, bearer]).status_code == 200
    other = ("Authorization", f"Bearer {Client.register(ada.url).token}")
    assert "Authorization" in problem(with_headers(ada, "GET", path, [other, bearer]), 400)
    keys, say = [("Idempotency-Key", "a"), ("Idempotency-Key", "b")], {"type": "table.say", "text": "Hi"}
    refused = with_headers(ada, "POST", f"{path}/commands", [bearer, *keys], json=say)
    assert "Idempotency-Key" in problem(refused, 400)


def test_only_pages_and_the_document_are_compressed(places):
    ada, ids = places
    for path in ("/", "/web/main.js", "/docs/assets/swagger-ui-bundle.js", "/openapi.json"):
        packed, plain = (ada.get(path, {"Accept-Encoding": coding}) for coding in ("gzip", "identity"))
        assert (packed.headers["content-encoding"], packed.headers["vary"]) == ("gzip", "Accept-Encoding")
        assert "content-encoding" not in plain.headers
        assert packed.content == plain.content
    for path in (f"/v1/tables/{ids['tables']}", f"/v1/tables/{ids['tables']}/events", "/v1/me/export"):
        reply = ada.get(path, {"Accept-Encoding": "gzip"})
        assert len(reply.content) > 1000
        assert "content-encoding" not in reply.headers


def test_a_reply_with_a_token_is_never_stored(server):
    ada, anyone = Client.register(server.url), Client(server.url)
    login = {"login": ada.id, "password": "seven psalms at dusk"}
    ok(ada.post("/v1/me/login", login))
    for reply in (
        anyone.post("/v1/players", {"name": "Bea"}),
        anyone.post("/v1/sessions", login),
        anyone.post("/v1/pairings", {"client": "A tabletop"}),
        ada.post("/v1/tokens", {}),
        ada.post("/v1/tickets"),
        link := ada.post("/v1/me/device-link"),
        anyone.post("/v1/device-sessions", {"code": ok(link)["code"]}),
        ada.post("/v1/me/recovery-code", {"password": login["password"]}),
    ):
        assert (reply.status_code, reply.headers["cache-control"]) == (201, "no-store")
    assert ada.get("/v1/me").headers["cache-control"] == "private, no-cache"


@pytest.mark.parametrize(
    ("prefer", "status"),
    [
        ("return=minimal", 204),
        ('wait=5, Return = "minimal"; x', 204),
        ("return=representation", 200),
        ("no-return=minimal", 200),
    ],
)
def test_a_minimal_reply_is_empty_but_the_command_is_stored(server, prefer, status):
    table, [ada, _] = seated_table(server.url)
    path, say = f"/v1/tables/{table['id']}/commands", {"type": "table.say", "text": "Hi"}
    reply = ada.request("POST", path, json=say, headers={"Prefer": prefer, "Idempotency-Key": "k"})
    assert (reply.status_code, bool(reply.content)) == (status, status == 200)
    assert reply.headers.get("preference-applied") == ("return=minimal" if status == 204 else None)
    assert ada.send(table, say, key="k")["events"] == ada.events(table, after=table["cursor"]) != []
    problem(ada.request("POST", path, json={"type": "table.start"}, headers={"Prefer": prefer}), 409)


@pytest.mark.parametrize("name", ["%00.js", "x" * 300 + ".js", "%2e%2e/application.py", "nothing.js"])
def test_the_docs_page_serves_nothing_but_its_own_files(server, name):
    problem(Client(server.url).get(f"/docs/assets/{name}"), 404)
