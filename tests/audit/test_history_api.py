import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from domain.games import GAMES
from domain.kernel.audience import reaches
from domain.kernel.game import Viewer
from domain.table.replay import replay
from domain.table.view import table_view
from infra.postgres import campaigns, rebuilding
from infra.postgres.streams import STRETCH
from infra.signing import KeyPair
from services.history.timelines import CHECKPOINT_EVERY
from tests.support.accounts import mint
from tests.support.campaigns import Member
from tests.support.client import Client, ok, play_out, problem, seated_table
from tests.support.records import played, signed_again
from tests.support.servers import clean_env, vespers


def at(table, what):
    return f"/v1/tables/{table['id']}/{what}"


def found(client, **filters):
    return [item["id"] for item in ok(client.get("/v1/history", **filters))["items"]]


def test_a_record_verifies_offline_across_a_rotation_and_a_forgery_does_not(server, tmp_path):
    table, players = seated_table(server.url)
    problem(players[0].get(at(table, "record")), 409)
    play_out(table, players)
    problem(Client(server.url).get(at(table, "record")), 404)
    file, keys, feed = tmp_path / "record.json", tmp_path / "keys.json", tmp_path / "feed.json"
    file.write_bytes(players[0].get(at(table, "record")).content)
    feed.write_text(json.dumps(players[1].events(table)))
    stored = "SELECT encode(public_key || private_key, 'hex') FROM signing_keys WHERE retired_at IS NULL"
    pair = bytes.fromhex(server.sql(stored))
    new_key = server.run("keys", "rotate").stdout.strip()
    assert ok(players[0].get(at(table, "record")))["signature"]["public_key"] == new_key != pair[:32].hex()
    keys.write_bytes(players[0].get("/v1/keys").content)
    honest = vespers("verify", file, "--key", keys, "--feed", feed, env=clean_env())
    assert honest.returncode == 0, honest.stdout + honest.stderr
    record = json.loads(file.read_bytes())
    event = next(event for event in record["events"] if event["rolls"])
    event["rolls"][0]["dice"][0] = event["rolls"][0]["dice"][0] % 6 + 1
    file.write_bytes(signed_again(record, KeyPair(pair[:32], pair[32:])))
    forged = vespers("verify", file, "--key", keys, env=clean_env())
    assert forged.returncode == 1 and f"first wrong event is event {event['n']}." in forged.stdout
    assert vespers("verify", keys, env=clean_env()).returncode == 2
    file.write_bytes(played("cain", opened=False).file())
    assert vespers("verify", file, env=clean_env()).returncode == 3


def test_secrets_stay_closed_until_opened_and_whispers_for_ever(server):
    table, (admin, player, third) = seated_table(server.url, ["admin", "executioner", "executioner"], "cain")
    admin.send(table, "table.say", text="Psst.", to=3)
    admin.send(table, "cain.fate", secret=True)
    third.send(table, "table.say", text="<b>[x](y)\n# z")
    admin.send(table, "table.abandon")
    for what in ("replay", "replay/events", "transcript"):
        problem(player.get(at(table, what), seat=1), 403, "secrets-closed")
    assert ok(admin.get(at(table, "replay/events")))["events"] == admin.events(table)

    def rolled(asker):
        paths = at(table, "dice"), f"/v1/players/{admin.id}/dice"
        return [sum(tally["rolled"] for tally in ok(asker.get(path))["dice"]) for path in paths]

    assert (rolled(admin), rolled(player)) == ([1, 1], [0, 0])
    admin.send(table, "table.open_secrets")
    assert rolled(player) == [1, 1]
    events = ok(player.get(at(table, "replay/events"), seat=1))["events"]
    assert [event["n"] for event in events] == list(range(1, len(admin.events(table))))
    assert ok(player.get(at(table, "replay"), seat=1))["cursor"] == len(events)
    text = player.get(at(table, "transcript")).text
    assert "Psst" not in text + json.dumps(events) and "&lt;b&gt;\\[x\\](y)  \n  > \\# z" in text


def test_a_replay_shows_what_the_seat_saw_then(server):
    table, players = seated_table(server.url)
    play_out(table, players)
    then = ok(players[1].get(at(table, "replay"), seat=1, n=table["cursor"]))
    assert then == table | {"actions": [], "invite": None}
    problem(players[1].get(at(table, "replay"), n=10**6), 404, "no-such-event")


@pytest.mark.parametrize("game", GAMES)
def test_every_moment_of_a_feed_can_be_viewed(game):
    table, then = played(game), None
    for entry in table.entries[:400]:
        then = replay(GAMES, then, [entry])
        for seat, role in then.roster.roles.items():
            if reaches(entry.audience, seat):
                assert table_view("t", then, entry, None, {}, Viewer(seat, role)).cursor == entry.n(seat)


