"""Offers, notices and rematches, through the API."""

import json

import pytest

from infra.clock import now
from tests.support.client import Client, at_once, ok, play_out, problem, seated_table
from tests.support.notices import given_long_ago
from tests.support.records import checked, not_passed


def listed(player, **filters):
    return [table["id"] for table in ok(player.get("/v1/tables", **filters))["items"]]


def streamed(player):
    with player.stream("/v1/stream", close_after=0.2) as stream:
        return [event["type"] for _, event in stream]


def wait_for(player, table, kind):
    after, path = 0, f"/v1/tables/{table['id']}/events"
    while page := ok(player.get(path, after=after, wait=30))["events"]:
        if any(event["type"] == kind for event in page):
            return
        after = page[-1]["n"]
    raise AssertionError(f"No {kind} came.")


def test_an_offered_seat_is_in_neither_her_list_nor_her_stream_until_she_accepts(server):
    table, [ada, bea] = seated_table(server.url)
    heir = Client.register(server.url)
    bea.send(table, "table.pass_seat", to=heir.id)
    ada.send(table, "table.say", text="Buy our candles")
    assert (listed(heir, mine=True), streamed(heir)) == ([], [])
    assert listed(heir, offered=True) == [table["id"]]
    assert listed(heir, offered=True, cursor="0-0") == []
    heir.send(table, "table.decline", key="no")
    heir.send(table, "table.decline", key="no")
    assert listed(heir, offered=True) == []
    problem(heir.get(f"/v1/tables/{table['id']}"), 404)
    problem(bea.attempt(table, "table.pass_seat", to=heir.id), 409, "declined")

    willing = Client.register(server.url)
    bea.send(table, "table.pass_seat", to=willing.id)
    willing.send(table, "table.take_seat", seat=2)
    assert (listed(willing, mine=True), listed(willing, offered=True)) == ([table["id"]], [])


def test_the_admin_keeps_her_seat_by_any_command_even_one_that_is_refused(server):
    table, [admin, thief] = seated_table(server.url, ["admin", "executioner"], "cain", notice_seconds=60)
    alias = Client.register(server.url)
    [notice] = thief.send(table, "table.pass_seat", to=alias.id, seat=1)["view"]["notices"]
    assert notice["player"] == admin.id and admin.events(table)[-1]["type"] == "table.notice_given"
    problem(alias.attempt(table, "table.take_seat", seat=1), 404)
    problem(admin.attempt(table, "cain.begin_session"), 409, "in-session")
    assert thief.view(table)["notices"] == []
    problem(admin.post("/v1/tables", {"game": "cain", "notice_seconds": 59}), 400)


def test_a_worker_runs_a_notice_out_and_the_table_stays_in_her_list_while_a_bot_plays(server):
    table, [ada, bea] = seated_table(server.url, notice_seconds=60)
    ada.send(table, "table.pause")
    given_long_ago(server, table, ada, {"type": "table.give_notice", "seat": 2})
    wait_for(ada, table, "table.notice_ran_out")
    ada.send(table, "table.hand_to_bot", seat=2)
    assert (listed(bea, mine=True), bea.view(table)["you"]) == ([table["id"]], None)
    assert bea.send(table, "table.take_seat", seat=2)["view"]["you"]["seat"] == 2


@pytest.mark.long
def test_a_notice_does_not_run_out_for_time_that_the_server_was_down(deploy):
    server = deploy(workers=0)
    table, [ada, _] = seated_table(server.url, notice_seconds=60)
    # It was down for most of the notice, though not at its end.
    server.sql(f"INSERT INTO outages VALUES ({now() - 55_000}, {now() - 10_000})")
    server.add_api()
    given_long_ago(server, table, ada, {"type": "table.give_notice", "seat": 2})
    problem(ada.at(server.apis[-1].url).attempt(table, "table.hand_to_bot", seat=2), 409, "not-absent")
    assert ada.events(table)[-1]["type"] == "table.notices_extended"


def test_a_changed_turn_limit_shows_in_the_list(server):
    table, [ada, _] = seated_table(server.url)
    assert ada.send(table, "table.set_turn_limit", turn_seconds=600)["view"]["deadline"]
    assert ok(ada.get("/v1/tables", mine=True))["items"][0]["turn_seconds"] == 600


def campaign_of(owner, *members):
    campaign = ok(owner.post("/v1/campaigns", {"name": "Lent"}))
    for member in members:
        ok(member.post(f"/v1/campaigns/{campaign['id']}/members", {"invite": campaign["invite"]}))
    return campaign["id"]


