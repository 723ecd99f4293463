"""The twin test through the live server: views, ETags, feeds, streams and their views, long polls, lists,
pictures, errors, webhooks and notices, for the other seats, the host and a spectator. Each read must also
make as many queries at one twin as at the other, or its time would tell them apart."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice

import pytest
from msgspec import convert
from msgspec.structs import replace

from api.application import document_bytes
from domain.audit.receipt import Chain, Receipt
from domain.games import GAMES
from domain.kernel.feed import FeedEvent
from domain.table.commands import Start
from domain.table.decide import decide
from domain.table.state import Actor
from domain.testing.local_table import HOST
from domain.testing.twins import Twins, require_same, unsealed
from domain.testing.variation import variations
from infra.clock import now
from infra.settings import Settings
from services.app import open_app
from services.tables.storing import store
from tests.support import foundry_exports as foundry
from tests.support.campaigns import Member
from tests.support.client import Client, ok
from tests.support.counting import counting_node
from tests.support.greedy import watched_tables
from tests.support.inboxes import Program, settle
from tests.support.receiver import ALLOW_LOOPBACK, Receiver, drained
from tests.support.servers import Deployment

STEPS = 16
CASES = {f"{game}-{v.name}": (game, v) for game in GAMES for v in variations(GAMES[game])}
# Every route that reads a table or a campaign, so that a new one is covered without being listed here.
ALL_READS = [
    path
    for path, operations in json.loads(document_bytes())["paths"].items()
    if "get" in operations and path.count("{") == 1 and not path.endswith(("/stream", "vtt"))
]
READS = [path for path in ALL_READS if path.startswith("/v1/tables/{id}")]
CAMPAIGN_READS = [path for path in ALL_READS if path.startswith("/v1/campaigns/{id}")]
TIME = re.compile(rb"\d\d:\d\d:\d\d(\.\d+)?")


@pytest.fixture(scope="module")
def hooked(databases, tmp_path_factory):
    with Deployment(databases, tmp_path_factory.mktemp("twins"), env=ALLOW_LOOPBACK) as deployment:
        yield deployment


@pytest.fixture(scope="module")
def queries(hooked):
    with counting_node(hooked) as count:
        yield count


def script(game_id, variation):
    """The first twins whose secrets differ and stay secret long enough, each step with its refused probes."""
    for seed in range(200):
        twins, steps = Twins(GAMES[game_id], variation, seed), []
        for step in islice(twins.steps(STEPS * 4), STEPS):
            probes = [
                (v, probe) for probe in twins.probes(1) for v in twins.others if twins.answers(v, probe)[0]
            ]
            steps.append((step, probes[:3], twins.secrets_differ()))
        if len(steps) == STEPS and steps[STEPS // 2][2]:
            return twins, steps
    raise AssertionError("No twins kept their secret for long enough.")


class LiveTwin:
    def __init__(self, server, twins, number, people):
        self.people = people
        self.table = people[HOST].create(twins.a.game.id, seed=twins.practice_seed, visibility="public")
        for seat, role in enumerate(twins.roles, 1):
            people[seat].sit(self.table, role)
        asyncio.run(self._start(server, twins.tables[number].faces))

    async def _start(self, server, faces):
        """The API has no way to stack a deal, so the start is stored as a node would store it."""
        async with open_app(Settings(database_url=server.database_url, redis_url=server.redis_url)) as app:
            head, host = await app.tables.fresh(self.table["id"]), Actor(self.people[HOST].id)
            await store(app, head.id, head, decide(head.state, host, Start(), now(), faces), host, Start())

    def blurred(self, content):
        """Without ids, times and seals."""
        content = content if isinstance(content, bytes) else json.dumps(content, separators=",:").encode()
        for own in (self.table["id"], self.table["invite"]):
            content = content.replace(own.encode(), b"ID")
        return unsealed(TIME.sub(b"TIME", content))

    def read(self, viewer, path):
        reply = self.people[viewer].get(path.format(id=self.table["id"]))
        if path.endswith("/receipt"):
            # Its hash covers ids and times, so twins differ. It must follow from the spectators' feed alone.
            receipt, public = convert(ok(reply), Receipt), self.people[None].events(self.table)
            chain = Chain(self.table["id"]).after(convert(public, list[FeedEvent]))
            assert replace(receipt, signature=None) == chain.receipt()
            return b"%d" % receipt.public_n
        return self.blurred(f"{reply.status_code} {reply.headers.get('etag')} ".encode() + reply.content)

    def lobby_row(self, viewer):
        items = ok(self.people[viewer].get("/v1/tables", limit=2))["items"]
        return self.blurred(next(item for item in items if item["id"] == self.table["id"]))

    def poll_until_farewell(self, viewer):
        events = []
        while not events or "Farewell" not in events[-1]["text"]:
            page = ok(
                self.people[viewer].get(f"/v1/tables/{self.table['id']}/events", after=len(events), wait=60)
            )
            assert page["events"], "a long poll woke for something that its reader may not see"
            events += page["events"]
        return events


class StreamedViews:
    def __init__(self, stream):
        self.views, self.latest = (data for _, data in stream if "actions" in data), {"cursor": -1}

    def at(self, cursor):
        while self.latest["cursor"] < cursor:
            view = next(self.views)
            assert view["cursor"] > self.latest["cursor"], (
                "a view came for something that its reader may not see"
            )
            self.latest = view
        return self.latest


def until_farewell(stream):
    frames = [next(stream)]
    while "Farewell" not in frames[-1][1]["text"]:
        frames.append(next(stream))
    return frames


@pytest.mark.parametrize(
    ("game_id", "variation"),
    [
        pytest.param(*case, id=name, marks=() if name == "nuns-on-the-run-Path" else pytest.mark.long)
        for name, case in CASES.items()
    ],
)
def test_twins_look_the_same_through_every_exit(hooked, queries, game_id, variation):
    twins, steps = script(game_id, variation)
    people = {who: Client.register(hooked.url) for who in [HOST, None, *twins.a.roster.by_number]}
    live = [LiveTwin(hooked, twins, number, people) for number in (0, 1)]
    viewers = [*{twins.a.roster.roles[seat]: seat for seat in twins.others}.values(), HOST, None]
    watches = [(viewer, twin) for viewer in viewers for twin in live]
    with ExitStack() as held:
        pool = ThreadPoolExecutor(len(watches))
        held.callback(pool.shutdown, wait=False)
        polls = {(v, twin): pool.submit(twin.poll_until_farewell, v) for v, twin in watches}
        streams = {
            (v, twin): held.enter_context(people[v].stream(f"/v1/tables/{twin.table['id']}/stream"))
            for v, twin in watches
        }
        views = {
            (v, twin): StreamedViews(
                held.enter_context(people[v].stream(f"/v1/tables/{twin.table['id']}/stream", view="always"))
            )
            for v, twin in watches
        }
        receivers = {(v, twin): held.enter_context(Receiver()) for v, twin in watches if v is not None}
        hooks = {(v, twin): r.subscribe(people[v], twin.table) for (v, twin), r in receivers.items()}

        def compare(what, viewer, of_twin):
            require_same(what, viewer, *(twin.blurred(of_twin(twin)) for twin in live))

        for number, ((seat, *commands), probes, _) in enumerate(steps, 1):
            for twin, command in zip(live, commands, strict=True):
                if command:
                    people[seat].send(twin.table, command)
            for viewer, probe in probes:
                compare(
                    "An error", viewer, lambda t, v=viewer, p=probe: people[v].attempt(t.table, p).content
                )
            for path in ("/v1/tables/{id}?spectate=true", "/v1/tables/{id}/events?spectate=true"):
                require_same(path, twins.holder, *(twin.read(twins.holder, path) for twin in live))
            for viewer in viewers:
                for path in ["/v1/tables/{id}"] if number % 8 else READS:
                    require_same(path, viewer, *(twin.read(viewer, path) for twin in live))
                    first, second = (queries(people[viewer], path.format(**twin.table)) for twin in live)
                    assert first == second, f"The queries of {path} tell viewer {viewer} a secret."
                cursor = people[viewer].view(live[0].table)["cursor"]
                compare("The streamed view", viewer, lambda t, v=viewer, n=cursor: views[v, t].at(n))
                require_same("The lobby row", viewer, *(twin.lobby_row(viewer) for twin in live))

        for twin in live:
            people[twins.holder].send(twin.table, "table.say", text="Farewell")
        for viewer in viewers:
            compare("The long polls", viewer, lambda t, v=viewer: polls[v, t].result())
            compare("The stream", viewer, lambda t, v=viewer: until_farewell(streams[v, t]))
        for viewer in viewers[:-1]:
            for twin in live:
                drained(people[viewer], hooks[viewer, twin])
            assert receivers[viewer, live[0]].accepted
            compare(
                "The webhooks",
                viewer,
                lambda t, v=viewer: b"\n".join(r.body for r in receivers[v, t].requests),
            )


@pytest.mark.long
@pytest.mark.parametrize("case", ["nuns-on-the-run-Path", "cain-Admin"])
def test_twins_bring_the_same_notices_after_the_same_steps(hooked, case):
    """A secret must not even wake the worker for her channel, or a notice's timing could tell of it."""
    twins, steps = script(*CASES[case])
    people = {who: Client.register(hooked.url) for who in [HOST, *twins.a.roster.by_number]}
    others, heard = [people[who] for who in (*twins.others, HOST)], []
    for number in (0, 1):
        twin, log = LiveTwin(hooked, twins, number, people), []
        woken = f"""SELECT player, e.public_n + coalesce(e.private_n[feed], 0) FROM channel_outboxes o
            JOIN events e ON (e.stream, e.version) = (o.stream, o.head) WHERE o.stream = '{twin.table["id"]}'
            AND o.head > {{}} ORDER BY player"""
        # Where both twins take a secret step, comparing them would miss that it woke her in both.
        woken_for_nothing = f"""SELECT count(*) FROM channel_outboxes o WHERE stream = '{twin.table["id"]}'
            AND head > {{0}} AND NOT EXISTS (
                SELECT FROM events WHERE stream = o.stream AND version > {{0}} AND audience >> feed & 1 = 1
            )"""
        with ExitStack() as held:
            inboxes = [held.enter_context(Program()).add(player) for player in others]
            settle(hooked, *others)
            for (seat, *commands), _, _ in steps:
                before = hooked.sql(f"SELECT version FROM streams WHERE id = '{twin.table['id']}'")
                if commands[number]:
                    people[seat].send(twin.table, commands[number])
                settle(hooked, *others)
                told = [[notice["tables"] for notice in inbox.notices] for inbox in inboxes]
                log.append(twin.blurred([hooked.sql(woken.format(before)), told]))
                assert hooked.sql(woken_for_nothing.format(before)) == "0"
            people[HOST].send(twin.table, "table.abandon")
            for player, inbox in zip(others, inboxes, strict=True):
                inbox.hears("abandoned")
                player.request("DELETE", inbox.route)
        heard.append(b"\n".join(log))
    assert b"your turn" in heard[0]
    require_same("The notices", "the others", *heard)


