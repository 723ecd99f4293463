"""The ids of a stream that follows many tables."""

from itertools import islice

import pytest

from services.streams.resume_points import MOST_IN_FULL, in_full
from tests.support import greedy
from tests.support.accounts import done
from tests.support.client import problem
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