def test_a_long_feed_is_replayed_the_same_in_any_order_and_from_any_page(server):
    table, [ada, bea] = seated_table(server.url)
    views = []
    for number in range(STRETCH + CHECKPOINT_EVERY):
        whisper = {"to": 1} if number % 9 == 0 else {}
        views.append(ada.send(table, "table.say", text=str(number), **whisper)["view"])
    for view in (views[-1], views[0], views[100], views[-2]):
        assert ok(ada.get(at(table, "replay"), n=view["cursor"])) == view | {"actions": [], "invite": None}
    for reader in (ada, bea):
        whole = reader.events(table)
        for after in (0, 30, len(whole) - 1, len(whole), len(whole) + 1):
            page = ok(reader.get(at(table, "replay/events"), after=after, limit=STRETCH + 5))
            assert page["events"] == whole[after : after + STRETCH + 5]
            assert page["cursor"] == min(after + STRETCH + 5, len(whole))
        assert reader.get(at(table, "transcript")).text.count("\n- `") == len(whole)


def test_history_finds_only_what_the_asker_may_see(server):
    owner, stranger = Member.found(server.url), Client.register(server.url)
    member = owner.invite()
    laid, private, public = owner.lay(), owner.create(), owner.create(visibility="public")
    for table in (laid, private, public):
        owner.sit(table)
    owner.send(laid, "table.abandon")
    owner.send(private, "table.abandon")
    owner.send(public, "table.start")
    outcome = play_out(public, [owner])["outcome"]
    laid, private, public = laid["id"], private["id"], public["id"]
    assert found(owner, player=owner.id) == [public, private, laid]
    assert found(member, player=owner.id) == [public, laid]
    assert found(stranger, player=owner.id) == [public]
    assert found(owner, player=owner.id, status="abandoned") == [private, laid]
    assert found(owner, player=owner.id, result=outcome["result"], won=bool(outcome["winners"])) == [public]
    assert found(owner, game="cain", player=owner.id) == found(owner, until="2020-01-01") == []
    cursor = ok(owner.get("/v1/history", player=owner.id, limit=2))["next"]
    assert found(owner, player=owner.id, cursor=cursor) == [laid]


def test_history_and_dice_keep_to_a_narrow_tokens_reach_and_end_with_a_removal(server):
    owner = Member.found(server.url)
    ada = owner.invite()
    laid, own = ada.lay(), ada.create()
    for table in (laid, own):
        ada.sit(table)
        ada.send(table, "table.start")
        play_out(table, [ada])

    def seen(client):
        return found(client, player=ada.id), ok(client.get(f"/v1/players/{ada.id}/dice"))["tables"]

    in_campaign = mint(ada, campaign=owner.campaign)
    assert seen(ada) == ([own["id"], laid["id"]], 2)
    assert seen(mint(ada, table=own["id"])) == ([own["id"]], 1)
    assert seen(in_campaign) == seen(owner) == ([laid["id"]], 1)
    owner.do("remove_member", player=ada.id)
    assert (seen(ada), seen(in_campaign), seen(owner)) == (([own["id"]], 1), ([], 0), ([laid["id"]], 1))


def test_rebuild_remakes_every_projection_exactly_even_beside_play(deploy):
    server = deploy(workers=0)
    play_out(*seated_table(server.url))
    seated_table(server.url, ["novice", "guard"], "nuns-on-the-run", turn_seconds=3600)
    Member.found(server.url).lay("cain")
    names = [*rebuilding.PROJECTIONS, *campaigns.PROJECTIONS]
    dump = ";".join(f"SELECT t::text FROM {name} t ORDER BY 1" for name in [*names, "streams"])
    before = server.sql(dump)
    server.sql(f"TRUNCATE {', '.join(names[1:])}; UPDATE tables SET name = 'x'")
    server.sql("UPDATE streams SET due_at = NULL, awaited = 0")
    assert server.sql(dump) != before
    assert re.match("Rebuilt 3 tables and 1 campaign", server.run("rebuild").stdout)
    assert server.sql(dump) == before

    with ThreadPoolExecutor(1) as pool:
        rebuilding_now, owner = pool.submit(server.run, "rebuild"), Member.found(server.url)
        while not rebuilding_now.done():
            table = owner.lay()
            owner.seat(table)
            owner.send(table, "table.start")
            play_out(table, [owner])
    assert rebuilding_now.result().returncode == 0
    beside_play = server.sql(dump)
    assert server.run("rebuild").returncode == 0
    assert server.sql(dump) == beside_play
