"""A club's evenings in the browser: sheets that change, people who come and go, and writing that is kept."""

import pytest
from playwright.sync_api import expect

from tests.support.campaigns import Member
from tests.support.client import Client
from tests.web.test_cain_page import MARKUP, choose, confirm, hunt, region, through_dialog

pytestmark = pytest.mark.long

BRINE = f"Salt water obeys her.\n{MARKUP}"


def at(visit, table, player, query=""):
    return visit(f"#/table/{table['id']}{query}", player=player)


def test_a_sheet_is_never_lost_to_a_tap_a_reload_or_the_start(server, visit):
    table, players = hunt(server, 1, start=False)
    admin, wren = (at(visit, table, player) for player in players)
    hers = wren.page.get_by_role("article", name="Wren’s sheet")

    wren.click("Write my own")
    wren.fill("Agenda", "Keep the light")
    wren.click("Save my sheet")
    wren.click("Go unseen")
    wren.sees("It replaces the sheet that you wrote")
    wren.confirm("Replace my sheet")
    expect(hers).to_contain_text("Step through shadow")
    wren.click("Write my own")
    expect(wren.page.get_by_label("Agenda", exact=True)).to_have_value("Keep the light")

    wren.fill("What power 1 does", BRINE)
    admin.sees("Still writing a sheet: Wren")
    admin.check("cain-lobby-writing")
    admin.click("Start the game")
    wren.sees("You can save a new sheet until")
    wren.page.reload()
    expect(wren.page.get_by_label("What power 1 does")).to_have_value(BRINE)
    wren.check("cain-late-sheet")
    wren.click("Save my sheet")
    admin.click("Wren’s sheet")
    admin.page.get_by_role("article").get_by_text("Iron skin").click()
    admin.sees("Salt water obeys her.")
    expect(admin.page.locator("img[src=x]")).to_have_count(0)
    admin.check("cain-described")


def test_people_come_and_go(server, visit):
    table, players = hunt(server)
    invite = f"?invite={players[0].view(table)['invite']}"
    admin, wren = (at(visit, table, player) for player in players[:2])
    late = at(visit, table, Client.register(server.url), invite)

    late.sees("ask the Admin to open the door")
    admin.click("Open the door to a latecomer")
    choose(late, "Executioner")
    late.fill("Name in the story", "Ilse")
    late.click("Sit down")
    late.sees("Your move")
    admin.click("Sit out: Wren")
    wren.sees("You are sitting out")
    admin.check("cain-attendance")
    admin.click("Bring back: Wren")
    through_dialog(admin, "Let go: Marlow")
    expect(region(wren, "The team")).not_to_contain_text("Marlow")

    players[0].send(table, "cain.correct_fate", seat=2, fate="dead", reason="A fall")
    wren.sees("Bring another character")
    wren.fill("Name in the story", "Odile")
    wren.check("cain-another")
    wren.click("Sit down")
    wren.sees("Fallen: Wren")
    through_dialog(admin, "End the session")
    through_dialog(late, "Withdraw from the hunt")
    late.sees("You are watching")
    assert [seat["name"] for seat in players[0].view(table)["seats"]] == ["The Admin", "Odile"]


def test_a_member_with_no_invite_is_told_how_to_join_between_sessions(server, visit):
    owner = Member.found(server.url)
    table = owner.lay("cain")
    owner.seat(table, "admin")
    owner.invite().seat(table, "executioner")
    for command in ("table.start", "cain.end_session"):
        owner.send(table, command)
    at(visit, table, owner.invite("Bea")).sees("ask the Admin to open the door")


