"""A month at a CAIN club, through a real server: two hunts at once, and all that goes wrong at one."""

import pytest

from tests.support import foundry_exports as foundry
from tests.support.campaigns import EXECUTION, Member
from tests.support.client import ok, problem
from tests.support.records import verify_exit_code

pytestmark = pytest.mark.long

CAREER = ("fate", "cat", "hunts_survived", "xp", "scrip")


def roster(member):
    return {one["name"]: tuple(map(one["career"].get, CAREER)) for one in member.look()["characters"]}


def sheets(player, table):
    return {one["name"]: one for one in player.view(table)["state"]["executioners"]}


def hunt(admin, team, **secrets):
    table = admin.lay("cain")
    admin.seat(table, "admin")
    for player, character in team:
        player.seat(table, "executioner", character=character)
    admin.send(table, "cain.prepare", **secrets)
    admin.send(table, "table.start")
    admin.send(table, "cain.scene", kind="investigation")
    return table


def roll(admin, player, table):
    """A real roll, at which nothing that the roster keeps is at stake."""
    player.send(table, "cain.declare", intent="Search the depot", skill="investigation")
    admin.send(table, "cain.judge", risky=False)
    if not player.send(table, "cain.roll")["view"]["state"]["results"][-1]["settled"]:
        admin.send(table, "cain.settle")


def test_a_clubs_month_leaves_the_roster_right_and_every_record_true(server, tmp_path):
    mara = Member.found(server.url)
    noor, odd, ada, bea, cy, dee, eve = map(mara.invite, ("Noor", "Odd", "Ada", "Bea", "Cy", "Dee", "Eve"))
    mara.do("set_role", player=noor.id, role="game_master")

    # They move in. Each veteran is CAT 3, with 3 XP and 7 scrip.
    mara.bring(foundry.world())
    hester = mara.bring(foundry.character("Hester"), player=ada.id)["character"]
    ines = noor.bring(foundry.character("Ines"), player=cy.id)["character"]
    brisa = bea.bring(foundry.character("Brisa"))["character"]
    mara.do("approve_character", character=brisa)
    dora, edith = dee.add_character("Dora"), eve.add_character("Edith")

    # Week 1: two hunts begin, and a character can be at only one.
    tram = hunt(mara, [(ada, hester), (bea, brisa)], cat=2, palace="The last tram")
    baths = hunt(noor, [(cy, ines), (dee, dora)], cat=1, palace="The drained baths")
    noor.send(baths, "cain.open_door")
    problem(ada.try_seat(baths, "executioner", character=hester), 409, "character-checked-out")
    noor.send(baths, "cain.open_door", open=False)
    roll(mara, ada, tram)
    roll(noor, dee, baths)

    # Mara hurts the wrong executioner, and takes it back: Hester earns no XP for it, and Brisa does.
    before = sheets(ada, tram)
    mara.send(tram, "cain.impose", seat=2, kind="injury", reason="The doors close on her")
    ada.send(tram, "table.say", text="That was Brisa!")
    mara.send(tram, "table.undo")
    assert sheets(ada, tram) == before
    mara.send(tram, "cain.impose", seat=3, kind="injury", reason="The doors close on her")
    mara.send(tram, "cain.end_session", agenda=[2])
    noor.send(baths, "cain.end_session", bold=[3])

    # Week 2: Eve joins late. Bea is away, and the others rest without her.
    eve.seat(tram, "executioner", character=edith, invite=mara.view(tram)["invite"])
    bea.send(tram, "cain.sit_out")
    mara.send(tram, "cain.begin_session")
    roll(mara, eve, tram)
    ada.send(tram, "cain.rest")
    assert "cain.rested" in [event["type"] for event in eve.send(tram, "cain.rest")["events"]]
    ada.send(tram, "cain.buy_gear", item="Lantern", scrip=2, description="It burns blue.")
    mara.send(tram, "cain.end_session")
    noor.send(baths, "cain.begin_session")
    roll(noor, cy, baths)
    noor.send(baths, "cain.end_session")

    # Week 3: Odd takes over from Noor, and with her seat her secrets. Dora dies, and that hunt ends.
    noor.send(baths, "table.pass_seat", to=odd.id)
    assert "The drained baths" not in str(odd.view(baths))
    assert "The drained baths" in str(odd.send(baths, "table.take_seat", seat=1))
    assert "The drained baths" not in str(noor.view(baths))
    odd.send(baths, "cain.begin_session")
    odd.send(baths, "cain.impose", seat=3, kind="stress", amount=7, reason="The roof falls")
    dee.send(baths, "cain.face_death", defy=False)
    for command in EXECUTION:
        odd.send(baths, command)
    assert roster(dee)["Dora"] == ("dead", 1, 0, 3, 0)

    # Week 4: that stress was nonlethal. Dora is given her life and her pay, and joins the other hunt.
    invite = mara.view(tram)["invite"]
    problem(dee.try_seat(tram, "executioner", character=dora, invite=invite), 409, "out-of-play")
    mended = {"fate": "alive", "hunts_survived": 1, "xp": 4, "scrip": 5}
    [event] = noor.do("correct_character", character=dora, reason="It was nonlethal", **mended)["events"]
    assert (event["data"]["by"], event["data"]["reason"]) == (noor.id, "It was nonlethal")
    dee.do("buy_advance", character=dora, kind="skill", skill="investigation")
    dee.seat(tram, "executioner", character=dora, invite=invite)
    mara.send(tram, "cain.begin_session")
    roll(mara, bea, tram)
    for command in EXECUTION[:-1]:
        mara.send(tram, command)
    mara.send(tram, "cain.end_session")
    mara.send(tram, "cain.end_hunt", ending="executed", bold=[4])

    # A session gives 1 XP, and an execution 5 scrip.
    assert roster(eve) == {
        "Hester": ("alive", 3, 3, 3 + 3 + 1, 7 - 2 + 5),  # Her agenda; the lantern.
        "Brisa": ("alive", 3, 3, 3 + 2 + 1, 7 + 5),  # A session missed; her injury.
        "Ines": ("alive", 3, 3, 3 + 3, 7 + 5),
        "Dora": ("alive", 3, 2, 1, 5 + 5),  # Her 4 XP bought the advance.
        "Edith": ("alive", 2, 1, 2 + 1, 5),  # A session late; a bold item, ticked after the session.
    }
    assert [one["table"] for one in eve.look()["characters"]] == [None] * 5
    sheet = ada.character(hester)["career"]["sheet"]
    assert (sheet["gear"], sheet["descriptions"]["Lantern"]) == (["Rope", "Lantern"], "It burns blue.")
    assert "Climb a chimney" in sheet["descriptions"]["Flue"]

    for table, admin, player in ((tram, mara, eve), (baths, odd, cy)):
        admin.send(table, "table.open_secrets")
        for reader in (admin, player):
            assert verify_exit_code(ok(reader.get(f"/v1/tables/{table['id']}/record")), tmp_path) == 0
