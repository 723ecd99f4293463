"""The example game, as an author's users get it: installed beside a wheel, far from the checkout."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.client import Client, ok
from tests.support.installing import build_wheel, install, users_env
from tests.support.packages import EXAMPLE
from tests.support.up import Up


def bid(visitor):
    visitor.button("Bid ").last.click()
    visitor.confirm("Bid on 6s")


def play_in_the_browser(visitor, player):
    """Against bots, to the end. Returns the table."""
    page = visitor.page
    card = page.locator(".game-card", has_text="Liar's Dice")
    visitor.check("liars-lobby")
    card.get_by_role("button", name="Play with bots").click()
    expect(page.locator(".liars-cups").first.get_by_role("img")).to_have_count(1)
    table = {"id": re.search(r"tbl_\w+", page.url)[0]}
    bid(visitor)
    expect(page.locator(".liars-cups").first).to_have_css("display", "grid")
    checked = False
    while True:
        page.locator(".lit button, [data-status=finished]").first.wait_for()
        if visitor.status == "finished":
            break
        if not checked and page.locator(".liars-bid").count() and page.get_by_text("The last call").count():
            visitor.check("liars-round")
            checked = True
        if visitor.button("Call it a lie").count():
            visitor.click("Call it a lie")
        else:
            bid(visitor)
    assert checked
    visitor.sees(player.view(table)["outcome"]["text"])
    visitor.check("liars-end")
    visitor.follow("Watch the replay")
    expect(page.locator(".game-liars-dice")).to_contain_text("The last call")
    return table


@pytest.mark.long
def test_it_is_listed_played_checked_and_verified(tmp_path, visit):
    program = install(tmp_path / "venv", f"{build_wheel(tmp_path)}[testing]", EXAMPLE)

    def vespers(*arguments):
        result = subprocess.run(
            [*program, *arguments], env=users_env(), cwd=tmp_path, capture_output=True, text=True, timeout=300
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    assert re.search(r"\b\d\d passed in ", vespers("game", "check", "liars-dice"))
    arguments = ["--port", 0, "--data-dir", "games"]
    with Up(tmp_path / "log", *arguments, program=program, env=users_env(), cwd=tmp_path) as running:
        ada = Client.register(running.url)
        assert "liars-dice" in [game["id"] for game in ok(ada.get("/v1/games"))["items"]]
        visitor = visit(player=ada)
        table = play_in_the_browser(visitor, ada)
        visitor.page.close()
        (tmp_path / "record.json").write_bytes(ada.get(f"/v1/tables/{table['id']}/record").content)
        assert " wins." in vespers("demo", "liars-dice", "--url", running.url)
    assert "the commands give the same events" in " ".join(vespers("verify", "record.json").split())
