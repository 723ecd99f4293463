"""One client uses up only her own limits, and cannot get past them by asking many times at once."""

import time
from contextlib import ExitStack

import pytest

from services.accounts.players import MAX_TICKETS
from services.allowances import MAX_CAMPAIGNS_EACH
from services.limits import PROMPT_REFUSALS, SLOW_REFUSAL_SECONDS
from services.tables.in_campaign import MAX_OPEN_IN_CAMPAIGN
from tests.support import greedy
from tests.support.accounts import add_login, done, mint, sign_in
from tests.support.client import Client, at_once, ok, problem
from tests.support.servers import Deployment, eventually

pytestmark = pytest.mark.long

REQUESTS, TABLES, STREAMS, SIGN_UPS = 300, 5, 2, 100
LIMITS = {"REQUEST": REQUESTS, "TABLE": TABLES, "STREAM": STREAMS, "SIGNUP": SIGN_UPS}


@pytest.fixture(scope="module")
def limited(databases, tmp_path_factory):
    env = {f"VESPERS_{name}_LIMIT": str(value) for name, value in {"RATE": "on", **LIMITS}.items()}
    with Deployment(databases, tmp_path_factory.mktemp("shares"), apis=2, workers=0, env=env) as deployment:
        yield deployment


def on_each_node(limited, player, times):
    return [player.at(api.url) for api in limited.apis] * times


def use_up_requests(client):
    while client.get("/v1/me").status_code == 200:
        pass


def test_a_flooding_token_is_slowed_and_leaves_its_owner_free_to_revoke_it(limited):
    with greedy.narrow_flood(limited.url, 4) as (owner, narrow, statuses):
        eventually(lambda: statuses[429] >= PROMPT_REFUSALS)
        began, before = time.monotonic(), statuses[429]
        ok(owner.get("/v1/me"))
        ok(mint(owner).get("/v1/me"))
        tokens = ok(owner.get("/v1/tokens"))["items"]
        time.sleep(SLOW_REFUSAL_SECONDS / 2)
        # The window may have turned meanwhile, with as many prompt refusals again.
        assert statuses[429] - before <= PROMPT_REFUSALS + 4 * (time.monotonic() - began + 1)
        done(owner.request("DELETE", f"/v1/tokens/{next(t['id'] for t in tokens if t['read_only'])}"))
    problem(narrow.get("/v1/me"), 401)


def test_a_flooding_session_leaves_another_free_to_revoke_it(limited):
    ada = Client.register(limited.url)
    thief = sign_in(limited.url, add_login(ada))
    use_up_requests(thief)
    stolen = next(token for token in ok(ada.get("/v1/tokens"))["items"] if not token["current"])
    done(ada.request("DELETE", f"/v1/tokens/{stolen['id']}"))


def test_a_minted_token_takes_neither_her_streams_nor_her_tickets(limited):
    ada = greedy.Patient.register(limited.url)
    first, second, third = (mint(ada, read_only=True) for _ in range(3))
    hers, others = (ok(client.post("/v1/tickets"))["ticket"] for client in (ada, second))
    tickets = [ok(first.post("/v1/tickets"))["ticket"] for _ in range(MAX_TICKETS + 1)]
    browser = Client(limited.url)
    problem(browser.get("/v1/stream", ticket=tickets[0]), 401)
    with ExitStack() as streams:
        for ticket in [*tickets[-STREAMS:], *[others] * STREAMS, *[hers] * STREAMS]:
            streams.enter_context(browser.stream("/v1/stream", ticket=ticket))
        # Minting more tokens does not multiply her share without end.
        for client in (first, third, ada):
            problem(client.get("/v1/stream"), 429, "stream-limit")


def test_tables_made_at_once_stay_within_the_limit(limited):
    ada = Client.register(limited.url)
    first, second = (greedy.tables_at_once(api.url, 15, ada) for api in limited.apis)
    with first as here, second as there:
        pass
    assert here + there == {201: TABLES, 429: 30 - TABLES}


def test_seats_taken_at_once_stay_within_the_limit(limited):
    hosts = [Client.register(limited.url) for _ in range(4)]
    tables = [host.create(visibility="public") for host in hosts for _ in range(TABLES)]
    tries = list(zip(on_each_node(limited, Client.register(limited.url), 10), tables, strict=True))
    replies = at_once(lambda one: one[0].post(f"/v1/tables/{one[1]['id']}/seats", {"role": "nun"}), tries)
    assert sorted(reply.status_code for reply in replies) == [201] * TABLES + [429] * (20 - TABLES)


def test_campaigns_founded_at_once_stay_within_the_limit(limited):
    ada = Client.register(limited.url)
    for _ in range(MAX_CAMPAIGNS_EACH - 1):
        ok(ada.post("/v1/campaigns", {"name": "Lent"}))
    replies = at_once(lambda her: her.post("/v1/campaigns", {"name": "Lent"}), on_each_node(limited, ada, 5))
    assert sorted(reply.status_code for reply in replies) == [201] + [429] * 9


def test_a_campaigns_tables_laid_at_once_stay_within_the_limit(limited):
    owner = greedy.Patient.found(limited.url)
    hosts = [owner.invite(f"Host {number}") for number in range(MAX_OPEN_IN_CAMPAIGN // TABLES + 8)]
    for number in range(MAX_OPEN_IN_CAMPAIGN - 1):
        hosts[number // TABLES].lay()
    new = {"game": "run-nun-run", "campaign": owner.campaign}
    replies = at_once(lambda host: host.post("/v1/tables", new), hosts[-8:])
    assert sorted(reply.status_code for reply in replies) == [201] + [429] * 7


def test_sign_ups_are_counted_by_ipv6_network(limited):
    # Enough to pass the limit even if its window turns on the way.
    with greedy.sign_ups_from_one_network(limited.url, 2 * SIGN_UPS + 1) as statuses:
        eventually(lambda: statuses[429] or statuses.total() > 2 * SIGN_UPS)
    assert statuses[429]
    with greedy.sign_ups_from_one_network(limited.url, 1, "2001:db8:0:2") as neighbours:
        pass
    assert neighbours == {201: 1}