@pytest.mark.long
def test_no_read_makes_more_queries_after_a_secret_than_without_one(hooked, queries):
    def twin():
        owner = Member.found(hooked.url)
        ada, table = owner.invite(), owner.lay()
        owner.seat(table)
        ada.seat(table)
        owner.send(table, "table.start")
        paths = [path.format(**table) for path in READS]
        paths += [f"/v1/tables/{table['id']}/events?after={n}" for n in range(ada.view(table)["cursor"] + 3)]
        paths += [f"/v1/tables/{table['id']}/stream?close_after=0", "/v1/stream?close_after=0"]
        paths += [ada.path, f"{ada.path}/events", f"{ada.path}/events?after={ada.page()['cursor']}"]
        paths += [f"{ada.path}/stream?close_after=0", f"{ada.path}/standings", "/v1/me/export"]
        return owner, ada, table, paths

    def counts(has_secrets):
        owner, ada, table, paths = twin()
        for path in paths:
            ada.get(path)
            queries(ada, path)
        for text in ("One", "Two"):
            owner.send(table, "table.say", text=text)
        for path in paths:
            # By the last path, these are more than a process keeps of a table's latest events.
            for _ in range(3 if has_secrets else 0):
                owner.send(table, "table.say", text="A note to myself", to=1)
                owner.do("say", text="For the game masters", hidden=True)
            yield path.replace(table["id"], "").replace(ada.campaign, "")[:40], queries(ada, path)

    for (path, without), (_, after) in zip(list(counts(False)), list(counts(True)), strict=True):
        assert without == after, path