def test_her_own_things_and_the_admins_corrections(server, visit):
    table, (keeper, player) = hunt(server, 1)
    long = "Dear Elias, " * 300 + "yours ever."
    keeper.send(table, "cain.prepare", answers=["Elais"])
    for text in (long, *"abcdefghijkl"):
        keeper.send(table, "cain.note", text=text)
    for secret, to in (("answer-1", []), ("cat", [2])):
        keeper.send(table, "cain.reveal", secret=secret, to=to)
    keeper.send(table, "cain.correct", seat=2, track="scrip", value=3, reason="Savings")
    admin, wren = at(visit, table, keeper), at(visit, table, player)

    through_dialog(wren, "Write a note", {"Note": "I distrust the porter"})
    expect(region(wren, "Your notes")).to_contain_text("I distrust the porter")
    through_dialog(wren, "Buy gear", {"Item": "Lantern"})
    through_dialog(wren, "Throw plain dice")
    wren.click("Edit my sheet")
    wren.fill("Name", "Vesna")
    wren.check("cain-edit")
    confirm(wren)
    wren.check("cain-own-things")

    admin.sees("Told to Vesna")
    through_dialog(admin, "Correct: Who was it?", {"New wording": "Elias"})
    expect(wren.page.get_by_role("article", name="The anomaly’s file")).to_contain_text("Elias")
    admin.page.get_by_text("Older notes (1)").click()
    admin.page.locator("details", has_text="Older notes").get_by_role("button", name="Reveal").click()
    confirm(admin)
    expect(wren.page.get_by_role("article", name="The anomaly’s file")).to_contain_text("yours ever.")

    admin.click("Harm or correct")
    admin.page.get_by_text("Correct a sheet").first.click()
    admin.fill("New value", "4")
    admin.choose("Track", "Scrip")
    expect(admin.page.get_by_label("New value")).to_have_value("2")
    admin.click("Close")
    admin.click("Correct Vesna’s sheet")
    admin.fill("Why", "She is a veteran")
    admin.fill("CAT", "3")
    admin.check("cain-correct-sheet")
    confirm(admin)
    [one] = player.view(table)["state"]["executioners"]
    assert (one["name"], one["cat"], one["gear"]) == ("Vesna", 3, ["Service weapon", "Lantern"])

    player.send(table, "cain.declare", intent="Lift the house", skill="force")
    keeper.send(table, "cain.judge", difficulty="impossible")
    wren.sees("cannot be rolled")
    keeper.send(table, "table.abandon")
    wren.sees("Watch the replay")
    wren.page.reload()
    wren.sees("Watch the replay")
    keeper.send(table, "table.open_secrets")
    # Sooner than the page's own check, which comes every 20 seconds.
    expect(wren.page.get_by_text("Now open to the table")).to_be_visible(timeout=10_000)


def test_the_roster_takes_veterans_and_corrections_and_each_new_sheet_starts_blank(server, visit):
    owner = Member.found(server.url)
    page = visit(f"#/campaign/{owner.campaign}", player=owner)

    def write_skills(**levels):
        for skill, level in levels.items():
            page.page.get_by_role("radiogroup", name=skill).get_by_label(str(level)).check()

    page.click("Add an executioner")
    page.fill("Name", "Ilse")
    page.click("Write my own")
    write_skills(Force=2, Covert=2, Authority=0, Connection=0, Interfacing=0)
    page.fill("Agenda", "Keep the light")
    page.confirm("Add her to the roster")
    page.click("Add an executioner")
    page.click("Write my own")
    expect(page.page.get_by_label("Agenda", exact=True)).to_have_value("")
    page.click("Close")

    page.click("Admit a veteran")
    for label, text in {"Name": "Vesna", "CAT": "4", "Scrip": "6"}.items():
        page.fill(label, text)
    write_skills(Force=3, Covert=2)
    write_skills(Authority=0, Connection=0)
    page.click("Add a power")
    page.fill("Power 1", "Brine")
    page.fill("What power 1 does", BRINE)
    page.check("campaign-veteran")
    page.confirm("Add her to the roster")
    card = page.page.get_by_role("article", name="Vesna")
    card.get_by_role("button", name="Correct").click()
    page.fill("Why", "Miscounted")
    page.fill("XP", "3")
    page.confirm("Correct it")
    card.get_by_text("Her sheet").click()
    card.get_by_text("Brine").click()
    page.sees("Salt water obeys her.")
    page.check("campaign-roster")
    career = owner.look()["characters"][1]["career"]
    assert (career["cat"], career["xp"], career["sheet"]["descriptions"]) == (4, 3, {"Brine": BRINE})
