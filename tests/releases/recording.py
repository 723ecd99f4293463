"""Makes a release's fixture: a backup, and what its players were shown.

Its players are throwaways, and it holds no private key.
"""

import gzip
import json

from domain.games import GAMES
from tests.support import foundry_exports as foundry
from tests.support.accounts import PASSWORD, done
from tests.support.campaigns import Member
from tests.support.client import moves, ok, play_out, seated_table
from tests.support.drawn_map import drawn
from tests.support.floor_plans import manor, picture


def some_tables(url):
    """Of each game, one finished and one under way."""
    for game in GAMES.values():
        for finished in (True, False):
            table, players = seated_table(url, [role.id for role in game.roles], game.id)
            players[0].send(table, "table.say", text="Sœur 🕯", to=table["seats"][-1]["seat"])
            if finished:
                play_out(table, players)
            else:
                mover = next(player for player in players if moves(player.view(table)))
                mover.send(table, moves(mover.view(table))[0])
            yield table, players, finished


def furnish_campaign(owner):
    """Returns the paths at which she reads it."""
    for action in owner.look()["actions"]:
        if action["type"] in ("campaign.add_character", "campaign.add_clock"):
            ok(owner.post(f"{owner.path}/commands", action["command"]))
    for export in (foundry.world(), foundry.sin(), foundry.character()):
        owner.bring(export)
    owner.do("set_words", words="community")
    return [owner.path, f"{owner.path}/library"]


def furnish_account(player):
    """Returns the paths at which she reads her map, channel and muted table, and the path of the picture."""
    opened = ok(player.request("POST", "/v1/maps/open", content=manor(picture((90, 60, 30)))))
    saved = ok(player.post("/v1/maps/saved", drawn(picture=opened["map"]["picture"])))
    # Nothing awaits her, so nothing is sent, and no resolver knows this host.
    ok(player.post("/v1/me/channels", {"kind": "ntfy", "url": "https://receiver.invalid/topic"}))
    done(player.request("PUT", f"/v1/me/muted-tables/{player.create()['id']}"))
    paths = [f"/v1/maps/saved/{saved['id']}", "/v1/me/channels", "/v1/me/muted-tables"]
    return paths, f"/v1/maps/pictures/{opened['map']['picture']}"


def shown_to(player, path):
    """Later releases may offer other actions."""
    reply = ok(player.get(path))
    return player.token, path, {key: reply[key] for key in reply if key != "actions"}


def record_release(server, backup, expectations):
    shown, records, unfinished = [], [], []
    for table, players, finished in some_tables(server.url):
        path = f"/v1/tables/{table['id']}"
        for player in players:
            shown.append(shown_to(player, path))
            shown.append((player.token, f"{path}/events?limit=1000", {"events": player.events(table)}))
        if finished:
            records.append(ok(players[0].get(f"{path}/record")))
        else:
            unfinished.append((table["id"], [player.token for player in players]))
    owner = Member.found(server.url)
    paths, picture_path = furnish_account(owner)
    shown += [shown_to(owner, path) for path in (*paths, *furnish_campaign(owner))]
    login = ok(owner.post("/v1/me/login", {"login": "owner", "password": PASSWORD}))
    expected = {
        "shown": shown,
        "records": records,
        "unfinished": unfinished,
        "files": [(owner.token, picture_path, owner.get(picture_path).raise_for_status().content.hex())],
        "logins": [(owner.id, login["login"], PASSWORD, login["recovery_code"])],
    }
    server.sql("UPDATE signing_keys SET private_key = NULL, retired_at = created_at; DELETE FROM push_key")
    assert server.run("backup", backup).returncode == 0
    expectations.write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))