@pytest.mark.long
def test_a_member_cannot_tell_twin_campaigns_by_what_their_game_masters_prepare(hooked, queries):
    owner, ada = Member.register(hooked.url, "Owner"), Member.register(hooked.url, "Ada")
    shared = [item for item in foundry.world()["items"] if item["type"] != "domain"]

    def seen(secrets):
        owner.campaign = ada.campaign = ok(owner.post("/v1/campaigns", {"name": "Lent"}))["id"]
        invite, shown = owner.look()["invite"], []
        ok(ada.post(f"{ada.path}/members", {"invite": invite, "name": "Ada"}))

        def read_all():
            for path in (*CAMPAIGN_READS, "/v1/campaigns/{id}/library?kind=anomaly"):
                reply = ada.get(path := path.format(id=ada.campaign))
                shown.append([reply.headers.get("etag"), ok(reply), queries(ada, path)])

        with ada.stream(f"{ada.path}/stream") as stream:
            read_all()
            owner.bring(foundry.world() if secrets else shared)
            read_all()
            if secrets:
                owner.bring(foundry.sin())
                (one,) = (item["id"] for item in owner.library(kind="anomaly"))
                owner.do("edit_entry", entry=one, kind="anomaly", name="Hush")
            read_all()
            owner.do("remove_entries", entries=[item["id"] for item in owner.library()])
            read_all()
            owner.do("say", text="Farewell")
            shown.append(until_farewell(stream))
        text = re.sub(r"ent_\w+", "ID", json.dumps(shown).replace(ada.campaign, "ID").replace(invite, "ID"))
        assert "Hand bell" in text
        return TIME.sub(b"TIME", text.encode())

    require_same("What she receives", "ada", seen(secrets=False), seen(secrets=True))


