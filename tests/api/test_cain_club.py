"""A campaign and its hunts change together as characters come, go and are corrected."""

import json

import pytest

from tests.support.campaigns import EXECUTION, Member
from tests.support.client import Client, ok, problem, seated_table
from tests.support.records import verify_exit_code

SKILLS = {"force": 3, "covert": 2, "authority": 0, "connection": 0}
BRINE = "The tide obeys. " * 250


@pytest.fixture
def club(server):
    owner = Member.found(server.url)
    ada, bea = owner.invite("Ada"), owner.invite("Bea")
    sheet = {"skills": SKILLS, "powers": [{"name": "Brine", "description": BRINE}]}
    admitted = owner.do("admit_veteran", name="Vesna", player=ada.id, sheet=sheet, cat=3, scrip=4)
    return owner, ada, bea, admitted["events"][0]["data"]["character"]


def started(owner, player, character, **settings):
    table = owner.lay("cain", **settings)
    owner.seat(table, "admin")
    player.seat(table, "executioner", character=character)
    owner.send(table, "table.start")
    return table


def exit_code(player, table, tmp_path):
    return verify_exit_code(ok(player.get(f"/v1/tables/{table['id']}/record")), tmp_path)


def test_a_latecomer_a_death_and_a_withdrawal_leave_the_roster_right(club, tmp_path):
    owner, ada, bea, vesna = club
    table = started(owner, ada, vesna)
    invite, ilse, odile = owner.view(table)["invite"], bea.add_character("Ilse"), ada.add_character("Odile")
    problem(bea.try_seat(table, "executioner", character=ilse, invite=invite), 409, "table-started")
    owner.send(table, "cain.end_session")
    problem(bea.try_seat(table, "executioner", character=ilse), 409, "table-started")
    assert bea.character(ilse)["table"] is None
    assert bea.seat(table, "executioner", character=ilse, invite=invite)["you"]["seat"] == 3

    owner.send(table, "cain.begin_session")
    owner.send(table, "cain.correct_fate", seat=2, fate="dead", reason="A fall")
    ada.seat(table, "executioner", character=odile)
    assert (ada.character(vesna)["career"]["fate"], ada.character(odile)["table"]) == ("dead", table["id"])
    owner.do("correct_character", character=vesna, fate="alive", reason="She had a rope")
    owner.send(table, "cain.end_session")
    assert bea.send(table, "table.release_seat")["view"]["you"] is None
    owner.do("correct_character", character=odile, name="Odile M.", xp=2, reason="Miscounted")
    owner.send(table, "cain.begin_session")
    for command in EXECUTION:
        owner.send(table, command)

    roster = [
        (one["name"], one["table"], *map(one["career"].get, ("fate", "xp", "scrip", "cat")))
        for one in owner.look()["characters"]
    ]
    assert roster == [
        ("Vesna", None, "alive", 1, 4, 3),
        ("Ilse", None, "alive", 1, 0, 1),
        ("Odile M.", None, "alive", 3, 5, 2),
    ]
    assert exit_code(bea, table, tmp_path) == 3
    owner.send(table, "table.open_secrets")
    assert exit_code(bea, table, tmp_path) == 0
    for seat in (2, 3, 4):
        assert ada.get(f"/v1/tables/{table['id']}/replay", seat=seat).status_code < 500


def test_a_change_that_the_hunt_refuses_changes_nothing_in_the_campaign(club):
    owner, ada, _, vesna = club
    table = started(owner, ada, vesna)
    before = owner.look(), owner.view(table)
    for name in ("the admin", "Thе Admin"):  # The second has a Cyrillic letter.
        problem(ada.try_to("edit_character", character=vesna, name=name), 409, "name-taken")
    assert (owner.look(), owner.view(table)) == before
    problem(ada.attempt(table, "cain.edit_sheet", name="Thе Admin"), 409, "name-taken")


def test_a_veteran_plays_under_the_first_rules_and_is_changed_once_she_is_back(club):
    owner, ada, _, vesna = club
    table = started(owner, ada, vesna, rules_version=1)
    problem(ada.try_to("buy_gear", character=vesna, item="Lantern", scrip=1), 409, "later-rules")
    for command in EXECUTION:
        owner.send(table, command)
    ada.do("buy_gear", character=vesna, item="Lantern", scrip=9)
    sheet = ada.character(vesna)["career"]["sheet"]
    assert (sheet["powers"], sheet["gear"], sheet["descriptions"]) == (
        ["Brine"],
        ["Lantern"],
        {"Brine": BRINE},
    )


def test_papers_hold_the_long_texts_and_her_notes_stay_hers_after_the_opening(server, club):
    owner, ada, bea, vesna = club
    table = started(owner, ada, vesna)
    path = f"/v1/tables/{table['id']}"
    assert "The tide obeys" not in json.dumps(ada.send(table, "cain.note", text="zq-mine"))
    assert ok(bea.get(f"{path}/papers"))["sheets"] == [{"seat": 2, "descriptions": {"Brine": BRINE}}]
    problem(Client.register(server.url).get(f"{path}/papers"), 404, "no-such-table")
    owner.send(table, "table.abandon")
    owner.send(table, "table.open_secrets")
    assert ok(ada.get(f"{path}/papers"))["my_notes"] == ["zq-mine"]
    reads = [(part, {}) for part in ("papers", "record", "events")]
    reads += [(part, {"seat": 2}) for part in ("replay", "replay/events", "transcript")]
    for part, query in reads:
        for other in (owner, bea):
            response = other.get(f"{path}/{part}", **query)
            assert response.status_code == 200 and "zq-mine" not in response.text, part


def test_her_notes_stay_hers_when_she_brings_another_character_or_withdraws(club):
    owner, ada, bea, vesna = club
    table = started(owner, ada, vesna)

    def notes(player):
        return ok(player.get(f"/v1/tables/{table['id']}/papers"))["my_notes"]

    ada.send(table, "cain.note", text="The porter lies")
    owner.send(table, "cain.correct_fate", seat=2, fate="dead", reason="A fall")
    ada.seat(table, "executioner")
    ada.send(table, "cain.note", text="Avenge Vesna")
    assert notes(ada) == ["The porter lies", "Avenge Vesna"]
    owner.send(table, "table.release_seat", seat=3)
    assert (notes(ada), notes(bea), notes(owner)) == (["The porter lies", "Avenge Vesna"], [], [])
    assert ok(ada.get(f"/v1/tables/{table['id']}/papers", spectate="true"))["my_notes"] == []


def test_another_game_has_no_papers(server):
    table, players = seated_table(server.url)
    problem(players[0].get(f"/v1/tables/{table['id']}/papers"), 404, "no-papers")
