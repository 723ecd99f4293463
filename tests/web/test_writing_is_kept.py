"""What people write outlasts a reload, a look at another page and a change made elsewhere meanwhile."""

import pytest
from playwright.sync_api import expect

from tests.support.campaigns import Member
from tests.web.test_cain_page import confirm, hunt

pytestmark = pytest.mark.long


def test_drafts_outlast_the_page_until_they_are_sent_or_she_signs_out(server, visit):
    table, (keeper, _) = hunt(server, 1)
    place = f"#/table/{table['id']}"
    admin = visit(place, player=keeper)
    note, message = (admin.page.get_by_label(label, exact=True) for label in ("Note", "Message"))

    admin.choose("Who hears it", "Whisper to Wren")
    admin.page.reload()
    # Another tab's choice of listener must not readdress what she writes in this one.
    other = admin.page.context.new_page()
    other.goto(admin.page.url)
    other.get_by_label("Who hears it").select_option(label="To everyone")
    other.goto("about:blank")
    message.fill("The porter is watching you")
    admin.click("Write a note")
    note.fill("He drowned in 1974")
    admin.page.reload()
    expect(message).to_have_value("The porter is watching you")
    expect(admin.page.get_by_label("Who hears it")).to_have_value("2")
    admin.click("Prepare its secrets")
    admin.fill("Who was it?", "Elias")
    admin.go("#/campaigns").go(place)
    admin.click("Write a note")
    expect(note).to_have_value("He drowned in 1974")
    confirm(admin)
    admin.page.reload()
    admin.click("Prepare its secrets")
    expect(admin.page.get_by_label("Who was it?", exact=True)).to_have_value("Elias")
    stored = admin.page.evaluate("JSON.stringify(localStorage.getItem('vespers.drafts'))")
    assert "Elias" in stored and "1974" not in stored

    admin.page.evaluate("import('./web/lib/session.js').then(({ signOut }) => signOut())")
    with admin.failing_requests():
        admin.page.reload()
        admin.sees("You are signed out")
    assert admin.page.evaluate("localStorage.getItem('vespers.drafts')") is None


def test_an_edit_on_the_roster_keeps_what_her_hunt_gave_her(server, visit):
    owner = Member.found(server.url)
    ada = owner.invite()
    vesna = owner.do("admit_veteran", name="Vesna", player=ada.id, scrip=4)["events"][0]["data"]["character"]
    table = owner.lay("cain")
    owner.seat(table, "admin")
    ada.seat(table, "executioner", character=vesna)
    owner.send(table, "table.start")
    ada.send(table, "cain.buy_gear", item="Lantern", scrip=1, description="It burns blue.")
    page = visit(f"#/campaign/{owner.campaign}", player=ada)

    page.click("Edit")
    expect(page.page.get_by_label("What item 2 does")).to_have_value("It burns blue.")
    page.fill("Item 1", "Old revolver")
    page.click("Close")
    ada.send(table, "cain.buy_gear", item="Rope", scrip=1)
    ada.send(table, "cain.edit_sheet", agenda="Keep the light")
    page.page.reload()
    page.click("Edit")
    page.check("campaign-edit-at-hunt")
    page.confirm("Save my sheet")
    [one] = ada.view(table)["state"]["executioners"]
    assert (one["gear"], one["agenda"]) == (["Old revolver", "Lantern", "Rope"], "Keep the light")


def test_the_first_reveal_and_the_first_note_are_still_there_after_many_more(server, visit):
    table, (keeper, player) = hunt(server, 1)
    for number in range(1, 33):
        keeper.send(table, "cain.note", text=f"Clue {number}.")
        if number > 1:
            keeper.send(table, "cain.reveal", secret=f"note-{number}")
    wren = visit(f"#/table/{table['id']}", player=player)
    file = wren.page.get_by_role("article", name="The anomaly’s file")
    expect(file.get_by_text("Clue")).to_have_text([f"Clue {number}." for number in range(2, 33)])
    keeper.send(table, "table.abandon")
    keeper.send(table, "table.open_secrets")
    wren.page.get_by_text("Older notes (20)").click()
    wren.sees("Clue 1.")
