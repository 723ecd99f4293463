"""A campaign's library in the browser: bringing files, writing entries, and picking from them."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import foundry_exports as foundry
from tests.support.campaigns import Member
from tests.web.visitor import MARKUP

pytestmark = pytest.mark.long


def choose_files(visitor, label, **files):
    chosen = [
        {"name": f"{name}.json", "mimeType": "application/json", "buffer": json.dumps(data).encode()}
        for name, data in files.items()
    ]
    visitor.page.get_by_label(label).set_input_files(chosen)


def pick(visitor, shelf, name):
    visitor.page.get_by_role("button", name=f"{shelf} in the library").click()
    visitor.click(f"Pick {name}")


def holds(visitor, label, value):
    expect(visitor.page.get_by_label(label, exact=True)).to_have_value(value)


def test_files_are_brought_and_entries_written_and_a_member_sees_no_secret(server, visit):
    owner = Member.found(server.url)
    ada = owner.invite("Ada")
    master = visit(f"#/campaign/{owner.campaign}", player=owner)
    member = visit(f"#/campaign/{owner.campaign}", player=ada, phone=True)

    with master.failing_requests():
        master.drop("cut.json", json.dumps(foundry.world()).encode()[:300])
        master.sees("cut.json: Not imported. This file is cut short")
    # The sin comes first, and each item in a file of its own.
    items = {item["_id"]: item for item in foundry.world()["items"]}
    choose_files(master, "Import files", conductor=foundry.sin(), **items)
    master.sees("9 files of items: 9 entries added.")
    master.sees("Foundry keeps no answers")
    master.click("Browse its 10 entries")
    master.click("Edit The Late Conductor")
    holds(master, "Powers", "Stopped clocks: It is always ten past four.")
    master.fill("Answer 1", "A boy with a cello")
    master.check("library-anomaly")
    master.confirm("Save it")
    master.drop("conductor.json", json.dumps(foundry.sin()).encode())
    master.sees("1 entry kept as edited here")
    master.fill("Search the library", "CELLO")
    master.page.get_by_role("region", name="Library").get_by_text("The Late Conductor", exact=True).click()
    master.sees("Who missed stop 1? A boy with a cello")
    master.fill("Search the library", "")

    master.click("Add an entry")
    master.choose("Kind", "Gear")
    master.fill("Name", MARKUP)
    master.fill("Price in scrip", "3")
    master.confirm("Save it")
    master.check("library")
    master.click("Export")
    assert "cello" not in master.download("Without its secrets")
    assert "cello" in master.download("The whole library")
    master.click("Close")

    choose_files(member, "Import a character", hester=foundry.character())
    member.sees("Hester Quill is on the roster, and can hunt once a game master approves")
    member.click("Browse its 9 entries")
    member.fill("Search the library", "onerror")
    member.sees("1 of 1")
    member.check("library-member")
    master.choose("Show", "Gear")
    master.click("Remove all 2")
    master.confirm("Remove from the library")
    member.sees("Nothing matches.")
    assert "Conductor" not in member.page.content() and not member.page.locator("img[src=x]").count()
    master.click("Approve Hester Quill")
    expect(member.page.get_by_text("Awaits approval")).to_have_count(0)


def test_picking_fills_a_sheet_and_lays_a_hunt_and_erases_nothing(server, visit):
    owner = Member.found(server.url)
    ada = owner.invite("Ada")
    owner.bring(foundry.world())
    owner.bring(foundry.sin())
    hester = owner.bring(foundry.character(xp={"value": 4}), player=ada.id)["character"]
    owner.do("add_entry", kind="power", name="Éclipse", description="The lamps go out.")

    player = visit(f"#/campaign/{owner.campaign}", player=ada, phone=True)
    player.click("Add an executioner")
    player.fill("Name", "Vesna")
    player.click("Write my own")
    player.fill("Agenda", "Keep the light")
    player.fill("Bold items", "Trim a wick")
    pick(player, "Agendas", "Bellringer")
    player.check("library-clash")
    player.click("Keep those words")
    holds(player, "Agenda", "Keep the light")
    holds(player, "Bold items", "Trim a wick\nWake the whole street")
    pick(player, "Agendas", "Bellringer")
    player.click("Replace them")
    holds(player, "Agenda", "Bellringer: Warn someone in time")
    player.click("Add a power")
    player.fill("Power 1", "Flue")
    player.fill("What power 1 does", "My own words")
    pick(player, "Powers", "Flue")
    player.click("Powers in the library")
    player.check("library-picker")
    player.fill("Search the library", "eclipse")
    player.page.keyboard.press("Enter")
    player.click("Pick Éclipse")
    holds(player, "What power 1 does", "My own words")
    holds(player, "What power 2 does", "The lamps go out.")
    player.click("Close")
    player.click("Buy gear")
    pick(player, "Gear", "Hand bell")
    player.confirm("Buy gear")
    player.click("Buy an advance")
    pick(player, "Powers", "Éclipse")
    player.check("library-advance")
    player.confirm("a new power")
    career = ada.character(hester)["career"]
    assert career["sheet"]["descriptions"]["Éclipse"] == "The lamps go out."
    assert (career["scrip"], career["sheet"]["gear"]) == (5, ["Rope", "Hand bell"])

    table = owner.lay("cain")
    owner.seat(table, "admin")
    ada.seat(table, "executioner", character=hester)
    walk_on = owner.invite("Bea")
    walk_on.seat(table, "executioner")
    owner.send(table, "cain.prepare", palace="My own lair", powers=["My own power"])
    admin = visit(f"#/table/{table['id']}", player=owner)
    admin.click("Use a prepared anomaly")
    admin.click("Pick The Late Conductor")
    admin.sees("it replaces what you wrote: My own lair")
    admin.page.get_by_label("Its CAT").check()
    admin.check("library-prepared")
    admin.confirm("Use what is ticked")
    state = owner.view(table)["state"]
    assert (state["anomaly"]["type"], state["anomaly"]["cat"]) == ("Ogre", 4)
    assert {item["text"] for item in state["secrets"]["items"]} == {
        *("My own lair", "My own power", "Stopped clocks: It is always ten past four."),
        "Pressure: Every line runs backwards.",
    }
    heard = json.dumps([ada.view(table), ada.events(table)])
    assert "Who missed stop 3?" in heard and "ten past four" not in heard and "Conductor" not in heard

    owner.send(table, "table.start")
    admin.click("Harm or correct: Hester")
    admin.page.get_by_role("dialog").locator("summary", has_text="Give harm or trouble").click()
    admin.page.get_by_role("dialog").get_by_label("Affliction", exact=True).check()
    pick(admin, "Afflictions", "Cinder cough")
    admin.check("library-affliction")
    admin.confirm("Impose it")
    assert ada.view(table)["state"]["executioners"][0]["afflictions"] == ["Cinder cough"]
    admin.click("Look in the library")
    admin.sees("8 of 9")
    admin.fill("Search the library", "cough")
    admin.page.get_by_role("dialog").get_by_text("Cinder cough").click()
    admin.sees("Loud.")

    owner.send(table, "cain.correct_sheet", seat=3, reason="Owed", xp=4)
    owner.send(table, "cain.end_session")
    player = visit(f"#/table/{table['id']}", player=walk_on)
    player.click("Buy an advance")
    player.page.get_by_role("dialog").get_by_label("Power", exact=True).check()
    pick(player, "Powers", "Soot")
    player.confirm("Buy an advance")
    assert "Soot" in ada.view(table)["state"]["executioners"][1]["powers"]


def test_the_other_pickers_and_an_anomaly_whose_laying_is_cut_off(server, visit):
    owner = Member.found(server.url)
    ada = owner.invite("Ada")
    owner.bring(foundry.world())
    owner.bring(foundry.sin(threats="The doors close."))
    owner.do("add_entry", kind="anomaly_power", name="Fog", description="It thickens. " * 60)
    owner.do("add_entry", kind="gear", name="Ladder", kit=3)

    player = visit(f"#/campaign/{owner.campaign}", player=ada, phone=True)
    player.click("Add an executioner")
    player.fill("Name", "Vesna")
    player.click("Write my own")
    for skill, level in {"Force": 2, "Covert": 2, "Authority": 0, "Connection": 0, "Negotiation": 0}.items():
        player.page.get_by_role("radiogroup", name=skill).get_by_role("radio").nth(level).check()
    pick(player, "Agenda items", "Wake the whole street")
    pick(player, "Abilities", "Peal")
    player.confirm("Add her to the roster")
    (vesna,) = ada.look()["characters"]
    sheet = vesna["career"]["sheet"]
    assert (sheet["bold_items"][-1], sheet["descriptions"]["Peal"]) == (
        "Wake the whole street",
        "Heard a mile off.",
    )

    table = owner.lay("cain")
    owner.seat(table, "admin")
    ada.seat(table, "executioner", character=vesna["id"])
    admin = visit(f"#/table/{table['id']}", player=owner)
    admin.click("Use a prepared anomaly")
    admin.click("Pick The Late Conductor")
    admin.page.route(
        "**/commands*",
        lambda route: (
            route.fulfill(status=409, json={"detail": "Not now."})
            if "The doors close" in route.request.post_data
            else route.continue_()
        ),
    )
    with admin.failing_requests():
        admin.click("Use what is ticked")
    dialog = admin.page.get_by_role("dialog")
    expect(dialog).not_to_contain_text("Every line runs backwards")
    expect(dialog).to_contain_text("The doors close")
    admin.check("library-cut-off")
    admin.page.unroute("**/commands*")
    admin.confirm("Use what is ticked")

    admin.click(next(one["label"] for one in owner.view(table)["actions"] if one["type"] == "cain.prepare"))
    pick(admin, "Anomalies’ powers", "Fog")
    admin.sees("“Fog” is written in, cut to 500 characters")
    admin.check("library-anomaly-power")
    admin.confirm("Save the secrets")
    state = owner.view(table)["state"]
    assert state["anomaly"]["traumas"][0]["question"] == "Who missed stop 1?"
    held = sorted(item["text"][:8] for item in state["secrets"]["items"])
    assert held == ["Fog: It ", "Pressure", "Stopped ", "The last", "Threats:"]

    owner.send(table, "table.start")
    player.go(f"#/table/{table['id']}")
    player.click(next(one["label"] for one in ada.view(table)["actions"] if one["type"] == "cain.use_kit"))
    pick(player, "Gear", "Ladder")
    player.check("library-kit")
    player.page.get_by_role("dialog").locator("button.primary").click()
    player.sees("Ladder")
    player.settle()
    assert ada.view(table)["state"]["executioners"][0]["kit"] == 2
