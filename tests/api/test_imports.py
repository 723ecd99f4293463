"""A campaign's library and its imports, over HTTP."""

import json

import pytest

from tests.support import foundry_exports as foundry
from tests.support.campaigns import Member
from tests.support.client import ok, problem


@pytest.fixture
def owner(server):
    return Member.found(server.url)


def names(member, **params):
    return [item["entry"]["name"] for item in member.library(**params)]


def test_a_player_brings_her_veteran_who_hunts_once_a_game_master_approves(owner):
    ada = owner.invite()
    owner.bring(foundry.world())
    report = ada.bring(foundry.character())
    hester = ada.character(report["character"])
    assert report["pending"] and hester["pending"] and hester["player"] == ada.id
    assert hester["career"]["sheet"]["powers"] == ["Smudge", "Flue"]
    table = owner.lay("cain")
    problem(ada.try_seat(table, "executioner", character=hester["id"]), 409, "awaiting-approval")
    problem(ada.try_to("approve_character", character=hester["id"]), 403)
    owner.do("approve_character", character=hester["id"])
    ada.seat(table, "executioner", character=hester["id"])

    again = ada.bring(foundry.character())
    assert again["character"] == hester["id"] and "already on the roster" in again["warnings"][0]
    assert len(ada.look()["characters"]) == 1


def test_only_a_game_master_imports_for_another_or_into_the_library(owner):
    ada = owner.invite()
    report = owner.bring(foundry.character(), player=ada.id)
    assert not report["pending"] and ada.character(report["character"])["player"] == ada.id
    problem(ada.try_import(foundry.character("Other"), player=owner.id), 403, "not-a-game-master")
    for file in (foundry.world(), foundry.sin()):
        problem(ada.try_import(file), 403, "not-a-game-master")
    problem(ada.try_to("add_entry", kind="gear", name="Rope"), 403, "not-a-game-master")
    stranger = Member.register(owner.url)
    stranger.campaign = owner.campaign
    for response in (
        stranger.try_import(foundry.character()),
        stranger.get(f"{owner.path}/library"),
        stranger.get(f"{owner.path}/library/export"),
    ):
        problem(response, 404)


def test_an_export_moves_a_library_whole_and_no_file_doubles_it(owner):
    size = len(json.dumps(owner.look()))
    first = owner.bring(foundry.world(), key="once")
    assert (first["added"], first["warnings"]) == (9, [])
    assert owner.bring(foundry.world(), key="once") == first
    problem(owner.try_import(foundry.sin(), key="once"), 422, "key-reused")
    assert owner.bring(foundry.world()) == first | {"added": 0, "unchanged": 9}
    owner.bring(foundry.sin())
    owner.do("add_entry", kind="gear", name="Chalk", scrip=0)
    assert len(json.dumps(owner.look())) == size

    file = owner.get(f"{owner.path}/library/export").content
    assert owner.bring(file)["unchanged"] == 11
    other = Member.found(owner.url)
    assert other.bring(file)["added"] == 11
    assert other.get(f"{other.path}/library/export").content == file
    # Foundry's ids have come along.
    hester = other.character(other.bring(foundry.character())["character"])
    assert hester["career"]["sheet"]["abilities"] == ["Peal"]
    assert names(other, kind="gear") == ["Chalk", "Hand bell"]
    assert "Conductor" not in owner.get(f"{owner.path}/library/export", secrets="false").text


def test_a_bad_file_names_its_cause_and_changes_nothing(owner):
    owner.do("add_entry", kind="gear", name="Chalk")
    before = owner.look(), owner.library()
    whole = json.dumps(foundry.world()).encode()
    assert "cut short" in problem(owner.try_import(whole[:-40]), 400)
    assert "8000000 bytes" in problem(owner.try_import(whole + b" " * 8_000_000), 413)
    entries = [{"kind": "gear", "name": "Rope"}, {"kind": "power", "name": "Flue", "scrip": 1}]
    mixed = {"format": "vespers-library/1", "game": "cain", "entries": entries}
    assert "Entry 2, `scrip`" in problem(owner.try_import(mixed), 409, "illegal-entry")
    # Its shared entries would fit, and go with the rest.
    secrets = [foundry.item(f"d{n}", "domain", f"Power {n}") for n in range(1001)]
    crowded = foundry.bundle(*foundry.world()["items"], *secrets)
    assert "1,000 entries" in problem(owner.try_import(crowded), 409, "library-full")
    assert (owner.look(), owner.library()) == before


def test_no_exit_shows_a_member_what_game_masters_have_prepared(owner):
    ada = owner.invite()
    owner.do("add_entry", kind="gear", name="Chalk")

    def exits(anomaly):
        paths = ["", "/library", "/library?kind=anomaly", "/library/export", "/events", "/standings"]
        replies = [ada.request("GET", ada.path + path) for path in paths]
        replies += [ada.get("/v1/campaigns"), ada.try_import(foundry.sin())]
        replies += [ada.try_to("remove_entries", entries=[anomaly])]
        replies += [ada.try_to("edit_entry", entry=anomaly, kind="anomaly", name="Mine")]
        # She may know a secret's id in Foundry, and name it in a file of her own.
        replies += [ada.try_import(foundry.character(currentBlasphemyPowers=["d1"], currentAgenda="d1"))]
        seen = [(reply.status_code, reply.headers.get("etag"), reply.json()) for reply in replies]
        for _, _, body in seen:
            body.pop("request_id", None)
        return seen, ok(ada.get("/v1/me/export"))["campaigns"]

    ada.bring(foundry.character())
    before = exits("ent_000000000000")
    owner.bring(foundry.sin())
    owner.bring(foundry.bundle(*[foundry.item(f"d{n}", "domain", f"Power {n}") for n in range(998)]))
    owner.do("add_entry", kind="anomaly", name="Chalk")
    problem(owner.try_to("add_entry", kind="anomaly", name="One too many"), 409, "library-full")
    first, second = (item["id"] for item in owner.library(kind="anomaly"))
    owner.do("edit_entry", entry=first, kind="anomaly", name="Chalk", anomaly={"cat": 2})
    assert exits(first) == before
    owner.do("remove_entries", entries=[second])
    assert exits(second) == before

    owner.do("set_role", player=ada.id, role="game_master")
    assert names(ada, kind="anomaly") == ["Chalk"]
    etag = ada.get(f"{ada.path}/library").headers["etag"]
    assert ada.get(f"{ada.path}/library", headers={"If-None-Match": etag}).status_code == 304
    owner.do("set_role", player=ada.id, role="member")
    after = ok(ada.get(f"{ada.path}/library", headers={"If-None-Match": etag}))
    assert [item["entry"]["kind"] for item in after["items"]] == ["gear"]
