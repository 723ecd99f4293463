"""Taking a move back, in the browser."""

import pytest
from playwright.sync_api import expect

from tests.support.client import moves, seated_table


@pytest.mark.long
def test_the_admin_is_told_what_she_takes_back_and_the_story_and_replay_strike_it(server, visit):
    table, (admin, player) = seated_table(server.url, ["admin", "executioner"], "cain")
    admin.send(table, "cain.note", text="Keep this")
    admin.send(table, "cain.fate", question="Is the door locked?")
    admin.send(table, "cain.note", text="Wrong hunt")
    player.send(table, "table.say", text="Was that right?")
    visitor = visit(f"#/table/{table['id']}", player=admin)
    struck = visitor.page.locator(".story .struck")
    for line in ("Wrong hunt", "Is the door locked?"):
        visitor.click("Take back")
        expect(visitor.page.get_by_role("dialog")).to_contain_text(line)
        visitor.check("undo-dialog")
        visitor.confirm("Take back")
    expect(struck).to_contain_text(["Is the door locked?", "Wrong hunt"])
    expect(struck).to_have_count(2)
    visitor.check("undo-story")

    visitor.go(f"#/replay/{table['id']}")
    visitor.click("To the end")
    expect(struck).to_have_count(2)
    visitor.check("undo-replay")
    visitor.click("Step back")
    expect(struck).to_have_count(1)


@pytest.mark.long
def test_a_player_asks_and_another_agrees_on_her_phone(server, visit):
    table, (first, second, guard) = seated_table(server.url, ["novice", "novice", "guard"], "nuns-on-the-run")
    first.send(table, moves(first.view(table))[0])
    asker = visit(f"#/table/{table['id']}", player=first)
    asked = visit(f"#/table/{table['id']}", player=second, phone=True)
    asker.click("Take back")
    asker.confirm("Ask to take back")
    asker.sees("must still agree")
    asker.check("undo-asking")
    asked.sees("asks to take back “")
    asked.check("undo-asked")
    asked.click("Agree")
    guard.send(table, "table.undo")
    expect(asker.page.locator(".story .struck")).to_have_count(2)
    expect(asked.page.locator(".story .struck")).to_have_count(1)
    expect(asked.button("Let it stand")).to_have_count(0)
