import pytest
from playwright.sync_api import expect

from tests.support.campaigns import Member, hunt_until_its_last_command
from tests.support.client import play_out
from tests.web.visitor import MARKUP


def card(visitor, name):
    return visitor.page.get_by_role("article", name=name)


@pytest.mark.long
def test_a_campaign_is_founded_joined_by_link_and_keeps_its_secrets(visit):
    owner = visit("#/campaigns")
    owner.fill("Your name", "Mara")
    owner.fill("Campaign name", MARKUP)
    owner.click("Found it")
    link = owner.page.get_by_label("Invite link").input_value()

    member = visit(link, phone=True)
    member.fill("Your name", MARKUP)
    member.sees("your account’s name, which the other members see")
    member.check("campaign-invitation")
    member.click("Join the campaign")
    expect(member.page.locator("h1")).to_have_text(MARKUP)
    expect(owner.page.get_by_role("region", name="Members")).to_contain_text(MARKUP)

    owner.click("Start a clock")
    owner.fill("Name", "The mole")
    owner.page.get_by_role("dialog").get_by_label("For game masters only").check()
    owner.choose("Slashes itself", "Every hour")
    owner.check("campaign-new-clock")
    owner.confirm("Start a clock")
    owner.click("Slash")
    expect(card(owner, "The mole")).to_contain_text("Secret · game masters only")
    expect(card(owner, "The mole").get_by_role("timer")).to_be_visible()
    owner.page.get_by_label("For game masters only").check()
    owner.fill("Message", "The mole is Vesna")
    owner.click("Send")
    owner.page.get_by_label("For game masters only").uncheck()
    owner.fill("Message", "Welcome")
    owner.click("Send")
    member.sees("Welcome")
    assert "mole" not in member.page.content()

    owner.click("Reveal")
    owner.confirm("Reveal The mole")
    expect(card(member, "The mole").get_by_role("img", name="1 of 6 slashed")).to_be_visible()
    expect(card(member, "The mole").get_by_role("button")).to_have_count(0)

    member.click("Add an executioner")
    member.fill("Name", "Vesna")
    member.check("campaign-new-character")
    member.confirm("Add her")
    expect(card(owner, "Vesna")).to_contain_text(f"Played by {MARKUP}")
    member.click("Hand on")
    member.confirm("Hand Vesna on")
    expect(card(owner, "Vesna")).to_contain_text("Played by you")

    owner.click("Set a table")
    owner.follow("Run, Nun, Run!")
    owner.click("Create the table")
    owner.page.get_by_role("link", name="Campaign", exact=True).click()
    expect(member.page.get_by_role("region", name="Tables")).to_contain_text("Gathering")
    assert member.page.locator("img[src=x], b").count() == 0

    with member.failing_requests():
        owner.click(f"Remove {MARKUP}")
        owner.confirm("Remove")
        member.sees("You are in no campaign yet")


@pytest.mark.long
def test_clocks_tick_and_a_hunt_pays_for_an_advance(server, visit):
    owner = Member.found(server.url)
    ada = owner.invite("Ada")
    vesna = ada.add_character("Vesna")
    owner.add_character("Ilse")
    owner.do("add_clock", name="The city falls", length=8, on_executed=1, on_failed=2)
    owner.do("add_clock", name="The auditor arrives", length=12, hidden=True, every_seconds=86400)
    while ada.character(vesna)["career"]["xp"] < 4:
        hunt, last = hunt_until_its_last_command(owner, ada, vesna, name="The drowned choir")
        owner.send(hunt, last)
    race = owner.lay()
    for player in (owner, ada):
        player.seat(race)
    owner.send(race, "table.start")
    play_out(race, [owner, ada])
    ada.seat(owner.lay(name="Friday’s heist"))

    visitor = visit("#/campaigns", player=ada)
    visitor.check("campaigns")
    visitor.follow("Lent")
    visitor.sees("Standings")
    owner.do("add_clock", name="Dawn", length=2, every_seconds=1)
    expect(card(visitor, "Dawn").get_by_role("img", name="2 of 2 slashed")).to_be_visible()
    expect(visitor.page.get_by_role("table", name="Run, Nun, Run!").get_by_role("row")).to_have_count(3)

    card(visitor, "Vesna").get_by_text("Her sheet").click()
    visitor.click("Buy an advance")
    visitor.fill("Power", "Walk on water")
    visitor.check("campaign-advance")
    visitor.confirm("a new power")
    expect(card(visitor, "Vesna")).to_contain_text("Walk on water")
    visit(f"#/campaign/{owner.campaign}", player=owner).check("campaign")

    visitor.click("Campaign menu")
    with visitor.failing_requests():
        visitor.click("Leave the campaign")
        visitor.confirm("Leave the campaign")
        visitor.sees("You are in no campaign yet")
