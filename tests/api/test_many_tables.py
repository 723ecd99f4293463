"""The ids of a stream that follows many tables."""

from base64 import urlsafe_b64decode
from itertools import islice

import pytest
from msgspec import msgpack

from infra.postgres import bookmarks
from services.streams.resume_points import MOST_IN_FULL, in_full
from tests.support import greedy
from tests.support.accounts import done, mint
from tests.support.client import problem
from tests.support.counting import counting_node
from tests.support.servers import eventually

TABLES = 4 * MOST_IN_FULL


@pytest.mark.parametrize("campaign", [False, True])
def test_an_id_does_not_grow_with_the_tables(server, campaign):
    with greedy.many_tables_followed(server.url, TABLES, campaign=campaign, per_second=1000) as frames:
        eventually(lambda: len(frames) > TABLES)
    assert max(len(last_id) for last_id, _ in frames) <= 200


@pytest.mark.long
@pytest.mark.parametrize("campaign", [False, True])
def test_any_id_resumes_on_another_node_without_gap_or_repeat(two_apis, campaign):
    owner, seated = greedy.watched_tables(two_apis.url, 2 * MOST_IN_FULL)
    for host, table in seated[:3]:
        host.send(table, "table.abandon")
    path = f"{owner.path}/stream" if campaign else "/v1/stream"
    count = len(owner.feed()) if campaign else sum(len(owner.events(table)) for _, table in seated[3:])
    with owner.stream(path) as stream:
        frames = list(islice(stream, count))
    elsewhere = owner.at(two_apis.apis[1].url)

    def after(last_id):
        with elsewhere.stream(path, last_id, close_after=0) as stream:
            return [event for _, event in stream]

    for sent in [*range(1, count, 7), count]:
        missed = after(frames[sent - 1][0])
        # Tables that had just ended when she left are told in full, as they would be without a break.
        missed = [event for event in missed if campaign or event["table"] not in str(seated[:3])]
        assert sorted(map(str, missed)) == sorted(str(event) for _, event in frames[sent:])

    assert two_apis.sql(f"SELECT count(*) > 0 FROM bookmarks WHERE player = '{owner.id}'") == "t"
    two_apis.sql(f"UPDATE bookmarks SET key = key || 'x' WHERE player = '{owner.id}'")
    problem(owner.get(path, {"Last-Event-ID": frames[-1][0]}), 409, "unknown-resume-point")
    done(owner.post("/v1/me/deletion", {}))
    assert two_apis.sql(f"SELECT count(*) FROM bookmarks WHERE player = '{owner.id}'") == "0"


def test_the_ids_that_release_0_1_0_gave_are_accepted(server):
    table = "tbl_" + "ab" * 10
    assert in_full(5, {table: (1, 2)}) == "kgWBxAqrq6urq6urq6urkgEC"
    owner, seated = greedy.watched_tables(server.url, MOST_IN_FULL + 1)
    places = {table["id"]: (0, owner.view(table)["cursor"]) for _, table in seated}
    ids = {"/v1/stream": in_full(2**52, places), f"{owner.path}/stream": owner.page(limit=1000)["cursor"]}
    host, table = seated[-1]
    host.send(table, "table.say", text="Since")
    for path, last_id in ids.items():
        with owner.stream(path, last_id, close_after=0) as stream:
            assert [event["data"]["text"] for _, event in stream] == ["Since"]


@pytest.fixture(scope="module")
def watcher(server):
    return greedy.watched_tables(server.url, MOST_IN_FULL + 1)


def latest_id(client, path="/v1/stream"):
    with client.stream(path, close_after=0) as stream:
        return list(stream)[-1][0]


def key_in(last_id):
    return msgpack.decode(urlsafe_b64decode(last_id + "=="))[2]


def test_a_bookmarks_key_does_not_follow_from_its_places(server, watcher):
    """Or anyone could try keys until one was known, and so count the secret events of another's feed."""
    owner, _ = watcher
    first = key_in(latest_id(owner))
    assert key_in(latest_id(owner)) == first
    server.sql(f"DELETE FROM bookmarks WHERE player = '{owner.id}'")
    assert key_in(latest_id(owner)) != first


def test_a_client_keeps_her_newest_bookmarks_however_old_and_pushes_out_only_her_own(server, watcher):
    owner, _ = watcher
    overlay, other = mint(owner, read_only=True), mint(owner, read_only=True)
    hers = latest_id(owner)
    server.sql(f"UPDATE bookmarks SET saved_at = 0 WHERE player = '{owner.id}'")

    def fill(holder, count):
        server.sql(f"""INSERT INTO bookmarks (key, player, holder, places, digest, saved_at)
            SELECT key, '{owner.id}', '{holder}', '', key, i
            FROM generate_series(1, {count}) i, sha256(('{holder}' || i)::bytea) key""")

    def kept(condition):
        return int(server.sql(f"SELECT count(*) FROM bookmarks WHERE player = '{owner.id}' AND {condition}"))

    holder = server.sql(f"SELECT min(id) FROM tokens WHERE player = '{owner.id}' AND read_only")
    fill(holder, bookmarks.MOST_EACH + 5)
    ids = [hers, latest_id(overlay), latest_id(other)]
    assert kept(f"holder = '{holder}'") == bookmarks.MOST_EACH
    fill("revoked", bookmarks.MOST_MINTED)
    latest_id(mint(owner))
    assert kept("holder <> player") == bookmarks.MOST_MINTED
    for last_id in ids:
        with owner.stream("/v1/stream", last_id, close_after=0) as stream:
            assert list(stream) == []


def test_made_up_tables_in_an_id_cost_no_query_each(server, watcher):
    owner, _ = watcher
    tables = [f"tbl_{number:020x}" for number in range(500)]
    cursor = in_full((0, 0, 0), dict.fromkeys(tables, (0, 0, 0)))
    last_id = in_full(2**52, dict.fromkeys(tables, (0, 0)))
    with counting_node(server) as queries:
        assert queries(owner, f"{owner.path}/events?play=true&limit=1&after={cursor}") < 50
        assert queries(owner, "/v1/stream?close_after=0", {"Last-Event-ID": last_id}) < 50
