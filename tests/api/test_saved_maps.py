"""Saved maps, and who gets to see a map's picture."""

import base64
import random

import pytest

from services.maps.saved import MOST_MAPS
from tests.support.accounts import done, mint
from tests.support.campaigns import Member
from tests.support.client import Client, ok, problem
from tests.support.drawn_map import drawn
from tests.support.floor_plans import manor, picture
from tests.support.servers import eventually

GAME = "nuns-on-the-run"
SAVED = "/v1/maps/saved"

_colours = random.Random(0)


def pictured(player, file=None):
    """A playable map with a picture that she has uploaded, and that no other test has."""
    file = file or manor(picture(tuple(_colours.randbytes(3))))
    return drawn(picture=ok(player.request("POST", "/v1/maps/open", content=file))["map"]["picture"])


def own_picture(player, map):
    return player.get(f"/v1/maps/pictures/{map['picture']}")


def background(player, table, **query):
    return player.get(f"/v1/tables/{table['id']}/map.webp", **query)


def put(player, saved, map, **query):
    return player.request("PUT", f"{SAVED}/{saved['id']}", json=map, params=query)


def test_a_map_is_saved_changed_and_deleted_by_its_owner_alone(server):
    ada, eve = Client.register(server.url), Client.register(server.url)
    saved = ok(ada.post(SAVED, drawn(cells=[1]), key="once"))
    assert ok(ada.post(SAVED, drawn(cells=[1]), key="once")) == saved and not saved["playable"]
    problem(ada.post(SAVED, drawn(), key="once"), 422)
    mended = ok(put(ada, saved, drawn(name="Mended"), revision=1))
    assert (mended["name"], mended["playable"], mended["revision"]) == ("Mended", True, 2)
    problem(put(ada, saved, drawn(name="From an old tab"), revision=1), 409, "map-changed")
    path = f"{SAVED}/{saved['id']}"
    for reply in (eve.get(path), put(eve, saved, drawn()), eve.request("DELETE", path)):
        problem(reply, 404, "no-such-map")
    assert (ok(ada.get(SAVED))["items"], ok(eve.get(SAVED))["items"]) == ([mended], [])
    problem(mint(ada, table=ada.create()["id"]).get(path), 403)
    assert ok(ada.get(path))["map"]["name"] == "Mended"
    done(ada.request("DELETE", path))
    problem(ada.get(path), 404)


def test_a_campaigns_map_and_its_picture_are_for_its_members(server):
    owner = Member.found(server.url)
    ada, bea, eve = owner.invite("Ada"), owner.invite("Bea"), Client.register(server.url)
    map, shelf = pictured(ada), f"{SAVED}?campaign={owner.campaign}"
    problem(own_picture(bea, map), 404)
    saved = ok(ada.post(shelf, map))
    assert ok(bea.get(shelf))["items"] == [saved] and own_picture(bea, map).status_code == 200
    assert background(bea, bea.lay(GAME, options={"map": map})).status_code == 200
    problem(put(bea, saved, map), 403, "not-your-map")
    ok(put(owner, saved, map))
    for reply in (eve.get(shelf), eve.post(shelf, map), eve.get(f"{SAVED}/{saved['id']}")):
        problem(reply, 404)
    owner.do("remove_member", player=bea.id)
    for reply in (bea.get(shelf), bea.get(f"{SAVED}/{saved['id']}"), own_picture(bea, map)):
        problem(reply, 404)
    done(ada.post("/v1/me/deletion", {}))
    assert own_picture(owner, ok(owner.get(f"{SAVED}/{saved['id']}"))["map"]).status_code == 200


def test_a_picture_is_as_private_as_its_table_and_stored_once_outside_the_events(server):
    host, guest, eve = (Client.register(server.url) for _ in range(3))
    file = manor(picture("teal"))
    map = pictured(host, file)
    table = host.create(GAME, options={"map": map})
    reply = background(host, table)
    assert reply.headers["content-type"] == "image/webp" and reply.content == own_picture(host, map).content
    assert "private" in reply.headers["cache-control"]
    for stranger in (eve, Client(server.url)):
        problem(background(stranger, table), 404, "no-such-table")
    assert background(Client(server.url), table, invite=table["invite"]).content == reply.content

    # The map's file names the picture, but does not open it.
    problem(own_picture(eve, map), 404, "no-picture")
    problem(background(eve, eve.create(GAME, options={"map": map})), 404, "no-picture")
    ok(eve.post(SAVED, map))
    problem(own_picture(eve, map), 404, "no-picture")

    guest.sit(table, "novice")
    assert background(guest, guest.create(GAME, options={"map": map})).content == reply.content
    assert pictured(guest, file) == map
    assert server.sql(f"SELECT count(*) FROM pictures WHERE content = '\\x{reply.content.hex()}'") == "1"
    assert base64.b64encode(reply.content).decode()[:40] not in str(host.events(table))


def test_her_export_has_her_maps_with_their_pictures(server):
    ada = Member.found(server.url)
    map = pictured(ada)
    ok(ada.post(SAVED, map))
    ok(ada.post(f"{SAVED}?campaign={ada.campaign}", drawn(name="Shared")))
    own, shared = ok(ada.get("/v1/me/export"))["maps"]
    assert base64.b64decode(own["picture"]) == own_picture(ada, map).content
    assert own["map"]["spaces"] == map["spaces"]
    assert (shared["saved"]["campaign"], shared["map"]["name"], shared["picture"]) == (
        ada.campaign,
        "Shared",
        None,
    )


@pytest.mark.long
def test_backups_keep_pictures_and_those_that_nothing_uses_go(deploy, tmp_path):
    server = deploy(workers=0, env={"VESPERS_RATE_LIMIT": "on"})
    ada, bea = Client.register(server.url), Member.found(server.url)
    played, kept, _forgotten = (pictured(ada) for _ in range(3))
    table = ada.create(GAME, options={"map": played})
    saved = ok(ada.post(SAVED, kept))
    for _ in range(MOST_MAPS - 1):
        ok(ada.post(SAVED, drawn()))
    problem(ada.post(SAVED, drawn()), 409, "map-limit")

    assert server.run("backup", tmp_path / "backup.zip").returncode == 0
    copy = deploy(apis=0, workers=0)
    assert copy.run("restore", tmp_path / "backup.zip").returncode == 0
    restored = ada.at(copy.add_api().url)
    assert background(restored, table).content == own_picture(ada, played).content
    assert ok(restored.get(f"{SAVED}/{saved['id']}"))["map"]["picture"] == kept["picture"]

    def stored():
        return set(server.sql("SELECT id FROM pictures").split())

    server.sql("UPDATE picture_uploads SET uploaded_at = 0")
    server.add_worker()
    eventually(lambda: stored() == {played["picture"], kept["picture"]})
    ok(bea.post(f"{SAVED}?campaign={bea.campaign}", pictured(bea)))
    for player in (ada, bea):
        done(player.post("/v1/me/deletion", {}))
    assert stored() == {played["picture"]} and server.sql("SELECT count(*) FROM saved_maps") == "0"
