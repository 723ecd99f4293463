"""Two players finish each game inside each tabletop, while a script in its page records all that it can."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.client import seated_table
from tests.vtt.hosting import private_events, public_events
from tests.web import test_cain_page as cain
from tests.web import test_notr_page as notr
from tests.web import test_run_nun_run_page as rnr

pytestmark = pytest.mark.long


def run_nun_run(table, players, guests):
    while not players[0].view(table)["outcome"]:
        for guest, player in zip(guests, players, strict=True):
            guest.catch_up(player.view(table))
            rnr.decide(guest)


def nuns_on_the_run(table, players, guests):
    while not players[0].view(table)["outcome"]:
        for guest, player in zip(guests, players, strict=True):
            if notr.awaited(view := player.view(table)):
                notr.click_a_path(guest, view)
                notr.confirm(guest)


def hunt(table, players, guests):
    admin, wren = guests
    cain.through_dialog(admin, "Arrive at the hunt", {"Title": "The flooded school"})
    cain.through_dialog(admin, "Set out a hidden tag", {"Name": cain.HIDDEN_TAG})
    wren.fill("What do you do?", "Pick the lock by torchlight")
    wren.click("Declare it")
    admin.click("Judge Wren's roll")
    wren.page.get_by_role("button", name=re.compile(r"^Roll \d")).click()
    wren.settle()
    for step in ("Next scene: the execution", "Next scene: exfiltration", "End the hunt"):
        cain.through_dialog(admin, step)


# Any seed will do, and these give short games.
GAMES = {
    "run-nun-run": (run_nun_run, ["nun", "nun"], "s49"),
    "nuns-on-the-run": (nuns_on_the_run, ["novice", "guard"], "candle"),
    "cain": (hunt, ["admin", "executioner"], "candle"),
}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("tabletop", ["foundry", "owlbear"])
def test_two_players_finish_a_game_and_the_host_learns_only_what_is_public(hosts, request, tabletop, game):
    play, roles, seed = GAMES[game]
    table, players = seated_table(hosts.url, roles, game, start=False, seed=seed)
    guests = [request.getfixturevalue(f"in_{tabletop}")(name) for name in ("ada", "bea")]
    for guest, player in zip(guests, players, strict=True):
        guest.pair(player, table=table["id"])
    guests[0].click("Start the game")
    players[0].send(table, "table.say", text="the key is under the font", to=2)
    expect(guests[1].page.get_by_role("log")).to_contain_text("the key is under the font")
    if tabletop == "owlbear":
        guests[1].check(f"embed-{game}")

    play(table, players, guests)

    public = public_events(players[0], table)
    secrets = [event for player in players for event in private_events(player, table)]
    assert secrets and players[0].view(table)["status"] == "finished"
    for guest in guests:
        guest.sees(players[0].view(table)["outcome"]["text"])
    if tabletop == "foundry":
        world = request.getfixturevalue("world")
        world.has_posted(public)
        assert "vsp_" not in world.shared() and "under the font" not in world.shared()
    for guest in guests:
        if tabletop == "foundry":
            guest.was_told(public)
        else:
            assert guest.messages("events") == []
        guest.gave_nothing_away(secrets)
        assert table["invite"] not in str(guest.spied())