def test_a_campaigns_game_master_reassigns_a_seat_after_the_same_notice(server):
    master, ada, bea, heir = (Client.register(server.url, name) for name in ("Em", "Ada", "Bea", "Heir"))
    table = ada.create(campaign=campaign_of(master, ada, bea, heir), notice_seconds=60)
    for player in (ada, bea):
        player.sit(table)
    ada.send(table, "table.start")
    problem(heir.attempt(table, "table.pass_seat", to=heir.id, seat=2), 403)
    assert master.send(table, "table.pass_seat", to=heir.id, seat=1)["view"]["notices"][0]["until"]
    problem(heir.attempt(table, "table.take_seat", seat=1), 409, "no-consent")
    given_long_ago(server, table, master, {"type": "table.pass_seat", "to": heir.id, "seat": 2})
    assert heir.send(table, "table.take_seat", seat=2)["view"]["you"]["seat"] == 2
    ada.send(table, "table.abandon")
    assert not_passed(checked(ada.get(f"/v1/tables/{table['id']}/record").content)) == {}


def rematch(player, table, body=None):
    return player.post(f"/v1/tables/{table['id']}/rematch", body)


def test_a_rematch_is_laid_once_however_many_ask_at_two_nodes(two_apis):
    urls = [api.url for api in two_apis.apis]
    table, players = seated_table(urls[0], ["nun"] * 3, start=False, name="Friday")
    players[0].send(table, "table.add_bot", role="nun")
    problem(rematch(players[1], table), 409, "table-lobby")
    players[0].send(table, "table.abandon")
    askers = [player.at(url) for player in players for url in urls]
    views = at_once(lambda player: ok(rematch(player, table), [201]), askers)
    [new] = {view["id"] for view in views}
    assert players[2].view(table)["rematch"] == new
    assert {id for player in players for id in listed(player, mine=True)} == {table["id"], new}
    for player in reversed(players):
        view = ok(player.post(f"/v1/tables/{new}/seats", {"role": "nun"}))

    def names(view):
        return {seat["name"]: seat["player"] for seat in view["seats"]}

    assert (view["name"], view["expected"], names(view)) == ("Friday", [], names(players[0].view(table)))
    stranger = Client.register(urls[0])
    problem(rematch(stranger, table), 404)
    problem(stranger.get(f"/v1/tables/{new}"), 404)


def test_a_campaigns_rematch_is_its_table_too_and_has_no_place_for_one_who_was_removed(server):
    master, ada, bea = (Client.register(server.url, name) for name in ("Em", "Ada", "Bea"))
    campaign = campaign_of(master, ada, bea)
    table = master.create("cain", campaign=campaign)
    for player, role in ((master, "admin"), (ada, "executioner"), (bea, "executioner")):
        player.sit(table, role)
    master.send(table, "table.abandon")
    ok(
        master.post(
            f"/v1/campaigns/{campaign}/commands", {"type": "campaign.remove_member", "player": bea.id}
        )
    )
    problem(rematch(ada, table), 403)  # A hunt is a game master's to lay.
    assert ada.view(table)["rematch"] is None
    new = ok(rematch(master, table, {"rotate": True}))
    assert [(place["player"], place["role"]) for place in new["expected"]] == [
        (master.id, "executioner"),
        (ada.id, "admin"),
    ]
    assert ok(rematch(ada, table))["id"] == new["id"] in listed(ada, campaign=campaign)
    problem(rematch(bea, table), 404)


@pytest.mark.long
def test_a_rematch_counts_against_the_limit_of_her_who_lays_it_alone(deploy):
    server = deploy(workers=0, env={"VESPERS_RATE_LIMIT": "on", "VESPERS_TABLE_LIMIT": "1"})
    table, [ada, bea] = seated_table(server.url)
    ada.send(table, "table.abandon")
    ada.create()
    problem(rematch(ada, table), 429, "table-limit")
    assert ada.view(table)["rematch"] is None
    assert ok(rematch(bea, table))["id"] == ok(rematch(ada, table))["id"]


def test_chat_after_the_ending_reaches_those_who_linger_and_changes_no_record_or_receipt(server):
    table, [ada, bea] = seated_table(server.url)
    cursor, path = play_out(table, [ada, bea])["cursor"], f"/v1/tables/{table['id']}"
    record, receipt = ada.get(f"{path}/record").content, ok(ada.get(f"{path}/receipt"))
    assert ada.get(f"{path}/stream", after=cursor).status_code == 204
    with ada.stream(f"{path}/stream", after=cursor, linger=True) as stream:
        bea.send(table, "table.say", text="Again?")
        new = ok(rematch(bea, table))
        assert next(stream)[1]["data"]["text"] == "Again?"
        assert next(stream)[1]["data"]["rematch"] == new["id"]
    assert (ada.get(f"{path}/record").content, ok(ada.get(f"{path}/receipt"))) == (record, receipt)
    assert not_passed(checked(record, json.dumps(ada.events(table)).encode())) == {}


def test_the_hosts_list_marks_a_vote_that_will_carry_unless_she_refuses(server):
    table, players = seated_table(server.url, ["nun"] * 3, notice_seconds=600)
    host, bea, cat = players

    def marked():
        return [ok(player.get("/v1/tables", mine=True))["items"][0]["my_veto"] for player in players]

    bea.send(table, "table.abandon")
    assert marked() == [False, False, False]
    cat.send(table, "table.abandon")
    assert marked() == [True, False, False]
    host.send(table, "table.refuse", motion="abandon")
    assert marked() == [False, False, False]
