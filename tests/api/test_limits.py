import time

import pytest

from tests.support.client import Client, ok, play_out, problem, seated_table
from tests.support.servers import Deployment, eventually

LIMITS = {"RATE_LIMIT": "on", "CHAT_LIMIT": "3", "TABLE_LIMIT": "2", "STREAM_LIMIT": "2"}


@pytest.fixture(scope="module")
def limited(databases, tmp_path_factory):
    env = {f"VESPERS_{name}": value for name, value in LIMITS.items()}
    with Deployment(databases, tmp_path_factory.mktemp("limited"), workers=0, env=env) as deployment:
        yield deployment


def test_chat_is_counted_per_seat_and_cannot_stop_a_game(limited):
    table, [ada, bea] = seated_table(limited.url)
    for _ in range(3):
        view = ada.send(table, "table.say", text="Psst", to=1)["view"]
    assert "table.say" not in [action["type"] for action in view["actions"]]
    assert "3 messages" in problem(ada.attempt(table, "table.say", text="More"), 409, "chat-limit")
    bea.send(table, "table.say", text="I still can")
    assert play_out(table, [ada, bea])["status"] == "finished"


def test_open_tables_are_limited_until_one_ends(limited):
    ada, bea = Client.register(limited.url), Client.register(limited.url)
    first, second = ada.create(), ok(ada.post("/v1/tables", {"game": "run-nun-run"}, key="second"))
    refused = ada.post("/v1/tables", {"game": "run-nun-run"})
    problem(refused, 429, "table-limit")
    assert refused.headers["retry-after"]
    assert ok(ada.post("/v1/tables", {"game": "run-nun-run"}, key="second")) == second
    other = bea.create(visibility="public")
    problem(ada.post(f"/v1/tables/{other['id']}/seats", {"role": "nun"}), 429, "table-limit")
    ada.sit(second)
    ada.send(first, "table.abandon")
    ada.sit(other)


def test_a_closed_stream_frees_its_place(limited):
    ada = Client.register(limited.url)
    with ada.stream("/v1/stream"), ada.stream("/v1/stream"):
        problem(ada.get("/v1/stream"), 429, "stream-limit")
    eventually(lambda: ada.get("/v1/stream", close_after=0).status_code == 200)


def test_the_request_rate_holds_across_nodes(deploy):
    two = deploy(apis=2, workers=0, env={"VESPERS_RATE_LIMIT": "on", "VESPERS_REQUEST_LIMIT": "20"})
    ada, bea = Client.register(two.url), Client.register(two.url)

    while (refused := ada.get("/v1/me")).status_code == 200:
        pass
    problem(refused, 429, "rate-limit")
    assert 1 <= int(refused.headers["retry-after"]) <= 10

    def refused_by_the_other_node():
        for _ in range(20):
            ada.get("/v1/me")
        time.sleep(1)  # By itself, the other node would never refuse one request a second.
        return ada.at(two.apis[1].url).get("/v1/me").status_code == 429

    eventually(refused_by_the_other_node)
    ok(bea.get("/v1/me"))
    ok(ada.get("/health"))


def test_asking_for_an_exports_headers_does_not_use_up_an_export(limited):
    ada = Client.register(limited.url)
    assert [ada.request("HEAD", "/v1/me/export").status_code for _ in range(7)] == [200] * 7
    assert ok(ada.get("/v1/me/export"))["account"]["id"] == ada.id