@pytest.mark.long
def test_a_run_of_secrets_costs_a_reader_of_many_tables_no_query(hooked, queries):
    def count(secrets):
        owner, [(host, table), *_] = watched_tables(hooked.url, 20)
        path = f"{owner.path}/events?after={owner.look()['cursor']}"
        path = f"{owner.path}/events?after={ok(owner.get(path))['cursor']}"
        queries(owner, path)
        host.send(table, "table.say", text="Aloud")
        for _ in range(secrets):
            host.send(table, "table.say", text="A note to myself", to=1)
        return queries(owner, path)

    assert count(0) == count(15) == count(40)


@pytest.mark.long
def test_offers_rematches_and_talk_after_the_ending_show_no_secret(hooked):
    admin, ada, heir = (Client.register(hooked.url) for _ in range(3))

    def seen(secret):
        table = admin.create("cain", seed="twins")
        path = f"/v1/tables/{table['id']}"
        admin.sit(table, "admin")
        ada.sit(table, "executioner")
        admin.send(table, "table.start")
        ada.send(table, "table.give_notice", seat=1)
        admin.send(table, {"type": "cain.note", "text": "MARKER"} if secret else {"type": "table.stay"})
        admin.send(table, "table.pass_seat", to=heir.id)
        shown = [ok(heir.get("/v1/tables", offered=True)), heir.view(table), heir.events(table)]
        admin.send(table, "table.abandon")
        with ada.stream(f"{path}/stream", linger=True) as stream:
            if secret:
                admin.send(table, "table.say", text="A note to myself", to=1)
            new = ok(ada.post(f"{path}/rematch"))
            admin.send(table, "table.say", text="Farewell")
            shown += [new, until_farewell(stream), ada.view(table)]
        text = TIME.sub(b"TIME", json.dumps(shown).encode()).decode()
        for own in (table["id"], table["invite"], new["id"], new["invite"], new["commitment"]):
            text = text.replace(own, "ID")
        return text

    require_same("What they receive", "ada", seen(secret=False), seen(secret=True))
