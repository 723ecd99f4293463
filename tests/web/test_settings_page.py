import json
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.accounts import mint, preview
from tests.support.client import Client, ok, problem, seated_table
from tests.support.receiver import ALLOW_LOOPBACK, Receiver, drained
from tests.support.servers import eventually
from tests.web.visitor import MARKUP


def sign_in(visitor, login, password):
    visitor.fill("Login", login)
    visitor.fill("Password", password)
    visitor.click("Sign in")


@pytest.mark.long
def test_an_account_from_guest_to_deletion(server, visit):
    player, login = Client.register(server.url, MARKUP), uuid.uuid4().hex[:12]
    laptop = visit("#/settings", player=player)
    expect(laptop.page.get_by_role("heading", name=MARKUP)).to_be_visible()
    laptop.fill("Login", login)
    laptop.fill("New password", "seven psalms")
    laptop.check("settings-guest")
    laptop.click("Add the login")
    first_code = laptop.page.locator(".written-code").inner_text()
    laptop.confirm("I have kept it")

    phone = visit("#/campaigns", phone=True)
    phone.page.get_by_role("banner").get_by_role("link", name="Sign in").click()
    with phone.failing_requests():
        sign_in(phone, login, "six psalms")
        expect(phone.page.get_by_role("alert")).to_contain_text("password")
    phone.check("sign-in")
    sign_in(phone, login, "seven psalms")
    phone.sees("Found a campaign")
    phone.follow("Settings")
    phone.click("Sign out")
    expect(phone.page.locator("h1")).to_have_text("Sign in")

    laptop.fill("Current password", "seven psalms")
    laptop.fill("New password", "nine lessons")
    laptop.click("Change the password")
    ok(preview(server.url, laptop.page.locator(".written-code").inner_text()))
    problem(preview(server.url, first_code), 403, "cancelled-code")
    laptop.confirm("I have kept it")
    assert json.loads(laptop.download("Export my data"))["account"]["login"] == login
    laptop.click("Delete my account")
    laptop.fill("Your password", "nine lessons")
    laptop.confirm("Delete it for good")
    laptop.sees("The bell has rung")
    problem(player.get("/v1/me"), 401)


def test_tokens_are_minted_paired_and_revoked(server, visit):
    table, (player, _) = seated_table(server.url, name="Friday")
    visitor = visit("#/settings/tokens", player=player)
    visitor.fill("What it is for", "Overlay")
    visitor.choose("Lasts for", "1 day")
    visitor.page.get_by_label("It may only watch").check()
    visitor.click("Make the token")
    overlay = Client(server.url, visitor.page.get_by_label("Token", exact=True).input_value())
    visitor.confirm("Close")
    assert ok(overlay.get("/v1/me/token"))["read_only"]

    tabletop = Client(server.url)
    pairing = ok(tabletop.post("/v1/pairings", {"client": MARKUP}))
    visitor.follow("Pairing")
    visitor.fill("Pairing code", f" {pairing['code'].lower().replace('-', ' ')} ")
    visitor.click("Continue")
    visitor.sees(MARKUP)
    visitor.check("pairing")
    visitor.click("Approve")
    granted = ok(tabletop.post("/v1/pairing-claims", {"secret": pairing["secret"]}))["granted"]
    assert (granted["table"], granted["read_only"]) == (table["id"], False)

    unwanted = ok(tabletop.post("/v1/pairings", {"client": "A stranger"}))
    visitor.go(f"#/pair/{unwanted['code']}").click("Refuse")
    assert ok(tabletop.post("/v1/pairing-claims", {"secret": unwanted["secret"]}))["status"] == "denied"

    visitor.follow("Tokens")
    visitor.sees("Plays as you · Friday")
    visitor.check("settings-tokens")
    visitor.click("Revoke Overlay")
    visitor.confirm("Revoke the token")
    problem(overlay.get("/v1/me"), 401)


@pytest.mark.long
def test_a_webhook_that_stopped_with_its_token_says_why(server, visit):
    table, (player, _) = seated_table(server.url, name="Friday")
    bot = mint(player)
    ok(bot.post(f"/v1/tables/{table['id']}/webhooks", {"url": "https://receiver.invalid/hook"}))
    bot.request("DELETE", "/v1/me/token")
    visitor = visit("#/settings/webhooks", player=player)
    visitor.sees("The token that made this webhook has been revoked")
    visitor.check("settings-webhook-stopped")
    visitor.click("Resume")
    visitor.sees("is sent to https://receiver.invalid")
    visitor.check("settings-webhook-resuming")


@pytest.mark.long
def test_webhooks_are_added_mended_and_deleted(deploy, visit):
    table, (player, _) = seated_table(deploy(env=ALLOW_LOOPBACK).url, name="Friday")
    with Receiver(lambda _: 410) as program, Receiver() as channel:
        visitor = visit(f"#/table/{table['id']}", player=player)
        visitor.click("Table menu")
        visitor.follow("Send the story to Discord")
        visitor.fill("Address", channel.url)
        visitor.fill(table["seats"][0]["name"], "123456789012345678")
        visitor.click("Add the webhook")
        [discord] = ok(player.get("/v1/webhooks"))["items"]
        assert discord["mentions"] == [{"seat": 1, "user": "123456789012345678"}]

        visitor.page.get_by_label("My own program").check()
        visitor.fill("Address", program.url)
        visitor.fill("Name", MARKUP)
        visitor.page.get_by_label("Also send what has already happened").check()
        visitor.click("Add the webhook")
        secret = visitor.page.get_by_label("Secret", exact=True).input_value()
        hook = ok(player.get("/v1/webhooks"))["items"][0]
        eventually(lambda: ok(player.get(f"/v1/webhooks/{hook['id']}"))["status"] == "disabled")
        visitor.page.reload()
        visitor.sees("it wants no more")
        visitor.check("settings-webhooks")

        program.answer = lambda _: 200
        visitor.click("Resume")
        visitor.confirm("Resume the webhook")
        drained(player, hook)
        assert program.accepted[0].verified(secret)["feed"] == "spectator"
        entry = visitor.page.get_by_role("listitem").filter(has_text=MARKUP)
        entry.get_by_role("button", name="Delivery log").click()
        visitor.sees("Failed")
        visitor.check("settings-deliveries")
        visitor.click("Send again: Event 2")
        eventually(lambda: [event["n"] for event in program.events].count(2) == 2)
        visitor.confirm("Close")
        entry.get_by_role("button", name="Delete").click()
        visitor.confirm("Delete the webhook")
        assert [left["id"] for left in ok(player.get("/v1/webhooks"))["items"]] == [discord["id"]]
