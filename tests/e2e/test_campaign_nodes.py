"""Campaigns under races between nodes, and under crashes."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import cycle

import asyncpg
import httpx
import pytest

from domain.games import GAMES
from infra.postgres.campaigns import PROJECTIONS
from infra.postgres.database import connect
from services.campaigns.rebuilding import rebuild_campaigns
from tests.support.campaigns import Member, at_table, hunt_until_its_last_command
from tests.support.client import at_once, ok, play_out, problem
from tests.support.servers import Deployment, eventually


@pytest.fixture(scope="module")
def nodes(databases, tmp_path_factory):
    with Deployment(databases, tmp_path_factory.mktemp("campaigns"), apis=2) as deployment:
        yield deployment
        assert '"level":"error"' not in deployment.logs()


@pytest.mark.long
def test_a_campaign_runs_eight_tables_at_once_across_the_three_games(nodes):
    owner, urls = Member.found(nodes.url), cycle(api.url for api in nodes.apis)
    members = [owner.invite(f"Player {number}") for number in range(4)]
    plans = [(game, next(urls)) for game, _ in zip(cycle(GAMES.values()), range(8))]
    assert len({game.id for game, _ in plans}) == 3

    def lay_and_start(plan):
        game, url = plan
        table = owner.at(url).lay(game.id)
        roles = [role.id for role in game.roles for _ in range(role.fewest)]
        players = [member.at(url) for member in members[: len(roles)]]
        for player, role in zip(players, roles, strict=True):
            player.seat(table, role)
        owner.at(url).send(table, "table.start")
        return table, players

    with owner.stream(f"{owner.path}/stream") as stream:
        running = at_once(lay_and_start, plans)
        assert len(owner.look()["tables"]) == 8
        at_once(lambda table_and_players: play_out(*table_and_players), running)
        streamed, ended = [], 0
        while ended < 8:
            streamed.append(next(stream)[1])
            ended += streamed[-1]["type"] == "campaign.table_ended"
    playing = members[0].feed()
    for table, _ in running:
        assert at_table(streamed, table) == owner.events(table)
        assert at_table(playing, table) == members[0].events(table)
    assert owner.look()["tables"] == []
    played = {row["game"]: row["played"] for row in ok(owner.get(f"{owner.path}/standings"))["items"]}
    assert played == {game: sum(planned.id == game for planned, _ in plans) for game in GAMES}


def test_two_tables_racing_for_one_character_seat_her_once(nodes):
    owner = Member.found(nodes.url)
    ada = owner.invite()
    character = ada.add_character()
    tries = [(ada.at(api.url), owner.lay("cain")) for api in nodes.apis]
    for _ in range(10):
        replies = at_once(lambda t: t[0].try_seat(t[1], "executioner", character=character), tries)
        won, lost = sorted(replies, key=lambda reply: reply.status_code)
        problem(lost, 409, "character-checked-out")
        assert ada.character(character)["table"] == ok(won)["id"]
        assert sorted(len(owner.view(table)["seats"]) for _, table in tries) == [0, 1]
        ada.send(ok(won), "table.leave")


def test_sitting_down_on_one_node_while_being_removed_on_another_leaves_no_seat(nodes):
    owner = Member.found(nodes.url)
    table = owner.lay()
    for number in range(10):
        ada = owner.invite(f"Ada {number}").at(nodes.apis[1].url)
        acts = [lambda ada=ada: ada.try_seat(table), lambda ada=ada: owner.do("remove_member", player=ada.id)]
        assert at_once(lambda act: act(), acts)[0].status_code in (201, 403, 404)
        assert owner.view(table)["seats"] == []
        problem(ada.get(f"/v1/tables/{table['id']}"), 404)


def kill_halfway(nodes, table, request):
    """Kills the node inside the transaction: after the campaign's append, and before the table's."""

    async def hold_the_table():
        connection = await asyncpg.connect(nodes.database_url)
        async with connection.transaction():
            await connection.execute("SELECT FROM streams WHERE id = $1 FOR UPDATE", table["id"])
            with ThreadPoolExecutor() as pool:
                reply = pool.submit(request)
                eventually(lambda: nodes.sql("SELECT count(*) FROM pg_locks WHERE NOT granted") != "0")
                nodes.apis[0].kill()
                assert isinstance(reply.exception(), httpx.TransportError)
        await connection.close()

    asyncio.run(hold_the_table())
    nodes.apis[0].start()


@pytest.mark.long
def test_killing_the_server_as_a_hunt_ends_pays_her_exactly_once(nodes):
    owner = Member.found(nodes.url)
    ada = owner.invite()
    character = ada.add_character()
    owner.do("add_clock", name="Renown", length=9, on_executed=1)
    table, last = hunt_until_its_last_command(owner, ada, character)
    before = owner.look()
    kill_halfway(nodes, table, lambda: owner.attempt(table, last, "end"))
    assert (owner.view(table)["status"], owner.look()) == ("playing", before)

    ending = owner.send(table, last, "end")
    nodes.apis[0].kill()
    nodes.apis[0].start()
    assert [owner.at(api.url).send(table, last, "end") for api in nodes.apis] == [ending, ending]
    career = ada.character(character)["career"]
    assert (career["scrip"], career["hunts_survived"], owner.look()["clocks"][0]["slashes"]) == (5, 1, 1)
    assert [event["type"] for event in ada.feed(play=False)].count("campaign.character_returned") == 1


@pytest.mark.long
def test_killing_the_server_during_a_removal_removes_her_wholly_or_not_at_all(nodes):
    owner = Member.found(nodes.url)
    ada = owner.invite()
    tables = sorted((owner.lay() for _ in range(3)), key=lambda table: table["id"])
    for table in tables:
        ada.seat(table)
    kill_halfway(nodes, tables[-1], lambda: owner.try_to("remove_member", "out", player=ada.id))
    assert ada.look()["you"] and all(ada.view(table)["you"] for table in tables)
    owner.do("remove_member", "out", player=ada.id)
    assert [owner.view(table)["seats"] for table in tables] == [[], [], []]


def test_a_timer_makes_no_burst_after_its_worker_was_away(nodes):
    owner = Member.found(nodes.url)
    nodes.workers[0].kill()
    owner.do("add_clock", name="Doom", length=2, every_seconds=1)
    time.sleep(2.1)
    nodes.workers[0].start()
    eventually(lambda: owner.look()["clocks"][0]["slashes"] == 2)
    first, second = (datetime.fromisoformat(e["at"]) for e in owner.feed() if e["type"].endswith("slashed"))
    assert (second - first).total_seconds() >= 1


def test_rebuilding_remakes_the_campaigns_projections(nodes):
    owner = Member.found(nodes.url)
    owner.invite("Ada")
    owner.do("remove_member", player=owner.invite("Bea").id)
    owner.do("add_clock", name="Doom", length=2, every_seconds=9999)
    queries = [f"SELECT * FROM {table} t ORDER BY t" for table in PROJECTIONS]
    queries.append(f"SELECT due_at FROM streams WHERE id = '{owner.campaign}'")
    before = [nodes.sql(query) for query in queries]
    nodes.sql(
        "DELETE FROM campaign_members; UPDATE campaigns SET name = 'wrong', created_at = 0;"
        "INSERT INTO campaigns VALUES ('cmp_0', 'stray', NULL, 0, 0);"
        f"UPDATE streams SET due_at = NULL WHERE id = '{owner.campaign}'"
    )

    async def rebuild():
        async with connect(nodes.database_url) as database:
            return await rebuild_campaigns(database)

    assert asyncio.run(rebuild()) == len(before[0].splitlines())
    assert [nodes.sql(query) for query in queries] == before


def test_a_node_that_has_not_heard_of_a_tables_end_refuses_a_newcomer(nodes):
    owner = Member.found(nodes.url)
    ada, table = owner.invite(), owner.lay()
    owner.at(nodes.apis[1].url).send(table, "table.abandon")
    problem(ada.try_seat(table), 409, "table-abandoned")


def test_a_node_that_has_not_heard_of_a_characters_going_can_end_her_table(nodes):
    owner = Member.found(nodes.url)
    ada, table = owner.invite(), owner.lay("cain")
    character = ada.add_character()
    ada.seat(table, "executioner", character=character)
    elsewhere = ada.at(nodes.apis[1].url)
    elsewhere.send(table, "table.leave")
    elsewhere.do("retire_character", character=character)
    assert owner.send(table, "table.abandon")["view"]["status"] == "abandoned"
